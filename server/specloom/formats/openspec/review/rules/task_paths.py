"""Whether the files that the tasks name will be there when each task starts."""

from collections.abc import Iterator

from specloom.formats.openspec.review.facts import PlannedTask, PlanReview
from specloom.formats.openspec.review.rules.base import also, families, name_some, remaining, unskipped
from specloom.model import Basis, Bundle, Family, Fix, Intent, Pass, PathMention, Related, Report, Severity, State, Tag
from specloom.read.unmet_needs import Need, unmet_needs
from specloom.rules.registry import rule
from specloom.text import Edit, paths, regex

_AT_THE_ROOT = regex(r"[A-Z_]+\.md|.*\.(?:json|toml|ya?ml)|.*\.config\.\w+|setup\.py|conftest\.py")
_NAMES_A_FILE = regex(r"[\w-]\.[a-z]{2,4}\b|\b(?:README|CHANGELOG|Makefile|Dockerfile)\b|`\.\w")
_MANY_TASKS = 4


def _makes(path: PathMention) -> bool:
    """Naming an absent file in the work itself is how most tasks say that they write it."""
    return not path.is_checked_only and path.intent in (Intent.CREATE, Intent.MENTION)


def _unmet_needs(review: PlanReview) -> Iterator[Need[PlannedTask]]:
    """Each absent path once, at the first remaining task whose work needs it."""
    settled: set[str] = set()
    for need in unmet_needs(unskipped(review), _makes, lambda task: task.is_remaining, loosely=True):
        if need.path.written not in settled:
            settled |= set() if need.path.is_checked_only else {need.path.written}
            yield need


def _basis(path: PathMention) -> Basis:
    return Basis.EXACT if path.is_clear and not path.is_checked_only else Basis.APPROXIMATE


@rule("absent-path", Pass.REVIEW, Severity.HIGH, family=Family.MISSING_PATH)
def absent_path(review: PlanReview) -> Iterator[Report]:
    """A remaining task needs a path that does not exist and that no earlier task creates.

    ## Why it matters
    The task cannot start. It is exact where the task or the design's File Changes says that the file is edited, and a
    caution where the words leave room for a new file, or the path stands only in a verification.

    ## Fix
    Correct the path, or say "Create" if the file is new.
    """
    needs = [need for need in _unmet_needs(review) if not need.maker]
    seen = {need.path.written for need in needs if not need.path.is_checked_only}
    for task, path, _ in needs:
        if path.is_checked_only and path.written in seen:
            continue
        seen.add(path.written)
        fixes = [Fix.of(f"Change it to {other}", Edit(path.span, other)) for other in path.namesakes]
        message = f"{task.item.label} needs {path.written}, which does not exist and which no earlier task creates"
        advice = fixes[0].title if fixes else "Correct the path, or create the file in an earlier task"
        yield Report(path.span, message, advice, fixes, basis=_basis(path))


@rule(
    "late-prerequisite",
    Pass.REVIEW,
    Severity.HIGH,
    family=Family.ORDER,
    supersedes=(Family.ORDER, "unknown-reference"),
)
def late_prerequisite(review: PlanReview, bundle: Bundle) -> Iterator[Report]:
    """A remaining task depends on a later, skipped or missing task, or needs a file that a later task creates.

    ## Why it matters
    Tasks are done from the top, so this one is reached before what it needs.

    ## Fix
    Move it below its prerequisite, or correct the number.
    """
    waiting = {task.item for task in remaining(review)}
    for citation in bundle.citations:
        source, target = citation.source, citation.target
        if not (citation.prerequisite and source in waiting and source):
            continue
        if target is None and citation.firm:
            message = f"{source.label} depends on task {citation.id}, which does not exist"
            yield Report(citation.span, message, "Correct the number, or add the task")
        elif target and target.state is State.SKIPPED:
            message = f"{source.label} depends on {target.label}, which is skipped"
            yield Report(citation.span, message, "Drop the dependency, or do the task", basis=Basis.APPROXIMATE)
        elif target in waiting and target and target.span.line > source.extent.end_line:
            message = f"{source.label} depends on {target.label}, which comes later"
            related = [Related(target.span, f"{target.label} is here")]
            yield Report(citation.span, message, f"Move {source.label} below {target.label}", related=related)
    for task, path, maker in _unmet_needs(review):
        if maker:
            later, there = maker[0].item, maker[1].span
            message = f"{task.item.label} needs {path.written}, which {later.label} creates later"
            advice = f"Move {later.label} above {task.item.label}"
            yield Report(path.span, message, advice, related=[Related(there, "Created here")], basis=_basis(path))


@rule("vague-target", Pass.REVIEW, Severity.MEDIUM, basis=Basis.APPROXIMATE)
def vague_target(review: PlanReview) -> Iterator[Report]:
    """A remaining task names an area and no file, or a new file without its folder.

    ## Why it matters
    Whoever does it has to guess where the work goes. Tasks that only run or check something are left alone.

    ## Fix
    Give the path from the root of the project.
    """
    full_paths = {paths.name(path.written) for task in review.tasks for path in task.paths if "/" in path.written}
    for task in remaining(review):
        for path in (
            task.paths if not any("/" in each.written and not each.is_checked_only for each in task.paths) else ()
        ):
            is_new = path.intent is Intent.CREATE and not path.exists and not path.is_checked_only
            if is_new and path.written not in full_paths and not _AT_THE_ROOT.fullmatch(path.written):
                message = f"{task.item.label} creates {path.written} without saying in which folder"
                yield Report(path.span, message, "Give its path from the root of the project")
    work = [family for family in families(review) if family[0].is_remaining and Tag.CHORE not in family[0].item.tags]
    vague = [family[0].item for family in work if not any(map(_names_a_file, family))]
    advice = "Name the files to create or edit"
    if len(vague) >= _MANY_TASKS:
        message = f"{len(vague)} of the remaining tasks name no file: {name_some([item.label for item in vague])}"
        subject = " ".join(task.item.id for task in review.tasks)
        yield Report(vague[0].span, message, advice, related=also(vague), details={"subject": subject})
    else:
        yield from (Report(item.span, f"{item.label} names no file to work in", advice) for item in vague)


def _names_a_file(task: PlannedTask) -> bool:
    has_path = any(not path.written.endswith("/") and not path.is_checked_only for path in task.paths)
    return has_path or any(_NAMES_A_FILE.search(text) for text in (task.wording, *task.item.section[-1:]))
