"""Which files are architecture specs."""

import re

from specloom.markdown import Outline
from specloom.model import Project
from specloom.text import Source, paths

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
    from specloom.boundaries.sections import has_boundaries_table

    return has_boundaries_table(Outline(source))
