import re
from collections.abc import Iterator

from specloom.ide.named.target import Named, tasks_at
from specloom.model import Bundle
from specloom.read.planned_files import PlannedFiles, is_same_path
from specloom.text import Span, paths, regex

_PATH = regex(r"(?:[\w@.\[\]+-]|(?<=/)\([\w-]+\)|/)+", re.ASCII)


def file_at(bundle: Bundle, cursor: Span) -> Named | None:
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
    definitions = [Span.point(file)] if file and not is_folder else places[:1]
    noun = f"{'' if file else 'planned '}{'folder' if is_folder else 'file'}"
    return Named(here[0], path, noun, summary, definitions, mentions, tasks_at(mentions, bundle))


def _paths(bundle: Bundle, on: Span | None = None) -> Iterator[tuple[Span, str]]:
    """All that looks like a path or a file's name, also in fences; or only on the line of a span."""
    for source in (each.outline.source for each in bundle.documents if not on or each.path == on.path):
        for number in range(len(source.lines))[on.line : on.line + 1] if on else range(len(source.lines)):
            for found in _PATH.finditer(source.lines[number]):
                text = found[0].rstrip(".")
                if "." in text or "/" in text:
                    span = Span.on_line(source.path, number, found.start(), found.start() + len(text))
                    yield span, text.removeprefix("./").rstrip("/")
