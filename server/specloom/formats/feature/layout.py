"""Which folders are features, and where Spec Kit keeps the constitution."""

import re
from contextlib import suppress

from specloom.model import Bundle, Constitution, Project, Role
from specloom.read.constitution import adopt, constitution_at
from specloom.read.documents import bundle_files, parse_name, prefixed_files
from specloom.text import Source, UnreadableError, paths, regex

CONSTITUTIONS = (".specify/memory/constitution.md", "memory/constitution.md")
WORK_PACKAGE = regex(r"/tasks/(?:[\w.-]+/){0,2}WP(\d{1,3})(?:[-_.][^/]*)?\.md$")
_SPEC_FOLDERS = ("specs", "spec", ".specs", "kitty-specs")
_PROMPTS = r"(?:commands?|prompts?|_?templates?|skills|agents|rules|workflows|instructions|chatmodes|steering|hooks)"
# Right under `specs/`, a folder with such a name is a feature. So is one of a `skills/` or `agents/` that is a product.
_TOOLING = regex(
    rf"/\.[\w-]+/(?:settings/)?{_PROMPTS}/"
    r"|/\.(?!specs/)[\w-]+/(?:(?!specs?/|features/)[\w-]+/){0,3}(?:templates|prompts|facets|output-contracts)/"
    r"|/(?:[._]bmad|\.?bmad-core|bmad/(?:bmm|bmb|core))/"
    # All of an `openspec/` folder is OpenSpec's, but for a change that it hands over as written for Spec Kit.
    r"|/openspec/(?!changes/[^/]+/(?:contracts/)?$)"
    r"|(?<!/specs)(?<!/spec)(?<!\.specs)(?<!/features)/(?:(?:checklists?|commands|prompts)/|[._]?templates?/(?:specs?/)?)$"
)
# Before `-spec.md` and `-plan.md`, these name a kind of document and no feature.
_NO_FEATURE = regex(
    r"(?:templates?|original|old|bak|copy|reviews?|checklist|tests?|testing|qa|example"
    r"|sample|create|generate|validate|verify|update|process)"
)
# With nothing of the same name beside it, `write-prd.md` or `prd-gap-analysis.md` only speaks of a PRD.
_ABOUT_A_PRD = regex(
    r"(?:\d+[-_.])?(?:create|generate|write|writing|make|draft|edit|parse|validate|verify|update|review|how|to)(?:[-_.].*)?"
    r"|(?:.*[-_.])?(?:template|example|sample|review|report|analysis|validation|check(?:list)?|audit|summary|notes"
    r"|feedback|questions|changelog|guide(?:lines)?|prompt|instructions|writer|generator|creator|format|index|readme"
    r"|old|bak|backup|copy)"
)
_ARCHIVE = regex(
    r"[._]*(?:\d+[-_.])?(?:(?:old|archived?|legacy|deprecated)[-_](?:specs?|features|docs)|(?:(?:specs?|docs)[-_.])?"
    r"(?:archive[ds]?|old|legacy|deprecated|obsolete|superseded|retired|abandoned|backups?|bak|attic|trash"
    r"|归档|アーカイブ))(?:[-_.]v?\d[\d_.-]*)?"
)
_OWN_IDS = regex(
    r"^\W*(?:\d+\.\W+)?(?:\[[^\]\n]{0,80}+\]\W{0,20}+)?"
    r"(?:N?FR-\d|REQ-\w|Decision-\d|Task\s#\d|T\d{3}\b|User\sStory\s\d|Requirement\s\d)"
    r"|_Requirements:".replace(r"\W", r"[^\w\n]"),
    re.MULTILINE,
)


def is_constitution(path: str) -> bool:
    return path.endswith("/" + CONSTITUTIONS[0])


def locate(path: str, project: Project) -> str | None:
    folder = paths.parent(path)
    if is_constitution(path):
        return folder
    if package := WORK_PACKAGE.search(path):
        folder = path[: package.start()]
        return folder if _is_bundle(folder, bundle_files(folder, project), project) else None
    name = parse_name(paths.name(path), project.config)
    if (name or paths.name(folder) == "contracts") and _is_tooling(path, project):
        return None
    if paths.name(folder) == "contracts" and (name is None or name.prefix):
        if path in bundle_files(paths.parent(folder), project):
            folder, name = paths.parent(folder), None
        elif name is None:
            return None
    elif name is None:
        return None
    if name and name.prefix:
        files = prefixed_files(folder, name.prefix, project)
        return next(iter(files)) if _is_prefixed_bundle(folder, name.prefix, files, project) else None
    files = bundle_files(folder, project)
    is_member = path in files or (name is not None and name.role is not Role.SIDE)  # An older version is one too.
    return folder if is_member and _is_bundle(folder, files, project) else None


def is_archived(location: str, project: Project) -> bool:
    """Whether a folder above the feature says so. One that the user names, or names a part of, is checked."""
    folder = paths.parent(location)
    while folder != project.boundary and paths.is_within(folder, project.boundary):
        if _ARCHIVE.fullmatch(paths.name(folder).lower()):
            return not any(paths.is_within(each, folder) for each in project.options.named)
        folder = paths.parent(folder)
    return False


def _is_prefixed_bundle(folder: str, prefix: str, files: dict[str, Role], project: Project) -> bool:
    roles = set(files.values())
    if _NO_FEATURE.fullmatch(prefix):
        return False
    # Beside a feature's own documents, a pair with no tasks only discusses them.
    if Role.TASKS not in roles and len(set(bundle_files(folder, project).values()) - {Role.SIDE}) > 1:
        return False
    names = (parse_name(paths.name(path), project.config) for path in files)
    if any(name and name.stem == "prd" for name in names):
        return len(roles) > 1 or not _ABOUT_A_PRD.fullmatch(prefix)
    return len(roles) > 1 and any(project.derived(file, _has_own_ids) for file in files)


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


def inherit_constitution(bundle: Bundle, project: Project) -> None:
    """The project's constitution governs each bundle that has none of its own, whether or not that cites it."""
    if not ((own := bundle.fact(Constitution)) and own.is_written):
        offered: list[Constitution] = []
        for name in CONSTITUTIONS:
            with suppress(UnreadableError):  # Its own bundle says so.
                offered += filter(None, [constitution_at(paths.join(project.root, name), project)])
        adopt(bundle, max(offered, key=lambda each: (bool(each.principles), each.is_written), default=None))
