"""A thin layer over tree-sitter that speaks in text and places."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from specloom.code.facts import Definition, Place, Snippet
from specloom.code.positions import Positions

# Bounds the work on absurdly nested input. No real declaration lies deeper.
_MAX_DEPTH = 200
# Processor time for a file, and more for each byte. Sound code parses some twenty times faster.
PARSE_SECONDS = 0.5
_SECONDS_PER_BYTE = 2.5e-6
_CHUNK = 128  # The clock is read once for each, and one byte of broken code can take milliseconds.
_MAX_STRAY_TOKENS = 5000


@cache
def _compile(grammar: Callable[[], object], patterns: str) -> tuple[Language, Query]:
    language = Language(grammar())
    return language, Query(language, patterns)


class _TimedText:
    """Recovering from thousands of syntax errors takes quadratic time or worse, so the text ends once time is up."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._last = time.thread_time()
        self._deadline = self._last + PARSE_SECONDS + _SECONDS_PER_BYTE * len(data)
        self._longest_pause = 0.0  # Not counted, as it may be the garbage collector's.
        self.is_cut = False

    def read(self, offset: int, _point: object) -> bytes:
        now = time.thread_time()
        self._longest_pause, self._last = max(self._longest_pause, now - self._last), now
        self.is_cut = self.is_cut or now - self._longest_pause >= self._deadline
        return b"" if self.is_cut else self._data[offset : offset + _CHUNK]


def _parse(language: Language, data: bytes) -> Node:
    text = _TimedText(data)
    root = Parser(language).parse(text.read).root_node
    if text.is_cut or _has_run_of_stray_tokens(root):
        raise TimeoutError
    return root


def _has_run_of_stray_tokens(root: Node) -> bool:
    """A query takes quadratic time over the tokens of one error, and cannot be stopped."""
    pending = [root] if root.has_error else []
    for node in pending:
        if node.is_error and node.child_count - node.named_child_count > _MAX_STRAY_TOKENS:
            return True
        pending.extend(child for child in node.children if child.has_error)
    return False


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

    def only_types(self, statement: Node, names: Sequence[str], is_type: Callable[[Node], bool]) -> bool:
        """Whether the names that an import binds are each used further down, and never but as a type."""
        if not names or not all(name[:1].isupper() for name in names):
            return False
        for name in names:
            nodes = self._words(name, statement.end_byte)
            if (first := next(nodes, None)) is None or not all(map(is_type, chain([first], nodes))):
                return False
        return True

    def _words(self, name: str, start: int) -> Iterator[Node]:
        word = name.encode()
        while (start := self._data.find(word, start)) >= 0:
            node = self.root.descendant_for_byte_range(start, start := start + len(word))
            if node and node.type.endswith("identifier") and node.end_byte - node.start_byte == len(word):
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
