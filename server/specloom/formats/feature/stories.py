"""Finds the tasks of a story that no task is tagged with and no phase is named after."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from specloom.model import Bundle, Citation, Item, Kind, Link, Role
from specloom.read.ids import Id, id_pattern, parse_id
from specloom.text import regex

_DECLARES = regex(
    r"[\s>*_+-]*+(?:\w+ )?(?:ids?|alias(?:es)?|requirements?|frs?|covers|traces(?: to)?|maps to|refs?"
    r"|\w{0,4}(?:编号|編號|需求|要件|요구사항))[*_ ]*:",
    re.IGNORECASE,
)
# A note on the order of work also names a story and tasks.
_ORDERS = regex(
    r"\b(?:depend|after|before|requires?\b|needs?\b|block|prerequisite|parallel|once|until|despu|depois|apr[eè]s|nach"
    r"|после|завис)|依[赖賴存]|前置|[后後]|[并並]行|의존|이후",
    re.IGNORECASE,
)
_SENTENCE_END = regex(r"[;。]|\. ")


def link_untagged_stories(bundle: Bundle) -> None:
    stories = bundle.live(Kind.STORY)
    if not stories or not (document := bundle.document(Role.TASKS)):
        return
    citations = [each for each in bundle.citations if each.target and each.span.path == document.path]
    tagged = {each.target for each in citations if each.source and each.source.kind is Kind.TASK}
    if untagged := [story for story in stories if story not in tagged and not bundle.has_task(story)]:
        noted = _by_notes(citations, document.outline.lines)
        for link in (*_by_criteria(citations), *_by_declared_ids(untagged, bundle), *noted):
            if link.target in untagged:
                bundle.add_link(link)


def _by_criteria(citations: list[Citation]) -> Iterator[Link]:
    """A task that cites what is defined inside a story."""
    for each in citations:
        if each.source and each.source.kind is Kind.TASK:
            above = each.target
            while above and (above := above.parent):
                yield Link(each.source, above)


def _by_declared_ids(stories: list[Item], bundle: Bundle) -> Iterator[Link]:
    """A task that carries an ID from a line such as `**IDs**: US-PAY-02` under the story's heading."""
    pattern = id_pattern(bundle.config.id_prefixes)
    declared: dict[Id, list[Item]] = defaultdict(list)
    for story in stories:
        for line in filter(_DECLARES.match, story.text.split("\n")):
            for match in pattern.finditer(line):
                declared[parse_id(match)].append(story)
    for task in bundle.of_kind(Kind.TASK) if declared else ():
        for match in pattern.finditer(task.text):
            yield from (Link(task, story) for story in declared.get(parse_id(match), ()))


def _by_notes(citations: list[Citation], lines: Sequence[str]) -> Iterator[Link]:
    """A sentence or a table row, outside the tasks, that names one story and some tasks."""
    named: dict[int, list[Citation]] = defaultdict(list)
    for each in citations:
        if not each.source and not each.elsewhere and each.kind in (Kind.STORY, Kind.TASK):
            named[each.span.line].append(each)
    for number, on_line in named.items():
        starts = [0, *(end.end() for end in _SENTENCE_END.finditer(lines[number])), len(lines[number])]
        sentences: dict[int, set[Item]] = defaultdict(set)
        for each in on_line:
            sentences[bisect_right(starts, each.span.column)].update(filter(None, [each.target]))
        for index, items in sentences.items():
            stories = [item for item in items if item.kind is Kind.STORY]
            if len(stories) == 1 and not _ORDERS.search(lines[number], starts[index - 1], starts[index]):
                tasks = sorted((item for item in items if item.kind is Kind.TASK), key=lambda task: task.span)
                yield from (Link(task, stories[0]) for task in tasks)
