"""Series of IDs whose prefixes the author invents, such as `SAIL-01` and `A11Y-02`."""

from collections.abc import Iterable

from specloom.markdown import Outline
from specloom.model import Kind
from specloom.read.ids import KINDS, Prefixes
from specloom.text import regex

_OPENS = regex(
    r"(?:\[.\] )?(?:[*_]*ID[*_ ]*[:|] ?)?[*_`~\[ ]*(?:\d+(?:\.\d+)*\.? )?"
    r"([A-Z][A-Z\d]{0,19})(?:-[A-Z][A-Z\d]*){0,3}-(\d{1,4})(?!\d)"
)
_CHECKLIST_ENTRY = regex(r"\[.\] \*\*[A-Z\d-]+(?:\*\*:|:\*\*)")
_OF_OTHERS = frozenset({"ADR", "RFC", "ISO", "IEEE", "CVE", "CWE", "SHA", "AES", "UTF"})
_KINDS = {"UC": Kind.STORY}


def learned_prefixes(outlines: Iterable[Outline], configured: Prefixes) -> Prefixes:
    """The configured ones, and those of the series that these documents define."""
    known = {*KINDS, *(prefix.upper() for prefix, _ in configured)}
    found = {prefix for outline in outlines for prefix in outline.derive(_prefixes)} - known
    return (*configured, *((prefix, _KINDS.get(prefix, Kind.REQUIREMENT)) for prefix in sorted(found)))


def _prefixes(outline: Outline) -> frozenset[str]:
    """A series is padded or counts from 1, as `X-509` and `H-264` do not. A checklist may carry on an earlier count."""
    found = set()
    for block in outline.blocks:
        for line in range(block.line, block.end):
            start = (block.cells[0].column if block.cells else block.column) if line == block.line else 0
            match = _OPENS.match(outline.lines[line], start)
            if match and (match[2] == "1" or match[2][0] == "0" or _CHECKLIST_ENTRY.match(match.string, start)):
                found.add(match[1])
    return frozenset(found - _OF_OTHERS)
