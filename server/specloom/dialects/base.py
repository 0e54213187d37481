"""What a reader provides, and the step that all readers share."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from specloom import dialects
from specloom.model.bundle import Bundle
from specloom.model.documents import Document, Role, UnreadableFile
from specloom.model.project import Project
from specloom.text.limits import UnreadableError


@dataclass(frozen=True)
class Dialect:
    name: str
    # The lowest goes first, and the first to claim a file owns it.
    priority: int
    # The path of the bundle that a file is part of. Called for every such file of the workspace, so keep it cheap.
    locate: Callable[[str, Project], str | None]
    read: Callable[[str, Project], Bundle]
    suffixes: tuple[str, ...] = (".md",)


@cache
def all_dialects() -> dict[str, Dialect]:
    modules = [import_module(f"{dialects.__name__}.{each.name}") for each in pkgutil.iter_modules(dialects.__path__)]
    found: list[Dialect] = [module.DIALECT for module in modules if hasattr(module, "DIALECT")]
    return {dialect.name: dialect for dialect in sorted(found, key=lambda dialect: dialect.priority)}


def add_document(bundle: Bundle, project: Project, path: str, role: Role) -> Document | None:
    """Adds a file to the bundle, or records why it cannot be read."""
    try:
        outline = project.outline(path)
    except UnreadableError as error:
        bundle.unreadable.append(UnreadableFile(role, path, error.cause, error.line))
        return None
    if outline is None:
        return None
    bundle.documents.append(Document(role, outline))
    return bundle.documents[-1]
