"""The criteria and the tasks of a story's file."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from specloom.markdown import Block, BlockKind, Outline, Titles, after_box, box, sections_of
from specloom.model import Form, Kind, Naming, Task
from specloom.read.drafts import Definitions, Draft, build
from specloom.read.mentions import Mention
from specloom.read.number_mentions import EVERYTHING
from specloom.read.numbered import Numbering
from specloom.read.tasks import TaskSyntax, read_tasks
from specloom.text import Span, regex

CRITERION = Numbering("AC", "AC", r"AC[ -]?#?")
TASK = Numbering("TASK", "Task ", r"Task ")
_SECTIONS = Titles({"criteria": r"^[\W\d]*acceptance criteria", "tasks": r"^[\W\d]*tasks\b"})
_LABEL = regex(r"\bACs?(?:\**:\** ?| (?=#?\d)|(?=[#-]?\d))")
_ALL = regex(r"(?:all|alle|tutti|tod[oa]s|tous|все)\b|全部|すべて", re.IGNORECASE)
_OF_ANOTHER = regex(r"(?:Story |\b)\d+[.-]\d+[a-z]?(?:'s)?[ ,:(]*$")
_SYNTAX = TaskSyntax(any_mark=True, reads_signs=True, has_phases=False)


class StoryFile(NamedTuple):
    criteria: Definitions
    work: Definitions
    tasks: Sequence[Task]
    mentions: Sequence[Mention]  # Of criteria.


def read_story_file(outline: Outline) -> StoryFile:
    sections = {name: each.block for name, each in reversed(list(sections_of(outline, _SECTIONS)))}
    criteria = _criteria(outline, outline.inside(sections["criteria"])) if "criteria" in sections else []
    work = outline.inside(sections["tasks"]) if "tasks" in sections else []
    definitions, tasks = read_tasks(outline, _tasks(outline, work), _SYNTAX)
    return StoryFile(build(criteria, outline), definitions, tasks, list(_mentions(outline, definitions)))


def _criteria(outline: Outline, blocks: Sequence[Block]) -> list[Draft]:
    """Those with a label such as `AC1`, or else the items of the numbered list. Without numbers none can be cited."""
    labelled = [draft for each in blocks if (draft := CRITERION.draft(outline, each, Kind.REQUIREMENT))]
    for draft in labelled:
        draft.naming = Naming.WRITTEN
    taken = {each.block for each in labelled}
    listed = [each for each in blocks if each.marker[:1].isdigit() and not each.parent]
    drafts = labelled
    if not labelled or taken.issubset(listed):
        numbers = [int(each.marker[:-1]) for each in listed]
        # A list that says `1.` throughout, or starts again, is shown by position.
        numbers = numbers if len(set(numbers)) == len(numbers) else list(range(1, len(listed) + 1))
        drafts += [_numbered(outline, each, n) for each, n in zip(listed, numbers, strict=True) if each not in taken]
    drafts.sort(key=lambda each: each.span)
    # A label in a paragraph owns what follows it.
    for draft, following in zip_longest(drafts, drafts[1:]):
        if draft.block.kind is BlockKind.PARAGRAPH:
            draft.end = following.span.line if following else blocks[-1].end
    return drafts


def _numbered(outline: Outline, item: Block, number: int) -> Draft:
    start = outline.lines[item.line].index(item.marker)
    span = Span.on_line(outline.path, item.line, start, start + len(item.marker) - 1)
    naming = Naming.WRITTEN if item.marker[:-1] == str(number) else Naming.NONE
    return Draft(CRITERION.id(str(number)), f"AC{number}", Kind.REQUIREMENT, item, span, naming, body=item.column)


def _tasks(outline: Outline, blocks: Sequence[Block]) -> list[Draft]:
    """Headings such as "Task 1", or else the outermost boxes. What is nested in those are their steps."""
    drafts = [draft for each in blocks if each.level and (draft := TASK.draft(outline, each))]
    headed = {each.block for each in drafts}
    for block in blocks:
        if (
            block.marker
            and not block.parent
            and box(outline, block, any_mark=True)
            and headed.isdisjoint(block.headings())
        ):
            drafts.append(
                TASK.draft(outline, block) or Draft.unnamed(Kind.TASK, block, outline, after_box(outline, block))
            )
    return drafts


def _mentions(outline: Outline, work: Definitions) -> Iterator[Mention]:
    """A number has to be a criterion's only in a task."""
    for number, line in enumerate(outline.prose):
        position, is_in_task = 0, number in work.owners
        while "AC" in line and (label := _LABEL.search(line, position)):
            position = label.end()
            if is_in_task and (everything := _ALL.match(line, position)):
                yield Mention(
                    EVERYTHING, everything[0], Span.on_line(outline.path, number, *everything.span()), Form.IMPLIED
                )
            found = CRITERION.listed(outline, number, label.start()) or CRITERION.listed(outline, number, position)
            position = found[-1].span.end_column if found else position
            if not _OF_ANOTHER.search(line[max(0, label.start() - 24) : label.start()]) or ":" in label[0]:
                yield from (each._replace(firm=is_in_task and line[label.start() - 1] in "([") for each in found)
