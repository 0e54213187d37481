"""The names of decision records, and the folders that hold them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from specloom.model import Project
from specloom.text import Source, paths, regex

_FOLDER = regex(
    r"[._]?(?:\d+[-_.])?(?:adrs?|madr|(?:(?:architectur(?:e|al)|design|arch|technical)[-_ ])?"
    r"decisions?(?:[-_ ](?:records?|log))?)",
    re.IGNORECASE,
)
_DATED = regex(
    r"(?:adr[-_])?(?:(?:19|20)\d\d(?:\d{4}|\d{8,10})?|\d\d[-_.]\d\d[-_.](?:19|20)\d\d)[-_. ].+\.md", re.IGNORECASE
)
_NUMBERED = regex(
    r"(?P<lead>adr[-_ ]?)?(?P<digits>\d{1,6})(?P<part>[a-z]|\.\d\d?)?(?:[-_ .](?P<slug>.+))?\.md", re.IGNORECASE
)
_TEMPLATE = regex(r"(?:(?:adr|madr|decision|record)[-_])*(?:template|index|readme)", re.IGNORECASE)
_LANGUAGE = regex(r"(.+?)(?:[._][a-z]{2}|-(?:de|en|es|fr|ja|ko|pt|ru|zh))(?:[-_][A-Za-z]{2,4})?\.md")
_STATUS_OR_DECISION = regex(
    r"^(?:[-*\s]{0,6}status\**:|#+ \W{0,3}(?:\d+\. )?(?:status|decision)\b)", re.I | re.MULTILINE
)
_NO_CATEGORY = regex(r"[a-z]{2}[-_][A-Za-z]{2,4}|de|en|es|fr|ja|ko|pt|ru|zh|i18n|translations?|drafts?|\d.*")
_DOCS = regex(r"docs?|documentation|architecture|design|specs?|\.(?:claude|github|planning|ai)", re.IGNORECASE)
_SAMPLES = regex(
    r"/_{0,2}(?:[\w-]+[-_])?(?:tests?|fixtures?|testdata|test-data|snapshots|mocks|vendor|third[-_]party)_{0,2}/",
    re.IGNORECASE,
)


class RecordName(NamedTuple):
    key: str  # Equal for `7`, `007` and `ADR-0007`.
    id: str
    digits: tuple[int, int] | None = None  # Where the number stands in the name. None for one that is named by a date.
    slug: str = ""
    says_adr: bool = False


def number_key(number: str) -> str:
    return f"ADR:{number.lower().lstrip('0') or '0'}"


@lru_cache(maxsize=4096)
def record_name(name: str) -> RecordName | None:
    if _DATED.fullmatch(name):
        return RecordName(f"ADR:{name[:-3].lower()}", name[:-3], says_adr=name.lower().startswith("adr"))
    if not (match := _NUMBERED.fullmatch(name)) or _TEMPLATE.fullmatch(match["slug"] or ""):
        return None
    number = match["digits"] + (match["part"] or "")
    return RecordName(
        number_key(number), f"ADR-{number}", match.span("digits"), match["slug"] or "", bool(match["lead"])
    )


def is_log_name(folder: str) -> bool:
    return bool(_FOLDER.fullmatch(paths.name(folder)))


def is_sample(folder: str, project: Project) -> bool:
    """A log among a project's tests is their input, unless the user names it."""
    is_named = any(paths.is_within(each, folder) for each in project.options.named)
    return not is_named and bool(_SAMPLES.search(f"/{paths.relative(folder, project.boundary)}/"))


def is_record(path: str, project: Project) -> bool:
    """Outside a log's folder, a file such as `adr-0048-gaps.md` may only speak of one, so its text must tell."""
    if not (name := record_name(paths.name(path))):
        return False
    folder = paths.parent(path)
    if is_log_name(folder) or folder == _declared(project):
        return True
    is_category = is_log_name(paths.parent(folder)) and not _NO_CATEGORY.fullmatch(paths.name(folder))
    return bool((name.says_adr or is_category) and project.derived(path, _decides))


def _decides(source: Source) -> bool:
    return bool(_STATUS_OR_DECISION.search(source.text))


def records_in(folder: str, project: Project) -> dict[str, list[str]]:
    """The files of each number. A translation is none of them."""
    names, found = project.children(folder), defaultdict(list)
    for name in names:
        path = f"{folder}/{name}"
        if (record := record_name(name)) and is_record(path, project):
            is_copy = (translated := _LANGUAGE.fullmatch(name)) and f"{translated[1]}.md" in names
            if not is_copy and not project.matches(project.config.exclude, path):
                found[record.key].append(path)
    return dict(found)


def logs_for(home: str, project: Project) -> dict[str, dict[str, list[str]]]:
    """The logs that a folder's files may cite, with their records. A package's own comes before the repository's."""
    tops = [each for each in (home, *paths.ancestors(home)) if paths.is_within(each, project.root)] or [project.root]
    folders = [folder for top in tops for folder in _candidates(top, project)] + [_declared(project)]
    folders = [each for folder in folders for each in (folder, *_categories(folder, project))]
    return {each: records for each in dict.fromkeys(folders) if each and (records := records_in(each, project))}


def _candidates(top: str, project: Project) -> Iterator[str]:
    yield top
    for name in project.children(top):
        if _FOLDER.fullmatch(name):
            yield f"{top}/{name}"
        elif _DOCS.fullmatch(name):
            yield f"{top}/{name}"
            inner = [f"{top}/{name}/{each}" for each in project.children(f"{top}/{name}") if "." not in each[1:]]
            yield from sorted(inner, key=lambda each: not is_log_name(each))
            for folder in inner:
                yield from (f"{folder}/{each}" for each in project.children(folder) if _FOLDER.fullmatch(each))


def _categories(folder: str, project: Project) -> list[str]:
    """MADR may sort its records into subfolders."""
    return [f"{folder}/{name}" for name in project.children(folder) if "." not in name] if is_log_name(folder) else []


def _declared(project: Project) -> str:
    """adr-tools keeps the name of its folder in `.adr-dir`."""
    written = (project.text(f"{project.root}/.adr-dir") or "").strip()
    return paths.join(project.root, written) if written else ""
