"""What each task has to say for itself, and whether its test comes first."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from specloom.formats.openspec.review.facts import PlannedTask, PlanReview
from specloom.formats.openspec.review.rules.base import also, families, name_some, unskipped
from specloom.matching.index import similarity
from specloom.model import Basis, Bundle, Fix, Pass, Related, Report, Role, Severity, State, Tag
from specloom.rules.registry import rule
from specloom.text import Edit, Span, listing, paths, regex

_VERIFICATION = {"verification": "Verification", "run": "Run:", "expected": "Expected:"}
_TRACE = {"story": "[USN-n]", "spec": "Spec:", "independent test": "Independent Test:"}
_NEW_LINES = {"verification": "**Verification**:", "run": "- Run: TODO", "expected": "- Expected: TODO"}
# From this many tasks, a field that none of them has is one fault of the plan.
_MANY_TASKS = 4
_TEST_PATH = regex(r"(?:^|/)(?:tests?|__tests__)/|(?:^|/)test_|[._](?:test|spec)\.|Tests?\.")
_TEST_AFFIX = regex(r"^test_|[._](?:test|spec)$|Tests?$")
_WRITES_TESTS = regex(
    r"(?:(?:add|write|create|extend|update)\b(?: [\w-]+){0,4}? )?tests?\b|编写.{0,12}测试", re.IGNORECASE
)
_SAME_SUBJECT = 0.3


@rule("missing-task-plan", Pass.REVIEW, Severity.HIGH)
def missing_task_plan(review: PlanReview, bundle: Bundle) -> Iterator[Report]:
    """A change that is put up for review has no task. Only `specloom review` reports it.

    ## Why it matters
    There is nothing to execute, so nothing can be approved.

    ## Fix
    Write `tasks.md`, with a checkbox for each task.
    """
    if review.is_gate and not review.tasks and not any(file.role is Role.TASKS for file in bundle.unreadable):
        document = bundle.document(Role.TASKS)
        span = document.outline.source.line_span(0) if document else review.anchor
        yield Report(
            span, f"The change {bundle.name} has no task", "Write the tasks in tasks.md, each as - [ ] 1.1 ..."
        )


def _lacking(task: PlannedTask) -> list[str]:
    has = {name for name, field in task.fields.items() if field.value.strip(" `") or name == "verification"}
    return [name for name in _VERIFICATION if name not in has]


def _unverified(family: list[PlannedTask]) -> Iterator[PlannedTask]:
    """A task's verification covers its subtasks, and those of all its subtasks cover it."""
    top, *nested = family
    if not any("verification" in task.fields for task in nested):
        if _lacking(top) and any(task.is_remaining for task in family):
            yield top
    elif _lacking(top):
        parents = {task.item.parent for task in nested}
        verified = {task.item for task in nested if not _lacking(task)}
        leaves = [task for task in nested if task.item not in parents and task.item.parent not in verified]
        yield from (task for task in leaves if task.is_remaining and _lacking(task))


@rule("missing-verification", Pass.REVIEW, Severity.HIGH)
def missing_verification(review: PlanReview, bundle: Bundle) -> Iterator[Report]:
    """A remaining task has no `Verification`, or that lacks `Run:` or `Expected:`.

    ## Why it matters
    Whoever does the task cannot show that it is done.

    ## Fix
    Under the task, give the command to run and the result to expect.
    """
    tasks = [task for family in families(review) for task in _unverified(family)]
    advice = "Add Verification with a Run: command and its Expected: result"
    if len(tasks) >= _MANY_TASKS and not any("verification" in task.fields for task in review.tasks):
        items = [task.item for task in tasks]
        message = f"None of the {len(tasks)} remaining tasks has a Verification: {name_some([i.label for i in items])}"
        # Ticking a task must not void an override, and adding one must.
        subject = " ".join(task.item.id for task in review.tasks)
        fixes = partial(_verification_fixes, tasks, bundle)
        yield Report(items[0].span, message, advice, fixes, also(items), details={"subject": subject})
        return
    for task in tasks:
        fixes, lacking = partial(_verification_fixes, [task], bundle), _lacking(task)
        if "verification" in lacking:
            yield Report(task.item.span, f"{task.item.label} has no Verification", advice, fixes)
        else:
            names = [_VERIFICATION[name] for name in lacking]
            message = f"The Verification of {task.item.label} has no {listing(names, 'or')} line"
            yield Report(task.item.span, message, f"Add {listing(names)} under its Verification", fixes)


def _verification_fixes(tasks: Sequence[PlannedTask], bundle: Bundle) -> Iterator[Fix]:
    if not (document := bundle.document(Role.TASKS)):
        return
    source, edits = document.outline.source, []
    for task in tasks:
        indent = source.lines[task.item.span.line][: source.line_span(task.item.span.line).column] + "  "
        absent = [name for name in _lacking(task) if name not in task.fields]
        edits += [Edit(task.fields[name].span, " TODO") for name in _lacking(task) if name in task.fields]
        if absent == ["verification"]:
            first = min(task.fields["run"].span.line, task.fields["expected"].span.line)
            edits.append(Edit(Span.point(source.path, first), f"{indent}{_NEW_LINES['verification']}\n"))
        elif absent:
            edits.append(source.insert_after(task.last_line, "\n".join(indent + _NEW_LINES[name] for name in absent)))
    yield Fix.of("Add the lines to fill in", *edits)


@rule("unexplained-skip", Pass.REVIEW, Severity.MEDIUM)
def unexplained_skip(review: PlanReview, bundle: Bundle) -> Iterator[Report]:
    """A task is marked `[-]` and gives no reason.

    ## Why it matters
    Nobody can tell a task that became needless from one that could not be done.

    ## Fix
    End its line with the reason, as in `— skipped: the index exists already`.
    """
    for task in review.tasks:
        item = task.item
        is_inherited = item.parent is not None and item.parent.state is State.SKIPPED
        if item.state is State.SKIPPED and not task.skip_reason and not is_inherited:
            document = bundle.document(Role.TASKS)
            assert document
            end = Span.point(item.span.path, *document.outline.source.line_span(item.span.line).end)
            fix = Fix.of("Add a reason to fill in", Edit(end, " — skipped: TODO"))
            yield Report(item.span, f"{item.label} is skipped with no reason", "Say why on its line", [fix])


@rule("untraced-task", Pass.REVIEW, Severity.MEDIUM)
def untraced_task(review: PlanReview) -> Iterator[Report]:
    """With `tasks.traceability` on, a task lacks `[USN-n]`, `Spec:` or `Independent Test:`.

    ## Why it matters
    The task cannot be followed back to a story and a requirement, or tested by itself.

    ## Fix
    Add the missing lines under the task.
    """
    for family in families(review) if review.switches.traceability else ():
        item = family[0].item
        has = {name for task in family for name, field in task.fields.items() if field.value}
        if item.state is not State.SKIPPED and (
            lacking := [label for name, label in _TRACE.items() if name not in has]
        ):
            yield Report(item.span, f"{item.label} has no {listing(lacking, 'or')}", f"Add {listing(lacking)} under it")


@rule("test-after-code", Pass.REVIEW, Severity.MEDIUM, basis=Basis.APPROXIMATE)
def late_test(review: PlanReview) -> Iterator[Report]:
    """With `tasks.tdd` on, an implementation task comes before its test task in the same phase.

    ## Why it matters
    The test is never seen to fail. Tasks are paired by file name, by `Spec:` tag, or by their words.

    ## Fix
    Move the test task up.
    """
    tasks = [task for task in unskipped(review) if Tag.CHORE not in task.item.tags] if review.switches.tdd else []
    for _, group in groupby(tasks, key=lambda task: task.item.section):
        phase = list(group)
        tests = [task for task in phase if _is_test(task)]
        for task in (task for task in phase if task.is_remaining and task not in tests):
            first = next((test.item for test in tests if _belong_together(task, test)), None)
            if first and first.span.line > task.item.extent.end_line:
                message = f"{task.item.label} comes before its test, {first.label}"
                related = [Related(first.span, "The test")]
                yield Report(task.item.span, message, f"Move {first.label} above {task.item.label}", related=related)


def _files(task: PlannedTask) -> list[str]:
    return [path.written for path in task.paths if not path.is_checked_only]


def _is_test(task: PlannedTask) -> bool:
    files = _files(task)
    return bool(_WRITES_TESTS.match(task.item.title) or (files and all(map(_TEST_PATH.search, files))))


def _stems(task: PlannedTask) -> set[str]:
    return {_TEST_AFFIX.sub("", paths.name(file).rpartition(".")[0]).lower() for file in _files(task)} - {""}


def _belong_together(code: PlannedTask, test: PlannedTask) -> bool:
    shared_tags = {tag.target for tag in code.tags if tag.target} & {tag.target for tag in test.tags}
    return bool(_stems(code) & _stems(test) or shared_tags) or similarity(code.wording, test.wording) >= _SAME_SUBJECT
