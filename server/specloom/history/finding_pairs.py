"""Which findings of two versions of a project are the same ones."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from specloom.history.identity import by_words
from specloom.model import Bundle, Finding
from specloom.text import Read, regex

_LINE_NUMBERS = regex(r"\b(lines? |\.\w+:)\d+")
_WORD = regex(r"[^\W\d_]{2,}")
_ALIKE = 50  # Of 100. A line that keeps less of its text is another line.
_FEWEST_WORDS = 6  # A shorter line, such as a heading, may stand in any bundle.
_KEPT_SHARE = 0.5


class Fault(NamedTuple):
    """A finding with what it is known by. `bundle` and `file` are named as in the earlier version."""

    finding: Finding
    words: str
    line: str
    around: tuple[str, ...]
    others: tuple[str, ...]  # The lines of its related places in the same file.
    bundle: str = ""
    file: str = ""

    @property
    def said(self) -> tuple[str, str]:
        return self.finding.rule, _LINE_NUMBERS.sub(r"\1", self.finding.message)


def described(findings: Iterable[Finding], bundle: Bundle, read: Read) -> list[Fault]:
    by_file = defaultdict(list)
    for finding in findings:
        by_file[finding.span.path].append(finding)
    faults = []
    for path, found in by_file.items():
        lines = source.lines if (source := read(path)) else []
        # Seen from the file itself, its name plays no part.
        for finding, mark in zip(found, by_words(found, bundle, path, read), strict=True):
            at = finding.span.line
            line, around = "".join(lines[at : at + 1]), tuple(lines[max(0, at - 2) : at + 3])
            related = (each.span.line for each in finding.related if each.span.path == path)
            others = tuple(lines[each] for each in related if each < len(lines))
            faults.append(Fault(finding.without_fixes(), mark.partition(":")[0], line, around, others))
    return faults


def unpaired(faults: Sequence[Fault], others: Sequence[Fault], moved: Callable[[Fault], bool]) -> list[Fault]:
    """Each of the others accounts for one fault, so a second copy is left. The surest likeness is tried first."""
    from rapidfuzz.fuzz import ratio

    def edited(one: Fault, other: Fault) -> bool:
        """An item that lacks a link goes on lacking it however it is worded, even in another language."""
        return one.finding.is_gap or ratio(one.line, other.line) >= _ALIKE

    def anywhere(one: Fault, other: Fault) -> bool:
        return (moved(one) or moved(other)) and len(_WORD.findall(one.line)) >= _FEWEST_WORDS

    likenesses: list[tuple[Callable[[Fault], Hashable], Callable[[Fault, Fault], bool] | None]] = [
        (lambda each: (each.file, each.words, each.around), None),
        (lambda each: (each.file, each.words, each.said), None),
        (lambda each: (each.file, each.words), None),
        (lambda each: (each.bundle, each.words), None),  # Its file has another name.
        (lambda each: (each.file, each.said), edited),
        (lambda each: each.words, anywhere),
        # One of its places was mended, so it stands at the next.
        (lambda each: (each.file, each.finding.rule), lambda one, other: one.line in other.others),
    ]
    left, spare = list(faults), list(others)
    for key, agree in likenesses:
        waiting = defaultdict(list)
        for other in spare:
            waiting[key(other)].append(other)
        left = [each for each in left if not _take(each, waiting.get(key(each), []), agree)]
        spare = [each for group in waiting.values() for each in group]
    return left


def _take(fault: Fault, candidates: list[Fault], agree: Callable[[Fault, Fault], bool] | None) -> bool:
    index = next((index for index, each in enumerate(candidates) if not agree or agree(fault, each)), None)
    if index is not None:
        del candidates[index]
    return index is not None


def wording(lines: Iterable[str]) -> set[str]:
    """Lines without their ticks, numbers and markup."""
    return {" ".join(_WORD.findall(line)) for line in lines} - {""}


def renames(new: Mapping[str, set[str]], gone: Mapping[str, set[str]]) -> dict[str, str]:
    """The earlier name of each new bundle that has most of the `wording` of one that is gone."""
    shares = (
        (len(lines & earlier) / max(1, min(len(lines), len(earlier))), len(lines & earlier), name, former)
        for name, lines in new.items()
        for former, earlier in gone.items()
    )
    found: dict[str, str] = {}
    for share, _, name, former in sorted(shares, reverse=True):
        if share > _KEPT_SHARE and name not in found and former not in found.values():
            found[name] = former
    return found
