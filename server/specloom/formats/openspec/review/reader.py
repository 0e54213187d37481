"""Adds what the plan review needs to a change's bundle."""

import re
from collections.abc import Iterator

from specloom.formats.openspec.facts import Change, Operation
from specloom.formats.openspec.layout import CHECKLIST
from specloom.formats.openspec.prose import read_proposal
from specloom.formats.openspec.review.facts import ChecklistItem, Pipeline, PlannedTask, PlanReview, SpecTag, Switches
from specloom.formats.openspec.review.planned_paths import declared_changes, planned_paths
from specloom.formats.openspec.review.tags import TagResolver, written_tags
from specloom.formats.openspec.settings import Settings
from specloom.formats.openspec.tasks import CHECK_FIELDS, SYNTAX, checkboxes, read_task_file
from specloom.markdown import Outline, strip_markup
from specloom.model import Bundle, Citation, Form, Item, Kind, Project, Role, State, StatedCoverage, Task
from specloom.read.constitution import adopt, constitution_at
from specloom.read.documents import add_document
from specloom.text import UnreadableError, paths, regex

_REASON_WORD = regex(
    r"\b(?:skip(?:ped)?|no-op|n/a|reason|waived|because|since|superseded|obsolete|deferred|cancell?ed|already"
    r"|not (?:needed|required|applicable)|no longer|covered by)\b|跳过|原因|无需",
    re.IGNORECASE,
)
_BARE_WORD = regex(r"\W*+(?:skip(?:ped)?|reason|waived)?\W*", re.IGNORECASE)
_AFTERTHOUGHT = regex(r"(?: [—–] | --? |—|\()([^—–(]*)$")


def add_review(bundle: Bundle, change: Change, settings: Settings, home: str, project: Project) -> None:
    design = bundle.document(Role.DESIGN)
    pipeline = Pipeline.FULL if change.spec_files or design else Pipeline.ACCELERATED
    review = PlanReview(change.anchor, settings.switches, pipeline, settings.broken, project.options.gate == "review")
    for delta in change.deltas:
        review.requirements |= {each.item: delta.capability for each in delta.file.entries()}
        review.removed |= {each.item for each in delta.file.under(Operation.REMOVED)}
    if change.proposal and (outline := bundle.outline(change.proposal.path)):
        parts = outline.derive(read_proposal)
        review.criteria, review.deferred, review.risks_text = parts.criteria, parts.deferred, parts.risks
    review.tasks = list(
        _planned_tasks(bundle, TagResolver(bundle, change.deltas, review.criteria, home, project), project)
    )
    bundle.tasks = list(review.tasks)
    _add_principles(bundle, review, project)
    if checklist := add_document(bundle, project, f"{bundle.path}/{CHECKLIST}", Role.SIDE, is_about_bundle=True):
        review.checklist = checklist.outline.derive(_checklist)
    covered, total = review.coverage()
    bundle.has_linkage = review.has_tags
    bundle.add_fact(
        StatedCoverage(covered / total if total and review.has_tags and review.switches.report_coverage else None)
    )
    bundle.add_fact(review)


def _planned_tasks(bundle: Bundle, resolver: TagResolver, project: Project) -> Iterator[PlannedTask]:
    if not (document := bundle.document(Role.TASKS)):
        return
    outline, design = document.outline, bundle.document(Role.DESIGN)
    declared = design.outline.derive(declared_changes) if design else {}
    bases = list(dict.fromkeys([bundle.root, bundle.path, project.boundary]))
    for task in outline.derive(read_task_file).tasks:
        tags = []
        if spec := task.fields.get("spec"):
            more = [number for number, label in task.labels.items() if label == "spec" and number != spec.span.line]
            spans = written_tags(outline, spec.span, more)
            tags = [resolver.resolve(span, outline.lines[span.line], task.item) for span in spans]
        bundle.citations += _implied_requirements(task.item, tags, bundle)
        found = list(planned_paths(outline, task, declared, bases, project))
        reason = _skip_reason(outline, task) if task.item.state is State.SKIPPED else ""
        last = outline.lines_span(task.lines[0], task.lines[-1] + 1).end_line
        yield PlannedTask(
            task.item,
            task.lines,
            task.fields,
            task.labelled,
            found,
            reason,
            wording=_wording(outline, task),
            last_line=last,
            tags=tags,
        )


def _implied_requirements(task: Item, tags: list[SpecTag], bundle: Bundle) -> Iterator[Citation]:
    """A tag for a scenario ties the task to its requirement too."""
    for tag in tags:
        if tag.target and (parent := tag.target.parent) and tag.target not in bundle.borrowed:
            yield Citation(parent.id, Kind.REQUIREMENT, tag.span, parent, task, Form.IMPLIED)


def _wording(outline: Outline, task: Task) -> str:
    lines = task.lines[task.item.text.count("\n") + 1 :]
    own = [n for n in lines if task.labels.get(n) not in ("spec", "story", *CHECK_FIELDS)]
    return "\n".join([task.item.text, *filter(None, (outline.lines[number].strip() for number in own))])


def _skip_reason(outline: Outline, task: Task) -> str:
    if stated := task.fields.get("reason"):
        return stated.value
    # Code spans are blanked here, so that the path after a dash is not taken for a reason.
    own = [outline.prose[number] for number in task.lines if number not in task.labels]
    text = " ".join(own)[task.item.span.column :].strip()
    first_word = len(text) - len(text.lstrip("0123456789. "))
    word = next((each for each in _REASON_WORD.finditer(text) if each.start() > first_word or ":" in text), None)
    if word:
        reason = text[word.start() :]
    else:
        after = _AFTERTHOUGHT.search(text)
        reason = re.sub(r"(?<!\S)\S*?[/.]\w\S*", "", after[1]) if after else ""
    return "" if _BARE_WORD.fullmatch(reason) else strip_markup(reason).rstrip(")")


def _add_principles(bundle: Bundle, review: PlanReview, project: Project) -> None:
    written = review.switches.constitution_path
    if not review.switches.enforce_constitution:
        bundle.excused["constitution-violation"] = "constitution.enforce_check is false"
    try:
        constitution = adopt(bundle, constitution_at(paths.join(bundle.root, written), project), as_own=True)
    except UnreadableError as error:
        review.constitution_problem = f"{written} {error.cause}"
        return
    if constitution:
        review.principles = list(constitution.principles)
        review.constitution_problem = None if review.principles else f"{written} has no principle headings"
    elif written != Switches.constitution_path:
        review.constitution_problem = f"the constitution is not at {written}"


def _checklist(outline: Outline) -> list[ChecklistItem]:
    return [
        ChecklistItem(
            outline.span(block),
            strip_markup(outline.wording(block.line, block.end, ticked.end)),
            SYNTAX.state(ticked),
        )
        for block, ticked in checkboxes(outline)
    ]
