"""The files of a project that may hold a symbol, and which of them are the likeliest."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from specloom.code.classify import Role, role_of
from specloom.code.languages import language_of
from specloom.code.names import squeezed, stem_of
from specloom.model import Project
from specloom.text import paths

# A list of what is no code, since a symbol in a language that we do not know must still be found.
_NO_CODE = re.compile(
    r"\.(?:mdx?|markdown|mdc|rst|txt|log|lock|sum|map|csv|tsv|jsonl|snap|pdf|png|jpe?g|gif|webp|ico|svg|mp[34]|wav|webm"
    r"|woff2?|[ot]tf|zip|gz|jar|wasm|bin|db|sqlite3?|dll|exe|so|pyc)$|-lock\.\w+$|/specs/.*/contracts/",
    re.IGNORECASE,
)


def may_hold_code(path: str) -> bool:
    return not _NO_CODE.search(path)


def is_own_code(path: str, root: str) -> bool:
    return bool(language_of(path)) and role_of(path[len(root) :].lstrip("/")) in (Role.PRODUCT, Role.TEST)


def by_stem(files: Iterable[str]) -> Mapping[str, Sequence[str]]:
    """Source files by the name that each stands for. An index stands for its folder."""
    found = defaultdict(list)
    for path in filter(language_of, files):
        stem = stem_of(path)
        found[squeezed(paths.name(paths.parent(path))) if stem in ("index", "init", "mod") else stem].append(path)
    return dict(found)


def nearest_code(project: Project, homes: Collection[str], words: Collection[str]) -> list[str]:
    """The project's own source files: those beside the homes first, and then those with the words in their path."""
    folders, root = {paths.parent(each) for each in homes}, project.root

    def distance(path: str) -> tuple[bool, bool, int]:
        inside = path[len(root) :].lower()
        return path not in homes, paths.parent(path) not in folders, -sum(word in inside for word in words)

    return sorted((each for each in project.files_under(root) if is_own_code(each, root)), key=distance)
