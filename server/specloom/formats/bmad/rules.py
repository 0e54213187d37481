"""What only BMAD's tracker can get wrong."""

import re
from itertools import takewhile

from specloom.formats.bmad.epics import states_in
from specloom.formats.bmad.reader import Sprint
from specloom.model import Bundle, Fix, Item, Pass, Related, Report, Severity, Stage, State, Subject, Unchecked
from specloom.model.items import NEED_NO_TASK
from specloom.read.ids import Id
from specloom.rules.registry import Results, rule
from specloom.text import Edit, Source, Span, paths


@rule("untracked-story", Pass.INCONSISTENCY, Severity.MEDIUM)
def untracked_story(bundle: Bundle, sprint: Sprint) -> Results:
    """A story of BMAD's epics has no key in `sprint-status.yaml`.

    The stories of one epic are one finding. A story that is marked as deferred or removed is left alone.
    It is LOW where its key is commented out, and once its epic or the whole tracker is done.

    ## Why it matters
    BMAD takes the next story from the tracker, so this one is never started.

    ## Fix
    Add its key, run the sprint planning again, or mark the story as removed.
    """
    name = paths.name(sprint.source.path)
    if not sprint.tracker:
        yield Unchecked(f"no entry was read under development_status in {name}")
        return
    tracked = {id_ for id_, _ in states_in(sprint.tracker)}
    tracked |= {each._replace(suffix="") for each in tracked}  # It may have been split into 2a and 2b.
    cut = {id_ for id_, _ in states_in(sprint.commented_out)}
    for item, id_, _ in sprint.stories:
        is_wanted = all(each.tags.isdisjoint(NEED_NO_TASK) for each in (item, item.parent) if each)
        if id_ and is_wanted and id_ not in tracked and Id(id_.stem, id_.number[:2]) not in tracked:
            is_cut = id_ in cut
            before = _entry_before(id_, sprint)
            key = _key(item, id_)
            edit = _insert_entry(sprint.source, before, f"{key}: backlog")
            yield Report(
                item.span,
                f"{item.id} {'is commented out' if is_cut else 'has no key'} in {name}",
                f"Add {key} to the tracker, or mark the story as removed",
                [Fix.of(f"Add {item.id} to the tracker", edit)],
                [Related(before, "It belongs after this entry")],
                Severity.LOW if is_cut or _is_over(item, bundle) else None,
                subject=Subject(item.id),
                cause=("untracked", id_.number[0]),
                fades=True,
            )


def _is_over(story: Item, bundle: Bundle) -> bool:
    return bundle.stage is Stage.DONE or bool(story.parent and story.parent.state is State.DONE)


def _entry_before(story: Id, sprint: Sprint) -> Span:
    entries = [each for each in sprint.tracker.values() if each.epic or each.story] or list(sprint.tracker.values())
    epic = str(story.number[0])
    own = [each for each in entries if each.epic == epic or (each.story and each.story[0] == epic)]
    return (own or entries)[-1].key.span


def _insert_entry(source: Source, before: Span, text: str) -> Edit:
    """After an entry and the details that are nested in it."""
    indent = source.line_span(before.line).column
    written = (line for line in range(before.line + 1, len(source.lines)) if source.lines[line].strip())
    nested = takewhile(lambda line: source.line_span(line).column > indent, written)
    return source.insert_after(max(nested, default=before.line), " " * indent + text)


def _key(story: Item, id_: Id) -> str:
    number = "-".join(map(str, id_.number)) + id_.suffix
    return "-".join([number, *re.findall(r"[^\W_]+", story.title.lower())])
