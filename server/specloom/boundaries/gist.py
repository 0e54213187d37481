"""Takes the gist of a sentence that the grammar cannot read, from its names and a few words around them.

Remarks before and after a rule are passed over. Unknown words within it, which may narrow it, leave it unread.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from specloom.boundaries.directions import Reading
from specloom.boundaries.facts import Arrow, Component, Prohibition, Statement
from specloom.boundaries.nouns import Names, Nouns
from specloom.boundaries.skeleton import Skeleton, skeleton_of

_WHO = r"(?:(?<!\S)(?P<who>N\d+|it|there) |^)"
_THE_WHO, _WHAT = r"(?P<who>N\d+|it|there)", r"(?P<what>N\d+|it|there|third)"
_LIST = r"(?P<what>N\d+|standard)(?: (?:and|,|plus)+ (?P<more>N\d+|standard|each-other))?"
_SOME = r"(?: [a-z][\w-]*){0,3}?"
_FRAMES = [
    (kind, re.compile(f"{pattern}(?P<tail>(?: at-runtime)?(?: (?:,|or|and|nor) .*)?)$"))
    for kind, pattern in (
        ("apart", rf"(?:{_WHO}|^one \w+(?: \w+)? )(?:not|neither) V (?:each-other|other \w+(?: \w+)?)"),
        ("apart", r"no (?:V|dependencies|cross-V) (?:between|among|across) (?P<who>N\d+|it)"),
        ("types", rf"{_WHO}(?:only V|V only|V) types(?: only)?(?: from| of)? {_WHAT}(?: only)?"),
        (
            "types",
            rf"{_WHO}(?:only V|V|→) {_WHAT}(?: [,:])?(?: only)?(?: (?:for|as|with|via|through))?(?: it)? types(?: only)?",
        ),
        ("types", rf"{_WHO}not V values(?: from| of) {_WHAT}"),
        ("sole", rf"(?<!\S)only {_THE_WHO} V {_WHAT}"),
        ("sole", rf"{_WHO}(?:, )?only(?: [a-z]+){{1,2}} V {_WHAT}"),
        (
            "sole",
            rf"(?:nothing|no \w+|no other{_SOME})(?: else)?(?: in (?P<scope>N\d+))? (?:except|but|outside(?: of)?) {_THE_WHO} V {_WHAT}",
        ),
        ("sole", rf"(?:nothing else|no other(?: (?P<scope>N\d+))?{_SOME}|rest not)(?: in (?:N\d+|\w+))? V {_WHAT}"),
        ("sole", rf"{_WHAT}(?: only P| P only) (?:by|in|from|inside|within) {_THE_WHO}"),
        ("sole", rf"{_WHAT} P (?:by|in|from|inside|within) {_THE_WHO} (?:only|and nowhere else)"),
        ("sole", rf"{_WHAT} not P (?:outside(?: of)? {_THE_WHO}|(?:by )?rest)"),
        ("sole", rf"not V {_WHAT} (?:anywhere )?(?:outside(?: of)?|except in) {_THE_WHO}"),
        (
            "held",
            rf"{_WHAT} (?:reserved for|(?:belongs?|confined|restricted|limited|private) (?:to|in)|(?:stays?|kept|lives? only|only lives?) (?:in|inside|within|behind)) {_THE_WHO}(?: only)?",
        ),
        ("held", rf"^(?:keep|leave|confine|limit|restrict) {_WHAT} (?:to|in|inside|within|behind) {_THE_WHO}"),
        ("held", rf"^{_WHAT} : {_THE_WHO} only"),
        (
            "closed",
            rf"{_WHO}(?:only V|V only|V nothing{_SOME} (?:but|except)|not V (?:anything|rest){_SOME} (?:but|except)) {_LIST}",
        ),
        ("closed", rf"{_WHO}V {_LIST}(?: ,)?(?: and)? (?:only|nothing (?:else|more))"),
        ("closed", rf"^only(?: [a-z]+| N\d+){{1,6}} {_THE_WHO} V {_LIST}"),
        (
            "closed",
            rf"{_THE_WHO}(?: [a-z]+)? (?:V|dependencies) (?:restricted|limited|confined) to(?: each-other and)? {_LIST}",
        ),
        ("closed", rf"^(?:limit|restrict) what {_THE_WHO} V(?: rest)? to {_LIST}"),
        ("closed", r"(?:^|(?P<who>N\d+) )(?P<what>standard) only"),
        (
            "leaf",
            rf"{_WHO}(?:V nothing|not V (?:anything|rest)|V no other{_SOME})(?: else)?(?: (?:in|from) (?:rest|it \w+|N\d+|repo\w*|project|codebase))?",
        ),
        (
            "shared",
            rf"{_WHAT}(?: :)? (?:open to|available to|shared by|P (?:by|from)) (?:everyone|everything|anyone|anywhere|all|any|every)(?: \w+)?",
        ),
        ("shared", rf"(?:^|, )(?:everyone|everything|anyone|anything|(?:any|every|all) \w+) V {_WHAT}"),
        ("ban", rf"^(?:not V|no) {_WHAT} (?:in|into|from|inside|within|under) {_THE_WHO}"),
        ("ban", rf"^not (?:wire|connect|couple|link|tie) {_THE_WHO} (?:to|with) {_WHAT}"),
        ("ban", rf"^keep {_WHAT} out of {_THE_WHO}"),
        ("ban", rf"^keep {_THE_WHO} (?:free|clear) of {_WHAT}"),
        ("ban", rf"{_WHAT} not P (?:by|in|from|inside|within) {_THE_WHO}"),
        ("ban", rf"(?:nothing in {_THE_WHO}|^nothing it) V {_WHAT}"),
        ("ban", rf"{_WHO}not V {_WHAT}"),
        ("ban", rf"^no {_WHAT}(?: V)?(?: it)?"),
    )
]
_STEP = re.compile(r"(N\d+) V (N\d+)")
_SCOPE = re.compile(r"(?:on|in|within|inside) (N\d+) , ")
_TOPIC = re.compile(r"(?:(?:each |every |all )?\w+ (?:in|under) )?(N\d+)")
_NARROWS = re.compile(
    r"\b(?:if|when|unless|until|except|through|via|without|used to|would|could|might|currently|today|usually)\b"
)
_RESTRICTS = re.compile(
    r"\b(?:not|no|nothing|neither|only|reserved|confined|restricted|limit(?:ed)?|belongs?|keep|independent)\b"
)
_ON_IMPORTS = re.compile(r"\b(?:[VP]|third|standard|importers?|dependenc\w+)\b")
_SPAN = re.compile(r"`(?:\./|/)?@?[\w*/-]+(?:(?:[./]|::)[\w*@-]+)*/?`")
_PRODUCT = re.compile(r"[A-Z][a-z]+[A-Z]?\w*|[a-z]+-[a-z]+")
_COMMON = frozenset(
    {"types", "type", "code", "rules", "rule", "app", "apps", "modules", "packages", "project", "files", "values"}
)


class Gist:
    """Reads the sentences of a block in order, so that "it" can mean what an earlier one was about."""

    def __init__(self, components: Mapping[str, Component], nouns: Nouns) -> None:
        self._components = components
        self._nouns = nouns
        self._owner: Sequence[str] = ()
        self._topic: Sequence[str] = ()
        self._last: Sequence[str] = ()
        self._is_settled = False

    def enter(self, owner: Sequence[str]) -> None:
        self._owner = self._topic = self._last = [f"`{name}`" for name in owner]
        self._is_settled = False

    def read(self, statement: Statement, *, forbidding: bool) -> Reading | None:
        """None where nothing in the sentence restricts an import."""
        text = statement.text
        skeleton = skeleton_of(text, lambda word: self._is_name(word, text))
        reading, is_rule = Reading(is_guess=True), False
        for index, written in enumerate(skeleton.clauses):
            clause = f"not {written}" if forbidding and not index and not _RESTRICTS.search(written) else written
            has_names = "N" in clause or (
                bool(self._topic) and bool(re.search(r"\b(?:it|there|third|standard)\b", clause))
            )
            if self._clause(statement, clause, skeleton, reading):
                is_rule = self._is_settled = True
            elif (
                _RESTRICTS.search(clause)
                and _ON_IMPORTS.search(clause)
                and (has_names or not self._is_settled)
                and "values" not in clause
            ):
                is_rule, reading.complete = is_rule or has_names, False
            self._follow(clause, skeleton)
        return reading if is_rule else None

    def names_in(self, sentence: str) -> list[str]:
        return [
            name
            for group in skeleton_of(sentence, lambda word: self._is_name(word, sentence)).groups.values()
            for name in group
        ]

    def _is_name(self, word: str, sentence: str) -> bool:
        if word.startswith("`"):
            is_class = re.fullmatch(r"`[A-Z]\w*`", word) and not self._resolved([word]).known
            return bool(_SPAN.fullmatch(word)) and not is_class
        if word.lower() not in _COMMON and self._nouns.component_for(word):
            return True
        # A library's name in plain words counts only where a verb leads straight to it.
        after_verb = rf"(?i:imports?|depends? on|uses?|references?) (?:`[^`]+`,? (?:or |and )?)*{re.escape(word)}(?=[.,;]|$| or | and )"
        return bool(_PRODUCT.fullmatch(word) and re.search(after_verb, sentence))

    def _follow(self, clause: str, skeleton: Skeleton) -> None:
        if (lead := _TOPIC.match(clause)) and not self._is_package(skeleton.groups[lead[1]]):
            self._topic = skeleton.groups[lead[1]]
        if names := re.findall(r"N\d+", clause):
            groups = [skeleton.groups[name] for name in names]
            self._last = next(filter(self._is_package, groups), groups[-1])

    def _clause(self, statement: Statement, clause: str, skeleton: Skeleton, reading: Reading) -> bool:
        if re.search(r"\bnot reverse$", clause):
            steps = _STEP.findall(" ".join(skeleton.clauses))
            for index, (_, lower) in enumerate(steps):
                uppers = [name for upper, _ in steps[: index + 1] for name in skeleton.groups[upper]]
                self._add(reading, Prohibition(statement, ()), skeleton.groups[lower], uppers)
            return bool(steps)
        found = ((kind, match) for kind, pattern in _FRAMES if (match := pattern.search(clause)))
        for kind, match in sorted(found, key=lambda each: each[1].start()):
            is_narrowed = _NARROWS.search(clause[: match.start()] + match["tail"])
            if not is_narrowed and self._frame(statement, kind, match, skeleton, reading):
                reading.complete &= "N" not in match["tail"] or kind != "ban"
                return True
        return False

    def _frame(
        self, statement: Statement, kind: str, match: re.Match[str], skeleton: Skeleton, reading: Reading
    ) -> bool:
        parts, groups = match.groupdict(), skeleton.groups
        before = match.string[: match.start()]
        lead = _TOPIC.match(before)
        who = (
            self._last
            if parts.get("who") == "there"
            else groups.get(parts.get("who") or "", groups[lead[1]] if lead else self._topic)
        )
        what = groups.get(
            parts.get("what") or "", [] if parts.get("what") in ("third", "standard", None) else self._last
        )
        rule = Prohibition(statement, (), spares_types=kind == "types" or "at-runtime" in match["tail"])
        if kind == "shared":
            shared = self._resolved(groups.get(parts["what"], self._topic)).names
            reading.arrows += [
                Arrow(a, b, statement, firm=False, is_general=True) for b in shared for a in (*self._components, b)
            ]
            return bool(shared)
        if not who or (kind == "types" and not re.search(r"\b(?:only|values)\b", " ".join(skeleton.clauses))):
            return False
        if kind == "apart":
            for one, other in permutations(who, 2):
                self._add(reading, rule, [one], [other])
            return len(who) > 1 or ("neither" not in match[0] and self._add(reading, replace(rule, apart=True), who))
        if kind in ("sole", "held"):
            if kind == "held" and not self._is_package(what):
                return False
            if what == who or (self._is_settled and parts["what"] == "it" and not parts.get("who")):
                reading.restates = self._is_settled  # As in "no other package may import it".
                return self._is_settled
            stated = parts.get("scope") or ((scope := _SCOPE.match(before)) and scope[1])
            exempt = self._resolved(who)
            rule = replace(rule, exempt=exempt.names, doubtful=exempt.names)
            return bool(what) and self._add(
                reading, rule, groups[stated] if stated else self._around(exempt.names), what
            )
        if kind in ("closed", "leaf"):
            allowed = self._resolved([*what, *groups.get(parts.get("more") or "", ())])
            is_standard = "standard" in (parts.get("what"), parts.get("more"))
            return self._add(
                reading, replace(rule, all_internal=True, all_third_party=is_standard, allowed=allowed.names), who
            )
        if parts["what"] == "third":
            return self._add(reading, replace(rule, all_third_party=True), who)
        return bool(what) and what != who and self._add(reading, rule, who, what)

    def _add(self, reading: Reading, rule: Prohibition, who: Sequence[str], what: Sequence[str] = ()) -> bool:
        subjects, targets = self._resolved(who), self._resolved(what)
        reading.ambiguous |= subjects.ambiguous | targets.ambiguous
        doubtful = (*rule.doubtful, *subjects.quoted, *subjects.loose, *targets.loose)
        reading.prohibitions.append(replace(rule, subjects=subjects.names, targets=targets.names, doubtful=doubtful))
        return True

    def _around(self, names: Sequence[str]) -> Sequence[str]:
        """Under "Backend", who alone may import a library is said of the backend."""
        return () if set(self._resolved(self._owner).names) & set(names) else self._owner

    def _resolved(self, names: Sequence[str]) -> Names:
        written = (
            name if name.startswith("`") else f"`{known}`" if (known := self._nouns.component_for(name)) else name
            for name in names
        )
        return self._nouns.read(self._nouns.words(", ".join(written)))

    def _is_package(self, names: Sequence[str]) -> bool:
        found = self._resolved(names)
        return (
            bool(names)
            and not found.known
            and all("/" not in name or re.match(r"@\w|\w+\.\w+/|net/", name) for name in found.names)
        )
