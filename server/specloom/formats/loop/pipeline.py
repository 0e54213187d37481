"""Which tasks may run at the same time, from the drawing, the sentences and the stated dependencies."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import groupby

from specloom.formats.loop.assignments import says_isolated
from specloom.formats.loop.drawing.graph import DrawingError, Graph
from specloom.formats.loop.drawing.read import read_drawing
from specloom.formats.loop.facts import LoopPlan, Part, Pipeline, PlanTask
from specloom.formats.loop.sections import lines_of
from specloom.formats.loop.task_mentions import TaskMentions
from specloom.markdown import Field, Outline
from specloom.model.graphs import ordered_with
from specloom.read import words
from specloom.read.task_names import TaskNames

_Arrows = dict[Hashable, list[Hashable]]
_PARALLEL = re.compile(r"\b(?:parallel|concurrent(?:ly)?)\b(?: (?:branches|tasks|lanes?|group))?", re.IGNORECASE)
_NEGATION = re.compile(rf"{words.DENIAL}|\b(?:nothing|instead|rather|sequential\w*)\b", re.IGNORECASE)
_SEQUENTIAL = re.compile(
    r"sequential (?:chain|on )|(?:all|every|fully|strictly)\b[\w ]{0,20} sequential|no parallel (?:tasks|branches|impl)"
    r"|^\W*sequential\W*$|one (?:after another|at a time)",
    re.IGNORECASE,
)
_SIDE_BY_SIDE = re.compile(r"[‖∥,&|]| [+/] | and ")
_COUNT = re.compile(r" *\d+ +\w")  # In "2 Parse, 3 retries" only the first number is an ID.
_BRACKETED = re.compile(r"\[([^\[\]]*)\]")
_CLAUSE = re.compile(r"(?:[^.;|]|\.(?=\w))++")
_OPENS_A_DRAWING = re.compile(r"\s*+(?:[-*] )?`?(?:\[|(?:Task |T)\d\w* ?(?:→|-+>))")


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
