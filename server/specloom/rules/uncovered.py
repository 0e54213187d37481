"""Requirements and stories that no task or no design serves."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from specloom.markdown import Outline
from specloom.matching.candidates import MOST_PAIRS, is_too_large, open_requirements, unplanned
from specloom.matching.citable import plausibly_does
from specloom.matching.doing import Doers
from specloom.matching.wording import block_texts, wording
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Family, Pass, Related, Report, Severity, Subject, Unchecked
from specloom.model.items import Citation, Item, Kind, State, Tag
from specloom.model.tracing import LiteralTrace
from specloom.rules.gaps import (
    SPOKEN_OF,
    Gap,
    closing_fixes,
    file_name,
    gaps,
    known_share,
    named,
    newly_added,
    unavailable,
)
from specloom.rules.registry import Results, rule
from specloom.rules.slips import gap_cause
from specloom.rules.unaddressed import unaddressed_reports

_CITES_SELECTIVELY = 4  # Uncited criteria.
_MANY_LOOSE = 5
_MOST_ONLY_IN_A_TABLE = 0.25
# The share of a requirement's words that one task must have.
_PLAINLY_DONE = 0.4
_TOUCHED_ON = 0.5  # The same for the whole task list.
_PLAINLY_A_STORY = 0.7  # Of its title, which has few words.


@rule("uncovered-requirement", Pass.COVERAGE, Severity.HIGH, family=Family.NO_TASK)
def uncovered_requirement(bundle: Bundle) -> Results:
    """No task covers a requirement.

    Where the tasks cite requirements, this is exact. Uncited is not unbuilt, so it is only a LOW hint where the tasks
    or the design have most of the requirement's words, where it only forbids something, and for a criterion whose
    neighbours are all built or that is one of four or more. A
    bundle that says `implements:` or `covers:` demands the citation, and is held to it. So are GSD's phases and
    BMAD's epics. The criteria of a BMAD story are only ever hints.

    Where the tasks cite none, it is approximate, and reports a requirement that no task resembles. That is above LOW
    only before any work is ticked or for a new requirement, and
    when the task list has hardly a word of it.

    Retired and deferred requirements need no task. A finished feature's gaps are one LOW summary, and so are four or
    more hints on criteria. A task that is still a stub covers nothing, and the finding then stands on it.

    ## Why it matters
    Every task can be ticked while the requirement stays unbuilt.

    ## Fix
    Cite the requirement from the task that covers it, or add a task for it.
    """
    if (unchecked := unavailable(bundle, Role.TASKS)) is not None:
        yield from unchecked
    elif bundle.conventions.tasks_cite_requirements:
        found = gaps(bundle, unplanned(bundle))
        is_literal = bundle.fact(LiteralTrace) or is_too_large(bundle, Kind.TASK)
        doers = Doers(bundle, Kind.TASK) if found and not is_literal else None
        in_passing = _built_in_passing(bundle, found) if doers else ()
        yield from (_uncited(bundle, gap, doers, gap.item in in_passing) for gap in found)
        yield from _only_in_a_table(bundle)
    elif open_requirements(bundle):
        tasks = bundle.of_kind(Kind.TASK)
        if not tasks:
            yield Unchecked(f"{file_name(bundle, Role.TASKS)} has no tasks yet")
            return
        yield from unaddressed_reports(
            bundle, Role.TASKS, [wording(task) for task in tasks if Tag.STUB not in task.tags]
        )


def _uncited(bundle: Bundle, gap: Gap, doers: Doers | None, is_a_detail: bool = False) -> Report:
    noun = bundle.task_noun
    where = f" in {file_name(bundle, Role.TASKS)}" if noun == "task" else ""
    advice = (
        f"Add a task for {gap.item.label} that cites it as the other tasks do, or cite it from the task that covers it"
    )
    report = Report(
        gap.item.span,
        f"No {noun}{where} cites {gap.name}{gap.extent}",
        advice if noun == "task" else f"List it under the {noun} that delivers it, or mark it as deferred",
        partial(closing_fixes, bundle, gap, Kind.TASK),
        subject=Subject(headline=gap.item.label),
        cause=gap_cause(gap.item, Role.TASKS),
    )
    if gap.item.state is State.DONE:
        return replace(report, severity=Severity.LOW)
    # A task with the words of a prohibition may well do what it forbids.
    doer = doers.best(gap.requirements) if doers and not gap.needs_no_work else None
    if doers and doer and doer.share >= _PLAINLY_DONE:
        if not plausibly_does(doer.item, gap.requirements, bundle, doers):
            return replace(report, severity=Severity.LOW)
        return replace(
            report,
            suggestion=f"{named(doer.item)} seems to do it. Cite it there",
            fixes=partial(closing_fixes, bundle, gap, Kind.TASK, doer.item),
            related=[Related(doer.item.span, f"{doer.item.label} is here")],
            severity=Severity.LOW,
        )
    is_error = not doers or (not is_a_detail and _is_plainly_unbuilt(bundle, gap, doers))
    return report if is_error else replace(report, severity=Severity.LOW)


def _is_plainly_unbuilt(bundle: Bundle, gap: Gap, doers: Doers) -> bool:
    if gap.needs_no_work or known_share(bundle, gap, doers) >= _TOUCHED_ON:
        return False
    # Whoever follows the design builds the details that it describes.
    return gap.item.kind is Kind.GROUP or known_share(bundle, gap, doers, Role.DESIGN) < SPOKEN_OF


def _built_in_passing(bundle: Bundle, found: Sequence[Gap]) -> set[Item]:
    """The criteria whose neighbours are all built, or all of them where the tasks cite only the main ones."""
    criteria = {gap.item for gap in found if gap.item.parent and gap.item.parent.kind is Kind.GROUP}
    criteria -= newly_added(bundle)
    if len(criteria) >= _CITES_SELECTIVELY:
        return criteria
    states = defaultdict(set)
    for link in (each for each in bundle.links if each.source.kind is Kind.TASK) if criteria else ():
        states[link.target.parent].add(link.source.state)
    return {each for each in criteria if states[each.parent] == {State.DONE}}


def _only_in_a_table(bundle: Bundle) -> Iterator[Report]:
    """Where the tasks themselves carry the trace, a summary table can outlive the task that it names."""
    if not (tasks := bundle.document(Role.TASKS)):
        return
    own = (each for each in bundle.citations if not each.source and each.span.path == tasks.path)
    names = {task.item.id for task in bundle.tasks}
    rows = {each.target: each for each in own if _is_assigned(each, tasks.outline, names)}
    requirements = open_requirements(bundle) if rows else []
    loose = [each for each in requirements if not bundle.has_task(each, inferred=False)]
    if len(loose) > _MOST_ONLY_IN_A_TABLE * len(requirements):
        return
    for gap in gaps(bundle, [each for each in loose if each in rows]):
        yield replace(
            _uncited(bundle, gap, None),
            suggestion="Only a table names it. Cite it from the task that covers it",
            related=[Related(rows[gap.requirements[0]].span, "The table names it here")],
            severity=Severity.LOW,
        )


def _is_assigned(citation: Citation, outline: Outline, tasks: set[str]) -> bool:
    """Whether it stands in a row that names a task. Another row may say why it needs none."""
    row = outline.block_at(citation.span.line)
    others = (
        cell for cell in (row.cells if row else ()) if not 0 <= citation.span.column - cell.column < len(cell.text)
    )
    return any(word in tasks for cell in others for word in cell.text.replace(",", " ").split())


@rule("uncovered-story", Pass.COVERAGE, Severity.HIGH, family=Family.NO_TASK)
def uncovered_story(bundle: Bundle) -> Results:
    """No task belongs to a user story, in a bundle whose tasks name their stories.

    It is LOW where the task list names the story or has the words of its title, and where many tasks name no story.

    ## Why it matters
    The story will not be built, though the task list looks complete.

    ## Fix
    Add a task for it, or tag the tasks that already serve it. Put a story that can wait under a "Deferred" heading.
    """
    if not (stories := bundle.live(Kind.STORY)):
        return
    if (unchecked := unavailable(bundle, Role.TASKS, Kind.STORY)) is not None:
        yield from unchecked
    elif bundle.conventions.tasks_cite_stories:
        yield from _stories_without_tasks(
            bundle, [each for each in stories if not bundle.has_task(each, inferred=False)]
        )


def _stories_without_tasks(bundle: Bundle, stories: Sequence[Item]) -> Iterator[Report]:
    if stories:
        doers = Doers(bundle, Kind.TASK) if len(stories) * len(bundle.tasks) <= MOST_PAIRS else None
        doubtful = set(stories) if _has_loose_tasks(bundle) else bundle.cited_in(Role.TASKS)
        yield from (_without_a_task(bundle, each, doers, each in doubtful) for each in stories)


def _without_a_task(bundle: Bundle, story: Item, doers: Doers | None, is_doubtful: bool) -> Report:
    is_spoken_of = doers and known_share(bundle, Gap(story, []), doers) >= _PLAINLY_A_STORY
    doer = doers.best([story]) if doers and is_spoken_of else None
    does_it = doer and doer.share >= _PLAINLY_A_STORY and doer.item
    return Report(
        story.span,
        f"{named(story)} has no task in {file_name(bundle, Role.TASKS)}",
        f"{named(does_it)} seems to serve it. Tag it there"
        if does_it
        else f'Add a task for {story.label} tagged [{story.id}], or move the story under a "Deferred" heading',
        partial(closing_fixes, bundle, Gap(story, []), Kind.TASK),
        severity=Severity.LOW if is_spoken_of or is_doubtful else None,
        subject=Subject(headline=story.label),
        cause=gap_cause(story, Role.TASKS),
    )


def _has_loose_tasks(bundle: Bundle) -> bool:
    """Whether so many tasks name no story that they may be this one's, under tags that we do not know."""
    tasks = [each for each in bundle.live(Kind.TASK) if Tag.CHORE not in each.tags and not each.parent]
    loose = sum(not any(link.target.kind is Kind.STORY for link in bundle.links_from(each)) for each in tasks)
    return loose >= max(_MANY_LOOSE, len(tasks) / 3)


@rule("undesigned-requirement", Pass.COVERAGE, Severity.HIGH, family=Family.NO_DESIGN)
def undesigned_requirement(bundle: Bundle) -> Results:
    """The design says nothing of a requirement, in a bundle whose design is meant to cover them all.

    Where the design cites requirements, this is exact and only a citation counts. In a PRD bundle without IDs it is
    approximate, and reports a requirement that no passage of the design resembles.

    ## Why it matters
    How it is to be met gets decided in passing, by whoever builds it, or not at all.

    ## Fix
    Cite the requirement from the decision that covers it, or add a decision for it.
    """
    conventions = bundle.conventions
    if not (conventions.design_cites_requirements or conventions.design_addresses_requirements):
        return
    if (unchecked := unavailable(bundle, Role.DESIGN)) is not None:
        yield from unchecked
    elif conventions.design_cites_requirements:
        cited = bundle.cited_in(Role.DESIGN)
        for gap in gaps(bundle, [each for each in open_requirements(bundle) if each not in cited]):
            yield Report(
                gap.item.span,
                f"{file_name(bundle, Role.DESIGN)} never cites {gap.name}{gap.extent}",
                f"Add a decision for {gap.item.label} that cites it, or cite it from the decision that covers it",
                partial(closing_fixes, bundle, gap, Kind.DECISION),
                subject=Subject(headline=gap.item.label),
                cause=gap_cause(gap.item, Role.DESIGN),
            )
    elif open_requirements(bundle):
        designs = [each.outline for each in bundle.documents if each.role is Role.DESIGN]
        texts = [text for outline in designs for text in outline.derive(block_texts)]
        if not any(block.level == 0 for outline in designs for block in outline.blocks) and len(texts) < 2:
            yield Unchecked(f"{file_name(bundle, Role.DESIGN)} has no text yet")
            return
        yield from unaddressed_reports(bundle, Role.DESIGN, texts)
