"""Finds the files that a path may have turned into: plans name a file, and the work names it a little differently."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from specloom.text import paths, regex

_WORD = regex(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_SERIAL = regex(r"^[Vv]?\d[\d_.T-]*[_.-](?=.*\.)")
_TEST_WORDS = frozenset({"test", "spec", "cy"})
_TEST_FOLDER = regex(r"(?:^|[/._-])(?:tests?|spec|e2e|testing)_*/", re.IGNORECASE)
# Words for a file's part in the design, which come and go while its subject stays.
_ROLES = _TEST_WORDS | frozenset(
    """service util helper component impl unit integration contract property propertie prop pbt handler controller
    model module manager create add table up down""".split()  # noqa: SIM905
)
# Such a file takes its subject from its folder.
_NAMED_BY_FOLDER = frozenset({"index", "init", "mod", "main", "page", "route", "layout", "readme", "skill"})
_COMMON_NAME = regex(
    r"(?:readme|index|spec|plan|tasks|design|requirements|prd|proposal|research|data-model|quickstart|skill|main|mod"
    r"|__init__|types|utils|page|route|config)\.\w+",
    re.IGNORECASE,
)
_MOST_RANKED = 200


@lru_cache(maxsize=16384)
def _words(name: str) -> frozenset[str]:
    name = _SERIAL.sub("", name.lstrip("."))
    found = _WORD.findall(re.sub("(?i)e2e", "_test_", name.rpartition(".")[0] or name))
    return frozenset(word.lower().removesuffix("s") for word in found)


def _subject_words(path: str) -> frozenset[str]:
    folder, _, name = path.rpartition("/")
    words = _words(name)
    if words - _TEST_WORDS <= _NAMED_BY_FOLDER:
        words = _words(folder.rpartition("/")[2]) or words
    return words - _ROLES or words


def subject(path: str) -> str:
    """Equal for names that differ in extension, casing style, number, or a serial in front."""
    return " ".join(sorted(_subject_words(path)))


class SimilarPaths:
    """The files below a folder, and their folders, by subject."""

    def __init__(self, top: str, files: Iterable[str]) -> None:
        self._top = top
        self._by_subject: dict[str, list[str]] = defaultdict(list)
        self._by_folder: dict[str, list[str]] = defaultdict(list)
        self._found: dict[str, list[str]] = {}
        for path in sorted(files):
            self._by_subject[subject(path)].append(path)
            self._by_folder[path.rpartition("/")[0]].append(path)
        above = {each for folder in self._by_folder for each in (folder, *paths.ancestors(folder))}
        self.folders = {each for each in above if len(each) > len(top)}
        for folder in sorted(self.folders):
            self._by_subject[subject(folder)].append(folder)

    def like(self, path: str) -> Sequence[str]:
        """The likeliest first. A test is only like a test, and code like code, unless the names are equal."""
        if path not in self._found:
            words, is_test = _subject_words(path), self._is_test(path)
            beside = self._by_folder.get(paths.parent(path), ())
            longer_or_shorter = [each for each in beside if _overlap(words, _subject_words(each))]
            found = dict.fromkeys([*self._by_subject.get(subject(path), ()), *longer_or_shorter])
            fitting = [each for each in found if self._is_test(each) == is_test or paths.name(each) == paths.name(path)]
            self._found[path] = ranked(path, fitting)
        return self._found[path]

    def _is_test(self, path: str) -> bool:
        inside = path[len(self._top) :] + "/" * (path in self.folders)
        return bool(_TEST_FOLDER.search(inside) or _words(paths.name(path)) & _TEST_WORDS)


def _overlap(one: frozenset[str], other: frozenset[str]) -> bool:
    return bool(one and other) and (one <= other or other <= one)


def is_common_name(name: str) -> bool:
    """Many folders have a file of such a name, so the name alone does not say that it is the same file."""
    return bool(_COMMON_NAME.fullmatch(name))


def shared_tail(one: str, other: str) -> int:
    """How many names two paths share, from the end."""
    pairs = list(zip(one.split("/")[::-1], other.split("/")[::-1], strict=False))
    return next((count for count, (a, b) in enumerate(pairs) if a != b), len(pairs))


def ranked(wanted: str, candidates: Sequence[str]) -> list[str]:
    """By the tail that they share with a path, then its subject, its folders and its extension."""
    folders, extension, about = set(wanted.split("/")[:-1]), wanted.rpartition(".")[2], subject(wanted)

    def distance(path: str) -> tuple[int, bool, int, bool]:
        other_folders = len(folders ^ set(path.split("/")[:-1]))
        return -shared_tail(wanted, path), subject(path) != about, other_folders, not path.endswith(f".{extension}")

    return sorted(candidates[:_MOST_RANKED], key=distance)
