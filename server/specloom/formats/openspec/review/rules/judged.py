"""What only a model can say of a task plan."""

from specloom.formats.openspec.review.facts import PlanReview
from specloom.formats.openspec.review.rules.base import remaining
from specloom.judge.model_rule import Entries, Shelf, judged
from specloom.judge.question import Brief, fitting
from specloom.model import Item, Kind, Pass, Role, Severity, State
from specloom.text import count


def _skipped(review: PlanReview) -> list[Item]:
    return [task.item for task in review.tasks if task.item.state is State.SKIPPED and task.skip_reason]


def _has_work_left(review: PlanReview) -> bool:
    return bool(remaining(review))


def _has_skips(review: PlanReview) -> bool:
    return bool(_skipped(review))


def _has_requirements(review: PlanReview) -> bool:
    return bool(review.requirements.keys() - review.removed)


_HIDDEN_PREREQUISITE = Brief(
    "A is a task, and B holds related tasks of the same plan. Is it impossible to do A in its turn, because it "
    "needs the result of a later task, or an access, approval, service or data that the plan says is not there? "
    "A test written before its code, and code that may exist already, are not faults. Quote the need, and the "
    "later task if there is one.",
    "{a} needs what comes later: {b}",
    "Reorder the tasks, or add one for the prerequisite",
    alone="{a} has a prerequisite that no task provides",
)


@judged("hidden-prerequisite", Pass.REVIEW, Severity.HIGH, _HIDDEN_PREREQUISITE, when=_has_work_left)
def hidden_prerequisite(review: PlanReview, shelf: Shelf) -> Entries:
    """A task needs a later task, or something that no task provides, in a language model's opinion.

    ## Why it matters
    Whoever works down the list stops here, or builds on a guess.

    ## Fix
    Reorder the tasks, or add one for the prerequisite.
    """
    waiting = {task.item for task in remaining(review)}
    for unit in shelf.units(shelf.pools(Role.TASKS), Kind.TASK):
        if unit.item in waiting:
            related = fitting(shelf.nearest(shelf.pools(Role.TASKS), unit.passages, 5))
            earlier = sum(each.line < unit.passages[0].line for each in related)
            note = f"B is in the order of the plan. A comes after the first {count(earlier, 'item')} of B."
            note = note if earlier else "Everything in B comes after A."
            yield from shelf.ask(unit.id, unit.passages, related, shelf.bundle.path, note)


_SKIP_HIDES_BLOCKER = Brief(
    "A is a skipped task, marked [-], with its reason. B holds related requirements and tasks. Does the reason "
    "show that the work is still needed and is blocked or failing, rather than no longer needed? Quote the "
    "reason, and what in B needs the work if anything does.",
    "The skip {a} hides a blocker for {b}",
    "Reopen the task, or take what needs it out of the change",
    alone="The skip {a} hides a blocker",
)


@judged("skip-hides-blocker", Pass.REVIEW, Severity.MEDIUM, _SKIP_HIDES_BLOCKER, when=_has_skips)
def skip_hides_blocker(review: PlanReview, shelf: Shelf) -> Entries:
    """The reason for skipping a task shows that it is blocked and still needed, in a language model's opinion.

    ## Why it matters
    The change looks finished while a part of it cannot be done.

    ## Fix
    Reopen the task, or take what needs it out of the change.
    """
    for item in _skipped(review):
        skipped = shelf.within(item.extent)
        related = shelf.linked(item) + shelf.nearest(shelf.pools(Role.REQUIREMENTS), skipped, 2)
        related += shelf.nearest(shelf.pools(Role.TASKS), skipped, 2)
        yield from shelf.ask(item.id, skipped, related, shelf.bundle.path)


_WEAK_CONSISTENCY = Brief(
    "A is a requirement, and B is the design and tasks closest to it. Could two implementers build different "
    "things because A has two plausible readings, or because B uses another name for one of its concepts or "
    "quietly weakens it? Leave out outright contradictions and matters of style. Quote A, and B if it is involved.",
    "{a} does not line up with {b}",
    "Use one wording that has one reading",
    alone="{a} can be read in more than one way",
)


@judged("weak-consistency", Pass.REVIEW, Severity.LOW, _WEAK_CONSISTENCY, when=_has_requirements)
def weak_consistency(review: PlanReview, shelf: Shelf) -> Entries:
    """A requirement has two readings, or the plan renames or weakens it, in a language model's opinion.

    ## Why it matters
    Two people who follow the documents can build different things.

    ## Fix
    Use one wording that has one reading.
    """
    for item in (each for each in review.requirements if each not in review.removed):
        stated = shelf.within(item.extent)
        related = shelf.linked(item) + shelf.nearest(shelf.pools(Role.DESIGN), stated, 3)
        related += shelf.nearest(shelf.pools(Role.TASKS), stated, 2)
        yield from shelf.ask(item.id, stated, related, shelf.bundle.path)
