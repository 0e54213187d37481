"""The tasks and the Test plan must list the same test files."""

from collections.abc import Iterable

from specloom.formats.loop.facts import LoopPlan, Part, Rigor
from specloom.formats.loop.rules.base import ready, short_forms
from specloom.formats.loop.rules.edits import add_under
from specloom.model.findings import Fix, Pass, Report, Severity
from specloom.rules.nearest import nearest_name
from specloom.rules.registry import Results, rule
from specloom.text.span import Edit, Span


class _Files:
    """A path and its shortened form, such as its bare name, are one file."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.full = set(paths)
        self._tails = {tail for path in self.full for tail in short_forms(path)}

    def __contains__(self, path: str) -> bool:
        return path in self._tails or not self.full.isdisjoint(short_forms(path))


@rule("unlisted-test-file", Pass.PLAN, Severity.MEDIUM, when=ready(Rigor.TDD_ONLY))
def unlisted_test_file(plan: LoopPlan) -> Results:
    """A task of a loop plan names a test file that is not in the Test file inventory.

    ## Why it matters
    The Test plan no longer says what will be tested.

    ## Fix
    Add the file to the inventory, or correct its path.
    """
    section = plan.written(Part.TEST_PLAN)
    has_inventory = Part.TEST_INVENTORY in plan.sections
    if not has_inventory and (not section or plan.is_free_form):
        return
    listed = _Files(each.value for each in plan.test_inventory)
    elsewhere = "\n".join(plan.outline.lines[line] for line in section.lines) if section and not has_inventory else ""
    reported = set()
    for task in plan.tasks:
        for span, path in task.test_files:
            if path not in listed and path not in elsewhere and path not in reported:
                reported.add(path)
                edit = add_under(plan, Part.TEST_INVENTORY, Part.TEST_PLAN, f"- `{path}`")
                fixes = [Fix.of("Add it to the Test file inventory", edit)]
                if near := nearest_name(path, listed.full, cutoff=0.9):
                    fixes.append(Fix.of(f"Change to {near}", Edit(span, near)))
                message = f"{path}, a test file of {task.item.label}, is not in the Test file inventory"
                yield Report(span, message, "Add it to the inventory, or correct the path", fixes)


@rule("unused-test-file", Pass.PLAN, Severity.MEDIUM, when=ready(Rigor.TDD_ONLY))
def unused_test_file(plan: LoopPlan) -> Results:
    """An entry of a loop plan's Test file inventory belongs to no task.

    ## Why it matters
    Nobody will write or run that test.

    ## Fix
    Name it in a task's `Test files:`, or remove the entry.
    """
    named = [each.value for task in plan.tasks for each in task.test_files]
    used = _Files([*named, *(use.path for task in plan.tasks for use in task.paths)])
    lines = [each.span.line for each in plan.test_inventory]
    for span, path in plan.test_inventory:
        if path not in used:
            end = len(plan.outline.source.lines[span.line])
            above = Span(span.path, span.line - 1, len(plan.outline.source.lines[span.line - 1]), span.line, end)
            is_alone = lines.count(span.line) == 1 and span.line != plan.place(Part.TEST_INVENTORY).line
            fixes = [Fix.of("Remove the entry", Edit(above, ""))] if is_alone else []
            message = f"{path} is in the Test file inventory, and no task names it"
            yield Report(span, message, "Name it in a task's Test files, or remove it", fixes)


@rule("missing-test-plan", Pass.PLAN, Severity.LOW, when=ready(Rigor.TDD_ONLY))
def missing_test_plan(plan: LoopPlan) -> Results:
    """A loop plan has no Test plan, though not every task opts out of TDD.

    ## Why it matters
    The tasks' test files are compared with nothing. It is a note for review, and never makes the verdict DRIFT.

    ## Fix
    Add a Test plan with a Test file inventory.
    """
    tested = [task for task in plan.tasks if not task.opt_out]
    files = dict.fromkeys(each.value for task in tested for each in task.test_files)
    has_one = plan.written(Part.TEST_PLAN) or Part.TEST_INVENTORY in plan.sections
    if tested and not has_one and not plan.is_free_form and (plan.state or files):
        edit = add_under(plan, Part.TEST_INVENTORY, Part.TEST_PLAN, "\n".join(f"- `{path}`" for path in files))
        fixes = [Fix.of("Add a Test plan that lists the tasks' test files", edit)] if files else []
        message = f"The plan has no Test plan, though {tested[0].item.label} does not opt out of TDD"
        yield Report(plan.place(Part.TEST_PLAN), message, "Add a Test plan with a Test file inventory", fixes)
