"""Finds the lines that OpenSpec reads otherwise than a person does: it forgives no spelling, and knows no comments."""

import re
from collections.abc import Collection, Iterator, Sequence

from specloom.formats.openspec.facts import Misread
from specloom.markdown.normalise import normalise
from specloom.text import Source, regex

_LABEL = regex(r" *+(?P<lead>(?:[-*+] *+)?(?:(?:FROM|TO) *+: *+)?`?)### *+(?i:requirement) *+:")
_EXACT_LABEL = regex(r"(?:\s*+(?:[-*+]?\s*+(?:FROM|TO):|[-*+])\s*+`?)?###\s*+(?i:requirement):")
_HEADING = regex(r" *+(#{2,4}+) *+(?=scenario|purpose|(?:\w++ )?requirement)", re.IGNORECASE)
_EXACT_HEADING = regex(r"#{1,6}\s")
_PROSE = "text"


def misread_lines(source: Source, visible: Sequence[str], fenced: Collection[int]) -> Iterator[Misread]:
    for number, line in enumerate(source.lines):
        if not ("##" in line or "＃" in line) or number in fenced or _is_exact(line, visible[number]):
            continue
        span, shown = source.line_span(number), normalise(visible[number])
        if not shown.strip():
            if _EXACT_HEADING.match(line) or _EXACT_LABEL.match(line):
                yield Misread(span._replace(column=0), line)
        elif label := _LABEL.match(shown):
            opening = re.sub(" +:", ":", label[0] if label["lead"] else label[0].lstrip())
            taken_for = f"### {_PROSE}" if _EXACT_HEADING.match(line) else _PROSE
            yield Misread(span._replace(column=0), taken_for, opening + line[label.end() :].rstrip())
        elif not _EXACT_HEADING.match(line) and (heading := _HEADING.match(shown)):
            yield Misread(span._replace(column=0), _PROSE, f"{heading[1]} {line[heading.end() :].rstrip()}")


def _is_exact(line: str, visible: str) -> bool:
    return bool(visible.strip() and _EXACT_LABEL.match(line))
