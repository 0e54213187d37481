"""Who must run again when an answer from the disk changes."""

import sys
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from specloom.read.similar_paths import subject
from specloom.text import paths

Node = TypeVar("Node", bound=Hashable)

# A question is one of these marks followed by its subject.
TEXT, ENTRY, CHILDREN, UNDER, NAMED, LIKE, TOPIC = "t", "e", "c", "u", "n", "l", "x"
WHOLE = "w"  # Beside TEXT, where the text itself was used and not only something derived from it.
ANYTHING = "*"  # Told to listeners when no answer can be trusted.


def questions_about_move(path: str) -> list[str]:
    """The questions whose answer changes when a path comes or goes."""
    under = [UNDER + folder for folder in (path, *paths.ancestors(path))]
    names = [NAMED + paths.name(path), LIKE + subject(path), LIKE + subject(paths.parent(path))]
    return [TEXT + path, ENTRY + path, CHILDREN + path, CHILDREN + paths.parent(path), *names, *under]


class Dependencies(Generic[Node]):
    def __init__(self) -> None:
        self._asked: dict[Node, tuple[str, ...]] = {}
        self._askers: dict[str, set[Node]] = defaultdict(set)

    def record(self, node: Node, questions: set[str]) -> None:
        before = self._asked.pop(node, ())
        for question in before:
            if question not in questions:
                self._askers[question].discard(node)
                if not self._askers[question]:
                    del self._askers[question]
        if questions:
            self._asked[node] = tuple(map(sys.intern, questions))
            for question in self._asked[node]:
                self._askers[question].add(node)

    def askers(self, questions: Iterable[str]) -> set[Node]:
        return {node for question in questions for node in self._askers.get(question, ())}
