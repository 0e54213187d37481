"""The numbered phases of a task list, and the places where it names one."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.model import Bundle, Item, Role
from specloom.text import Span, regex

PHASE = r"(?:\b(?:Phase|Fase|Этап|Фаза)s? ?|阶段 ?|階段 ?|フェーズ ?)"
NUMBER = r"\d{1,2}(?:\.\d{1,2})?[a-zA-Z]?(?![\w]|\.\d)"
_WORD = regex(r"hase|ase \d|тап|аза|阶段|階段|フェーズ")
_HEADING = regex(rf"\W*+(?:\d+\. )?\W*+(?P<name>{PHASE}(?P<number>{NUMBER}))[\s:：.—–*-]*(?P<title>.*)")
_NAMED = regex(rf"{PHASE}(?P<first>{NUMBER})(?: ?(?:[-–—~]|to |through ) ?(?P<last>{NUMBER}))?")
_STORY = r"(?:User Stor(?:y|ies) ?|US-?)\d{1,2}(?![\w.]\w|[A-Za-z])"
_STORIES = regex(r"(?:User Stor(?:y|ies)|\bUS)[ -]?(\d{1,2}\w?(?:\.\d)?(?: ?(?:[-–&+,/]|and) ?\d\b)*)")
_NAME = rf"(?:{_STORY}|Setup|Foundation(?:al)?|Polish)"
_IS_A_NEED = r" (?i:must|is|are|has|have|needs?|should|complete[ds]?|done|finished|first|before)\b"
_LABEL_AFTER = regex(rf"\**(?: ?[(（]|: |：| [—–-] )\**({_NAME}(?: ?(?:[+&,/]|and) ?{_STORY})*+)(?!\w|'s|{_IS_A_NEED})")
_LABEL_BEFORE = regex(rf"(?<![\w+&/-])(?<![+&,] )(?<!and )({_NAME})(?: [—–-] [^()*]{{1,40}})?\** ?[(（]$")


class Phase(NamedTuple):
    number: str
    title: str
    span: Span  # Of "Phase 3".
    lines: range
    names: frozenset[str]  # What it is known by besides its number: `US2`, `polish`.

    @property
    def label(self) -> str:
        return f"Phase {self.number}"

    def holds(self, task: Item) -> bool:
        return task.span.line in self.lines and task.span.path == self.span.path


class PhaseMention(NamedTuple):
    span: Span
    numbers: Span  # Of the number, or of both ends of a range.
    first: str
    last: str
    label: str  # What stands beside it to say which phase is meant, as in "Phase 9 (Polish)".


def phases_of(bundle: Bundle) -> Sequence[Phase]:
    """The headings with a phase's number that have tasks under them, or else are the first with that number."""
    document = bundle.document(Role.TASKS)
    if not document or not (headed := document.outline.derive(_headings)):
        return ()
    starts = {task.item.span.line for task in bundle.tasks if task.item.span.path == document.path}
    worked = [each for each in headed if not starts.isdisjoint(each.lines)]
    taken = {each.number for each in worked}
    empty = {each.number: each for each in reversed(headed) if each.number not in taken}
    return sorted([*worked, *empty.values()], key=lambda each: each.span) if worked else ()


def tasks_in(phase: Phase, bundle: Bundle) -> list[Item]:
    return [task.item for task in bundle.tasks if phase.holds(task.item)]


def phase_at(phases: Sequence[Phase], task: Item) -> Phase | None:
    """The innermost."""
    return next((each for each in reversed(phases) if each.holds(task)), None)


def names_in(text: str) -> frozenset[str]:
    chores = (each for each in ("setup", "foundation", "polish") if each in text.lower())
    return frozenset([*chores, *(f"US{number}" for found in _STORIES.findall(text) for number in _numbers(found))])


def _numbers(written: str) -> list[str]:
    if ends := re.fullmatch(r"(\d+) ?[-–] ?(\d+)", written):
        return [str(each) for each in range(int(ends[1]), int(ends[2]) + 1)]
    return re.findall(r"\d+\w?(?:\.\d)?", written)


def _headings(outline: Outline) -> list[Phase]:
    phases = []
    for block in outline.headings:
        if block.level > 1 and (found := _HEADING.match(outline.lines[block.line], block.column)):
            span, title = Span.on_line(outline.path, block.line, *found.span("name")), found["title"].strip()
            phases.append(Phase(found["number"], title, span, range(block.line, block.extent), names_in(title)))
    return phases


def phase_mentions(outline: Outline) -> Iterator[PhaseMention]:
    """Also in fences, where the order of phases is drawn. The headings are among them."""
    hidden = {line for each in outline.comments for line in each.span.lines}
    for number, line in enumerate(outline.source.lines):
        if (on_line := _on_line(line)) and number not in hidden:
            for found, label in on_line:
                numbers = Span.on_line(outline.path, number, found.start("first"), found.end())
                span = numbers._replace(column=found.start())
                yield PhaseMention(span, numbers, found["first"], found["last"] or found["first"], label)


@lru_cache(maxsize=4096)
def _on_line(line: str) -> list[tuple[re.Match[str], str]]:
    mentions = []
    for found in _NAMED.finditer(line) if _WORD.search(line) else ():
        is_enclosed = line[found.end() : found.end() + 1] in (")", "）")
        before = _LABEL_BEFORE.search(line[max(0, found.start() - 80) : found.start()]) if is_enclosed else None
        label = before or _LABEL_AFTER.match(line, found.end())
        mentions.append((found, label[1] if label else ""))
    return mentions
