"""Which files make a bundle, and the role of each."""

import re
from typing import NamedTuple

from specloom.model.config import Config
from specloom.model.documents import Role
from specloom.model.project import Project
from specloom.text import paths
from specloom.text.source import Source

CORE_ROLES = (Role.REQUIREMENTS, Role.DESIGN, Role.TASKS)
CONSTITUTIONS = (".specify/memory/constitution.md", "memory/constitution.md")
_ROLES = {
    "prd": Role.REQUIREMENTS,
    "requirements": Role.REQUIREMENTS,
    "spec": Role.REQUIREMENTS,
    "bugfix": Role.REQUIREMENTS,
    "design": Role.DESIGN,
    "plan": Role.DESIGN,
    "tasks": Role.TASKS,
}
_CORE_NAME = re.compile(rf"(?:(.+)[-_.])?({'|'.join(_ROLES)})(?:[.-]v(\d{{1,6}}))?\.md")
_SIDE_NAMES = ("research.md", "data-model.md", "quickstart.md")
_KIND_FOLDER = re.compile(r"specs?|requirements|prds?|designs?|plans?|tasks", re.IGNORECASE)
_SPEC_FOLDERS = ("specs", "spec", ".specs")
_OWN_IDS = re.compile(
    r"^\W*(?:\d+\.\W+)?(?:\[[^\]\n]*\]\W*)?(?:N?FR-\d|REQ-\w|Decision-\d|Task\s#\d|T\d{3}\b|User\sStory\s\d|Requirement\s\d)"
    r"|_Requirements:".replace(r"\W", r"[^\w\n]"),
    re.MULTILINE,
)


class _Name(NamedTuple):
    prefix: str
    stem: str
    role: Role
    version: int


def _parse_name(name: str, config: Config) -> _Name | None:
    lower = name.lower()
    for role, names in config.files.items():
        if lower in map(str.lower, names):
            return _Name("", lower, role, 0)
    if lower in _SIDE_NAMES:
        return _Name("", lower, Role.SIDE, 0)
    match = _CORE_NAME.fullmatch(lower)
    return _Name(match[1] or "", match[2], _ROLES[match[2]], int(match[3] or 0)) if match else None


def is_constitution(path: str) -> bool:
    return path.endswith("/" + CONSTITUTIONS[0])


def locate(path: str, project: Project) -> str | None:
    folder = paths.parent(path)
    if is_constitution(path):
        return folder
    name = _parse_name(paths.name(path), project.config)
    if name is None and paths.name(folder) == "contracts":
        folder = paths.parent(folder)
    elif name is None:
        return None
    elif name.prefix:
        files = _prefixed_files(folder, name.prefix, project)
        has_ids = any(project.derived(file, _has_own_ids) for file in files)
        return next(iter(files)) if has_ids and len(set(files.values())) > 1 else None
    files = bundle_files(folder, project)
    is_member = path in files or (name is not None and name.role is not Role.SIDE)  # An older version is one too.
    return folder if is_member and _is_bundle(folder, files, project) else None


def _has_own_ids(source: Source) -> bool:
    return bool(_OWN_IDS.search(source.text))


def _is_bundle(folder: str, files: dict[str, Role], project: Project) -> bool:
    """A lone `design.md` or `tasks.md` is ordinary documentation, unless its place or its content says otherwise."""
    core = [path for path, role in files.items() if role is not Role.SIDE]
    return bool(core) and (
        len({files[path] for path in core}) > 1
        or any(paths.name(path).lower().startswith("prd") for path in core)
        or any(paths.name(each) in _SPEC_FOLDERS for each in (folder, paths.parent(folder)))
        or not project.options.named.isdisjoint([*core, *([folder] if folder != project.boundary else [])])
        or project.matches(project.config.bundles, core[0])
        or any(project.derived(path, _has_own_ids) for path in core)
    )


def bundle_files(location: str, project: Project) -> dict[str, Role]:
    """Each file with its role: requirements, then design, tasks and side documents."""
    if not project.is_dir(location):
        name = _parse_name(paths.name(location), project.config)
        return _prefixed_files(paths.parent(location), name.prefix, project) if name else {}
    files = _newest([location], "", project)
    names = {paths.name(path).lower() for path in files}
    if "spec.md" in names or "plan.md" in names:
        contracts = paths.join(location, "contracts")
        found = [f"{contracts}/{name}" for name in project.children(contracts) if name.lower().endswith(".md")]
        files |= {path: Role.SIDE for path in found if not project.matches(project.config.exclude, path)}
    return files


def _prefixed_files(folder: str, prefix: str, project: Project) -> dict[str, Role]:
    """`specs/x-requirements.md`, `design/x-design.md` and `tasks/x-tasks.md`, or the three in one folder."""
    folders = [folder]
    if _KIND_FOLDER.fullmatch(paths.name(folder)) and project.contains(above := paths.parent(folder)):
        folders = [paths.join(above, name) for name in project.children(above) if _KIND_FOLDER.fullmatch(name)]
    return _newest(folders, prefix, project)


def _newest(folders: list[str], prefix: str, project: Project) -> dict[str, Role]:
    newest: dict[str, tuple[_Name, str]] = {}
    for path in (paths.join(folder, child) for folder in folders for child in project.children(folder)):
        name = _parse_name(paths.name(path), project.config)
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
