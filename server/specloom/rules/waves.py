from collections.abc import Iterator

from specloom.model import Bundle, Item, Kind, Pass, Related, Report, Role, Severity, Tag
from specloom.read.waves import Scheduled, Waves, waves_of
from specloom.rules.registry import rule
from specloom.rules.stages import is_unfinished
from specloom.rules.work import is_open
from specloom.text import UnreadableError


@rule("wrong-wave", Pass.INCONSISTENCY, Severity.MEDIUM, when=is_unfinished, lapses=True)
def wrong_wave(bundle: Bundle) -> Iterator[Report]:
    """Kiro's graph of waves names a task that is not there, leaves one out, or runs one too early.

    Checkpoints, optional tasks and tasks that only hold others need no wave.

    ## Why it matters
    Kiro runs the tasks by the graph, so one that is in no wave is never started.

    ## Fix
    Correct the graph.
    """
    if not (document := bundle.document(Role.TASKS)):
        return
    try:
        graph = document.outline.derive(waves_of)
    except UnreadableError as error:
        yield Report(document.outline.source.line_span(error.line), f"The graph of waves {error.cause}", "Correct it")
        return
    tasks = {each.item.id: each.item for each in bundle.tasks}
    if not graph or not any(each.task in tasks for each in graph.entries):
        return
    placed: dict[Item, Scheduled] = {}
    for each in graph.entries:
        if each.task not in tasks:
            yield Report(each.span, f"The graph names task {each.task}, which the list does not have", "Correct it")
        elif (first := placed.setdefault(tasks[each.task], each)) is not each:
            related = [Related(first.span, "It is here too")]
            yield Report(each.span, f"The graph has {tasks[each.task].label} twice", "Remove one", (), related)
    yield from _left_out(list(tasks.values()), placed, graph)
    yield from _too_early(bundle, placed)


def _left_out(tasks: list[Item], placed: dict[Item, Scheduled], graph: Waves) -> Iterator[Report]:
    heads = {each.parent for each in tasks}
    # Where the graph has only subtasks, a task that stands alone is a checkpoint.
    has_lone = any(not each.parent for each in placed)
    for task in tasks:
        is_owed = task.key and is_open(task) and Tag.OPTIONAL not in task.tags and task not in heads
        is_work = task.parent or (has_lone and Tag.CHORE not in task.tags)
        if is_owed and is_work and task not in placed and task.parent not in placed:
            related = [Related(graph.span, "The graph is here")]
            yield Report(task.span, f"{task.label} is in no wave", "Add it to one", (), related, cause="in no wave")


def _too_early(bundle: Bundle, placed: dict[Item, Scheduled]) -> Iterator[Report]:
    for each in (each for each in bundle.citations if each.prerequisite and each.kind is Kind.TASK):
        task, needed = each.source, each.target
        is_placed = task in placed and needed in placed and task is not needed
        if task and needed and is_placed and is_open(needed) and placed[task].wave <= placed[needed].wave:
            yield Report(
                placed[task].span,
                f"{task.label} depends on {needed.label}, and is not in a later wave",
                f"Move it to a wave after that of {needed.label}",
                related=[
                    Related(each.span, "It says so here"),
                    Related(placed[needed].span, f"{needed.label} is here"),
                ],
            )
