"""Python."""

from collections.abc import Iterator
from itertools import pairwise

import tree_sitter_python
from tree_sitter import Node

from specloom.code.facts import Definition, Import, SourceFile
from specloom.code.languages import is_declaration
from specloom.code.parsers.syntax import Syntax, ancestors
from specloom.text import regex

_PATTERNS = """
[(import_statement) (import_from_statement)] @import
[(class_definition) (function_definition) (type_alias_statement)] @definition
(module (expression_statement (assignment left: (identifier) @variable)))
[(comment) (expression_statement . (string) .)] @comment
"""
_ABSTRACT_BASE = regex(r"\b(?:Protocol|ABC|ABCMeta)\b")
_WHEN_CHECKING = regex(r"(?:\w+\.)?TYPE_CHECKING(?: and (?!.*\bor\b).*)?")
_UNLESS_CHECKING = regex(r"not (?:\w+\.)?TYPE_CHECKING")


def read(path: str, text: str) -> SourceFile:
    syntax = Syntax(tree_sitter_python.language, _PATTERNS, text)
    definitions = sorted(_definitions(syntax), key=lambda definition: definition.place)
    names = (node.child_by_field_name("name") for node in syntax.captured("definition"))
    is_stub, has_guard = is_declaration(path), "TYPE_CHECKING" in text
    imports = (
        found
        for node in syntax.captured("import")
        for found in _imports(syntax, node, type_only=is_stub or (has_guard and _is_for_checkers(syntax, node)))
    )
    return SourceFile(
        imports=tuple(imports),
        definitions=tuple(definitions),
        comments=syntax.snippets(syntax.captured("comment")),
        tests=syntax.snippets(name for name in names if name and syntax.text(name).startswith(("test", "Test"))),
    )


def _is_for_checkers(syntax: Syntax, statement: Node) -> bool:
    for inner, holder in pairwise(ancestors(statement)):
        if holder.type in ("if_statement", "elif_clause"):
            guard = _WHEN_CHECKING if inner.type == "block" else _UNLESS_CHECKING
            if guard.fullmatch(syntax.field(holder, "condition").strip("()")):
                return True
    return False


def _is_annotation(word: Node) -> bool:
    return any(holder.type == "type" for holder in ancestors(word))


def _imports(syntax: Syntax, statement: Node, *, type_only: bool) -> Iterator[Import]:
    nodes = [node.child_by_field_name("name") or node for node in statement.children_by_field_name("name")]
    names = ["".join(syntax.text(node).replace("\\", "").split()) for node in nodes]
    if module := statement.child_by_field_name("module_name"):
        place = syntax.statement_place(statement, module)
        local = [syntax.field(node, "alias") or syntax.text(node) for node in statement.children_by_field_name("name")]
        type_only = type_only or syntax.only_types(statement, local, _is_annotation)
        yield Import("".join(syntax.text(module).split()), place, tuple(names), type_only=type_only)
    elif statement.type == "import_statement":
        for name, node in zip(names, nodes, strict=True):
            yield Import(name, syntax.place(statement if len(nodes) == 1 else node), type_only=type_only)


def _definitions(syntax: Syntax) -> Iterator[Definition]:
    for name in syntax.captured("variable"):
        yield _define(syntax, name, "variable")
    for node in syntax.captured("definition"):
        holders = {holder.type for holder in ancestors(node)}
        named = node.child_by_field_name("name") or node.child_by_field_name("left")
        if named is None or "function_definition" in holders:
            continue
        if node.type == "class_definition":
            yield _define(syntax, named, "class", abstract=_is_abstract(syntax, node))
        elif node.type == "type_alias_statement":
            yield _define(syntax, named, "type")
        else:
            yield _define(syntax, named, "method" if "class_definition" in holders else "function")


def _is_abstract(syntax: Syntax, node: Node) -> bool:
    return bool(_ABSTRACT_BASE.search(syntax.field(node, "superclasses"))) or "abstractmethod" in syntax.text(node)


def _define(syntax: Syntax, name: Node, kind: str, *, abstract: bool = False) -> Definition:
    return syntax.definition(name, kind, exported=not syntax.text(name).startswith("_"), abstract=abstract)
