"""What a document says of its own contents, against those contents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specloom.markdown import Outline, box
from specloom.model import Basis, Bundle, Fix, Item, Kind, Pass, Related, Report, Role, Severity, State, Tag
from specloom.model.stage import NOT_OWED
from specloom.read.announced_lists import NUMBER_WORDS, announced_lists
from specloom.read.counts import Counted, StatedCount, stated_counts
from specloom.read.phases import Phase, phases_of, tasks_in
from specloom.rules.registry import rule
from specloom.rules.stages import is_unbuilt
from specloom.text import Edit, Span, count, listing, regex

_BREAKDOWN = regex(r"[^(|\d]{0,24}\(\d")
_MOST_GROWTH = 1.5


class _Size(NamedTuple):
    likeliest: int
    readings: frozenset[int]
    is_flat: bool
    last: Item


@rule("wrong-count", Pass.INCONSISTENCY, Severity.MEDIUM, when=is_unbuilt, lapses=True)
def wrong_count(bundle: Bundle) -> Iterator[Report]:
    """A task list's summary gives a number of tasks that the list does not have.

    It reads the total, the number marked `[P]`, and the number in each phase or story, in sentences and in tables. A
    number is right if it fits with or without subtasks, optional tasks and checklists. There is a finding only
    where the total is wrong, or the number of marks is out by half.

    ## Why it matters
    Estimates and progress rest on the summary, and a reader cannot tell whether tasks were added or lost.

    ## Fix
    Correct the numbers. A list's wrong counts are one finding, with one fix.
    """
    if not (document := bundle.document(Role.TASKS)) or not bundle.tasks:
        return
    stated = dict.fromkeys(stated_counts(document.outline))
    phases = phases_of(bundle) if stated else ()
    groups = {each: [_sizes(tasks, document.outline) for tasks in _counted(each, bundle, phases)] for each in stated}
    wrong = {
        each: sizes[0]
        for each, sizes in groups.items()
        if sizes and not any(each.number in size.readings or _is_other_unit(each, size) for size in sizes)
    }
    if not any(_is_telling(each, size) for each, size in wrong.items()):
        return
    lead = min(wrong, key=lambda each: (list(Counted).index(each.counted), each.span))
    edits = [Edit(each.span, str(size.likeliest)) for each, size in wrong.items()]
    # A number that is broken down after it has to be worked out again.
    is_plain = not any(_BREAKDOWN.match(document.outline.lines[each.span.line], each.span.end_column) for each in wrong)
    fix = Fix.of("Correct the count" if len(edits) == 1 else f"Correct {len(edits)} counts", *edits)
    for each, size in wrong.items():
        yield Report(
            each.span,
            f"This says {count(each.number, 'task')}{_scope(each)}, but the list has {size.likeliest}",
            f"Change it to {size.likeliest}",
            [fix] if is_plain else (),
            [Related(size.last.span, f"{size.last.label} is the last of them")],
            cause="wrong-count",
            explains=["wrong-count"] if each is lead else (),
        )


def _counted(stated: StatedCount, bundle: Bundle, phases: Sequence[Phase]) -> list[list[Item]]:
    """The tasks that it may count, in each way of reading it."""
    tasks = [each.item for each in bundle.tasks]
    if stated.parts:
        rows = [_counted(each, bundle, phases) for each in stated.parts]
        groups = [[task for each in rows for task in each[0]], tasks] if all(rows) else [tasks]
    elif stated.counted is Counted.PHASE:
        named = [each for each in phases if each.number == stated.of]
        groups = [tasks_in(each, bundle) for each in named if len(named) == 1]
    elif stated.counted is Counted.STORY:
        story = f"US{stated.of}"
        tagged = {each.source for each in bundle.citations if each.kind is Kind.STORY and each.id == story}
        in_phases = [task for each in phases if story in each.names for task in tasks_in(each, bundle)]
        groups = [[each for each in tasks if each in tagged], in_phases]
    elif stated.counted is Counted.PARALLEL:
        groups = [[each for each in tasks if Tag.PARALLEL in each.tags]]
    else:
        groups = [tasks]
    return [each for each in groups if each]


def _sizes(tasks: Sequence[Item], outline: Outline) -> _Size:
    work = [each for each in tasks if Tag.CHECKLIST not in each.tags] or tasks
    heads = {each.parent for each in work}
    # A heading above boxes is their title, unless the boxes are only its steps.
    titles = {each for each in heads if each and (block := outline.block_at(each.span.line)) and block.level}
    owed = [each for each in work if each.state is not State.SKIPPED and each.tags.isdisjoint(NOT_OWED)]
    ways = ([each for each in work if each not in titles], work, [each for each in work if each.key], owed, tasks)
    leaves, tops = sum(each not in heads for each in work), sum(each.parent is None for each in work)
    written = sum(Tag.STUB not in each.tags for each in ways[0])
    is_flat = all(each.key and not each.parent for each in work)
    return _Size(len(ways[0]), frozenset([*map(len, ways), leaves, tops, written]), is_flat, work[-1])


def _is_other_unit(stated: StatedCount, size: _Size) -> bool:
    """Far from its number, nested or unnamed boxes are steps, and the authors' tasks are something larger."""
    return not size.is_flat and size.likeliest > _MOST_GROWTH * stated.number


def _is_telling(wrong: StatedCount, size: _Size) -> bool:
    """By itself, a part that seems wrong usually counts something else, and a few marks are no loss."""
    if wrong.counted is Counted.PARALLEL:
        return max(wrong.number, size.likeliest) >= _MOST_GROWTH * min(wrong.number, size.likeliest)
    return wrong.counted is Counted.ALL


def _scope(stated: StatedCount) -> str:
    if stated.parts:
        return " in these rows"
    scopes = {Counted.PARALLEL: " are parallel", Counted.PHASE: " in Phase ", Counted.STORY: " for US"}
    return scopes.get(stated.counted, "") + stated.of


@rule("miscounted-list", Pass.INCONSISTENCY, Severity.LOW, basis=Basis.APPROXIMATE, when=is_unbuilt, lapses=True)
def miscounted_list(bundle: Bundle) -> Iterator[Report]:
    """A sentence announces a number of things and names one more or fewer, as in "four pages (Home, Search, Help)".

    ## Why it matters
    Something was added or dropped in one half of the sentence, and the reader cannot tell which half is right.

    ## Fix
    Correct the number, or the list.
    """
    for document in (each for each in bundle.documents if not each.is_about_bundle):
        for each in document.outline.scan(announced_lists):
            if abs((size := len(each.entries)) - each.number) == 1:
                written = document.outline.source.slice(each.span)
                right = NUMBER_WORDS[size] if written.isalpha() and size < len(NUMBER_WORDS) else str(size)
                right = right.capitalize() if written.istitle() else right
                yield Report(
                    each.span,
                    f'This says "{written} {each.noun}" and names {size}: {listing(each.entries)}',
                    f"Change it to {right}, or correct the list",
                    [Fix.of(f"Change to {right}", Edit(each.span, right))],
                    [Related(each.place, "They are named here")],
                    cause=("miscounted-list", each.number, each.entries),
                )


@rule("unticked-parent", Pass.INCONSISTENCY, Severity.LOW, lapses=True)
def unticked_parent(bundle: Bundle) -> Iterator[Report]:
    """A task is open, though all its subtasks are ticked.

    ## Why it matters
    The list shows work that is not left, and an agent that takes the next open task does it again. A task that has
    steps of its own besides the subtasks does not count.

    ## Fix
    Tick it. A list's open parents are one finding, with one fix.
    """
    subtasks: dict[Item, list[Item]] = defaultdict(list)
    for task in (each.item for each in bundle.tasks):
        if task.parent and task.parent.kind is Kind.TASK and task.parent.state is State.PENDING:
            subtasks[task.parent].append(task)
    finished = (task for task, parts in subtasks.items() if all(each.state is State.DONE for each in parts))
    marks = {task: mark for task in finished if "\n" not in task.text and (mark := _mark(task, bundle))}
    fix = Fix.of("Tick it" if len(marks) == 1 else "Tick them", *(Edit(each, "x") for each in marks.values()))
    for task, mark in marks.items():
        yield Report(
            task.span,
            f"{task.label} is open, but all its subtasks are ticked",
            "Tick it",
            [fix],
            [Related(subtasks[task][-1].span, f"{subtasks[task][-1].label} is the last, and is ticked")],
            cause=("unticked-parent", mark.path),
        )


def _mark(task: Item, bundle: Bundle) -> Span | None:
    """The inside of its box, where that is empty."""
    outline = bundle.outline(task.span.path)
    block = outline.block_at(task.span.line) if outline else None
    if not outline or not block or not (ticked := box(outline, block)) or ticked.mark:
        return None
    line = outline.lines[block.line]
    return Span.on_line(outline.path, block.line, line.index("[", block.column) + 1, line.index("]", block.column))
