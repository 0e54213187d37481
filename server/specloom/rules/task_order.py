"""Rules on what tasks say they depend on, and on which of them may run together."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from specloom.model.bundle import Bundle
from specloom.model.documents import Intent, PathMention
from specloom.model.findings import Family, Fix, Pass, Related, Report, Severity
from specloom.model.graphs import cycles
from specloom.model.items import Citation, Form, Item, Kind, Tag
from specloom.rules.registry import rule
from specloom.rules.stages import order_matters
from specloom.rules.work import is_open, unmark
from specloom.text import listing

_Needs = dict[Item, dict[Item, Citation]]


def _prerequisites(bundle: Bundle) -> _Needs:
    needs: _Needs = defaultdict(dict)
    for each in bundle.citations:
        source, target = each.source, each.target
        between_tasks = source and target and source.kind is target.kind is Kind.TASK and not each.elsewhere
        # "All of T001-T020" may well take in the task that says so.
        if source and target and between_tasks and each.prerequisite and not (source is target and each.run):
            needs[source].setdefault(target, each)
    return needs


def _cycles(needs: _Needs) -> Iterator[list[Item]]:
    """Each from its first task."""
    for cycle in cycles(needs):
        start = cycle.index(min(cycle, key=lambda task: task.span))
        yield cycle[start:] + cycle[:start]


@rule("task-cycle", Pass.INCONSISTENCY, Severity.HIGH, family=Family.ORDER)
def task_cycle(bundle: Bundle) -> Iterator[Report]:
    """Tasks depend on each other in a circle.

    ## Why it matters
    None of them can start.

    ## Fix
    Drop one of the dependencies, or split a task.
    """
    needs = _prerequisites(bundle)
    for cycle in _cycles(needs):
        steps = [needs[task][following] for task, following in zip(cycle, [*cycle[1:], cycle[0]], strict=True)]
        message = f"These tasks depend on each other: {' → '.join(task.id for task in [*cycle, cycle[0]])}"
        related = [
            Related(step.span, f"{task.label} depends on {step.id}") for task, step in zip(cycle, steps, strict=True)
        ]
        advice = f"Drop one of the dependencies, such as that of {cycle[0].label} on {steps[0].id} here"
        yield Report(steps[0].span, message, advice, (), related[1:], fades=True)


@rule("task-order", Pass.INCONSISTENCY, Severity.MEDIUM, family=Family.ORDER)
def task_order(bundle: Bundle) -> Iterator[Report]:
    """An open task depends on an open one that comes later in the list.

    ## Why it matters
    Whoever works from the top reaches it before what it needs exists. Tasks that wait for the same one are one
    finding, and a finished feature gets none.

    ## Fix
    Move it below its prerequisite, or correct the ID.
    """
    needs = _prerequisites(bundle) if order_matters(bundle) else {}
    in_cycle = {task for cycle in _cycles(needs) for task in cycle}
    for task, targets in needs.items():
        for target, citation in targets.items():
            is_below = target.span.path == task.span.path and target.span.line > task.extent.end_line
            is_later = is_below and citation.form is not Form.IMPLIED
            if is_later and is_open(task) and is_open(target) and not {task, target} <= in_cycle:
                message = f"{task.label} depends on {target.label}, which comes later"
                related = [Related(target.span, f"{target.label} is here")]
                advice = f"Move {task.label} below {target.label}"
                yield Report(citation.span, message, advice, (), related, cause=("task-order", target.span), fades=True)


@rule("parallel-conflict", Pass.INCONSISTENCY, Severity.MEDIUM, family=Family.PARALLEL_WRITES, lapses=True)
def parallel_conflict(bundle: Bundle) -> Iterator[Report]:
    """Unfinished tasks of one phase are marked `[P]` and write the same file.

    ## Why it matters
    Run side by side, they overwrite each other's work. There is one finding for each phase, and none in a finished
    feature or one that was left behind.

    ## Fix
    Remove the mark from all but the first, or give each task its own file.
    """
    phases: dict[Hashable, dict[str, dict[Item, PathMention]]] = defaultdict(lambda: defaultdict(dict))
    for task, mention in _written_files(bundle).items():
        phase = next((title for title in reversed(task.section) if title.lower().startswith("phase")), task.section)
        phases[phase, task.parent and task.parent.span][mention.resolved or mention.path][task] = mention
    for key, files in phases.items():
        clashes = [tasks for tasks in files.values() if len(tasks) > 1]
        edits = [edit for _, *others in clashes for task in others for edit in unmark(task, bundle)]
        for tasks in clashes:
            first, second, *_ = tasks
            title = f"Run them after {first.id}" if len(clashes) == 1 else "Run the writers of each file in turn"
            yield Report(
                tasks[second].span,
                f"{listing(task.id for task in tasks)} are marked parallel, but write {tasks[second].written}",
                f"Remove the parallel mark from all but {first.id}",
                [Fix.of(title, *edits)],
                [Related(tasks[task].span, f"{task.label} writes it too") for task in tasks if task is not second],
                cause=("parallel-conflict", key),
                fades=True,
            )


def _written_files(bundle: Bundle) -> dict[Item, PathMention]:
    """For each open parallel task, the first file on its own line that it does not merely refer to."""
    named = defaultdict(list)
    for each in bundle.path_mentions if order_matters(bundle) else ():
        if (task := each.item) and Tag.PARALLEL in task.tags and is_open(task):
            named[task].append(each)
    return {task: found[0] for task, found in named.items() if found[0].intent in (Intent.CREATE, Intent.MODIFY)}
