"""OpenSpec: each main spec and each change is a bundle."""

from specloom.dialects.base import Dialect
from specloom.dialects.openspec.layout import locate
from specloom.model.bundle import Bundle
from specloom.model.project import Project


def _read(path: str, project: Project) -> Bundle:
    from specloom.dialects.openspec.reader import read

    return read(path, project)


DIALECT = Dialect("openspec", 10, locate, _read, suffixes=(".md", ".yaml", ".yml"))
