"""Commands that use another package manager than the project does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from specloom.code.build_files import own_files
from specloom.code.plan_commands import Step
from specloom.code.scripts import package_of
from specloom.model import Bundle, Project
from specloom.read.planned_changes import is_moved_to
from specloom.text import Span, paths

_Family = dict[str, tuple[str, ...]]  # Each manager with its lock files.
_NODE: _Family = {
    "npm": ("package-lock.json", "npm-shrinkwrap.json"),
    "pnpm": ("pnpm-lock.yaml",),
    "yarn": ("yarn.lock",),
    "bun": ("bun.lock", "bun.lockb"),
}
_PYTHON: _Family = {"uv": ("uv.lock",), "poetry": ("poetry.lock",), "pipenv": ("Pipfile.lock",), "pdm": ("pdm.lock",)}
_INSTALLING = ("install", "i", "ci", "add", "sync")
_RUN_ANYWHERE = ("npm", "bun", "uv")  # They run what another has installed, and people use them so.
_NOT_IN_PROJECT = frozenset({"-g", "--global", "--location=global", "global", "dlx", "--version", "-v"})


class OtherManager(NamedTuple):
    span: Span
    used: str
    expected: str
    evidence: Span
    rewritten: str | None  # The text for `span`, where the two take the same arguments.


@dataclass(frozen=True)
class OtherManagers:
    found: Sequence[OtherManager]


def add_other_managers(bundle: Bundle, project: Project, steps: Sequence[Step]) -> None:
    found = []
    for family in (_NODE, _PYTHON):
        uses = [each for each in steps if each.command.words[0] in family and _is_in_project(each.command.words)]
        for used in dict.fromkeys(each.command.words[0] for each in uses if _needs_its_lock(each.command.words)):
            if not (own := _sole_manager(project, family, used)) or is_moved_to(bundle, used):
                continue
            expected, evidence, packages = own
            # A document that shows both gives its reader the choice.
            choices = {
                (each.path, _names_packages(each.command.words))
                for each in uses
                if each.command.words[0] == expected and _installs(each.command.words)
            }
            for path, command in uses:
                words = command.words
                is_choice = (path, _installs(words) and _names_packages(words)) in choices
                if words[0] == used and _needs_its_lock(words) and not is_choice and packages.isdisjoint(words):
                    span = command.span(path, 0, 1)
                    found.append(OtherManager(span, used, expected, evidence, _rewritten(words, expected)))
    bundle.add_fact(OtherManagers(found))


def _is_in_project(words: tuple[str, ...]) -> bool:
    return len(words) > 1 and _NOT_IN_PROJECT.isdisjoint(words)


def _installs(words: tuple[str, ...]) -> bool:
    return words[1] in _INSTALLING


def _names_packages(words: tuple[str, ...]) -> bool:
    return any(not each.startswith("-") for each in words[2:])


def _needs_its_lock(words: tuple[str, ...]) -> bool:
    return _installs(words) or words[0] not in _RUN_ANYWHERE


def _sole_manager(project: Project, family: _Family, used: str) -> tuple[str, Span, frozenset[str]] | None:
    """The manager that the project has instead, what shows it, and the names of the project's own packages."""
    if any(project.files_named(name) for name in family[used]):
        return None
    signs = {name: Span.point(found[0]) for name, locks in family.items() if (found := own_files(project, locks))}
    manifests = own_files(project, ["package.json"]) if family is _NODE else []
    packages = [package for path in manifests if (package := project.derived(path, package_of))]
    signs |= dict(each.manager for each in reversed(packages) if each.manager and each.manager[0] in family)
    if len(signs) != 1 or used in signs:
        return None
    ((name, evidence),) = signs.items()
    # A project that ignores another manager's lock file lets people use that one.
    if any(project.is_ignored(f"{paths.parent(evidence.path)}/{lock}") for lock in family[used]):
        return None
    return name, evidence, frozenset(each.name for each in packages)


def _rewritten(words: tuple[str, ...], manager: str) -> str | None:
    verb, arguments = words[1], words[2:]
    if any(each.startswith("-") and (each != "-D" or manager not in _NODE) for each in (verb, *arguments)):
        return None
    if not _installs(words):
        is_same = verb in ("run", "test") and not (verb == "test" and manager == "bun")
        is_script = manager in _NODE and (":" in verb or verb in ("dev", "build", "lint", "start", "test"))
        return f"{manager} {verb}" if is_same else f"{manager} run {verb}" if is_script else None
    if arguments:
        return f"{manager} {'install' if manager in ('npm', 'pipenv') else 'add'}"
    return f"{manager} {'sync' if manager == 'uv' else 'install'}"
