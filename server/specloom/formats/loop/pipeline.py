"""Which tasks may run at the same time, from the drawing, the sentences and the stated dependencies."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby

from specloom.formats.loop.assignments import says_isolated
from specloom.formats.loop.drawing.graph import DrawingError, Graph
from specloom.formats.loop.drawing.languages import read_drawing
from specloom.formats.loop.facts import Assignment, LoopPlan, Part, Pipeline, PlanTask
from specloom.formats.loop.sections import lines_of
from specloom.formats.loop.tasks import DEPENDS
from specloom.markdown import Field, Outline, Row
from specloom.model import Citation, Kind
from specloom.model.graphs import ordered_with
from specloom.read import words
from specloom.read.task_names import PREFIXED_ID, TaskNames, cell_at, listed_needs, stated_needs
from specloom.text import Span, regex

_LIST_START = regex(rf"\b(?:tasks?(?=[ #])|(?={PREFIXED_ID})|(?=\d{{1,3}}(?-i:[a-z])\b))", re.IGNORECASE)
_IN_DRAWING = regex(rf"\b(?:tasks? ?(?=\d)|(?={PREFIXED_ID}))|\[(?=\d)", re.IGNORECASE)

_IN_NOTES = regex(r"\bafter\b", re.IGNORECASE)  # In a row of the agent table it is no passing remark.
_Listed = list[tuple[PlanTask, tuple[int, int] | None]]
_Arrows = dict[Hashable, list[Hashable]]
_PARALLEL = regex(r"\b(?:parallel|concurrent(?:ly)?)\b(?: (?:branches|tasks|lanes?|group))?", re.IGNORECASE)
_NEGATION = regex(rf"{words.DENIAL}|\b(?:nothing|instead|rather|sequential\w*)\b", re.IGNORECASE)
_SEQUENTIAL = regex(
    r"sequential (?:chain|on )|(?:all|every|fully|strictly)\b[\w ]{0,20} sequential|no parallel (?:tasks|branches|impl)"
    r"|^\W*sequential\W*$|one (?:after another|at a time)",
    re.IGNORECASE,
)
_SIDE_BY_SIDE = regex(r"[‖∥,&|]| [+/] | and ")
_COUNT = regex(r" *\d+ +\w")  # In "2 Parse, 3 retries" only the first number is an ID.
_BRACKETED = regex(r"\[([^\[\]]*)\]")
_CLAUSE = regex(r"(?:[^.;|]|\.(?=\w))++")
_OPENS_A_DRAWING = regex(r"\s*+(?:[-*] )?`?(?:\[|(?:Task |T)\d\w* ?(?:→|-+>))")


class TaskMentions:
    def __init__(self, outline: Outline, names: TaskNames[PlanTask]) -> None:
        self.outline = outline
        self.names = names
        self.dependencies: list[tuple[PlanTask, PlanTask, bool]] = []  # A task, one that it needs, and how firmly.
        self.citations: dict[tuple[Span, str], Citation] = {}
        self._tasks = {task.item: task for task in names.tasks}
        self._owners = {line: task for task in names.tasks for line in task.lines}

    def read(self, rows: Mapping[Assignment, Row]) -> None:
        for assignment, row in rows.items():
            line = self.outline.lines[row.block.line]
            if task := assignment.task:
                self._owners[row.block.line] = task
                if (cell := row.cells.get("id")) and (found := self.names.leading(line[cell.span.column :])):
                    start, end = (cell.span.column + each for each in found[1])
                    self._cite(row.block.line, [(task, (start, end))] if found[0] is task else [])
                starts = [match.end() for match in _IN_NOTES.finditer(line)]
                starts += [row.cells["depends"].span.column] if "depends" in row.cells else []
                for start in starts:
                    needs = listed_needs(self.outline, task, self.names, row.block.line, start)
                    self._depend(each for each in needs if each.target not in (None, task.item))
                self._depend(stated_needs(self.outline, task, self.names, [row.block.line]))
        for task in self.names.tasks:
            self._depend(stated_needs(self.outline, task, self.names, task.lines))
            if cell := task.fields.get(DEPENDS):
                needs = listed_needs(self.outline, task, self.names, *cell.span.start)
                self._depend(replace(each, firm=False) if each.target else each for each in needs)
        for number, line in enumerate(self.outline.lines):
            for listed in self._lists(line):
                self._cite(number, listed)

    def read_drawings(self, drawings: Iterable[range]) -> None:
        for number in (line for lines in drawings for line in lines):
            line = self.outline.source.lines[number]
            for match in _IN_DRAWING.finditer(line):
                if found := self.names.leading(line[match.end() : match.end() + 100]):
                    self._cite(number, [(found[0], (match.end() + found[1][0], match.end() + found[1][1]))])

    def named_in(self, text: str) -> list[PlanTask]:
        lists = list(self._lists(text)) or [list(self.names.listed(text))]
        return [task for listed in lists for task, _ in listed]

    def last_list(self, text: str) -> list[PlanTask]:
        """The tasks of the last list in a text, which starts where "tasks" is last said after a comma."""
        text = re.split(r"(?i),(?= tasks )", text)[-1]
        return [task for listed in list(self._lists(text))[-1:] for task, _ in listed]

    def _lists(self, text: str) -> Iterator[_Listed]:
        done = 0
        for match in _LIST_START.finditer(text):
            if match.start() >= done and (listed := list(self.names.listed(cell_at(text, match.end())))):
                shifted = [(task, at and (at[0] + match.end(), at[1] + match.end())) for task, at in listed]
                done = max(at[1] for _, at in shifted if at)
                yield shifted

    def _depend(self, needs: Iterable[Citation]) -> None:
        for each in needs:
            self.citations.setdefault((each.span, each.id), each)
            if each.source and each.target and each.target is not each.source:
                is_firm = each.firm or not each.source.key
                self.dependencies.append((self._tasks[each.source], self._tasks[each.target], is_firm))

    def _cite(self, number: int, listed: _Listed) -> None:
        owner = self._owners.get(number)
        for task, columns in listed:
            span = Span.on_line(self.outline.path, number, *columns) if columns else task.item.span
            if span != task.item.span and (span, task.item.id) not in self.citations:
                source = owner.item if owner and owner is not task else None
                self.citations[span, task.item.id] = Citation(task.item.id, Kind.TASK, span, task.item, source)


def read_pipeline(plan: LoopPlan, names: TaskNames[PlanTask], mentions: TaskMentions) -> Pipeline:
    outline, bits = plan.outline, {task: 1 << position for task, position in names.positions.items()}
    pipeline = Pipeline(drawings=list(_drawings(outline)))
    arrows: _Arrows = defaultdict(list)
    for lines in pipeline.drawings:
        try:
            graph = read_drawing("\n".join(_drawn(outline, line) for line in lines))
            pipeline.placed |= _mask(_add_graph(graph, lines.start, names, arrows), bits)
        except DrawingError as error:
            where = outline.source.line_span(lines.start + error.line)
            pipeline.unreadable = pipeline.unreadable or Field(where, error.cause)
    for task, needed, is_firm in mentions.dependencies:
        arrows[needed].append(task)
        # With a drawing, the dependencies only add to it. An "after" in passing does not say that all else is parallel.
        pipeline.placed |= bits[task] | bits[needed] if is_firm and not pipeline.drawings else 0
    pipeline.ordered_with = ordered_with(arrows, bits)
    pipeline.stated_parallel = _stated_parallel(plan, mentions, bits)
    if not pipeline.drawings and not pipeline.stated_parallel and _is_sequential(outline):
        pipeline.ordered_with = dict.fromkeys(bits, _mask(bits, bits))
    pipeline.isolated = _isolated(outline, mentions, bits)
    return pipeline


def _mask(tasks: Iterable[PlanTask], bits: Mapping[PlanTask, int]) -> int:
    return sum(bits[task] for task in set(tasks))


def _drawings(outline: Outline) -> Iterator[range]:
    has_section = bool(lines_of(outline, Part.PIPELINE))
    lines = lines_of(outline, Part.PIPELINE if has_section else Part.ORCHESTRATION)
    fences = [fence for line in lines if (fence := outline.fence_at(line)) and fence.line == line]
    drawn = [fence.body for fence in fences if any(outline.source.lines[line].strip() for line in fence.body)]
    yield from (
        body
        for body in drawn
        if has_section or re.search(r"->|[→↓▼]", "".join(outline.source.lines[body.start : body.stop]))
    )
    if has_section and not fences:
        for has_text, group in groupby(lines, lambda line: bool(outline.lines[line].strip())):
            run = list(group)
            if has_text and any(_OPENS_A_DRAWING.match(outline.lines[line]) for line in run):
                yield range(run[0], run[-1] + 1)


def _drawn(outline: Outline, number: int) -> str:
    line = outline.source.lines[number]
    return line if outline.fence_at(number) else re.sub(r"^ *[-*] |`", lambda mark: " " * len(mark[0]), line)


def _add_graph(graph: Graph, drawing: int, names: TaskNames[PlanTask], arrows: _Arrows) -> list[PlanTask]:
    """Returns the tasks whose place the graph gives."""
    tasks = [next(filter(None, (_in_label(label, names) for label in labels)), []) for labels in graph.names]
    joined = {node for edge in graph.edges for node in edge}
    if not any(tasks):
        raise DrawingError("names none of the plan's tasks")
    for source, sink in sorted(graph.edges):
        arrows[drawing, source, "out"].append((drawing, sink, "in"))
    for node in sorted(joined):
        # A node leads through its tasks, which are the same wherever they are drawn.
        arrows[drawing, node, "in"] += tasks[node] or [(drawing, node, "out")]
        for task in tasks[node]:
            arrows[task].append((drawing, node, "out"))
    is_placed = [node in joined or graph.has_lone_nodes or len(each) > 1 for node, each in enumerate(tasks)]
    return [task for each, placed in zip(tasks, is_placed, strict=True) if placed for task in each]


def _in_label(label: str, names: TaskNames[PlanTask]) -> list[PlanTask]:
    """The tasks that a node of a drawing stands for. Several run side by side."""
    return list(dict.fromkeys(task for part in _BRACKETED.findall(label) or [label] for task in _in_part(part, names)))


def _in_part(part: str, names: TaskNames[PlanTask]) -> list[PlanTask]:
    if task := names.by_title(part):
        return [task]
    pieces = _SIDE_BY_SIDE.split(re.sub(r"(?i)^\W*(?:in )?parallel\b", "", part))
    found = [each for each in map(names.leading, pieces) if each]
    if not names.leading(pieces[0]):
        return []
    is_list = len(found) == len(pieces) and not any(map(_COUNT.match, pieces[1:]))
    return [task for task, _ in (found if is_list else found[:1])]


def _clauses(outline: Outline, lines: Iterable[int]) -> Iterator[tuple[int, re.Match[str]]]:
    return ((line, clause) for line in lines for clause in _CLAUSE.finditer(outline.lines[line]))


def _stated_parallel(plan: LoopPlan, mentions: TaskMentions, bits: Mapping[PlanTask, int]) -> dict[PlanTask, int]:
    stated: dict[PlanTask, int] = defaultdict(int)
    rows = {each.span.line: each.task for each in plan.assignments if each.task}
    for line, clause in _clauses(plan.outline, lines_of(plan.outline, Part.ORCHESTRATION, Part.PIPELINE)):
        word = _PARALLEL.search(clause[0])
        if not word or _NEGATION.search(clause[0]):
            continue
        # In "after task 1, tasks 2 and 3 run in parallel" only the list beside the word counts.
        after = [task for task, _ in mentions.names.listed(clause[0], word.end())]
        is_with = clause[0][word.end() :].startswith(" with")
        before = [] if after and not is_with else mentions.last_list(clause[0][: word.start()])
        if is_with and line in rows:
            before = [rows[line]]
        group = _mask([*before, *after], bits)
        for task in [*before, *after]:
            stated[task] |= group & ~bits[task]
    return {task: others for task, others in stated.items() if others}


def _is_sequential(outline: Outline) -> bool:
    return any(_SEQUENTIAL.search(outline.lines[line]) for line in lines_of(outline, Part.PIPELINE, Part.WORKTREES))


def _isolated(outline: Outline, mentions: TaskMentions, bits: Mapping[PlanTask, int]) -> int:
    """A mark that names no task is meant for all."""
    isolated = 0
    blocks = dict.fromkeys(outline.block_at(line) for line in lines_of(outline, Part.WORKTREES))
    for text in (outline.title(block) for block in blocks if block):
        for clause in _CLAUSE.findall(text.replace("|", " ")) if says_isolated(text) else ():
            if says_isolated(clause):
                isolated |= _mask(mentions.named_in(clause) or mentions.named_in(text) or bits, bits)
    return isolated
