from collections.abc import Iterator
from functools import partial

from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Family, Pass, Report, Severity, Unchecked
from specloom.model.items import Kind
from specloom.rules.coverage.gaps import Gap, closing_fixes, file_name, named, unavailable
from specloom.rules.registry import rule


@rule("uncovered-story", Pass.COVERAGE, Severity.HIGH, family=Family.NO_TASK)
def uncovered_story(bundle: Bundle) -> Iterator[Report | Unchecked]:
    """No task belongs to a user story, in a bundle whose tasks name their stories.

    ## Why it matters
    The story will not be built, though the task list looks complete.

    ## Fix
    Add a task for it, or tag the tasks that already serve it. A story that is put off can be marked as deferred.
    """
    if not (stories := bundle.live(Kind.STORY)):
        return
    if (unchecked := unavailable(bundle, Role.TASKS)) is not None:
        yield from unchecked
    elif bundle.conventions.tasks_cite_stories:
        for story in stories:
            if not bundle.has_task(story, inferred=False):
                yield Report(
                    story.span,
                    f"{named(story)} has no task in {file_name(bundle, Role.TASKS)}",
                    f"Add a task for {story.label}, or mark the story as deferred",
                    partial(closing_fixes, bundle, Gap(story, []), Kind.TASK),
                )
