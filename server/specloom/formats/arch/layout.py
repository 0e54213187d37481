"""Which files are architecture specs."""

import re

from specloom.markdown import Outline
from specloom.model import Project
from specloom.read.documents import parse_name
from specloom.text import Source, UnreadableError, paths, regex

SUFFIX = ".arch.md"
DOCS = ("docs", "doc", "documentation")
# Other formats own these names, and their design documents may hold the same table.
_TAKEN = frozenset({"design.md", "plan.md", "spec.md", "prd.md", "requirements.md", "tasks.md", "proposal.md"})
_ORDINARY = regex(
    r"(?:\d+[-_.])?(?:(?:clean|hexagonal|layered|software|system|code|project|app|backend|frontend)[-_])?"
    r"(?:architecture|arquitetura|arquitectura)\.md"
)
_INDEX = regex(r"(?:readme|index|overview)\.md")
_FOR_DEVELOPERS = regex(
    rf"(?:^|/)(?:{'|'.join(DOCS)})(?:/(?:book|src|source|content|en|guides?|contribut\w+|dev\w*|internals?|tech\w*"
    r"|engineering|design|architecture|explanations?))*$"
)
_NOT_TODAYS = regex(r"/(?:\.[\w-]+|specs?|[._]*(?:archive[ds]?|old|legacy|templates?)|skills|vendor|third[_-]party)/")
_HINT = regex(r"\| *\**(?:Public Interface|Interface P[uú]blica|Interfaz P[uú]blica)", re.IGNORECASE)


def locate(path: str, project: Project) -> str | None:
    name = paths.name(path).lower()
    is_declared = name.endswith(SUFFIX) or project.matches(project.config.architecture, path)
    if is_declared or (name not in _TAKEN and project.derived(path, _has_table)):
        return path
    is_index = _INDEX.fullmatch(name) and paths.name(paths.parent(path)).lower() == "architecture"
    if (is_index or _ORDINARY.fullmatch(name)) and not parse_name(name, project.config):
        return (
            path
            if path in project.options.named or (_is_in_place(path, project) and _has_rules(path, project))
            else None
        )
    return None


def _is_in_place(path: str, project: Project) -> bool:
    """At the top of a project or a package, or in its documentation. A feature's is a plan, and a skill's a prompt."""
    folder = paths.parent(path)
    inner = paths.relative(folder, project.boundary).lower()
    if _NOT_TODAYS.search(f"/{inner}/"):
        return False
    if folder in (project.root, project.boundary) or _FOR_DEVELOPERS.search(inner):
        return True
    from specloom.code.manifests import is_manifest

    return any(is_manifest(f"{folder}/{name}") for name in project.children(folder))


def _has_rules(path: str, project: Project) -> bool:
    """Without any it is documentation, and a check that passed it would have checked nothing."""
    from specloom.boundaries.document import read_architecture

    try:
        outline = project.outline(path)
    except UnreadableError:
        return False
    return outline is not None and bool(outline.derive(read_architecture).rules)


def _has_table(source: Source) -> bool:
    if not _HINT.search(source.text):
        return False
    from specloom.boundaries.sections import has_boundaries_table

    return has_boundaries_table(Outline(source))
