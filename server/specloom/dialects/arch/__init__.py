"""Architecture specs: `*.arch.md`, or any document with a Component Boundaries table."""

import re

from specloom.dialects.base import Dialect
from specloom.markdown.outline import Outline
from specloom.model.bundle import Bundle
from specloom.model.project import Project
from specloom.text import paths
from specloom.text.source import Source

SUFFIX = ".arch.md"
# Other formats own these names, and their design documents may hold the same table.
_TAKEN = frozenset({"design.md", "plan.md", "spec.md", "prd.md", "requirements.md", "tasks.md", "proposal.md"})
_HINT = re.compile(r"\| *\**(?:Public Interface|Interface P[uú]blica|Interfaz P[uú]blica)", re.IGNORECASE)


def locate(path: str, project: Project) -> str | None:
    name = paths.name(path).lower()
    if name.endswith(SUFFIX) or (name not in _TAKEN and project.derived(path, _has_table)):
        return path
    return None


def _has_table(source: Source) -> bool:
    if not _HINT.search(source.text):
        return False
    from specloom.dialects.arch.tables import has_boundaries_table

    return has_boundaries_table(Outline(source))


def read(path: str, project: Project) -> Bundle:
    from specloom.dialects.arch.reader import read_bundle

    return read_bundle(path, project)


DIALECT = Dialect("arch", 40, locate, read)
