"""Which folders are features, and where Spec Kit keeps the constitution."""

import re
from collections.abc import Iterator

from specloom.model import Project, Role
from specloom.read.documents import bundle_files, parse_name, prefixed_files
from specloom.text import Source, paths

CONSTITUTIONS = (".specify/memory/constitution.md", "memory/constitution.md")
_SPEC_FOLDERS = ("specs", "spec", ".specs")
_PROMPTS = r"(?:commands?|prompts?|_?templates?|skills|agents|rules|workflows|instructions|chatmodes|steering|hooks)"
# Right under `specs/`, a folder with such a name is a feature. So is one of a `skills/` or `agents/` that is a product.
_TOOLING = re.compile(
    rf"/\.[\w-]+/(?:settings/)?{_PROMPTS}/"
    r"|(?<!/specs)(?<!/spec)(?<!\.specs)(?<!/features)/(?:(?:checklists?|commands|prompts)/|[._]?templates?/(?:specs?/)?)$"
)
_OWN_IDS = re.compile(
    r"^\W*(?:\d+\.\W+)?(?:\[[^\]\n]*\]\W*)?(?:N?FR-\d|REQ-\w|Decision-\d|Task\s#\d|T\d{3}\b|User\sStory\s\d|Requirement\s\d)"
    r"|_Requirements:".replace(r"\W", r"[^\w\n]"),
    re.MULTILINE,
)


def is_constitution(path: str) -> bool:
    return path.endswith("/" + CONSTITUTIONS[0])


def locate(path: str, project: Project) -> str | None:
    folder = paths.parent(path)
    if is_constitution(path):
        return folder
    name = parse_name(paths.name(path), project.config)
    if (name or paths.name(folder) == "contracts") and _is_tooling(path, project):
        return None
    if name is None and paths.name(folder) == "contracts":
        folder = paths.parent(folder)
    elif name is None:
        return None
    elif name.prefix:
        files = prefixed_files(folder, name.prefix, project)
        has_ids = any(project.derived(file, _has_own_ids) for file in files)
        return next(iter(files)) if has_ids and len(set(files.values())) > 1 else None
    files = bundle_files(folder, project)
    is_member = path in files or (name is not None and name.role is not Role.SIDE)  # An older version is one too.
    return folder if is_member and _is_bundle(folder, files, project) else None


def _is_tooling(path: str, project: Project) -> bool:
    """Checklists, and the prompts and templates that specs are written from, unless the user asks for them."""
    folder = paths.parent(path)
    if not _TOOLING.search("/" + paths.relative(folder, project.boundary).lower() + "/"):
        return False
    return project.options.named.isdisjoint([path, folder]) and not project.matches(project.config.bundles, path)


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


def constitutions(project: Project) -> Iterator[str]:
    return filter(project.exists, (paths.join(project.root, name) for name in CONSTITUTIONS))
