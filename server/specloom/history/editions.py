"""A bundle at one time, reduced to what must stay equal for an item to count as unchanged."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.model import Bundle, Citation, Item, Kind, Naming, State, Tag
from specloom.model.history import Former
from specloom.read.ids import name_key
from specloom.text import Span, paths, regex

_MARKERS = regex(r"^[ >]*(?:#+|[-*+]|\d{1,9}[.)])? *(?:\[.?\])?")
_STATUS_LINE = regex(r"[^\w]*_?(?:status|state|estado|状态|状態|상태)[*_ ]*:", re.IGNORECASE)
_MEANINGFUL = regex(r"[^\W_]+|(?<=\d)\.(?=\d)|[<=≤≥%$€£¥]|>(?!$)|(?<= )-(?=\d)")
# A rename follows these into quotes and code too, where they are no citations.
_QUOTED_ID = regex(r"(?<![A-Za-z])(?:(?:N?FR|SC|REQ)-\d{1,4}|T\d{3})[a-z]?(?![A-Za-z\d])")
COMPARED = tuple(kind for kind in Kind if kind not in (Kind.SCENARIO, Kind.CODE))

Name = tuple[Kind, str]  # What a citation says.
Holder = int | str  # An item by its position, or a line outside any item by its file, heading and words.


class Entry(NamedTuple):
    former: Former
    fingerprint: str  # Its words, without layout, markup, boxes, its ID and the IDs that it cites.
    is_done: bool
    is_retired: bool


class Edition(NamedTuple):
    """It holds no parsed text, so it is cheap to keep."""

    entries: Sequence[Entry]
    cites: Mapping[Holder, Mapping[Name, int | None]]  # The position of each target; None where it dangles.

    def text_of(self, holder: Holder) -> str:
        return holder if isinstance(holder, str) else self.entries[holder].former.text

    def says_the_same(self, other: "Edition") -> bool:
        """Whether nothing about any item has changed, but perhaps IDs."""
        return [each[1:] for each in self.entries] == [each[1:] for each in other.entries]


class Present:
    """A bundle's edition, with the way back from it to the items and citations."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.items = bundle.of_kind(*COMPARED)
        self.positions = {item: position for position, item in enumerate(self.items)}
        self._words = _words_by_file(bundle)
        self.citations = self._by_holder()
        texts = full_texts(bundle)
        entries = [
            Entry(
                Former(each.id, each.kind, each.label, each.title, texts[each]),
                "".join(self._words.get(each.extent.path, ())[each.extent.line : each.extent.end_line + 1]),
                each.state is State.DONE,
                Tag.RETIRED in each.tags,
            )
            for each in self.items
        ]
        cites = {
            holder: {name_of(each): self.positions[each.target] if each.target else None for each in citations}
            for holder, citations in self.citations.items()
        }
        self.edition = Edition(entries, cites)

    def _by_holder(self) -> dict[Holder, list[Citation]]:
        held: dict[Holder, list[Citation]] = defaultdict(list)
        loose: dict[tuple[str, int], list[Citation]] = defaultdict(list)
        for each in self.bundle.citations:
            if each.elsewhere or (each.target and each.target not in self.positions):
                continue
            if each.source in self.positions:
                held[self.positions[each.source]].append(each)
            else:
                loose[each.span[:2]].append(each)
        keys = {place: self._line_key(*place) for place in loose}
        # Lines that read alike cannot be told apart from one edition to the next.
        alike = Counter(keys.values())
        return held | {keys[place]: found for place, found in loose.items() if alike[keys[place]] == 1}

    def _line_key(self, path: str, line: int) -> str:
        outline, words = self.bundle.outline(path), self._words.get(path, ())
        block = outline.block_at(line) if outline else None
        heading = words[block.heading.line] if block and block.heading else ""
        return f"{paths.name(path)} {heading} {''.join(words[line : line + 1])}"


def name_of(citation: Citation) -> Name:
    """Equal for each spelling, and whether or not it resolves."""
    return _name(citation.kind, citation.id)


@lru_cache(maxsize=4096)
def _name(kind: Kind, written: str) -> Name:
    return Kind.REQUIREMENT if kind is Kind.GROUP else kind, spelling_key(written)


def spelling_key(written: str) -> str:
    """Equal for `FR-004` and `FR 4`, and for `Task #4` and `4`."""
    return name_key(written).removeprefix("task-")


def full_texts(bundle: Bundle) -> dict[Item, str]:
    """Each item's text with that of its scenarios, which are part of what it asks for."""
    texts = {item: item.text or item.title for item in bundle.items}
    for scenario in bundle.of_kind(Kind.SCENARIO):
        if scenario.parent in texts:
            texts[scenario.parent] += "\n" + texts[scenario]
    return texts


def _words_by_file(bundle: Bundle) -> dict[str, list[str]]:
    named = [item.span for item in bundle.items if item.naming in (Naming.WRITTEN, Naming.POSITION, Naming.NAME)]
    ids = [*named, *[citation.run or citation.span for citation in bundle.citations]]
    return {
        outline.path: outline.derive(_words_by_line, tuple([span for span in ids if span.path == outline.path]))
        for outline in (document.outline for document in bundle.documents)
    }


def _words_by_line(outline: Outline, ids: tuple[Span, ...]) -> list[str]:
    columns: list[tuple[tuple[int, int], ...]] = [()] * len(outline.lines)
    for span in ids:
        columns[span.line] += ((span.column, span.end_column),)
    return list(map(_words, outline.lines, columns))


@lru_cache(maxsize=8192)
def _words(line: str, ids: tuple[tuple[int, int], ...]) -> str:
    if _STATUS_LINE.match(line):
        return ""
    for start, end in ids:
        line = line[:start] + " " * (end - start) + line[end:]
    return "".join(_MEANINGFUL.findall(_QUOTED_ID.sub("", _MARKERS.sub("", line)))).casefold()
