"""What a bundle names without an ID, under the cursor: a phase, a planned file, an entity or a field."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specloom.ide.cursor import own_bundle
from specloom.model import Bundle, Item, Note, Role, State, Task
from specloom.read.phases import phase_mentions, phases_of, tasks_in
from specloom.read.planned_files import PlannedFiles, is_same_path
from specloom.text import Span, paths
from specloom.workspace.workspace import Workspace

_PATH = re.compile(r"(?:[\w@.\[\]+-]|(?<=/)\([\w-]+\)|/)+", re.ASCII)


class Named(NamedTuple):
    span: Span  # Under the cursor.
    name: str
    noun: str
    summary: str
    definitions: Sequence[Span]
    mentions: Sequence[Span]
    tasks: Sequence[Item] = ()
    notes: Sequence[Note] = ()

    def references(self, *, with_definition: bool) -> list[Span]:
        others = {each for each in self.mentions if not any(map(each.overlaps, self.definitions))}
        return sorted(others.union(self.definitions if with_definition else ()))


def named_at(workspace: Workspace, cursor: Span) -> Named | None:
    bundle = own_bundle(workspace, cursor.path)
    return (_phase(bundle, cursor) or _file(bundle, cursor)) if bundle else None


def place_name(span: Span) -> str:
    return f"{paths.name(span.path)}:{span.line + 1}"


def _phase(bundle: Bundle, cursor: Span) -> Named | None:
    """Only in the task list, as a plan numbers phases of its own."""
    if not (document := bundle.document(Role.TASKS)) or document.path != cursor.path:
        return None
    mentions = list(phase_mentions(document.outline))
    if not (here := next((each for each in mentions if each.span.touches(*cursor.start)), None)):
        return None
    number = here.last if cursor.column >= here.span.end_column - len(here.last) else here.first
    if not (phases := [each for each in phases_of(bundle) if each.number == number]):
        return None
    phase = next((each for each in phases if each.span.line == cursor.line), phases[0])
    tasks = tasks_in(phase, bundle)
    done = sum(each.state is State.DONE for each in tasks)
    summary = f"{phase.title}\n{done} of {len(tasks)} done" if tasks else phase.title
    named = [each.span for each in mentions if number in (each.first, each.last)]
    return Named(here.span, phase.label, "phase", summary, [phase.span], named, tasks)


def _file(bundle: Bundle, cursor: Span) -> Named | None:
    drawn = planned.files if (planned := bundle.fact(PlannedFiles)) else ()
    known = {each.entry.span: each.entry.path for each in drawn}
    known |= {each.span: each.path for each in bundle.path_mentions}

    def meant(span: Span, written: str) -> str | None:
        """The longest of the known paths that it shortens, unless those are several files."""
        alike = {each for each in known.values() if is_same_path(each, known.get(span, written))}
        longest = max(sorted(alike), key=len, default=None)
        return longest if longest and all(is_same_path(each, longest) for each in alike) else None

    here = next((each for each in _paths(bundle, cursor) if each[0].touches(*cursor.start)), None)
    if not here or not (path := meant(*here)):
        return None
    name = paths.name(path)
    mentions = [span for span, text in _paths(bundle) if paths.name(text) == name and meant(span, text) == path]
    entries = [each for each in drawn if each.entry.span in mentions]
    named = [each for each in bundle.path_mentions if each.span in mentions]
    places = [*(each.entry.span for each in entries), *(each.span for each in named)]
    found = [*(each.resolved for each in entries), *(each.resolved for each in named)]
    if not places:
        return None
    file = next(filter(None, found), None)
    is_folder = any(each.entry.is_folder for each in entries)
    summary = "\n".join([*(each.entry.note for each in entries), "" if file else "It does not exist yet."])
    tasks = [task.item for task in bundle.tasks if any(_is_on(each, task) for each in mentions)]
    definitions = [Span.point(file)] if file and not is_folder else places[:1]
    noun = f"{'' if file else 'planned '}{'folder' if is_folder else 'file'}"
    return Named(here[0], path, noun, summary, definitions, mentions, tasks)


def _is_on(span: Span, task: Task) -> bool:
    return span.path == task.item.span.path and span.line in task.lines


def _paths(bundle: Bundle, on: Span | None = None) -> Iterator[tuple[Span, str]]:
    """All that looks like a path or a file's name, also in fences; or only on the line of a span."""
    for source in (each.outline.source for each in bundle.documents if not on or each.path == on.path):
        for number in range(len(source.lines))[on.line : on.line + 1] if on else range(len(source.lines)):
            for found in _PATH.finditer(source.lines[number]):
                text = found[0].rstrip(".")
                if "." in text or "/" in text:
                    span = Span.on_line(source.path, number, found.start(), found.start() + len(text))
                    yield span, text.removeprefix("./").rstrip("/")
