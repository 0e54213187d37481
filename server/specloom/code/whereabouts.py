"""The files of a project that may hold a symbol, and which of them are the likeliest."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from specloom.code.classify import Role, role_in
from specloom.code.languages import language_of
from specloom.code.names import name_words, squeezed, stem_of
from specloom.text import paths, regex

# A list of what is no code, since a symbol in a language that we do not know must still be found.
_NO_CODE = regex(
    r"\.(?:mdx?|markdown|mdc|rst|txt|log|lock|sum|map|csv|tsv|jsonl|snap|pdf|png|jpe?g|gif|webp|ico|svg|mp[34]|wav|webm"
    r"|woff2?|[ot]tf|zip|gz|jar|wasm|bin|db|sqlite3?|dll|exe|so|pyc)$|-lock\.\w+$|/specs/.*/contracts/",
    re.IGNORECASE,
)
# These do their job by being there, or are filled as the program runs.
_MAY_BE_EMPTY = regex(
    r"/(?:\.[^/]*|__init__\.pyi?|conftest\.py|mod\.rs|[^/]*\.(?:d\.ts|jsonl?|csv|tsv|txt|lock|env|ini|cfg|conf))$"
)


def may_be_empty(path: str) -> bool:
    return bool(_MAY_BE_EMPTY.search(path))


def may_hold_code(path: str) -> bool:
    return not _NO_CODE.search(path)


def is_own_code(path: str, root: str) -> bool:
    return bool(language_of(path)) and role_in(root, path) in (Role.PRODUCT, Role.TEST)


def by_stem(files: Iterable[str]) -> Mapping[str, Sequence[str]]:
    """Source files by the name that each stands for. An index stands for its folder."""
    found = defaultdict(list)
    for path in filter(language_of, files):
        stem = stem_of(path)
        found[squeezed(paths.name(paths.parent(path))) if stem in ("index", "init", "mod") else stem].append(path)
    return dict(found)


def nearest_first(files: Iterable[str], homes: Collection[str], names: Iterable[str]) -> list[str]:
    """The files that may hold code: the homes, those beside them, and then those named with words of the names."""
    folders, words = set(map(paths.parent, homes)), {word for name in names for word in name_words(name)}

    def distance(path: str) -> tuple[bool, bool, int]:
        folder, _, name = path.rpartition("/")
        return path not in homes, folder not in folders, -len(words.intersection(name_words(name)))

    return sorted(filter(may_hold_code, files), key=distance)
