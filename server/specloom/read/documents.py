"""The documents of a feature's folder, and the role of each."""

import re
from typing import NamedTuple

from specloom.model import Bundle, Config, Document, Project, Role, UnreadableFile
from specloom.text import UnreadableError, paths, regex

CORE_ROLES = (Role.REQUIREMENTS, Role.DESIGN, Role.TASKS)
_ROLES = {
    "prd": Role.REQUIREMENTS,
    "requirements": Role.REQUIREMENTS,
    "spec": Role.REQUIREMENTS,
    "bugfix": Role.REQUIREMENTS,
    "design": Role.DESIGN,
    "plan": Role.DESIGN,
    "tasks": Role.TASKS,
}
_CORE_NAME = regex(rf"(?:(.+)[-_.])?({'|'.join(_ROLES)})(?:[.-]v(\d{{1,6}}))?\.md")
# `prd-NAME.md` with `tasks-prd-NAME.md` or `tasks-NAME.md`, and the same with a number before `prd`.
_KIND_FIRST = regex(r"(?:(?P<tasks>tasks)[-_])?(?P<number>\d+[-_])?(?P<prd>prd[-_])?(?P<name>.+)\.md")
_SIDE_NAMES = ("research.md", "data-model.md", "quickstart.md")
_KIND_FOLDER = regex(r"specs?|requirements|prds?|designs?|plans?|tasks", re.IGNORECASE)
_DOCS_FOLDER = regex(r"docs?|documentation|documents", re.IGNORECASE)


class DocumentName(NamedTuple):
    prefix: str
    stem: str
    role: Role
    version: int


def parse_name(name: str, config: Config) -> DocumentName | None:
    lower = name.lower()
    for role, names in config.files.items():
        if lower in map(str.lower, names):
            return DocumentName("", lower, role, 0)
    if lower in _SIDE_NAMES:
        return DocumentName("", lower, Role.SIDE, 0)
    match, first = _CORE_NAME.fullmatch(lower), _KIND_FIRST.fullmatch(lower)
    if first and (first["prd"] or first["tasks"]) and not (match and not (match[1] and first["prd"])):
        stem = first["tasks"] or "prd"
        return DocumentName((first["number"] or "") + first["name"], stem, _ROLES[stem], 0)
    return DocumentName(match[1] or "", match[2], _ROLES[match[2]], int(match[3] or 0)) if match else None


def bundle_files(location: str, project: Project) -> dict[str, Role]:
    """Each file with its role: requirements, then design, tasks and side documents."""
    if not project.is_dir(location):
        name = parse_name(paths.name(location), project.config)
        return prefixed_files(paths.parent(location), name.prefix, project) if name else {}
    files = _newest([location], "", project)
    names = {paths.name(path).lower() for path in files}
    if "spec.md" in names or "plan.md" in names:
        files |= dict.fromkeys(_contracts(location, (".md",), project), Role.SIDE)
    return files


def schema_files(location: str, project: Project) -> list[str]:
    """The contracts that may be OpenAPI or JSON Schema."""
    return _contracts(location, (".yaml", ".yml", ".json"), project) if project.is_dir(location) else []


def _contracts(location: str, suffixes: tuple[str, ...], project: Project) -> list[str]:
    folder = paths.join(location, "contracts")
    found = [f"{folder}/{name}" for name in project.children(folder) if name.lower().endswith(suffixes)]
    return [path for path in found if not project.matches(project.config.exclude, path)]


def prefixed_files(folder: str, prefix: str, project: Project) -> dict[str, Role]:
    """`specs/x-requirements.md`, `design/x-design.md` and `tasks/x-tasks.md`, or the three in one folder."""
    above, name = paths.parent(folder), paths.name(folder)
    if not (_KIND_FOLDER.fullmatch(name) or _DOCS_FOLDER.fullmatch(name)) or not project.contains(above):
        return _newest([folder], prefix, project)
    siblings = project.children(above)
    folders = [paths.join(above, each) for each in siblings if _KIND_FOLDER.fullmatch(each)]
    # General documentation only fills gaps. With a document of a kind that is there already, it stands alone.
    for docs in (paths.join(above, each) for each in siblings if _DOCS_FOLDER.fullmatch(each)):
        if set(_newest([docs], prefix, project).values()).isdisjoint(_newest(folders, prefix, project).values()):
            folders.append(docs)
    return _newest(folders if folder in folders else [folder], prefix, project)


def _newest(folders: list[str], prefix: str, project: Project) -> dict[str, Role]:
    newest: dict[str, tuple[DocumentName, str]] = {}
    for path in (paths.join(folder, child) for folder in folders for child in project.children(folder)):
        name = parse_name(paths.name(path), project.config)
        if not name or name.prefix != prefix or project.is_dir(path) or project.matches(project.config.exclude, path):
            continue
        if name.stem not in newest or name.version > newest[name.stem][0].version:
            newest[name.stem] = name, path
    order = [*_ROLES, *newest]
    ranked = sorted(newest.values(), key=lambda pair: (list(Role).index(pair[0].role), order.index(pair[0].stem)))
    files: dict[str, Role] = {}
    for name, path in ranked:
        # Beside `spec.md`, a `requirements.md` or `prd.md` is an earlier draft or a checklist that repeats its IDs.
        if name.role is not Role.REQUIREMENTS or Role.REQUIREMENTS not in files.values():
            files[path] = name.role
        elif name.stem == "spec" and "plan" in newest:
            files = {path: name.role}
    return files


def add_document(
    bundle: Bundle, project: Project, path: str, role: Role, *, is_about_bundle: bool = False, is_history: bool = False
) -> Document | None:
    """Adds a file to the bundle, or records why it cannot be read."""
    try:
        outline = project.outline(path)
    except UnreadableError as error:
        bundle.unreadable.append(UnreadableFile.of(role, path, error))
        return None
    if outline is None:
        return None
    bundle.documents.append(Document(role, outline, is_about_bundle=is_about_bundle, is_history=is_history))
    return bundle.documents[-1]
