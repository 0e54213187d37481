"""Questions that one format asks of its own documents."""

from collections.abc import Iterator

from specloom.judge.pool import Pool
from specloom.judge.question import Question, fitting, questions
from specloom.judge.questions.shelf import Shelf
from specloom.model.architecture import Architecture, Topic
from specloom.model.documents import Role
from specloom.model.items import Kind, State
from specloom.model.loop_plan import LoopPlan
from specloom.model.plan_review import PlanReview
from specloom.text.words import count

_REVIEWED_TOPICS = (
    Topic.CONTEXT,
    Topic.GOALS,
    Topic.CONSTRAINTS,
    Topic.BOUNDARIES,
    Topic.COMMUNICATION,
    Topic.ERRORS,
    Topic.FLOW,
    Topic.QUALITIES,
)


def hidden_prerequisites(shelf: Shelf) -> Iterator[Question]:
    review = shelf.bundle.fact(PlanReview)
    assert review
    remaining = {task.item for task in review.tasks if task.is_remaining}
    for unit in shelf.units(shelf.pools(Role.TASKS), Kind.TASK):
        if unit.item in remaining:
            related = fitting(shelf.nearest(shelf.pools(Role.TASKS), unit.passages, 5))
            earlier = sum(each.line < unit.passages[0].line for each in related)
            note = f"B is in the order of the plan. A comes after the first {count(earlier, 'item')} of B."
            note = note if earlier else "Everything in B comes after A."
            yield from questions("hidden-prerequisite", unit.id, unit.passages, related, shelf.bundle.path, note)


def skips(shelf: Shelf) -> Iterator[Question]:
    review = shelf.bundle.fact(PlanReview)
    assert review
    for item in (task.item for task in review.tasks if task.item.state is State.SKIPPED and task.skip_reason):
        skipped = shelf.within(item.extent)
        related = shelf.linked(item) + shelf.nearest(shelf.pools(Role.REQUIREMENTS), skipped, 2)
        related += shelf.nearest(shelf.pools(Role.TASKS), skipped, 2)
        yield from questions("skip-hides-blocker", item.id, skipped, related, shelf.bundle.path)


def weak_consistencies(shelf: Shelf) -> Iterator[Question]:
    review = shelf.bundle.fact(PlanReview)
    assert review
    for item in (each for each in review.requirements if each not in review.removed):
        stated = shelf.within(item.extent)
        related = shelf.linked(item) + shelf.nearest(shelf.pools(Role.DESIGN), stated, 3)
        related += shelf.nearest(shelf.pools(Role.TASKS), stated, 2)
        yield from questions("weak-consistency", item.id, stated, related, shelf.bundle.path)


def unjustified_decisions(shelf: Shelf) -> Iterator[Question]:
    plan = shelf.bundle.fact(LoopPlan)
    assert plan
    sources = [Pool(shelf.within(*(item.extent for item in (*plan.clarifications, *plan.research))))]
    for item in (task.item for task in plan.tasks):
        task = shelf.within(item.extent)
        related = shelf.linked(item, Kind.CLARIFICATION, Kind.RESEARCH) + shelf.nearest(sources, task, 3)
        yield from questions("unjustified-decision", item.id, task, related, shelf.bundle.path)


def weak_parts(shelf: Shelf) -> Iterator[Question]:
    architecture = shelf.bundle.fact(Architecture)
    assert architecture
    sections = architecture.sections
    parts = [(item.id, shelf.within(item.extent)) for item in shelf.bundle.live(Kind.DECISION)]
    parts += [(topic.value, shelf.within(sections[topic])) for topic in _REVIEWED_TOPICS if topic in sections]
    for name, passages in parts:
        related = shelf.nearest(shelf.pools(), passages, 2)
        yield from questions("weak-architecture-doc", name, passages, related, shelf.bundle.path)
