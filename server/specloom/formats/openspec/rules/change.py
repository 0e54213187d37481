"""Faults of a change as a whole, and in the form of its task file."""

from collections.abc import Iterator

from specloom.formats.openspec.facts import ArchivedChange, BrokenSettings, Change
from specloom.formats.openspec.review.facts import PlanReview
from specloom.formats.openspec.rules.habits import fading, habit
from specloom.formats.openspec.rules.mending import flag_fixes
from specloom.markdown.writing import delete_lines
from specloom.model import Bundle, Family, Fix, Item, Kind, Pass, Related, Report, Severity, Stage, State
from specloom.rules.registry import rule
from specloom.text import Edit, Span, count, listing, paths

_WHY_LENGTHS = range(50, 1001)
_MAX_ENTRIES = 10


@rule("no-deltas", Pass.STRUCTURE, Severity.MEDIUM)
def no_deltas(change: Change, bundle: Bundle) -> Iterator[Report]:
    """A change has no delta, and does not say with `skip_specs` that it needs none.

    ## Why it matters
    `openspec validate` fails. If the change does alter behaviour, the main specs fall behind the code. A change that
    was left behind is not reported, unless it is what remains of an archived one.

    ## Fix
    For a bug fix, tooling or a note, set `skip_specs: true` in `.openspec.yaml`. Else add `specs/<capability>/spec.md`.
    """
    is_unknown = any(file.path in (*change.spec_files, change.metadata.path) for file in bundle.unreadable)
    if change.deltas or change.misplaced or change.wrapped or is_unknown or change.metadata.skip_specs:
        return
    message = f"openspec validate wants a delta or skip_specs in the change {bundle.name}"
    advice = "If no requirement changes, set skip_specs: true in .openspec.yaml. Else add specs/<capability>/spec.md"
    if change.remains_of:
        yield Report(change.anchor, message, f"Delete this folder: it was archived as {change.remains_of}")
    elif change.spec_files:  # Beside them, the key would be an error.
        yield Report(change.anchor, message, "Put its requirements in specs/<capability>/spec.md", lapses=True)
    else:
        yield Report(change.anchor, message, advice, list(flag_fixes(change.metadata, "skip_specs")), lapses=True)


@rule("misplaced-delta", Pass.STRUCTURE, Severity.HIGH)
def misplaced_delta(change: Change, bundle: Bundle) -> Iterator[Report]:
    """A delta is in a file other than `specs/<capability>/spec.md`.

    ## Why it matters
    Archiving reads no other file, so these requirements are never merged.

    ## Fix
    Move the file.
    """
    for span in change.misplaced:
        name = paths.relative(span.path, bundle.path)
        stem = name.removeprefix("specs/").removesuffix(".md")
        capability = "<capability>" if stem == "spec" else stem.rpartition("/")[0] or stem
        advice, cause = f"Move it to specs/{capability}/spec.md", ("misplaced", bundle.path)
        yield from fading([Report(span, f"The delta in {name} is never merged", advice, cause=cause)], bundle)


@rule("invalid-skip-specs", Pass.STRUCTURE, Severity.HIGH)
def invalid_skip_specs(change: Change, bundle: Bundle) -> Iterator[Report]:
    """`skip_specs` is set although the change has files under `specs/`, or is set in invalid metadata.

    ## Why it matters
    OpenSpec cannot tell whether the change is meant to alter the specs, and rejects it.

    ## Fix
    Remove the key or the files. `.openspec.yaml` needs a `schema`, `created` is written YYYY-MM-DD, and a flag
    is `true` or `false`.
    """
    skip, source = change.metadata.skip_specs, change.metadata.source
    if skip and change.metadata.problem:
        message = f"skip_specs is not honoured, because .openspec.yaml {change.metadata.problem}"
        yield Report(skip, message, "Correct .openspec.yaml")
    elif skip and source and change.spec_files:
        message = f"skip_specs is set, but the change has {paths.relative(change.spec_files[0], bundle.path)}"
        fixes = [Fix.of("Remove skip_specs", delete_lines(source, skip))] if skip.column == 0 else []
        yield Report(skip, message, "Remove skip_specs, or the files under specs/", fixes)


@rule("nested-change", Pass.STRUCTURE, Severity.HIGH)
def nested_change(change: Change, bundle: Bundle) -> Iterator[Report]:
    """A folder in `changes/` is no change itself, and only holds others.

    ## Why it matters
    OpenSpec looks for changes directly in `changes/`, so those inside are not validated, listed or archived.

    ## Fix
    Move each one up, with the group in its name.
    """
    if names := [paths.relative(each, paths.parent(bundle.path)) for each in change.wrapped]:
        message = f"{bundle.name} is not a change, and hides {listing(names)}"
        yield Report(change.anchor, message, f"Move {names[0]} to changes/{names[0].replace('/', '-')}")


@rule("incomplete-proposal", Pass.STRUCTURE, Severity.LOW, default=False)
def incomplete_proposal(change: Change, bundle: Bundle) -> Iterator[Report]:
    """A proposal lacks Why or What Changes, its Why is outside 50 to 1,000 characters, or it has over 10 entries.

    ## Why it matters
    OpenSpec warns of these when the change is archived, which is too late to help its reviewers.

    ## Fix
    Write both sections (Intent and Scope do as well), keep Why short, and split a large change.
    """
    if not change.proposal:
        return
    sections = {"Why": change.why, "What Changes": change.what_changes}
    if missing := [title for title, section in sections.items() if not section]:
        fix = Fix.of("Add what is missing", change.proposal.append("\n\n".join(f"## {t}\n\nTODO" for t in missing)))
        message = f"The proposal of {bundle.name} has no {listing(missing, 'or')} section"
        yield Report(change.anchor, message, f"Add {listing(f'## {title}' for title in missing)}", [fix])
    if change.why and len(change.why.text) not in _WHY_LENGTHS and change.why.text != "TODO":
        message = f"{change.why.title} has {len(change.why.text):,} characters, outside the advised 50 to 1,000"
        yield Report(change.why.span, message, "State the problem in a short paragraph")
    entries = sum(len(delta.file.entries()) + len(delta.file.renames) for delta in change.deltas)
    if entries > _MAX_ENTRIES:
        message = f"The change {bundle.name} alters {entries} requirements, more than the advised {_MAX_ENTRIES}"
        yield Report(change.anchor, message, "Consider splitting it")


@rule("invalid-openspec-config", Pass.INPUT, Severity.HIGH)
def invalid_openspec_config(broken: BrokenSettings) -> Iterator[Report]:
    """`openspec/config.yaml` is not valid YAML, or a review switch in it has the wrong type.

    ## Why it matters
    The editor falls back on the defaults, and `specloom review` refuses to run.

    ## Fix
    Correct the line.
    """
    yield Report(broken.span, broken.message, "Correct this line")


@rule("tasks-without-checkboxes", Pass.STRUCTURE, Severity.MEDIUM)
def tasks_without_checkboxes(change: Change) -> Iterator[Report]:
    """The task file has list items, but not one checkbox.

    ## Why it matters
    OpenSpec counts no task, so the change looks finished and archives without a warning.

    ## Fix
    Start each task with `- [ ]`.
    """
    if steps := change.plain_steps:
        outermost = min(step.column for step in steps)
        edits = [Edit(Span.point(step.path, *step.start), "[ ] ") for step in steps if step.column <= outermost + 1]
        message = f"{paths.name(steps[0].path)} has {count(len(steps), 'list item')} and no checkbox"
        yield Report(steps[0], message, "Start each task with - [ ]", [Fix.of("Add checkboxes", *edits)])


@rule("task-numbering", Pass.STRUCTURE, Severity.LOW, family=Family.DEFINED_TWICE)
def task_numbering(change: Change, bundle: Bundle) -> Iterator[Report]:
    """In the numbered groups of an unfinished change, a task's number repeats or does not start with its group's.

    ## Why it matters
    "Do task 2.3" no longer says which task is meant.

    ## Fix
    Give it the next free number in its group.
    """
    review = bundle.fact(PlanReview)
    if bundle.stage is not Stage.DONE or (review and review.is_gate):
        yield from habit(("numbering", bundle.path), _misnumbered(change), "Give each the next free number")


def _misnumbered(change: Change) -> Iterator[Report]:
    tasks = change.numbered_tasks
    numbers = [task.item.id.split(".") for task in tasks]
    seen: dict[str, Item] = {}
    offered: dict[str, int] = {}
    for item, group in tasks:
        first = seen.setdefault(item.id, item)
        if first is item and item.id.partition(".")[0].lstrip("0") == group.lstrip("0"):
            continue
        if group not in offered:
            offered[group] = max((int(n[1]) for n in numbers if n[0] == group and n[1].isdecimal()), default=0)
        offered[group] += 1
        fix = Fix.of(f"Change it to {group}.{offered[group]}", Edit(item.span, f"{group}.{offered[group]}"))
        if first is item:
            yield Report(item.span, f"Task {item.id} stands in group {group}", fix.title, [fix])
        else:
            other = Fix.of(f"Change the first {item.id} to {fix.edits[0].text}", Edit(first.span, fix.edits[0].text))
            fixes = [fix, other] if (first, group) in tasks else [fix]
            message = f"Two tasks are numbered {item.id}"
            yield Report(item.span, message, fix.title, fixes, [Related(first.span, "The first")])


@rule("unfinished-archive", Pass.STRUCTURE, Severity.HIGH, default=False, on_archives=True)
def unfinished_archive(_archived: ArchivedChange, bundle: Bundle) -> Iterator[Report]:
    """An archived change has tasks that are not ticked.

    ## Why it matters
    Its deltas are in the main specs, which may now promise what was never built.

    ## Fix
    Tick what was done, and carry the rest into a new change.
    """
    if left := [task for task in bundle.of_kind(Kind.TASK) if task.state is not State.DONE]:
        message = f"The archived change {bundle.name} has {count(len(left), 'unfinished task')}"
        related = [Related(task.span, f"{task.label} is unfinished") for task in left[1:]]
        yield Report(left[0].span, message, "Tick what was done, and carry the rest into a new change", related=related)
