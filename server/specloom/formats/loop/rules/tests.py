"""What each task must say about its tests, and whether the Test plan lists the same files."""

import re
from collections.abc import Iterable

from specloom.formats.loop.facts import Label, LoopPlan, Part, PlanTask, Rigor
from specloom.formats.loop.rules.base import not_asked, ready, short_forms, titled
from specloom.formats.loop.rules.edits import add_to_task, add_under
from specloom.markdown.writing import remove_row
from specloom.model import Fix, Pass, Report, Severity, Unchecked
from specloom.read import words
from specloom.rules.nearest import nearest_name
from specloom.rules.registry import Results, rule
from specloom.text import Edit, listing, regex, shorten

_REASONS = (
    "config-only",
    "boilerplate",
    "generated-schema",
    "tight-contract-serialization",
    "migration-managed-by-sdd",
    "docs-only",
    "formatter-only",
    "meta-planner-edit",
)
_REASON = regex(rf"(?:reason: ?)?[\"'`*_]*(?:{'|'.join(_REASONS)})(?![A-Za-z0-9-])", re.IGNORECASE)
_NOTHING = regex(rf"\W*(?:$|n/?a\b|tbd\b|{words.NOTHING}\W*$)", re.IGNORECASE)


@rule("missing-cross-validation", Pass.PLAN, Severity.MEDIUM, when=ready())
def missing_cross_validation(plan: LoopPlan) -> Results:
    """A code task of a loop plan has no `Cross-vendor validation:` line.

    ## Why it matters
    No second model is asked to look at the work. Every task without `TDD: skipped` is a code task.

    ## Fix
    Add the line, and say who reviews what.
    """
    stated = [task.fields[Label.CROSS_VENDOR].value for task in plan.tasks if Label.CROSS_VENDOR in task.fields]
    if plan.is_free_form and not stated:
        yield not_asked("cross-vendor validation")
        return
    line = Label.CROSS_VENDOR.value, next(filter(None, stated), "a second model reviews the diff")
    for task in plan.tasks:
        if not task.opt_out and Label.CROSS_VENDOR not in task.fields:
            fixes = [Fix.of("Add a Cross-vendor validation line", add_to_task(plan, task, line))]
            message = f"{titled(task)} has no Cross-vendor validation line"
            yield Report(task.item.span, message, "Say which second model reviews it", fixes)


@rule("missing-test-spec", Pass.PLAN, Severity.MEDIUM, when=ready(Rigor.TDD_ONLY))
def missing_test_spec(plan: LoopPlan) -> Results:
    """A task of a loop plan neither specifies its tests nor opts out of them.

    ## Why it matters
    The tests will be fitted to the code, and not the code to the tests.

    ## Fix
    Give it `Test files:` and `Test assertions:`, a `Test behaviors:` list, or `TDD: skipped — <reason>`.
    """
    speaks_of_tests = plan.written(Part.TEST_PLAN) or any(
        task.fields.keys() - {Label.CROSS_VENDOR} for task in plan.tasks
    )
    if plan.is_free_form and not any(map(_is_specified, plan.tasks)):
        yield not_asked("fixed test fields")
    elif not plan.state and not speaks_of_tests:
        yield Unchecked(f"the rigor is unknown, as {plan.why_no_state}")
    else:
        yield from (_report(plan, task) for task in plan.tasks if not _is_specified(task))


def _has(task: PlanTask, field: Label) -> bool:
    return field in task.fields and not _NOTHING.match(task.fields[field].value)


def _is_specified(task: PlanTask) -> bool:
    return (
        bool(task.opt_out)
        or _has(task, Label.BEHAVIORS)
        or (_has(task, Label.TEST_FILES) and _has(task, Label.ASSERTIONS))
    )


def _report(plan: LoopPlan, task: PlanTask) -> Report:
    lacking = [field for field in (Label.TEST_FILES, Label.ASSERTIONS) if not _has(task, field)]
    fixes = []
    if not task.fields.keys() & lacking:
        edit = add_to_task(plan, task, *((field.value, "TODO") for field in lacking))
        fixes.append(Fix.of(f"Add {listing(field.value for field in lacking)}", edit))
    if (reason := _likely_reason(task)) and not task.test_files:
        fixes.insert(0, Fix.of(f"Opt out as {reason}", add_to_task(plan, task, ("TDD", f"skipped — {reason}"))))
    message = f"{titled(task)} has no {listing((field.value for field in lacking), 'or')}, and does not opt out of TDD"
    return Report(task.item.span, message, 'Specify its tests, or write "TDD: skipped — <reason>"', fixes)


def _likely_reason(task: PlanTask) -> str | None:
    endings = {use.path.rpartition(".")[2] for use in task.paths}
    kinds = (("docs-only", {"md", "mdx", "rst", "txt"}), ("config-only", {"toml", "yaml", "yml", "json", "ini", "cfg"}))
    return next((reason for reason, known in kinds if endings and endings <= known), None)


@rule("unjustified-opt-out", Pass.PLAN, Severity.MEDIUM, when=ready(Rigor.TDD_ONLY))
def unjustified_opt_out(plan: LoopPlan) -> Results:
    """A task of a loop plan skips TDD for a reason that the format does not accept.

    ## Why it matters
    Logic goes untested. The accepted reasons are `config-only`, `boilerplate`, `generated-schema`,
    `tight-contract-serialization`, `migration-managed-by-sdd`, `docs-only`, `formatter-only` and `meta-planner-edit`.

    ## Fix
    Give one of those reasons, or specify the task's tests.
    """
    for task in plan.tasks:
        if not task.opt_out or _REASON.match(task.opt_out.value):
            continue
        span, reason = task.opt_out
        likely = dict.fromkeys(filter(None, (nearest_name(reason, _REASONS), _likely_reason(task)))) or _REASONS
        lead = " — " if not reason and plan.outline.source.lines[span.line][: span.column][-1:].isalpha() else ""
        fixes = [Fix.of(f"Change the reason to {each}", Edit(span, lead + each)) for each in likely]
        fault = f'for "{shorten(reason)}", which is not an accepted reason' if reason else "and gives no reason"
        where = span if reason else task.fields[Label.TDD].span
        yield Report(where, f"{task.item.label} skips TDD {fault}", f"Use {listing(_REASONS, 'or')}", fixes)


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
            is_alone = lines.count(span.line) == 1 and span.line != plan.place(Part.TEST_INVENTORY).line
            fixes = [Fix.of("Remove the entry", remove_row(plan.outline.source, span.line))] if is_alone else []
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
