"""Resolves the `Spec:` tags of tasks, in all the forms that people write them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from specloom.formats.openspec.deltas import borrow, main_spec, spec_items
from specloom.formats.openspec.facts import Delta, folded
from specloom.formats.openspec.review.facts import SpecTag, tag_text
from specloom.markdown import Outline
from specloom.markdown.normalise import normalise
from specloom.matching.index import index_of
from specloom.model import Bundle, Citation, Form, Item, Kind, Naming, Project
from specloom.text import Span, regex

PROPOSAL = "proposal"
# A name may hold commas itself, so a separator counts only before another tag.
_SEPARATOR = regex(r"(?:[,;] *+|` ++(?:and |& )?(?=`))(?=`?[\w.-]++[/#])")
_FILE_FORM = regex(r"(?:[\w./-]*?specs/)?([\w./-]+?)/spec\.md(?: *[#/] *|$)")
_REMARK = regex(r"(?<=`) +(?:\(.*\)|[—–-] .*)$")
_LABEL = regex(r"(?:#+ *)?(?:requirement|scenario) *: *", re.IGNORECASE)
_NEAR_SPELLING = 88
_NEAR_MEANING = 0.75


def _key(name: str) -> str:
    return folded(normalise(name).replace("`", "")).rstrip(".")


def written_tags(outline: Outline, first: Span, more_lines: Sequence[int]) -> Iterator[Span]:
    """Each tag in a field's value, without backticks."""
    pieces = [(first.line, first.column, first.end_column)]
    for number in more_lines:
        line = outline.lines[number].rstrip()
        pieces.append((number, len(line) - len(line.lstrip(" -*+")), len(line)))
    for number, start, end in pieces:
        line = outline.lines[number]
        cuts = list(_SEPARATOR.finditer(line, start, end))
        for left, right in zip(
            [start, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), end], strict=True
        ):
            text = _REMARK.sub("", line[left:right].rstrip())
            if tag := text.strip(" `,;."):
                yield Span.on_line(outline.path, number, left + text.index(tag), left + text.index(tag) + len(tag))


class TagResolver:
    def __init__(
        self, bundle: Bundle, deltas: Sequence[Delta], criteria: Sequence[Item], home: str, project: Project
    ) -> None:
        self._bundle, self._home, self._project = bundle, home, project
        self._criteria = criteria
        self._main = cache(self._main_names)
        self._own = {delta.capability: self._names(delta) for delta in deltas}

    @staticmethod
    def _names(delta: Delta) -> dict[str, Item]:
        names = _by_name(spec_items(delta.file))
        for old, new in delta.file.renames:
            if renamed := names.get(_key(new.name)) or ((original := delta.original(new.name)) and original.item):
                names = {_key(old.name): renamed, _key(new.name): renamed} | names
        return names

    def resolve(self, span: Span, line: str, task: Item) -> SpecTag:
        """Adds the tag's citations to the bundle."""
        written = line[span.column : span.end_column]
        owner, start = self._split(written)
        if label := _LABEL.match(written, start):
            start = label.end()
        name, name_span = written[start:], span._replace(column=span.column + start)
        if owner == PROPOSAL:
            target = self._criterion(name)
            is_verbatim = target is not None and target.naming is Naming.WRITTEN and target.id == name
            if target:
                self._cite(name_span, target, task, Form.FULL if is_verbatim else Form.IMPLIED)
            return SpecTag(span, written, target)
        if found := self._exact(owner, name, name_span, task):
            return SpecTag(span, written, found)
        if guess := self._similar(owner, name.partition("#")[0]):
            capability, target = guess
            self._cite(name_span, target, task, Form.IMPLIED)
            return SpecTag(span, written, target, tag_text(capability, target.id))
        # A tag in prose, or one for a whole capability, names nothing that could be missing.
        is_dangling = bool(owner and name) and not self._is_unknowable(owner)
        if is_dangling:
            self._bundle.citations.append(Citation(written, Kind.REQUIREMENT, span, None, task))
        return SpecTag(span, written, None, is_dangling=is_dangling)

    def _split(self, written: str) -> tuple[str | None, int]:
        """The capability, and where the name starts."""
        if match := re.match(r"proposal(?:\.md)? *[/#:] *", written, re.IGNORECASE):
            return PROPOSAL, match.end()
        if match := _FILE_FORM.match(written):
            return match[1], match.end()
        cuts = [cut.start() for cut in re.finditer("[/#]|$", written) if " " not in written[: cut.start()]]
        known = [cut for cut in cuts[:9] if written[:cut] in self._own or self._main(written[:cut])]
        if cut := known[-1] if known else next((cut for cut in cuts if cut < len(written)), 0):
            rest = written[cut + 1 :]
            return written[:cut], len(written) - len(rest.lstrip(" `"))
        return None, 0

    def _main_names(self, capability: str | None) -> dict[str, Item]:
        is_folder = capability and not {"", ".", ".."} & set(capability.split("/"))
        base = main_spec(self._home, capability, self._project)[0] if capability and is_folder else None
        return _by_name(spec_items(base)) if base else {}

    def _is_unknowable(self, owner: str | None) -> bool:
        is_document = owner is not None and owner.removesuffix(".md").lower() in ("design", "tasks", "n")  # "N/A"
        return is_document or bool(self._bundle.unreadable or main_spec(self._home, owner or "", self._project)[1])

    def _exact(self, owner: str | None, name: str, span: Span, task: Item) -> Item | None:
        tables = [self._own.get(owner, {}), self._main(owner)] if owner else list(self._own.values())
        head, _, scenario = name.partition("#")
        for text in (name, head.rstrip()):
            if target := next((table[_key(text)] for table in tables if _key(text) in table), None):
                # Rename may rewrite only what spells the name; a former name or one with backticks does not.
                form = Form.FULL if _key(text) == _key(target.id) and "`" not in text else Form.IMPLIED
                self._cite(span._replace(end_column=span.column + len(text)), target, task, form)
                if text != name and (child := self._scenario(target, scenario)):
                    self._cite(span._replace(column=span.end_column - len(scenario)), child, task, Form.FULL)
                return target
        return None

    def _scenario(self, requirement: Item, name: str) -> Item | None:
        return next((it for it in self._bundle.items if it.parent is requirement and _key(it.id) == _key(name)), None)

    def _similar(self, owner: str | None, name: str) -> tuple[str, Item] | None:
        from rapidfuzz import fuzz

        tables = {**self._own, **({owner: self._main(owner) | self._own.get(owner, {})} if owner else {})}
        wanted = _key(name)
        # "Limit 9" is no misspelling of "Limit 10", nor "Rule A" of "Rule B".
        candidates = [
            (capability, key, item)
            for capability, table in tables.items()
            for key, item in table.items()
            if _markers(key) == _markers(wanted)
        ]
        if not (wanted and candidates):
            return None
        score, _, position = max((fuzz.ratio(wanted, key), c == owner, n) for n, (c, key, _) in enumerate(candidates))
        if score < _NEAR_SPELLING:
            best = index_of(key for _, key, _ in candidates).best(wanted, minimum=_NEAR_MEANING)
            if not best:
                return None
            position = best[0].position
        return candidates[position][0], candidates[position][2]

    def _criterion(self, label: str) -> Item | None:
        """A label may as well be a section's title or the author's own word, so a miss is no fault."""
        if named := next((each for each in self._criteria if _key(label) in (_key(each.id), _key(each.title))), None):
            return named
        if number := re.fullmatch(r"(?:success[ -]criteri(?:a|on)|sc)\W*(\d{1,3})", label, re.IGNORECASE):
            return dict(enumerate(self._criteria, 1)).get(int(number[1]))
        best = index_of(each.text for each in self._criteria).best(label, minimum=0.3) if self._criteria else []
        return self._criteria[best[0].position] if best else None

    def _cite(self, span: Span, target: Item, task: Item, form: Form) -> None:
        is_own = target.span.path.startswith(self._bundle.path + "/")
        home = None if is_own else borrow(self._bundle, target)
        self._bundle.citations.append(Citation(target.id, target.kind, span, target, task, form, elsewhere=home))


def _by_name(items: Sequence[Item]) -> dict[str, Item]:
    """A requirement wins over a scenario of the same name."""
    names: dict[str, Item] = {}
    for item in sorted(items, key=lambda item: item.parent is not None):
        names.setdefault(_key(item.id), item)
    return names


@lru_cache(maxsize=4096)
def _markers(key: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\d+|\b[a-z]$", key))
