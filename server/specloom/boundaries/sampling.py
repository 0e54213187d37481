"""Picks the code that bears on a part of a design."""

from collections.abc import Sequence
from functools import lru_cache

from specloom.boundaries.code_map import CodeMap, Implementation
from specloom.boundaries.facts import Topic
from specloom.code.languages import language_of
from specloom.judge.model_rule import Entries
from specloom.judge.passages import EvenIndex, Passage, Pool, batches, code_pool, nearest, words_of
from specloom.judge.question import SIDE_SIZE, fitting
from specloom.judge.shelf import Shelf
from specloom.model import Unchecked
from specloom.rules.registry import Condition

_FILES_READ = 12
_PASSAGES = 8
_TEXT_SUFFIXES = (".md", ".sql", ".html", ".css", ".graphql", ".proto")


def sendable(files: Sequence[str]) -> list[str]:
    """A micro spec may list `.env` or a key. Only code and documents are ever sent."""
    return [path for path in files if language_of(path) or path.lower().endswith(_TEXT_SUFFIXES)]


def pools_of(shelf: Shelf, files: Sequence[str]) -> list[Pool]:
    return [pool for path in sendable(files) if (pool := shelf.project.derived(path, code_pool))]


def sample(shelf: Shelf, files: Sequence[str], root: str, query: str) -> list[Passage]:
    """The passages most like a query, from the files whose names are most like it; all, where they fit."""
    pools = pools_of(shelf, _likely(shelf, files, root, query))
    everything = [passage for pool in pools for passage in pool.passages]
    if sum(passage.size for passage in everything) <= SIDE_SIZE:
        return everything
    return fitting(nearest(pools, query, _PASSAGES))


def _likely(shelf: Shelf, files: Sequence[str], root: str, query: str) -> Sequence[str]:
    if len(files) <= _FILES_READ:
        return files
    code = shelf.bundle.fact(CodeMap)
    if (key := tuple(files)) not in shelf.file_indexes:
        symbols = {module.path: module.digest.defined_names.split() for module in code.modules} if code else {}
        names = (" ".join([path.removeprefix(root), *symbols.get(path, ())]) for path in files)
        shelf.file_indexes[key] = _index(tuple(names))
    scores = shelf.file_indexes[key].scores(query)
    best = sorted(range(len(files)), key=scores.__getitem__, reverse=True)[:_FILES_READ]
    return [files[position] for position in sorted(best)]


_index = lru_cache(maxsize=64)(EvenIndex)


def held_to(
    shelf: Shelf,
    subject: str,
    design: Sequence[Passage],
    files: Sequence[str],
    root: str,
    hint: str = "",
    **details: str | int,
) -> Entries:
    """Each part of some design text, with the code most like it."""
    for part in batches(design, SIDE_SIZE):
        if code := sample(shelf, files, root, f"{words_of(part)} {hint}"):
            yield from shelf.ask(subject, code, part, root, "", **details)
        else:
            yield Unchecked(f"no code was found that bears on {subject}")


def describes(topic: Topic) -> Condition:
    def condition(built: Implementation) -> bool:
        return topic in built.sections

    return condition


def section_of(built: Implementation, topic: Topic, shelf: Shelf) -> list[Passage]:
    return shelf.within(built.sections[topic]) if topic in built.sections else []
