"""The numbers that order a project's features, as in `specs/012-lending`."""

import re
from dataclasses import dataclass

from specloom.model import Bundle, Project, Role, Stage
from specloom.text import Source, paths, regex

_NUMBERED = regex(r"(\d{3})-.+")  # Longer numbers are years and dates, which features share.
_CREATED = regex(r"^[*_ ]*(?:Created|Date)[*_: ]+(\d{4}-\d\d-\d\d)", re.MULTILINE)
_HABIT = 0.1  # With this share of repeats, the numbers are not meant to tell features apart.


@dataclass(frozen=True)
class SharedNumber:
    """Only the newest of the features that share a number has this."""

    number: str
    older: tuple[str, ...]  # The requirements document of each.
    free: str


def add_shared_number(bundle: Bundle, project: Project) -> None:
    folder, own, spec = paths.parent(bundle.path), _NUMBERED.fullmatch(bundle.name), bundle.document(Role.REQUIREMENTS)
    if not own or not spec or not project.contains(folder):
        return
    numbers = {name: found[1] for name in project.children(folder) if (found := _NUMBERED.fullmatch(name))}
    files = [f"{folder}/{name}/{spec.name}" for name, number in numbers.items() if number == own[1]]
    if len(files) < 2 or len(numbers) - len(set(numbers.values())) > max(1, _HABIT * len(numbers)):
        return
    if own[1] != max(numbers.values()):  # With later features, it is too late to renumber.
        return
    files = [path for path in files if path == spec.path or _is_unfinished(path, project)]
    dated = sorted((day, path) for path in files if (day := project.derived(path, _created)) is not None)
    if len(dated) > 1 and dated[-1][1] == spec.path:
        free = f"{int(max(numbers.values())) + 1:03}"
        bundle.add_fact(SharedNumber(own[1], tuple(path for _, path in dated[:-1]), free))


def _is_unfinished(path: str, project: Project) -> bool:
    """Nobody takes a finished feature for the one at hand."""
    other = project.neighbour(path)
    return other is not None and other.stage is not Stage.DONE


def _created(source: Source) -> str:
    return found[1] if (found := _CREATED.search(source.text)) else ""
