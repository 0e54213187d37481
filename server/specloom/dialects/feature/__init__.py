"""A feature's requirements, design and tasks: PRD bundles, Spec Kit and Kiro.

They share one reader because real folders mix their ID schemes, so the scheme is chosen from the content.
"""

from specloom.dialects.base import Dialect
from specloom.dialects.feature.layout import locate
from specloom.model.bundle import Bundle
from specloom.model.project import Project


def _read(location: str, project: Project) -> Bundle:
    from specloom.dialects.feature.reader import read  # Its patterns take a while to compile.

    return read(location, project)


DIALECT = Dialect("feature", 50, locate, _read)
