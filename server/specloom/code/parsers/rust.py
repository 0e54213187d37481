"""Rust."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

import tree_sitter_rust
from tree_sitter import Node

from specloom.code.facts import Definition, Import, SourceFile
from specloom.code.parsers.syntax import Syntax
from specloom.text import regex

_PATTERNS = """
[(use_declaration) (extern_crate_declaration)] @use
(visibility_modifier) @visibility
[(scoped_identifier) (scoped_type_identifier)] @path
(token_tree) @tokens
(attribute_item) @attribute
(mod_item body: (_)) @module
[(struct_item) (union_item) (enum_item) (trait_item) (type_item) (function_item) (const_item) (static_item)
 (mod_item) (macro_definition)] @definition
[(line_comment) (block_comment)] @comment
"""
_KINDS = {
    "struct_item": "class",
    "union_item": "class",
    "enum_item": "enum",
    "trait_item": "interface",
    "type_item": "type",
    "function_item": "function",
    "macro_definition": "function",
    "mod_item": "module",
}
_TEST = regex(r"#\[\s*(?:\w+::)?(?:test|rstest|test_case)\b")
_TEST_BUILD = regex(r"#\[\s*cfg\(\s*(?:all\(\s*)?test\b")
_PLAIN_PATH = regex(r"(?:::)?\w+(?:::\w+)+")
_LOCAL_NAME = regex(r"\b(?:mod|as) (\w+)")  # Also inside macros, where the grammar sees only tokens.
_SEGMENTS = ("identifier", "crate", "super", "self")


class _Regions:
    def __init__(self, nodes: list[Node]) -> None:
        spans = sorted(node.byte_range for node in nodes)
        self._starts = [start for start, _ in spans]
        self._reach = list(accumulate((end for _, end in spans), max))

    def holds(self, node: Node) -> bool:
        index = bisect_right(self._starts, node.start_byte)
        return index > 0 and node.start_byte < self._reach[index - 1]


def read(path: str, text: str) -> SourceFile:
    syntax = Syntax(tree_sitter_rust.language, _PATTERNS, text)
    tests = _marked(syntax, _TEST)
    test_code = _Regions([*tests, *_marked(syntax, _TEST_BUILD)])
    modules = syntax.captured("module")
    imports = (
        Import(
            module.replace("r#", ""),
            syntax.place(first, last),
            scope="::".join(syntax.field(holder, "name") for holder in modules if _holds(holder, first)),
            inline=inline,
            test_only=test_code.holds(first),
        )
        for module, first, last, inline in _paths(syntax)
    )
    return SourceFile(
        imports=tuple(sorted(imports, key=lambda found: found.place)),
        definitions=tuple(_definitions(syntax, test_code)),
        comments=syntax.snippets(syntax.captured("comment")),
        mentions=frozenset(_LOCAL_NAME.findall(text)),
        tests=syntax.snippets({name for item in tests for name in item.children_by_field_name("name")}),
    )


def _holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte < outer.end_byte


def _marked(syntax: Syntax, marker: re.Pattern[str]) -> list[Node]:
    """The items that carry an attribute."""
    items = []
    for attribute in syntax.captured("attribute"):
        item = attribute if marker.match(syntax.text(attribute)) else None
        while item is not None and item.type in ("attribute_item", "line_comment", "block_comment"):
            item = item.next_named_sibling
        if item is not None:
            items.append(item)
    return items


def _paths(syntax: Syntax) -> Iterator[tuple[str, Node, Node, bool]]:
    """Each path with its first and last node, and whether it stands outside a `use`."""
    uses = syntax.captured("use")
    for use in uses:
        if tree := use.child_by_field_name("argument") or use.child_by_field_name("name"):
            leaves = list(_leaves(syntax, tree))
            for module, leaf in leaves:
                shown = use if len(leaves) == 1 and "\n" not in syntax.text(use) else leaf
                yield module, shown, shown, False
    for node in syntax.outermost("path", outside=[*uses, *syntax.captured("visibility")]):
        if match := _PLAIN_PATH.match(syntax.text(node)):
            yield match[0], node, node, True
    for tokens in syntax.captured("tokens"):
        for run in _token_paths(tokens):
            yield "".join(map(syntax.text, run)), run[0], run[-1], True


def _leaves(syntax: Syntax, tree: Node) -> Iterator[tuple[str, Node]]:
    """Flattens `a::{b, c::d}` into `a::b` and `a::c::d`."""
    pending = [("", tree)]
    while pending:
        prefix, node = pending.pop()
        if node.type == "use_list":
            pending.extend((prefix, child) for child in node.named_children if not child.type.endswith("comment"))
        elif node.type == "scoped_use_list":
            inner = f"{prefix}{syntax.field(node, 'path')}::"
            pending.extend((inner, child) for child in node.children_by_field_name("list"))
        else:
            written = syntax.field(node, "path") if node.type == "use_as_clause" else syntax.text(node)
            yield "".join((prefix + written).split()).removesuffix("::self"), node


def _token_paths(tokens: Node) -> Iterator[list[Node]]:
    """A macro's arguments are bare tokens, so paths in them are runs of names and `::`."""
    run: list[Node] = []
    for token in [*tokens.children, tokens]:
        if token.type == "::" if len(run) % 2 else token.type in _SEGMENTS:
            run.append(token)
            continue
        if len(run) > 2:
            yield run if len(run) % 2 else run[:-1]
        run = [token] if token.type in _SEGMENTS else []


def _definitions(syntax: Syntax, test_code: _Regions) -> Iterator[Definition]:
    for node in syntax.captured("definition"):
        name, body = node.child_by_field_name("name"), node.parent
        if name is None or body is None or body.type == "block" or test_code.holds(node):
            continue
        kind = _KINDS.get(node.type, "variable")
        if body.parent is not None and body.parent.type in ("impl_item", "trait_item"):
            if kind != "function":
                continue
            kind = "method"
        yield syntax.definition(name, kind, exported=node.children[0].type == "visibility_modifier")
