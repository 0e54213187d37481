"""C#."""

from collections.abc import Iterator

import tree_sitter_c_sharp
from tree_sitter import Node

from specloom.code.facts import Definition, Import, SourceFile
from specloom.code.parsers.syntax import Syntax, descendants
from specloom.text import regex

_PATTERNS = """
(using_directive) @using
[(namespace_declaration) (file_scoped_namespace_declaration)] @namespace
[(qualified_name) (member_access_expression)] @qualified
[(class_declaration) (struct_declaration) (record_declaration) (interface_declaration) (enum_declaration)
 (delegate_declaration) (method_declaration)] @definition
(comment) @comment
"""
_KINDS = {
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "delegate_declaration": "type",
    "method_declaration": "method",
}
_DOTTED = regex(r"(?:global::)?(\w+(?:\.\w+)*)")
_TEST = regex(r"(?:Fact|Theory|Test|TestCase|TestMethod|DataTestMethod)\b")
_TYPE_NAME = regex(r"\b[A-Z]\w*")


def read(path: str, text: str) -> SourceFile:
    syntax = Syntax(tree_sitter_c_sharp.language, _PATTERNS, text)
    namespaces = syntax.captured("namespace")
    types = (node for node in syntax.outermost("definition") if node.type != "method_declaration")
    return SourceFile(
        imports=tuple(sorted(_imports(syntax, namespaces), key=lambda found: found.place)),
        definitions=tuple(_definitions(syntax)),
        comments=syntax.snippets(syntax.captured("comment")),
        tests=syntax.snippets(_tests(syntax)),
        declares=tuple((_scope(syntax, namespaces, node), syntax.field(node, "name")) for node in types),
        mentions=frozenset(_TYPE_NAME.findall(text)),
    )


def _scope(syntax: Syntax, namespaces: list[Node], node: Node) -> str:
    return ".".join(
        syntax.field(namespace, "name")
        for namespace in namespaces
        if namespace.start_byte <= node.start_byte
        and (node.start_byte < namespace.end_byte or namespace.type.startswith("file_scoped"))
    )


def _imports(syntax: Syntax, namespaces: list[Node]) -> Iterator[Import]:
    usings = syntax.captured("using")
    for using in usings:
        names = [child for child in using.named_children if child.type != "comment"]
        if names and (match := _DOTTED.match(syntax.text(names[-1]))):
            yield Import(match[1], syntax.place(using), scope=_scope(syntax, namespaces, using))
    headers = [name for namespace in namespaces for name in namespace.children_by_field_name("name")]
    for node in syntax.outermost("qualified", outside=[*usings, *headers]):
        match = _DOTTED.match(syntax.text(node))
        if match and "." in match[1] and match[1][0].isupper():
            yield Import(match[1], syntax.place(node), scope=_scope(syntax, namespaces, node), inline=True)


def _definitions(syntax: Syntax) -> Iterator[Definition]:
    for node in syntax.captured("definition"):
        words = {syntax.text(child) for child in node.children if child.type == "modifier"}
        kind = _KINDS.get(node.type, "class")
        abstract = kind == "class" and "abstract" in words
        for name in node.children_by_field_name("name"):
            yield syntax.definition(name, kind, exported="public" in words, abstract=abstract)


def _tests(syntax: Syntax) -> Iterator[Node]:
    for node in syntax.captured("definition"):
        lists = [child for child in node.children if child.type == "attribute_list"]
        markers = [marker for held in lists for marker in held.named_children if _TEST.match(syntax.text(marker))]
        if markers:
            yield from node.children_by_field_name("name")
            yield from (literal for marker in markers for literal in descendants(marker, "string_literal"))
