"""Java."""

from collections.abc import Iterator

import tree_sitter_java
from tree_sitter import Node

from specloom.code.facts import Definition, Import, SourceFile
from specloom.code.parsers.syntax import Syntax, descendants
from specloom.text import regex

_PATTERNS = """
(import_declaration) @import
(package_declaration) @package
[(scoped_type_identifier) (scoped_identifier) (field_access)] @qualified
[(class_declaration) (record_declaration) (interface_declaration) (annotation_type_declaration) (enum_declaration)
 (method_declaration)] @definition
[(line_comment) (block_comment)] @comment
"""
_KINDS = {
    "interface_declaration": "interface",
    "annotation_type_declaration": "type",
    "enum_declaration": "enum",
    "method_declaration": "method",
}
_QUALIFIED_TYPE = regex(r"(?:[a-z_]\w*+\.)++[A-Z]\w*")
_TEST = regex(r"@(?:\w*Test|TestFactory|DisplayName)\b")
_TYPE_NAME = regex(r"\b[A-Z]\w*")


def read(path: str, text: str) -> SourceFile:
    syntax = Syntax(tree_sitter_java.language, _PATTERNS, text)
    package = "".join(_dotted(syntax, node) for node in syntax.captured("package")[:1])
    imports = tuple(_imports(syntax))
    types = (node for node in syntax.captured("definition") if node.parent == syntax.root)
    has_wildcard = any(found.module.endswith("*") for found in imports)
    return SourceFile(
        imports=imports,
        definitions=tuple(_definitions(syntax)),
        comments=syntax.snippets(syntax.captured("comment")),
        tests=syntax.snippets(_tests(syntax)),
        declares=tuple((package, syntax.field(node, "name")) for node in types),
        mentions=frozenset(_TYPE_NAME.findall(text) if has_wildcard else ()),
    )


def _dotted(syntax: Syntax, statement: Node) -> str:
    parts = (child for child in statement.named_children if child.type.endswith(("identifier", "asterisk")))
    return "".join(".".join(map(syntax.text, parts)).split())


def _imports(syntax: Syntax) -> Iterator[Import]:
    statements = syntax.captured("import")
    for statement in statements:
        yield Import(_dotted(syntax, statement), syntax.place(statement))
    for node in syntax.outermost("qualified", outside=[*statements, *syntax.captured("package")]):
        if match := _QUALIFIED_TYPE.match(syntax.text(node)):
            yield Import(match[0], syntax.place(node), inline=True)


def _modifiers(node: Node) -> list[Node]:
    return node.children[0].children if node.children[0].type == "modifiers" else []


def _definitions(syntax: Syntax) -> Iterator[Definition]:
    for node in syntax.captured("definition"):
        words = {modifier.type for modifier in _modifiers(node)}
        exported = "public" in words or (node.parent is not None and node.parent.type == "interface_body")
        kind = _KINDS.get(node.type, "class")
        for name in node.children_by_field_name("name"):
            yield syntax.definition(name, kind, exported=exported, abstract=kind == "class" and "abstract" in words)


def _tests(syntax: Syntax) -> Iterator[Node]:
    for node in syntax.captured("definition"):
        markers = [modifier for modifier in _modifiers(node) if _TEST.match(syntax.text(modifier))]
        if markers:
            yield from node.children_by_field_name("name")
            yield from (literal for marker in markers for literal in descendants(marker, "string_literal"))
