"""What a document puts in and out of scope: under a heading, after a label, or as `scope_in` and `scope_out`."""

import re
from collections.abc import Iterator

from specloom.markdown import Block, BlockKind, Field, Outline, strip_markup
from specloom.markdown.normalise import normalise
from specloom.read import words
from specloom.text import Span, regex

_OUT = (
    r"out[ -]of[ -]scope|non[ -]?goals?|not in scope|exclusions?|excluded|not included|won't (?:do|have)"
    r"|out of boundary|scope[ -]out"
    r"|范围之?外|非目标|不在.{0,6}范围内?|超出范围|不包含|不包括|(?:明确)?不做|排除项?|対象外|スコープ外|範囲外"
    r"|非目標|非ゴール|범위 (?:외|밖|제외)|제외 (?:사항|범위)|비목표"
    r"|fora d[eo] escopo|fuera del? alcance|não[ -]objetivos|no[ -]objetivos"
)
_IN = (
    r"in[ -]scope|scope(?:[ -]in)?|goals?|included|范围内?|目标|対象範囲|スコープ|범위|(?:dentro d[eo]l? |no )?"
    r"(?:escopo|alcance)"
)
_LABEL = regex(
    rf"[\W\d]{{0,10}}?(?:explicit(?:ly)? )?(?:(?P<out>{_OUT})|{_IN})(?: ?\([^)]{{0,60}}\)| (?:for"
    rf"|in) [^:*]{{1,30}}| ?[/&] ?[^:*]{{1,20}}| items)?"
    r"(?:[*_]*\s*(?::[*_]*|$)|\*\*)\s*",
    re.IGNORECASE,
)
_YAML_KEY = regex(r"\s*(?:<!--\s*)?scope_(in|out)\s*:\s*([|>][+-]?\s*$)?")
_YAML_ENTRY = regex(r"\s+(?:-\s+)?(?=\S)|-\s+")
_NOTHING = regex(rf"\W*+(?:{words.NOTHING}|tbd|todo)?\W*", re.IGNORECASE)


def scope_entries(outline: Outline) -> tuple[list[Field], list[Field]]:
    """The entries in scope, and those out of scope."""
    sides: tuple[list[Field], list[Field]] = ([], [])
    for is_out, entry in (*_from_blocks(outline), *_from_yaml(outline)):
        if not _NOTHING.fullmatch(entry.value):
            sides[is_out].append(entry)
    return sides


def _from_blocks(outline: Outline) -> Iterator[tuple[bool, Field]]:
    open_labels: list[tuple[Block, bool]] = []
    for block in outline.blocks:
        while open_labels and not _holds(open_labels[-1][0], block):
            open_labels.pop()
        matches = ((n, _LABEL.match(outline.lines[n], block.column * (n == block.line))) for n in block.openings)
        labels = [(n, label) for n, label in matches if label]
        for number, label in labels if block.kind is not BlockKind.ROW else ():
            end = (
                block.end
                if number == labels[-1][0]
                and not any(outline.lines[n].startswith("**") for n in range(number + 1, block.end))
                else number + 1
            )
            for line in range(number, end):
                for entry in _split(outline.path, line, outline.visible[line], label.end() if line == number else 0):
                    yield bool(label["out"]), entry
        if labels and block.kind is not BlockKind.ROW:
            open_labels.append((block, bool(labels[-1][1]["out"])))
        elif open_labels and _is_entry(block, open_labels[-1][0], outline):
            text = block.cells[0].text if block.cells else outline.wording(block.line, block.end, block.column)
            yield open_labels[-1][1], Field(outline.span(block), strip_markup(text))


def _holds(label: Block, block: Block) -> bool:
    if label.kind is BlockKind.PARAGRAPH:
        return block.kind in (BlockKind.ITEM, BlockKind.ROW) or block.parent is not None
    return block.line < label.extent


def _is_entry(block: Block, label: Block, outline: Outline) -> bool:
    if block.kind is BlockKind.PARAGRAPH:  # Prose counts only in a section that has no list.
        return bool(label.level) and not any(each.marker or each.cells for each in outline.inside(label))
    return block.header is not None or (block.kind is BlockKind.ITEM and block.parent in (None, label))


def _from_yaml(outline: Outline) -> Iterator[tuple[bool, Field]]:
    """Read line by line: the closing comment that holds these keys is seldom valid YAML as a whole."""
    lines = outline.source.lines
    for number, line in enumerate(lines) if "scope_" in outline.source.text else ():
        if not (key := _YAML_KEY.match(line)):
            continue
        entries = list(_split(outline.path, number, line.partition("-->")[0], key.end()))
        for later in range(number + 1, len(lines)) if not entries else ():
            marker = _YAML_ENTRY.match(lines[later])
            if not marker or re.match(r"\s*(?:\w+:(?:\s|$)|-->)", lines[later]):
                break
            entries += _split(outline.path, later, lines[later], marker.end(), ";" if "-" in marker[0] else None)
        yield from ((key[1] == "out", entry) for entry in entries)


def _split(path: str, number: int, line: str, start: int, separator: str | None = None) -> Iterator[Field]:
    plain = re.sub(r"\([^()]*\)|`[^`]*`", lambda inner: "_" * len(inner[0]), normalise(line))
    for part in re.compile(f"[^{separator or (';' if ';' in plain[start:] else ',')}]+").finditer(plain, start):
        written = line[part.start() : part.end()]
        if text := written.strip(" \t\"'[].。"):
            column = part.start() + written.index(text)
            yield Field(Span.on_line(path, number, column, column + len(text)), strip_markup(text))
