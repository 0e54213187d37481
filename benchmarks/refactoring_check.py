"""Judges a refactoring from the text before and after it. It imports nothing of specloom."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from benchmarks.plain_ids import Run, Table, labelled_runs, meaning, members, runs, without_digits_of, wording

Lines = Mapping[str, Sequence[str]]
Line = tuple[str, int]
_ANCHOR = re.compile(r"(\]\([^)#\s]*#)[^)\s]*")
_COMMENT = re.compile(r"^\s*(?:/?\*|#|--)|//")
_CODE = (".py", ".ts", ".tsx", ".js", ".jsx", ".go", ".rs", ".java", ".cs", ".kt", ".swift", ".rb", ".dart", ".vue")
_NOT_OURS = re.compile(r"/(?:\.[^/]+|node_modules|vendor|dist|build|generated|archive)/")
_IN_A_NAME = re.compile(r"://\S*$|\]\([^)]*$")
_FILE_ENDING = re.compile(r"[\w-]*\.[a-z]{2,4}\b")
_FOREIGN = re.compile(r"\b(?:NIST|PCI|DSS|WCAG|OWASP|ASVS|Cloudflare)\b[\w .-]{0,24}$")
_FEATURE = re.compile(r"(?<![\w.-])(0\d\d)(?![\d.])|(?i:spec|feature)s?[ #-]?(\d{1,4})\b")


class Fault(NamedTuple):
    kind: str
    path: str
    line: int


@dataclass
class Feature:
    """One bundle among the texts of its repository."""

    texts: Lines
    whole: Mapping[str, str]  # The same, with the lines joined.
    root: str
    path: str
    documents: Collection[str]
    others: Collection[str]  # The paths of the other bundles.
    _cited: dict[tuple[str, str], list[tuple[Line, Run]]] = field(default_factory=dict)

    def is_own(self, path: str) -> bool:
        if not path.startswith(self.path + "/"):
            return path in self.documents
        inner = (each for each in self.others if each.startswith(self.path + "/"))
        is_shared = self.path == self.root or self.path.endswith("/docs")
        return path in self.documents or not (is_shared or any(path.startswith(each) for each in inner))

    def is_anothers(self, path: str) -> bool:
        return not self.is_own(path) and any(str(each) in self._folders for each in PurePosixPath(path).parents)

    def is_named(self, line: str) -> bool:
        numbers = {int(bare or named) for bare, named in _FEATURE.findall(line)}
        return self._name.lower() in line.lower() or self._number in numbers

    def names_another(self, line: str) -> bool:
        numbers = {int(bare or named) for bare, named in _FEATURE.findall(line)}
        return bool(numbers - {self._number}) or any(name in line for name in self._other_names)

    def citations(self, lead: str, kind: str) -> list[tuple[Line, Run]]:
        """What a person would take for a citation of a series, without a second thought."""
        if (lead, kind) not in self._cited:
            self._cited[lead, kind] = [
                ((path, number), run)
                for path, number in self._lines_about_it
                for line in [self.texts[path][number]]
                for run in labelled_runs(line, lead, kind)
                if not _IN_A_NAME.search(line[: run.column])
                and not _FILE_ENDING.match(line, run.column + len(run.text))
                and not _FOREIGN.search(line[: run.column])
                and not self.names_another(line)
            ]
        return self._cited[lead, kind]

    @cached_property
    def own_markdown(self) -> list[str]:
        return [each for each in self.texts if each.endswith(".md") and self.is_own(each)]

    @cached_property
    def _lines_about_it(self) -> list[Line]:
        """Those of its own files, and of the Markdown and the comments of files that name it and no other feature."""
        found, named = [], re.compile(rf"(?:specs/|Feature: |(?<![\w-])(?=\d)){re.escape(self._name)}(?![\w-])")
        for path, lines in self.texts.items():
            numbers = range(len(lines))
            if not self.is_own(path):
                text = self.whole[path] if path.endswith((".md", *_CODE)) else ""
                if self._name not in text or not named.search(text) or _NOT_OURS.search(path, len(self.root)):
                    continue
                if self.is_anothers(path) or self.names_another(text):
                    continue
                numbers = [each for each in numbers if path.endswith(".md") or _COMMENT.search(lines[each])]
            found += [(path, each) for each in numbers if re.search(r"\d", lines[each])]
        return found

    @cached_property
    def _name(self) -> str:
        return PurePosixPath(self.path).name

    @cached_property
    def _number(self) -> int | None:
        return int(found[1]) if (found := re.match(r"(\d+)[a-z]?-", self._name)) else None

    @cached_property
    def _other_names(self) -> set[str]:
        return {name for each in self.others if "-" in (name := PurePosixPath(each).name) and name not in self._name}

    @cached_property
    def _folders(self) -> set[str]:
        return {each for each in self.others if each != self.root and not each.endswith("/docs")}


class Renumbered(NamedTuple):
    lead: str
    kind: str
    before: Table
    after: Table
    definitions: Collection[Line]
    may_adopt: bool


def number_faults(feature: Feature, change: Renumbered, edited: Lines, listed: Collection[Line]) -> Iterator[Fault]:
    rewritten: set[tuple[Line, int]] = set()
    for (path, number), old, new in _changed_lines(feature, edited):
        old, new = _ANCHOR.sub(_same_width, old), _ANCHOR.sub(r"\1", new)
        written = old
        old, new = without_digits_of(change.lead, old), without_digits_of(change.lead, new)
        if wording(old) != wording(new):
            yield Fault("other text changed", path, number)
            continue
        changed = _changed_runs(runs(old), runs(new), change, is_definition=(path, number) in change.definitions)
        if changed is None:
            yield Fault("meaning changed", path, number)
        elif any(_is_foreign(run, old, path, feature) for run in changed):
            yield Fault("another's ID changed", path, number)
        elif (path, number) not in change.definitions and any(
            _lacks_lead(run, written, change.lead) for run in changed
        ):
            yield Fault("another number changed", path, number)
        for run in runs(old) if changed is None else changed:
            rewritten |= {((path, number), run.column + offset) for offset in range(len(run.text))}
    moved = {number[0][:1] for number, _ in change.before.items() ^ change.after.items()}
    for line, run in feature.citations(change.lead, change.kind):
        if line not in listed and (line, run.column) not in rewritten and _is_left_behind(run, change, moved):
            yield Fault("left behind", *line)


def name_faults(feature: Feature, old: str, new: str, edited: Lines, listed: Collection[Line]) -> Iterator[Fault]:
    for (path, number), before, after in _changed_lines(feature, edited):
        restored = after.replace(new, old).replace(new.replace("`", ""), old.replace("`", ""))
        if _ANCHOR.sub(r"\1", restored) != _ANCHOR.sub(r"\1", before):
            yield Fault("other text changed", path, number)
    name = re.escape(old)
    cited = re.compile(rf"Principle {name}\b" if re.fullmatch(r"[IVX]+|\d+", old) else rf"([`\"]){name}\1")
    for path in feature.own_markdown:
        for number, line in enumerate(edited.get(path) or feature.texts[path]):
            if (
                old in line
                and (" " in old or "Principle" in line)
                and cited.search(line)
                and (path, number) not in listed
            ):
                yield Fault("left behind", path, number)


def _is_foreign(run: Run, line: str, path: str, feature: Feature) -> bool:
    is_a_standards = bool(_FOREIGN.search(line[: run.column])) and run.text[0] != "0"
    return is_a_standards or (feature.is_anothers(path) and not feature.is_named(line))


def _lacks_lead(run: Run, line: str, lead: str) -> bool:
    """A number of a series such as FR has those letters before it, or carries on a list."""
    letters, before = lead.strip("-_ #"), line[: run.column]
    if not letters.isupper() or letters in ("US", "HU"):
        return False
    return not re.search(rf"(?:{re.escape(letters)}[-_ ]?|\d[a-z]?[*`]* ?/ ?)$", before, re.IGNORECASE)


def _same_width(anchor: re.Match[str]) -> str:
    return anchor[1].ljust(len(anchor[0]))


def _changed_lines(feature: Feature, edited: Lines) -> Iterator[tuple[Line, str, str]]:
    for path, lines in edited.items():
        before = feature.texts[path]
        padding = [""] * abs(len(before) - len(lines))
        pairs = enumerate(zip([*before, *padding], [*lines, *padding], strict=False))
        yield from (((path, number), old, new) for number, (old, new) in pairs if old != new)


def _changed_runs(old: list[Run], new: list[Run], change: Renumbered, *, is_definition: bool) -> list[Run] | None:
    """Each run must be as it was, or have become one or more that take in the same items. None if not."""
    if not old:
        return None if new else []
    if (
        new
        and old[0].text == new[0].text
        and (rest := _changed_runs(old[1:], new[1:], change, is_definition=is_definition)) is not None
    ):
        return rest
    was, now = meaning(old[0].text, change.before), set()
    for taken, run in enumerate(new, 1):
        if now >= (more := meaning(run.text, change.after)):
            break
        now |= more
        # A range may end on a number that is not in use. A definition's new number is what the table is made from.
        same_items = {each for each in was if isinstance(each, int)} == now and len(members(old[0].text)) > 1
        if was == now or same_items or is_definition:
            rest = _changed_runs(old[1:], new[taken:], change, is_definition=False)
            if rest is not None or is_definition:
                return None if rest is None else [old[0], *rest]
    return None


def _is_left_behind(run: Run, change: Renumbered, moved: set[tuple[int, ...]]) -> bool:
    firsts = [number[0][:1] for number, _ in members(run.text)]
    if not any(min(firsts) <= each <= max(firsts) for each in moved):
        return False
    if change.lead == "T" and len(run.text) < 3 and len(change.before) > 9:  # A tier or a moment beside T001.
        return False
    was, now = meaning(run.text, change.before), meaning(run.text, change.after)
    items = [{each for each in one if isinstance(each, int)} for one in (was, now)]
    return items[0] != items[1] and not (change.may_adopt and not items[0])
