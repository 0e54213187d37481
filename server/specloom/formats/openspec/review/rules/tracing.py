"""Whether the tasks and what the change promises answer to each other."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from specloom.formats.openspec.review.facts import PlannedTask, PlanReview
from specloom.formats.openspec.review.rules.base import families, unskipped
from specloom.matching.candidates import MOST_PAIRS
from specloom.matching.index import containment, index_of, similarity
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Basis, Family, Fix, Pass, Related, Report, Severity, Subject, Unchecked
from specloom.model.items import Item, Kind, State, Tag
from specloom.read import words
from specloom.read.stubs import without_stubs
from specloom.rules.nearest import nearest_name
from specloom.rules.registry import Results, rule
from specloom.text import Edit, regex, shorten

_RELATED = 0.15  # A cosine below this means that two texts share no subject.
_SAME_SUBJECT = 0.3
_NEAR_COPY = 0.75
_MENTIONED = 0.6  # The share of a phrase's terms that a text holds when it speaks of the phrase.
_TOUCHED_ON = 0.45
_FAMILIAR = 0.3
_WARNING = regex(r"\b(?:follow[- ]?up|warning|caution|later change|separate change|tracked in)\b|#\d", re.IGNORECASE)
_NEGATION = regex(rf"{words.DENIAL}|\b(?:except|other|beyond|non|only)\b", re.IGNORECASE)


def _task_texts(tasks: Sequence[PlannedTask]) -> list[str]:
    checks = ("independent test", "expected")
    return [
        "\n".join([*task.item.section[-1:], task.wording, *(task.fields[n].value for n in checks if n in task.fields)])
        for task in tasks
        if Tag.STUB not in task.item.tags
    ]


def _is_served(item: Item, texts: list[str], cosine: float = _RELATED) -> bool:
    index = index_of(texts)
    return bool(index.best(f"{item.title}\n{item.text}", minimum=cosine)) or any(
        index.containment(item.title, text) >= _MENTIONED for text in texts
    )


def _new_task(bundle: Bundle, item: Item) -> Iterator[Fix]:
    if bundle.style and (edit := bundle.style.add(Kind.TASK, item)):
        yield Fix.of("Add a task for it", edit)


@rule("unplanned-requirement", Pass.REVIEW, Severity.CRITICAL, family=Family.NO_TASK)
def unplanned_requirement(review: PlanReview, bundle: Bundle) -> Results:
    """A requirement of the deltas maps to no task.

    ## Why it matters
    Archiving puts it in the main spec although nobody was asked to build it. It is exact where the tasks carry `Spec:`
    tags, unless a task without one reads like it.

    ## Fix
    Name it in the `Spec:` tag of the task that builds it, or add such a task.
    """
    if not review.tasks:
        yield from [Unchecked(bundle.why_missing(Role.TASKS) or "there is no task")] if review.requirements else []
        return
    tagged = review.tagged()
    has_tags = bool(tagged.intersection(review.requirements)) or any(
        t.is_dangling for k in review.tasks for t in k.tags
    )
    untagged = _task_texts(
        [task for task in review.tasks if not any(tag.target or tag.is_dangling for tag in task.tags)]
    )
    named = {review.tag_of(item): item for item in reversed(list(review.requirements))}
    for item in (item for item in review.requirements if item not in tagged):
        # No tag can name the second of two namesakes.
        fixes = partial(_new_task, bundle, item) if named[review.tag_of(item)] is item else ()
        if has_tags:
            basis = Basis.APPROXIMATE if untagged and _is_served(item, untagged, _SAME_SUBJECT) else Basis.EXACT
            advice = f"Add {review.tag_of(item)} to the Spec: tag of the task that builds it, or add a task"
            yield Report(item.span, f"No task's Spec: tag names {item.label}", advice, fixes, basis=basis)
        elif not _is_served(item, untagged) and containment(item.text, "\n".join(untagged)) < _TOUCHED_ON:
            message = f"No task seems to build {item.label}"
            yield Report(item.span, message, "Add a task for it", fixes, basis=Basis.APPROXIMATE)


@rule("baseless-task", Pass.REVIEW, Severity.CRITICAL, family=Family.NO_BASIS, supersedes=("unknown-reference",))
def baseless_task(review: PlanReview, bundle: Bundle) -> Iterator[Report]:
    """A task has no basis in the deltas or the proposal.

    ## Why it matters
    It is work that nobody agreed to. It is exact where every `Spec:` tag of the task names something that does not
    exist, and otherwise a caution for a task whose words the other documents do not share.

    ## Fix
    Correct the tag, add the requirement, or drop the task.
    """
    others = [document.outline.source.text for document in bundle.documents if document.role is not Role.TASKS]
    background = "\n".join(others)
    for family in families(review):
        top, tags = family[0].item, [tag for task in family for tag in task.tags]
        if top.state is State.SKIPPED:
            continue
        if tags and all(tag.is_dangling for tag in tags):
            message = f"{top.label} has no basis: {tags[0].written} is in no delta and no main spec"
            fixes = list(_retagging(review, family[0]))
            advice = fixes[0].title if fixes else "Correct the tag, or drop the task"
            yield Report(tags[0].span, message, advice, fixes, subject=Subject(place=top.span))
        elif not tags and background and family[0].is_remaining and Tag.CHORE not in top.tags:
            words = re.sub(r"\S*/\S*", "", " ".join(task.wording for task in family))
            if len(words.split()) > 3 and containment(words, background) < _FAMILIAR:
                message = f"{top.label} seems to have no basis in the deltas or the proposal"
                yield Report(top.span, message, "Add a Spec: tag, or drop the task", basis=Basis.APPROXIMATE)


def _retagging(review: PlanReview, task: PlannedTask) -> Iterator[Fix]:
    for tag in task.tags[:1]:
        if near := nearest_name(tag.written, map(review.tag_of, review.requirements), cutoff=0.7):
            yield Fix.of(f"Change it to {near}", Edit(tag.span, near))


@rule("inexact-spec-tag", Pass.REVIEW, Severity.LOW, basis=Basis.APPROXIMATE)
def inexact_spec_tag(review: PlanReview) -> Iterator[Report]:
    """A `Spec:` tag matches a requirement only by similarity.

    ## Why it matters
    It counts towards coverage on a guess, and a rename does not update it.

    ## Fix
    Write the capability and the name as the delta has them.
    """
    for task in review.tasks:
        for tag in (tag for tag in task.tags if tag.correction):
            fix = Fix.of(f"Change it to {tag.correction}", Edit(tag.span, tag.correction or ""))
            yield Report(tag.span, f"The tag {tag.written} is taken to mean {tag.correction}", fix.title, [fix])


@rule("unplanned-outcome", Pass.REVIEW, Severity.HIGH, family=Family.NO_TASK, basis=Basis.APPROXIMATE)
def unplanned_outcome(review: PlanReview, bundle: Bundle) -> Iterator[Report]:
    """A success criterion has no task, or a deferred area has neither a follow-up task nor a warning.

    ## Why it matters
    Every task can be done, and the change still miss what the proposal promised.

    ## Fix
    Add a task, or tag one with `proposal/<the criterion>`. Mention a deferred area in the tasks or under Risks.
    """
    if not (document := bundle.document(Role.TASKS)) or not review.tasks:
        return
    texts, tagged = _task_texts(unskipped(review)), review.tagged()
    for item in review.criteria:
        if item not in tagged and not _is_served(item, texts):
            message = f'No task seems to meet the success criterion "{shorten(item.title)}"'
            yield Report(item.span, message, "Add a task for it", partial(_new_task, bundle, item))
    passages = [*texts, *document.outline.visible, *review.risks_text.split("\n")] if review.deferred else []
    for entry in review.deferred:
        topic = re.split(r": | [—–-] ", entry.value)[0]
        if not _WARNING.search(entry.value) and not any(containment(topic, text) >= _MENTIONED for text in passages):
            message = f'The deferred area "{shorten(entry.value)}" has no follow-up task and no warning'
            yield Report(entry.span, message, "Add a follow-up task, or warn of it in the tasks or under Risks")


@rule("scope-conflict", Pass.REVIEW, Severity.CRITICAL, basis=Basis.APPROXIMATE)
def scope_conflict(review: PlanReview, bundle: Bundle) -> Results:
    """A non-goal says nearly the same as something that is in scope.

    ## Why it matters
    The plan can be read as both doing and not doing it.

    ## Fix
    Remove one of the two, or word the boundary between them.
    """
    if len(bundle.scope_out) * len(bundle.scope_in) > MOST_PAIRS:
        yield Unchecked("the scope has too many entries to compare")
        return
    for excluded in bundle.scope_out:
        for included in bundle.scope_in:
            # Similarity is blind to negation: "No X" in scope agrees with "X" out of it.
            is_qualified = bool(_NEGATION.search(included.value) or _NEGATION.search(excluded.value, 1))
            if not is_qualified and similarity(excluded.value.partition(" (")[0], included.value) >= _NEAR_COPY:
                message = f'"{shorten(excluded.value)}" is both in and out of scope'
                yield Report(
                    excluded.span, message, "Remove one of the two", related=[Related(included.span, "In scope")]
                )
                break


@rule("design-gap", Pass.REVIEW, Severity.HIGH, family=Family.NO_DESIGN, basis=Basis.APPROXIMATE)
def design_gap(review: PlanReview, bundle: Bundle) -> Iterator[Report]:
    """The design does not seem to speak of a requirement of the deltas.

    ## Why it matters
    How it is met gets decided while coding, where no reviewer sees it.

    ## Fix
    Say in the design how it is met.
    """
    design = bundle.document(Role.DESIGN)
    text = without_stubs(design.outline.source.text) if design else ""
    for item in review.requirements if design else ():
        if (
            item not in review.removed
            and max(containment(item.title, text), containment(item.text, text)) < _TOUCHED_ON
        ):
            edit = bundle.style.add(Kind.DECISION, item) if bundle.style else None
            fixes = [Fix.of("Add a decision for it", edit)] if edit else []
            yield Report(item.span, f"The design does not seem to cover {item.label}", "Say how it is met", fixes)
