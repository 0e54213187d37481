"""Takes the gist of loose prose, from its names and a few words around them.

Remarks before and after a rule are passed over. Unknown words within it, which may narrow it, leave it unread.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from specloom.boundaries.directions import Reading
from specloom.boundaries.facts import Arrow, Component, Prohibition, Statement
from specloom.boundaries.frames import Shape, frames_in, is_narrowed
from specloom.boundaries.nouns import PATH_OR_PACKAGE, Nouns
from specloom.boundaries.skeleton import Skeleton, skeleton_of
from specloom.text import regex

_STEP = regex(r"(N\d+) (?:V|→) (?=(N\d+))")
_SCOPE = regex(r"(?:on|in|within|inside) (N\d+) , ")
_OUTSIDE = regex(r"outside(?: of)? (N\d+) , ")
_TOPIC = regex(r"(?:(?:each |every |all )?[a-z]+ (?:in|under) |\d[\d.]* )?(N\d+)")
_RESTRICTS = regex(r"(?<![\w-])(?:not|no|nothing|neither|only|limit(?:ed)?|belongs?|keep|independent)\b")
_ON_IMPORTS = regex(r"\b(?:[VP]|third|standard|importers?|dependenc\w+)\b")
_CONFINES = regex(r"\b(?:reserved for|private to|confined to|restricted to|off[- ]limits|nowhere else)\b")
_MODAL = regex(r"may|can|cannot|must|shall|should|never")
_AFTER_A_LIBRARY = ("belongs", "stays", "is", "are", "and")
_HALF = regex(r"(?i)back.?end|front.?end|server|client")
_NO_NAME = regex(
    r"(?:type|code|rule|app|module|package|project|file|folder|layer|value|import|other|change|test|it)s?"
    r"|this|i|only|not|never|no|must|sdk"
)
_Written = Sequence[str]


class Gist:
    """Reads the sentences of a block in order, so that "it" can mean what an earlier one was about."""

    def __init__(self, components: Mapping[str, Component], nouns: Nouns) -> None:
        self._components = components
        self._nouns = nouns
        self.enter(())

    def enter(self, owner: Sequence[str]) -> None:
        self._owner: _Written = [f"`{name}`" for name in owner]
        self._topic: _Written = self._owner
        self._last: _Written = self._owner
        self._library: _Written = ()
        self._steps: list[tuple[_Written, _Written]] = []  # Who was said to import whom.
        self._has_rule = False

    def read(self, statement: Statement, *, forbidding: bool) -> Reading | None:
        """None where nothing in the sentence restricts an import."""
        skeleton = skeleton_of(statement.text, self._is_name)
        has_names = any(name.startswith("`") or self._nouns.place_for(name) for name in _written(skeleton))
        reading, is_rule = Reading(is_guess=True), False
        for index, written in enumerate(skeleton.clauses):
            clause = f"not {written}" if forbidding and not index and not _RESTRICTS.search(written) else written
            is_of_topic = bool(self._topic and re.search(r"\b(?:it|there|third|standard)\b", clause))
            is_on_imports = _ON_IMPORTS.search(clause) or any(is_narrowed(match) for _, match in frames_in(clause))
            restricts = _CONFINES.search(clause) or (_RESTRICTS.search(clause) and is_on_imports)
            if self._clause(statement, clause, skeleton, reading):
                is_rule = self._has_rule = True
            elif (
                restricts
                and (has_names or is_of_topic)
                and not (reading.prohibitions and ("N" not in clause or "values" in clause))
            ):
                is_rule, reading.complete = True, False
            self._follow(clause, skeleton)
        return reading if is_rule else None

    def _is_name(self, word: str, before: str, after: str) -> bool:
        if word.startswith("`"):
            is_class = re.fullmatch(r"`[A-Z]\w*`", word) and not self._nouns.listed([word]).known
            return bool(PATH_OR_PACKAGE.fullmatch(word[1:-1])) and not is_class
        if _NO_NAME.fullmatch(word.lower()) or before.startswith("`") or before.lower() == "sole":
            return False  # As in "the `user` and `mail` services".
        opens = not before or not before[0].isalpha()
        is_folder = opens and re.fullmatch(r"[A-Z][a-z]+s", word) and _MODAL.fullmatch(after)
        is_library = re.fullmatch(r"[A-Z][\w.]+", word) and (
            before in (",", "No") or not opens or after in _AFTER_A_LIBRARY
        )
        is_package = re.fullmatch(r"[a-z]+-[a-z]+", word) and before.startswith("import") and after in ("", ",", "or")
        return bool(self._nouns.place_for(word) or is_folder or is_library or is_package)

    def _follow(self, clause: str, skeleton: Skeleton) -> None:
        lead = skeleton.groups[match[1]] if (match := _TOPIC.match(clause)) else ()
        # Under a component's name, a plain word does not change what "it" means.
        if lead and self._is_place(lead) and (lead[0].startswith("`") or all(map(_HALF.search, self._owner))):
            self._topic = lead
        for group in (skeleton.groups[name] for name in re.findall(r"N\d+", clause)):
            if self._is_place(group):
                self._last = group
            elif group[0].startswith("`") or _ON_IMPORTS.search(clause):
                self._library = group

    def _clause(self, statement: Statement, clause: str, skeleton: Skeleton, reading: Reading) -> bool:
        self._steps += [(skeleton.groups[upper], skeleton.groups[lower]) for upper, lower in _STEP.findall(clause)]
        if re.search(r"\bnot reverse$", clause):
            for index, (_, lower) in enumerate(self._steps):
                uppers = [name for upper, _ in self._steps[: index + 1] for name in upper]
                self._add(reading, Prohibition(statement, ()), lower, uppers)
            return bool(self._steps)
        for shape, match in frames_in(clause):
            if not is_narrowed(match) and self._frame(statement, shape, match, skeleton, reading):
                rest = re.sub(r"^(?: (?:,|and|or))+ ", "", match["tail"])
                if _RESTRICTS.search(rest) and _ON_IMPORTS.search(rest):
                    self._follow(match.string[: match.start("tail")], skeleton)
                    is_read = self._clause(statement, rest, skeleton, reading)
                    reading.complete &= is_read or ("N" not in rest and shape is not Shape.SHARED)
                else:
                    reading.complete &= "N" not in rest or shape is not Shape.BAN
                return True
        return False

    def _frame(
        self, statement: Statement, shape: Shape, match: re.Match[str], skeleton: Skeleton, reading: Reading
    ) -> bool:
        parts, groups = match.groupdict(), skeleton.groups
        who, what = self._who(match, skeleton), self._what(parts.get("what"), shape, skeleton)
        rule = Prohibition(statement, (), spares_types=shape is Shape.TYPES or "at-runtime" in match["tail"])
        if shape is Shape.SHARED:
            shared = self._nouns.listed(what).names
            sources, self._topic = self._components or shared, what
            reading.arrows += [Arrow(a, b, statement, firm=False, is_general=True) for b in shared for a in sources]
            return bool(shared)
        if shape is Shape.SOLE and self._has_rule and parts.get("what") in ("it", None) and not parts.get("who"):
            reading.restates = True  # As in "and no other package may import it".
            return True
        if shape is Shape.BAN and what and (outside := _OUTSIDE.match(" , ".join(skeleton.clauses))):
            return self._confine(reading, rule, groups[outside[1]], what, ())
        if not who or (shape is Shape.TYPES and not re.search(r"\b(?:only|values)\b", " ".join(skeleton.clauses))):
            return False
        if shape is Shape.TYPES and parts["what"] == "it" and reading.prohibitions:
            return True  # As in "but never a value from it".
        if shape is Shape.APART:
            who = self._owner if len(self._owner) > 1 and len(who) == 1 and not parts.get("who") else who
            for one in who if len(who) > 1 else ():
                self._add(reading, rule, [one], [other for other in who if other != one])
            return len(who) > 1 or ("neither" not in match[0] and self._add(reading, replace(rule, apart=True), who))
        if shape in (Shape.SOLE, Shape.HELD):
            stated = parts.get("scope") or ((lead := _SCOPE.match(match.string)) and lead[1])
            is_sound = (
                what and (what != who or not parts.get("who")) and not (shape is Shape.HELD and self._is_place(what))
            )
            return bool(is_sound) and self._confine(reading, rule, who, what, groups[stated] if stated else ())
        if shape in (Shape.CLOSED, Shape.LEAF):
            allowed = self._nouns.listed([*what, *groups.get(parts.get("more") or "", ())]).names
            is_standard = "standard" in (parts.get("what"), parts.get("more"))
            return self._add(
                reading, replace(rule, all_internal=True, all_third_party=is_standard, allowed=allowed), who
            )
        rule = replace(rule, allowed=self._nouns.listed(groups.get(parts.get("more") or "", ())).names)
        if parts["what"] == "third":
            return self._add(reading, replace(rule, all_third_party=True), who)
        return bool(what) and what != who and self._add(reading, rule, who, what)

    def _who(self, match: re.Match[str], skeleton: Skeleton) -> _Written:
        word = match.groupdict().get("who")
        lead = None if word else _TOPIC.match(match.string, 0, match.start())
        return self._last if word == "there" else skeleton.groups.get(lead[1] if lead else word or "", self._topic)

    def _what(self, word: str | None, shape: Shape, skeleton: Skeleton) -> _Written:
        if word in ("it", "there") or (word is None and shape in (Shape.SOLE, Shape.SHARED)):
            return self._topic if shape is Shape.SHARED else self._library or self._topic
        return skeleton.groups.get(word or "", ())

    def _confine(self, reading: Reading, rule: Prohibition, who: _Written, what: _Written, scope: _Written) -> bool:
        """Under "Backend", who alone may import a library is said of the backend."""
        exempt, targets, around = (self._nouns.listed(each).names for each in (who, what, self._owner))
        if exempt == targets:
            return self._add(reading, rule, (), what)
        is_around = {*exempt, *targets}.isdisjoint(around) and any(map(_HALF.search, around))
        rule = replace(rule, exempt=exempt, doubtful=exempt)
        return self._add(reading, rule, scope or (self._owner if is_around else ()), what)

    def _add(self, reading: Reading, rule: Prohibition, who: _Written, what: _Written = ()) -> bool:
        subjects, targets = self._nouns.listed(who), self._nouns.listed(what)
        reading.ambiguous |= subjects.ambiguous | targets.ambiguous
        doubtful = (*rule.doubtful, *subjects.quoted, *subjects.loose, *targets.loose)
        reading.prohibitions.append(replace(rule, subjects=subjects.names, targets=targets.names, doubtful=doubtful))
        return True

    def _is_place(self, names: _Written) -> bool:
        """A part of the project, as far as the document alone can tell it from a library."""
        found = self._nouns.listed(names)
        is_path = any("/" in name and not re.match(r"@\w|\w+\.\w+/|net/|next/", name) for name in found.names)
        is_known = found.known or any(self._nouns.place_for(name) for name in found.names)
        return bool(is_known or is_path or any(re.fullmatch(r"[A-Z][a-z]+s", name) for name in names))


def _written(skeleton: Skeleton) -> list[str]:
    return [name for group in skeleton.groups.values() for name in group]
