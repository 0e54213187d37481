"""How a bundle's text differs from the text that was reviewed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import lru_cache

from specloom.judge.dossier import Dossier, Paragraph, Sheet

Layout = Mapping[str, tuple[str, ...]]  # The keys of each file's paragraphs, in order.


@dataclass
class Changes:
    written: dict[str, list[Paragraph]] = field(default_factory=dict)  # New, edited or moved, by file.
    removed: int = 0
    beside_removed: set[str] = field(default_factory=set)
    successors: dict[str, Sequence[Paragraph]] = field(default_factory=dict)  # What stands in an old key's place.

    @property
    def count(self) -> int:
        return self.removed + sum(map(len, self.written.values()))

    @property
    def keys(self) -> set[str]:
        return {each.key for paragraphs in self.written.values() for each in paragraphs}


def changes_since(layout: Layout, dossier: Dossier) -> Changes:
    # A gate may read a constitution that the editor does not.
    gone = (keys for name, keys in layout.items() if name not in dossier and not name.startswith("../"))
    changes = Changes(removed=sum(map(len, gone)))
    for name, sheet in dossier.items():
        if (before := layout.get(name, ())) != sheet.keys:
            _compare(before, sheet, changes)
    return changes


def _compare(before: tuple[str, ...], sheet: Sheet, changes: Changes) -> None:
    # With every new key alike, each keystroke in one paragraph asks for the same comparison.
    known = set(before)
    for start, end, first, last in _differences(before, tuple([key if key in known else "" for key in sheet.keys])):
        written = sheet.paragraphs[first:last]
        gone = [key for key in before[start:end] if key not in sheet.positions]
        changes.written.setdefault(sheet.name, []).extend(written)
        changes.successors |= dict.fromkeys(gone, written)
        changes.removed += max(0, len(gone) - len(written))
        if gone and not written:
            changes.beside_removed.update(sheet.keys[max(0, first - 1) : first + 1])


@lru_cache(maxsize=64)
def _differences(before: tuple[str, ...], now: tuple[str, ...]) -> list[tuple[int, int, int, int]]:
    steps = SequenceMatcher(None, before, now, autojunk=False).get_opcodes()
    return [(start, end, first, last) for kind, start, end, first, last in steps if kind != "equal"]
