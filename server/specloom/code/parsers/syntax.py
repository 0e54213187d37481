"""A thin layer over tree-sitter that speaks in text and places."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from specloom.code.facts import Definition, Place, Snippet
from specloom.code.positions import Positions

# Bounds the work on absurdly nested input. No real declaration lies deeper.
_MAX_DEPTH = 200
PARSE_SECONDS = 3.0  # Of processor time. The largest file that we read parses in a fraction of it.
_CHUNK = 1024


@cache
def _compile(grammar: Callable[[], object], patterns: str) -> tuple[Language, Query]:
    language = Language(grammar())
    return language, Query(language, patterns)


def _parse(language: Language, data: bytes) -> Node:
    """Recovering from thousands of syntax errors takes quadratic time, so the text ends early once time is up."""
    deadline = time.thread_time() + PARSE_SECONDS

    def read(offset: int, _point: object) -> bytes:
        return data[offset : offset + _CHUNK] if time.thread_time() < deadline else b""

    root = Parser(language).parse(read).root_node
    if time.thread_time() >= deadline:
        raise TimeoutError
    return root


class Syntax:
    """A parsed file, with the nodes that a query captured in it."""

    def __init__(self, grammar: Callable[[], object], patterns: str, text: str) -> None:
        language, query = _compile(grammar, patterns)
        self._data = text.encode(errors="replace")
        self._positions = Positions(self._data)
        self.root = _parse(language, self._data)
        cursor = QueryCursor(query)
        cursor.set_max_start_depth(_MAX_DEPTH)
        self._captures = defaultdict(list, cursor.captures(self.root))

    def captured(self, name: str) -> list[Node]:
        return sorted(self._captures[name], key=lambda node: (node.start_byte, -node.end_byte))

    def outermost(self, name: str, outside: Iterable[Node] = ()) -> Iterator[Node]:
        """The captured nodes that lie in no other such node, and in none of `outside`."""
        barred = set(outside)
        end = 0
        for node in sorted([*barred, *self._captures[name]], key=lambda node: (node.start_byte, -node.end_byte)):
            if node.start_byte >= end:
                end = node.end_byte
                if node not in barred:
                    yield node

    def text(self, node: Node | None) -> str:
        return self._data[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def field(self, node: Node, name: str) -> str:
        return self.text(node.child_by_field_name(name))

    def place(self, node: Node, last: Node | None = None) -> Place:
        return self._positions.place(node.start_byte, (last or node).end_byte)

    def statement_place(self, statement: Node, module: Node) -> Place:
        """The whole statement where it fits on a line; otherwise the module's name."""
        place = self.place(statement)
        return place if place.line == place.end_line else self.place(module)

    def snippet(self, node: Node) -> Snippet:
        text = self.text(node)
        excess = len(text) - len(text.rstrip("\r\n"))
        return Snippet(text.rstrip("\r\n"), self._positions.place(node.start_byte, node.end_byte - excess))

    def snippets(self, nodes: Iterable[Node]) -> tuple[Snippet, ...]:
        return tuple(sorted(map(self.snippet, nodes), key=lambda snippet: snippet.place))

    def definition(self, name: Node, kind: str, *, exported: bool, abstract: bool = False) -> Definition:
        return Definition(self.text(name), kind, self.place(name), exported, abstract or kind == "interface")


def ancestors(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent is not None:
        yield parent
        parent = parent.parent


def descendants(node: Node, *types: str) -> Iterator[Node]:
    """The nodes of these types under `node`, in order, without looking inside them."""
    pending = node.named_children[::-1]
    while pending:
        child = pending.pop()
        if child.type in types:
            yield child
        else:
            pending.extend(child.named_children[::-1])
