"""The source files of a project that may cite some IDs."""

from collections.abc import Callable, Collection, Iterable, Iterator

from specloom.code.facts import SourceFile
from specloom.code.read import parse
from specloom.code.requirement_ids import Key, hint_of, hints
from specloom.code.whereabouts import is_own_code
from specloom.model import Project
from specloom.text import Source


def citing_files(
    project: Project, keys: Collection[Key], files: Iterable[str], pause: Callable[[], None] = lambda: None
) -> Iterator[tuple[str, SourceFile]]:
    """Only those that have a hint of one are parsed."""
    wanted = set(map(hint_of, keys))
    for path in (each for each in files if is_own_code(each, project.root)):
        pause()
        if wanted.isdisjoint(project.derived(path, _hints) or ()) or project.matches(project.config.exclude, path):
            continue
        if (file := project.derived(path, parse)) and not file.generated:
            yield path, file


def _hints(source: Source) -> frozenset[Key]:
    return hints(source.text)
