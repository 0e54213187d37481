"""Lines that describe one task from outside it, as the notes on order and the parallel examples do."""

import re
from functools import lru_cache
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.text import Span, regex

_TASK = regex(r"(?<![A-Za-z\d])T\d{3}[a-z]?(?![A-Za-z\d])")
# What is said of another task's place in the order is not a description of it.
_ORDERS = regex(
    r"\b(?:depend\w*|after|before|requires?|needs?|block\w*|once|until|then|from|see)\b|依[赖賴存]|[前后後]|[→←]|->"
    r"|T\d{3} ?[-–~/+] ?\d",
    re.IGNORECASE,
)


class TaskNote(NamedTuple):
    span: Span  # Of the ID.
    task: str
    words: str


def task_notes(outline: Outline) -> list[TaskNote]:
    notes = ((number, _note(line)) for number, line in enumerate(outline.source.lines) if "T" in line)
    return [TaskNote(Span.on_line(outline.path, n, *each[0].span()), each[0][0], each[1]) for n, each in notes if each]


@lru_cache(maxsize=2048)
def _note(line: str) -> tuple[re.Match[str], str] | None:
    found = list(_TASK.finditer(line))
    return (found[0], _TASK.sub("", line)) if len(found) == 1 and not _ORDERS.search(line) else None
