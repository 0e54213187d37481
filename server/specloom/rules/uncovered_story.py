from collections.abc import Iterator, Sequence
from functools import partial

from specloom.matching.candidates import MOST_PAIRS
from specloom.matching.doing import Doers
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Family, Pass, Report, Severity, Subject
from specloom.model.items import Item, Kind, Tag
from specloom.rules.gaps import Gap, closing_fixes, file_name, known_share, named, unavailable
from specloom.rules.registry import Results, rule
from specloom.rules.slips import gap_cause

_MANY_LOOSE = 5
_PLAINLY_A_STORY = 0.7  # The share of its title's few words that the tasks must have.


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
