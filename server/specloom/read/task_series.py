"""Task IDs of a shape that only their own file establishes: `US1-006`, `CHK001`, `P2.3`, `1a`."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from specloom.markdown import Block, Outline
from specloom.model import Kind
from specloom.read import words
from specloom.read.drafts import Draft
from specloom.read.ids import END, START, Id, Prefixes, Spelling, id_pattern, kind_of, parse_id
from specloom.text import Span, regex

NAME = rf"{START}(?=[A-Z0-9][A-Za-z._-]{{0,30}}\d|\d)[A-Za-z0-9]{{1,16}}+(?:[._-][A-Za-z0-9]{{1,16}}+){{0,5}}+{END}"
_LEAD = rf"(?:[ *_~`|]|[^\w\x00-\x7f]|\[[^\]]{{1,24}}\](?!\()|{words.STATE_LABEL})"
_OPENING = regex(rf"{_LEAD}{{0,40}}?\[?(?P<name>{NAME})")
_TAG_END = regex(r"\][ *_]*")


def named_id(name: str) -> Id | None:
    """None for a word that does not end in a number."""
    if not (spelling := Spelling.of(name)):
        return None
    stem = spelling.lead.rstrip("-_.").upper()
    return Id(stem or "TASK", spelling.number, spelling.suffix.lower())


def opens_a_series(name: str) -> bool:
    """`GATE-001` and `B-1` are IDs even alone. `R2` and `SHA-256` are names."""
    return bool(re.search(r"[A-Za-z]\d*-(?:0\d+|1)$", name))


def series_drafts(
    outline: Outline, starts: Mapping[Block, int], known: Collection[Id], prefixes: Prefixes, upstream: frozenset[str]
) -> list[Draft]:
    """The blocks whose text, from the column given, opens with an ID. `known` holds those of the other tasks."""
    shapes: dict[str, list[Draft]] = defaultdict(list)
    for block, start in starts.items():
        for draft, is_familiar in _names(outline, block, start, prefixes, upstream):
            if draft.id not in known:
                shapes["" if is_familiar else _shape(draft.shown)].append(draft)
            break
    found = shapes.pop("", [])
    for drafts in shapes.values():
        ids = [draft.id for draft in drafts if draft.id]
        # Tickets have gaps in their numbers, but no ticket comes twice, as the name of a product does.
        are_tickets = len(ids) > max(2, len(starts) // 2) and len(set(ids)) == len(ids) and ids[0].stem != "TASK"
        if _is_series(ids, known) or are_tickets:
            found += drafts
        else:
            found += [draft for draft in drafts if opens_a_series(draft.shown)]
    return found


def _names(
    outline: Outline, block: Block, start: int, prefixes: Prefixes, upstream: frozenset[str]
) -> Iterator[tuple[Draft, bool]]:
    """The names that may be a block's own, past tags such as `[US1]`, and whether each is a task's in any file."""
    line = outline.lines[block.line]
    while match := _OPENING.match(line, start):
        name, written = match["name"], id_pattern(prefixes).match(match["name"])
        parsed = parse_id(written) if written and written[0] == name else named_id(name)
        kind = kind_of(parsed, prefixes) if parsed and not name[0].isdigit() else None
        if parsed and (kind is Kind.TASK or not (kind or parsed.root in upstream)):
            span = Span.on_line(outline.path, block.line, *match.span("name"))
            yield Draft(parsed, name, Kind.TASK, block, span), kind is Kind.TASK
        if not (tag := _TAG_END.match(line, match.end())):
            return
        start = tag.end()


def _shape(name: str) -> str:
    return re.sub(r"[A-Za-z]+", "A", re.sub(r"\d+(?:\.\d+)*(?:[a-z]$)?", "9", name))


def _is_series(ids: Iterable[Id], known: Collection[Id]) -> bool:
    """Each differs from the others, mostly, and they count. Bare numbers must count from 1 or head numbered tasks."""
    listed = list(ids)
    own = set(listed)
    every = own | set(known)
    heads = {Id(each.stem, each.number[:1]) for each in known}
    if 2 * len(own) <= len(listed):
        return False
    if listed[0].stem == "TASK":
        has_parts = all(each.suffix and each._replace(suffix="") in heads for each in own)
        return has_parts or (
            min(own).number == (1,) and (len(own) > 1 or not own.isdisjoint(heads)) and counts(own, every | heads)
        )
    return counts(own, every) or (len(own) > 1 and any(each.stem[-1].isdigit() for each in own))


def counts(own: set[Id], every: set[Id]) -> bool:
    return any(
        Id(each.stem, (*each.number[:-1], each.number[-1] + 1), suffix) in every
        or (each.suffix == "a" and each._replace(suffix="b") in every)
        for each in own
        if each.number
        for suffix in ("", "a")
    )
