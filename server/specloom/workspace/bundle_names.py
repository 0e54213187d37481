"""The name of a new bundle's folder, and its title."""

import re
from collections import Counter
from datetime import datetime

from specloom.git.repository import GitError, repository_at
from specloom.model import Project, UserError
from specloom.model.formats import Skeleton
from specloom.text import paths, regex

_LONGEST = 100
_SLUG = regex(r"[^\W_]+(?:[-_.][^\W_]+)*")
_KEBAB_CASE = regex(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_DEVICE = regex(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)
_PREFIX = regex(r"(?:(?P<day>\d{4}-\d\d-\d\d)|(?P<time>\d{8}-\d{6})|(?P<date>20\d{6})|(?P<number>\d{1,4}))-|")
_CLOCK = {"day": "%Y-%m-%d", "time": "%Y%m%d-%H%M%S", "date": "%Y%m%d"}


def title_of(name: str) -> str:
    words = re.sub(r"[-_]+", " ", _split(name)[2] or name)
    return words[:1].upper() + words[1:]


def require_good_slug(slug: str, skeleton: Skeleton | None = None) -> None:
    if not slug.strip():
        problem = "it is empty"
    elif "/" in slug or "\\" in slug or ".." in slug:
        problem = "it must be one name, not a path"
    elif len(slug.encode(errors="replace")) > _LONGEST:
        problem = f"it is longer than {_LONGEST} bytes"
    elif not _SLUG.fullmatch(slug):
        problem = "it may hold only letters and digits, with single hyphens, underscores or dots between them"
    elif _DEVICE.fullmatch(slug):
        problem = "Windows allows no folder of that name"
    elif skeleton and skeleton.is_strict and not _KEBAB_CASE.fullmatch(slug):
        problem = f"the name of {skeleton.noun} may hold only lower-case letters, digits and hyphens"
    else:
        return
    raise UserError(f"Cannot use {slug!r} as a slug: {problem}. Give one such as dark-mode.")


def folder_name(slug: str, home: str, skeleton: Skeleton, project: Project) -> str:
    """Numbered or dated as the folders beside it are. Raises UserError if the project has that bundle already."""
    names = [name for name in project.children(home) if project.is_dir(paths.join(home, name)) and name[0] != "."]
    usual = "number" if skeleton.is_numbered else None
    kinds = Counter([usual, *(_split(name)[0] for name in names if name != "archive")])  # One odd name is no habit.
    habit = max(kinds, key=kinds.__getitem__)
    kind, prefix, words = _split(slug)
    # The 404 of `404-page` is a word, and the 004 of `004-page` is not.
    is_whole = habit is None or (kind == habit and (kind != "number" or prefix.startswith("0")))
    for name in (each for each in names if project.files_under(paths.join(home, each))):
        theirs = _split(name)
        if slug.casefold() == name.casefold() or (not is_whole and slug.casefold() == theirs[2].casefold()):
            raise UserError(
                f"{_shown(home, name, project)} exists already, and nothing was written. Give another slug."
            )
        if is_whole and habit == theirs[0] == "number" and int(theirs[1]) == int(prefix):
            raise UserError(f"{_shown(home, name, project)} has the number {prefix}. Give only {words} as the slug.")
    if is_whole or habit is None:
        return slug
    if habit in _CLOCK:
        return f"{datetime.now().strftime(_CLOCK[habit])}-{slug}"
    return _numbered(slug, names, _branches(project) if skeleton.is_numbered else [])


def _numbered(slug: str, folders: list[str], branches: list[str]) -> str:
    taken = [prefix for kind, prefix, _ in map(_split, folders) if kind == "number"]
    width = min(map(len, taken), default=3)
    # Spec Kit names a branch after each feature, so one that is not merged yet holds its number.
    held = [(prefix, words) for kind, prefix, words in map(_split, branches) if kind == "number" and len(prefix) == 3]
    ours = [prefix for prefix, words in held if words == slug and int(prefix) not in map(int, taken)]
    last = max(map(int, [*taken, *(prefix for prefix, _ in held)]), default=0)
    made = next((name for name in folders if _split(name)[2] == slug), None)  # It is empty.
    return made or f"{int(ours[0]) if ours else last + 1:0{width}}-{slug}"


def _branches(project: Project) -> list[str]:
    repository = repository_at(project.boundary, project.root)
    try:
        listed = (
            repository.run("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes") if repository else b""
        )
    except GitError:  # Git is optional, and the folders still give a number.
        return []
    return [paths.name(ref) for ref in listed.decode(errors="replace").split()]


def _split(name: str) -> tuple[str | None, str, str]:
    """The kind of a name's prefix, the prefix, and the rest."""
    match = _PREFIX.match(name)
    assert match
    return match.lastgroup, match[0].removesuffix("-"), name[match.end() :]


def _shown(home: str, name: str, project: Project) -> str:
    return paths.relative(paths.join(home, name), project.root)
