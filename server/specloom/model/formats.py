"""What a format provides. Its reader, rules and gate are given by name, so that only those in use are imported."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from specloom.model.bundle import Bundle
from specloom.model.project import Project


@dataclass(frozen=True)
class Format:
    name: str
    # The path of the bundle that a file is part of. Called for every such file of the workspace, so keep it cheap.
    locate: Callable[[str, Project], str | None]
    reader: str  # As `module:function`.
    rules: tuple[str, ...] = ()  # Packages or modules, besides those that every format gets.
    gate: tuple[str, str] | None = None  # Its command, and its `module:Gate`.
    completer: str | None = None  # A `module:function` that completes names of its own.
    suffixes: tuple[str, ...] = (".md",)
    markers: tuple[str, ...] = ()  # Folders that mark the top of a project.
    slug_folders: tuple[str, ...] = ()  # Where a bundle that is named by its slug may be.
    # The ID families that the whole project may cite, each with the paths of the bundles that may define it.
    exports: Mapping[str, Callable[[Project], Iterable[str]]] = field(default_factory=dict)

    def read(self, path: str, project: Project) -> Bundle:
        bundle: Bundle = pkgutil.resolve_name(self.reader)(path, project)
        return bundle
