"""What a specification defines: the forms of any requirements document, and cards that give the ID as a field."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from specloom.formats.srs.layout import ID_FIELD
from specloom.markdown import Outline
from specloom.model import Kind
from specloom.read.drafts import Definitions, Draft, build
from specloom.read.ids import Prefixes, id_pattern, kind_of, parse_id
from specloom.read.requirements import requirement_drafts
from specloom.text import Span, paths, regex

_MATRIX = regex(r"traceab|matrix|\brtm\b|追溯|トレーサ", re.IGNORECASE)
_WORDS = regex(r"[^\W\d_]{2} [^\W\d_]|[a-z]{4}|[^\x00-\x7f]{3}")


def read_definitions(outline: Outline, prefixes: Prefixes) -> Definitions:
    """A traceability matrix only cites, also where it has a file of its own."""
    names = paths.name(outline.path), *map(outline.title, outline.headings[:1])
    is_matrix = any(map(_MATRIX.search, names)) and "specification" not in names[-1].lower()
    cards = list(_cards(outline, prefixes))
    carded = {each.id for each in cards}
    others = (each for each in requirement_drafts(outline, prefixes) if each.id or not (cards or is_matrix))
    kept = [
        each for each in others if each.id not in carded and not (each.block.cells and (is_matrix or _is_bare(each)))
    ]
    return build([*cards, *kept], outline)


def _is_bare(row: Draft) -> bool:
    return not any(_WORDS.search(cell.text) for cell in row.block.cells)


def _cards(outline: Outline, prefixes: Prefixes) -> Iterator[Draft]:
    """A card runs to the next one, or the next heading. Its own heading is its title, if it has that to itself."""
    fields = [(number, field) for number, line in enumerate(outline.lines) if (field := ID_FIELD.match(line))]
    stops = sorted({len(outline.lines), *(number for number, _ in fields), *(each.line for each in outline.headings)})
    starts = [number for number, _ in fields]
    following = dict(pairwise(stops))
    for number, field in fields:
        match, block = id_pattern(prefixes).match(outline.lines[number], field.end()), outline.block_at(number)
        if (
            match
            and block
            and not block.level
            and (kind := kind_of(parsed := parse_id(match), prefixes))
            and kind is not Kind.TASK
        ):
            end, span = following[number], Span.on_line(outline.path, number, *match.span())
            text = outline.wording(number + 1, end) if number + 1 < end else ""
            heading = block.heading
            is_alone = heading and bisect(starts, heading.extent - 1) - bisect(starts, heading.line) == 1
            title = outline.title(heading) if heading and is_alone else text.partition("\n")[0]
            yield Draft(parsed, match[0], kind, block, span, end=end, wording=(title, text))
