"""A feature that is built from micro specs: `spec.md`, `design.md`, `micro-specs/` and `audits/`."""

from specloom.dialects.audit.layout import locate
from specloom.dialects.base import Dialect
from specloom.model.bundle import Bundle
from specloom.model.project import Project


def read(folder: str, project: Project) -> Bundle:
    from specloom.dialects.audit.reader import read_bundle

    return read_bundle(folder, project)


DIALECT = Dialect("audit", 20, locate, read)
