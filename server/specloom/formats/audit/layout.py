"""Which folders are audited features, and where their files lie."""

import re

from specloom.markdown import Outline
from specloom.model import Bundle, Project, Role
from specloom.read.documents import bundle_files
from specloom.text import paths, regex

SPEC, DESIGN = "spec.md", "design.md"
MICRO_SPECS, AUDITS = "micro-specs", "audits"
_REPORT = regex(r"(.+)-(a[13])\.md", re.IGNORECASE)
_MICRO_SPEC = regex(rf"(.*)/{MICRO_SPECS}/(?:[^/]+/)?[^/]+")
_NO_MICRO_SPEC = regex(r"(?:^|/)(?:readme|index|_[^/]*|(?:micro-?spec[-_.])?template|templates/.*)\.md$", re.I)
# The other documents of a feature are read here too, or a second reader would report on spec.md again.
_OWN_NAME = regex(r"(?:spec|design|plan|tasks|prd|requirements|research|data-model|quickstart)\.md", re.I)


def locate(path: str, project: Project) -> str | None:
    folder, name = paths.parent(path), paths.name(path)
    if (inside := _MICRO_SPEC.fullmatch(path)) and project.contains(inside[1]):
        return inside[1] if _is_micro_spec(path, inside[1]) else None
    if (paths.name(folder) == AUDITS and _REPORT.fullmatch(name)) or paths.name(folder) == "contracts":
        folder = paths.parent(folder)
    elif not _OWN_NAME.fullmatch(name):
        return None
    return folder if is_feature(folder, project) else None


def is_feature(folder: str, project: Project) -> bool:
    patterns = project.config.audit_features
    return project.contains(folder) and (
        project.is_dir(f"{folder}/{MICRO_SPECS}")
        or bool(reports(folder, "a1", project))
        or (bool(patterns) and project.matches(patterns, f"{folder}/{SPEC}"))
    )


def documents(folder: str, project: Project) -> dict[str, Role]:
    """The master spec and the design, whether they exist or not, and then what else a feature may have."""
    found = {f"{folder}/{name}": name.lower() for name in project.children(folder)}
    spec, design = (
        next((path for path, name in found.items() if name == wanted), f"{folder}/{wanted}")
        for wanted in (SPEC, DESIGN)
    )
    others = {path: role if role is Role.TASKS else Role.SIDE for path, role in bundle_files(folder, project).items()}
    return {spec: Role.REQUIREMENTS, design: Role.DESIGN} | {
        path: role for path, role in others.items() if path not in (spec, design)
    }


def outline_in(role: Role, bundle: Bundle) -> Outline | None:
    """The master spec or the design. It only has to exist, so one with just a title counts."""
    return next((document.outline for document in bundle.documents if document.role is role), None)


def micro_spec_files(folder: str, project: Project) -> list[str]:
    top = f"{folder}/{MICRO_SPECS}"
    files = project.files_under(top) if project.is_dir(top) else ()
    return [
        path
        for path in files
        if _MICRO_SPEC.fullmatch(path)
        and _is_micro_spec(path, folder)
        and not project.matches(project.config.exclude, path)
    ]


def _is_micro_spec(path: str, folder: str) -> bool:
    return path.lower().endswith(".md") and not _NO_MICRO_SPEC.search(path[len(folder) :])


def reports(folder: str, lens: str, project: Project) -> dict[str, str]:
    """The saved reports of one lens, by scope."""
    top = f"{folder}/{AUDITS}"
    names = map(_REPORT.fullmatch, project.children(top) if project.is_dir(top) else ())
    return {name[1].lower(): f"{top}/{name[0]}" for name in names if name and name[2].lower() == lens}


def nearest(name: str, folder: str, project: Project) -> str | None:
    """A file in the feature's folder, or else in the nearest folder above it or that folder's `.genesis/`."""
    folders = [each for each in (folder, *paths.ancestors(folder)) if paths.is_within(each, project.boundary)]
    candidates = (paths.join(each, inner, name) for each in folders for inner in ("", ".genesis"))
    return next(filter(project.exists, candidates), None)
