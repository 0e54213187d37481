"""Which files are stand-alone specifications."""

import re

from specloom.model import Project
from specloom.read.documents import bundle_files, parse_name, prefixed_files
from specloom.text import Source, paths, regex

_SPELT_OUT = r"(?:(?:software|system)[-_ ]?requirements?(?:[-_ ]?spec\w*)?|requirements?[-_ ]?specifications?)"
_NAME = regex(rf"(?:.*[-_. ])?(?:srs|syrs|{_SPELT_OUT})(?:[-_. ].*)?\.md")
_ABOUT_ONE = regex(r"(?:^|[-_. ])(?:template|example|sample|review|checklist|prompt|old|bak|backup|copy)[-_. ]")
_FOLDER = regex(r"(?:\d+[-_.])?srs")
_DOCS = regex(r"docs?|documentation")
_NOT_TODAYS = regex(r"/(?:\.[\w-]+|[._]*(?:archive[ds]?|old|legacy)|skills|prompts|commands|vendor)/")
# As in `**ID:** FR-01` and `| ID | FR-01 |`.
ID_FIELD = regex(r"[^\w\n]{0,12}(?i:(?:req(?:uirement|\.)? |use case )?(?:id|identifier))[* ]{0,4}[:|][*` ]{0,6}")
_DEFINITION = regex(
    rf"^(?:{ID_FIELD.pattern}|[^\w\n]{{0,12}}(?:\d[\d.]*[^\w\n]{{1,6}})?)[A-Z][A-Z\d]{{0,9}}(?:-[A-Z][A-Z\d]*)*-?\d",
    re.MULTILINE,
)
_TITLE = regex(r"^# .*requirements? specification", re.IGNORECASE | re.MULTILINE)
_OF_A_REQUIREMENT = regex(r"(?<![A-Za-z])(?:[A-Z]{2,10}-0\d|(?:N?FR|REQ|RN?F|SRS?|UC)(?:-[A-Z]+){0,8}-?\d)")
_FEWEST = 2


def locate(path: str, project: Project) -> str | None:
    name, folder = paths.name(path).lower(), paths.parent(path)
    if not (_NAME.fullmatch(name) or _FOLDER.fullmatch(paths.name(folder).lower()) or _is_lone(path, project)):
        return None
    if _is_of_a_feature(path, project):
        return None
    is_aside = _ABOUT_ONE.search(name) or _NOT_TODAYS.search(f"/{paths.relative(path, project.boundary).lower()}")
    if path in project.options.named and _NAME.fullmatch(name):
        return path
    # One that cannot be read is taken at its name, so that this is reported.
    return path if not is_aside and project.derived(path, _is_specification) is not False else None


def _is_lone(path: str, project: Project) -> bool:
    """A `requirements.md` for the whole project. In a folder of its own, it is the start of a feature."""
    if paths.name(path).lower() != "requirements.md":
        return False
    folder = paths.parent(path)
    is_in_docs = paths.parent(folder) == project.root and _DOCS.fullmatch(paths.name(folder))
    return folder == project.root or bool(is_in_docs)


def _is_of_a_feature(path: str, project: Project) -> bool:
    if not (name := parse_name(paths.name(path), project.config)):
        return False
    folder = paths.parent(path)
    files = prefixed_files(folder, name.prefix, project) if name.prefix else bundle_files(folder, project)
    return set(files) != {path} or name.stem != "requirements" or project.matches(project.config.bundles, path)


def _is_specification(source: Source) -> bool:
    """With neither IDs nor such a title, "srs" may as well be a spaced repetition system."""
    if _TITLE.search(source.text) and paths.name(source.path).lower() != "requirements.md":
        return True
    lines = (source.text[each.start() : each.end() + 4] for each in _DEFINITION.finditer(source.text))
    return sum(bool(_OF_A_REQUIREMENT.search(each)) for each in lines) >= _FEWEST
