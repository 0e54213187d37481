"""What a format provides. Its parts are given by name, so that only those in use are imported."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from specloom.model.bundle import Bundle
from specloom.model.project import Project


class Page(NamedTuple):
    path: str
    text: str
    is_optional: bool = False  # Written only into an empty file that someone has made for it.


class Skeleton(NamedTuple):
    """How a bundle of one dialect starts. A check must find nothing in its pages, and no task."""

    dialect: str
    noun: str  # As in "a Kiro spec".
    folder: str  # Where its bundles go in a project that has none.
    # Its arguments: the bundle's path, its title, the project, and a bundle whose habits to follow.
    pages: Callable[[str, str, Project, Bundle | None], Iterable[Page]]
    marker: str | None = None  # A folder that shows that the project uses it.
    is_numbered: bool = False
    is_strict: bool = False  # Its tool reads only `folder`, and only names in kebab-case.


@dataclass(frozen=True)
class Format:
    name: str
    # The path of the bundle that a file is part of. Called for every such file of the workspace, so keep it cheap.
    locate: Callable[[str, Project], str | None]
    reader: str  # As `module:function`.
    rules: tuple[str, ...] = ()  # Packages or modules, besides those that every format gets.
    gate: tuple[str, str] | None = None  # Its command, and its `module:Gate`.
    completer: str | None = None  # A `module:function` that completes names of its own.
    starter: str | None = None  # A `module:SKELETONS`, for `specloom new` and the action in an empty file.
    suffixes: tuple[str, ...] = (".md",)
    markers: tuple[str, ...] = ()  # Folders that mark the top of a project.
    slug_folders: tuple[str, ...] = ()  # Where a bundle that is named by its slug may be.
    # The ID families that the whole project may cite, each with the paths of the bundles that may define it.
    exports: Mapping[str, Callable[[Project], Iterable[str]]] = field(default_factory=dict)

    def read(self, path: str, project: Project) -> Bundle:
        bundle: Bundle = pkgutil.resolve_name(self.reader)(path, project)
        return bundle

    def skeletons(self) -> Sequence[Skeleton]:
        return pkgutil.resolve_name(self.starter) if self.starter else ()
