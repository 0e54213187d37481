"""The clarifications and research findings that tasks rest on."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specloom.formats.loop.facts import Part
from specloom.formats.loop.sections import blocks_of
from specloom.markdown import Block, BlockKind, Outline, is_label, is_stub, strip_markup
from specloom.model import Item, Kind, Naming
from specloom.text import regex

_ITERATION = regex(r"\b(?:iteration|iter|round) ?#?(\d{1,3})\b", re.IGNORECASE)
_DOMAIN = regex(r"\bdomain:? (.+)", re.IGNORECASE)
_TIME = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::[\d.]+)? ?(?:Z|UTC|[+-]\d\d:?\d\d)?)?"
_STAMP = regex(rf"[\[(_*]{{0,3}}{_TIME}[\])_*]{{0,3}}")
_ONLY_A_DATE = regex(
    r"(?:\W|\d|\b(?:iteration|round|phase|asked|answer(?:s|ed)|recorded|timestamp|verbatim|on|at|none|yet|n/a)\b)*+",
    re.IGNORECASE,
)
_OWN_NUMBER = regex(
    r"[\W_]*+(?:(?:[QCF]|Clarification |Question |Finding )#?(\d{1,3})\b|(\d{1,3})(?:[.)] |$))[ .:)—–-]*", re.I
)
_ANSWER = regex(r"[\W_]*+(?:A\d*|Answer|Options?|Chosen|Selected|Decision|Why)[*_]*[:.]|\s*+(?:>|→|->)", re.IGNORECASE)
_KEY_FINDINGS = regex(r"\bfindings\b", re.IGNORECASE)
_NOT_FINDINGS = regex(r"\b(?:sources?|references|quer(?:y|ies)|gaps?|sentiment|citations|questions)\W*$", re.I)


class Numbered(NamedTuple):
    item: Item
    number: int
    iteration: int | None
    domain: str = ""


class _Entry(NamedTuple):
    line: int
    column: int
    end: int
    number: int | None
    iteration: int | None
    domain: str = ""


def find_clarifications(outline: Outline) -> list[Numbered]:
    entries: list[_Entry] = []
    iteration, held_until = None, 0
    for block, line, column in _starts(outline, list(blocks_of(outline, Part.CLARIFICATIONS))):
        text = _STAMP.sub("", _text(outline, block, line, column))
        if line < held_until or is_stub(outline.lines[line]):
            continue
        number = _number(block, text)
        is_question = block.kind is BlockKind.HEADING and (number is not None or text.endswith("?"))
        if _is_caption(block, text, number) and not is_question:
            iteration = int(found[1]) if (found := _ITERATION.search(text)) else iteration
            continue
        held_until = block.extent if block.kind in (BlockKind.ITEM, BlockKind.HEADING) else line + 1
        if entries and _carries_on(outline, entries[-1], block, line, number):
            entries[-1] = entries[-1]._replace(end=held_until)
        else:
            entries.append(_Entry(line, column, held_until, number, iteration))
    return _numbered(outline, entries, Kind.CLARIFICATION, "clarification")


def _starts(outline: Outline, blocks: list[Block]) -> Iterator[tuple[Block, int, int]]:
    for block in blocks:
        if block.kind is not BlockKind.ROW or block.header:
            yield block, block.line, block.column
        if block.kind is BlockKind.PARAGRAPH:
            yield from (
                (block, line, outline.source.line_span(line).column) for line in range(block.line + 1, block.end)
            )


def _text(outline: Outline, block: Block, line: int, column: int) -> str:
    if block.kind is BlockKind.ROW:
        return strip_markup(" ".join(cell.text + ("." if cell.text.isdigit() else "") for cell in block.cells))
    return strip_markup(outline.lines[line][column:])


def _number(block: Block, text: str) -> int | None:
    if own := _OWN_NUMBER.match(text):
        return int(own[1] or own[2])
    return int(block.marker[:-1]) if block.kind is BlockKind.ITEM and block.marker[:-1].isdigit() else None


def _is_caption(block: Block, text: str, number: int | None) -> bool:
    if block.kind is BlockKind.HEADING or (number is None and _ONLY_A_DATE.fullmatch(text)):
        return True
    introduces = text.endswith(":") or _ITERATION.match(text.lstrip("_*"))
    return block.kind is BlockKind.PARAGRAPH and number is None and bool(introduces) and "?" not in text


def _carries_on(outline: Outline, last: _Entry, block: Block, line: int, number: int | None) -> bool:
    """Whether a line is the answer to the question above, or the rest of its sentence."""
    text, before = outline.lines[line], outline.lines[last.end - 1].rstrip(" *_")
    if number is not None or block.kind is BlockKind.ROW:
        return False
    is_wrapped = line > block.line and text.lstrip()[:1].islower()
    return bool(_ANSWER.match(text)) or is_wrapped or (before.endswith("?") and "?" not in text)


def find_research(outline: Outline) -> list[Numbered]:
    """Where a block has a list under a label such as "Key findings", its other lists are not findings."""
    groups: dict[tuple[int | None, str], list[tuple[str, _Entry]]] = {}
    label, seen = "", set()
    for block in blocks_of(outline, Part.RESEARCH):
        text = _text(outline, block, block.line, block.column)
        number = None if block.parent or (block.kind is BlockKind.ROW and not block.header) else _number(block, text)
        if number is None:
            if block.kind is BlockKind.HEADING or (block.kind is BlockKind.PARAGRAPH and is_label(outline, block)):
                label = text[:80]
        elif not _NOT_FINDINGS.search(label) and (block.kind is not BlockKind.HEADING or not text[0].isdigit()):
            titles = [outline.title(heading) for heading in block.headings()]
            iteration = next((int(found[1]) for each in [*titles, label] if (found := _ITERATION.search(each))), None)
            domain = next((found[1] for each in titles if (found := _DOMAIN.search(each))), "")
            entry = _Entry(block.line, block.column, block.extent, number, iteration, domain)
            # "Finding 2 is rejected" speaks of one that is listed already.
            if (iteration, domain, number) not in seen or not _OWN_NUMBER.match(text):
                groups.setdefault((iteration, domain), []).append((label, entry))
            seen.add((iteration, domain, number))
    entries: list[_Entry] = []
    for group in groups.values():
        key = [entry for title, entry in group if _KEY_FINDINGS.search(title)]
        entries += _by_position_if_all_equal(key or [entry for _, entry in group])
    return _numbered(outline, sorted(entries, key=lambda entry: entry.line), Kind.RESEARCH, "research finding")


def _by_position_if_all_equal(entries: list[_Entry]) -> list[_Entry]:
    """Markdown numbers a list of `1.` items itself."""
    is_one_list = len({(entry.number, entry.iteration) for entry in entries}) == 1 and entries[0].number == 1
    return [entry._replace(number=index) for index, entry in enumerate(entries, 1)] if is_one_list else entries


def _numbered(outline: Outline, entries: Sequence[_Entry], kind: Kind, noun: str) -> list[Numbered]:
    entries = _by_position_if_all_equal(list(entries)) if kind is Kind.CLARIFICATION else entries
    numbers = [position if entry.number is None else entry.number for position, entry in enumerate(entries, 1)]
    restarts = len(set(numbers)) < len(numbers)
    found = []
    for entry, number in zip(entries, numbers, strict=True):
        where = [f"iteration {entry.iteration}"] if restarts and entry.iteration is not None else []
        where += [f"domain {entry.domain}"] if restarts and entry.domain else []
        name = f"{noun} {number}" + (f" ({', '.join(where)})" if where else "")
        text = outline.wording(entry.line, entry.end, entry.column)
        title = _STAMP.sub("", strip_markup(text)).strip(" |—–-:")
        span = outline.source.line_span(entry.line)._replace(column=entry.column)
        item = Item(name, kind, span, outline.lines_span(entry.line, entry.end), title, text, Naming.NONE)
        found.append(Numbered(item, number, entry.iteration, entry.domain))
    return found
