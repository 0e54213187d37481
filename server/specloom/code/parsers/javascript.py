"""JavaScript and TypeScript."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from tree_sitter import Node

from specloom.code.facts import Definition, SourceFile
from specloom.code.languages import is_declaration
from specloom.code.parsers import components
from specloom.code.parsers.javascript_imports import PATTERNS, TYPESCRIPT_PATTERNS, first_argument, imports
from specloom.code.parsers.syntax import Syntax, descendants
from specloom.text import regex

_PATTERNS = f"""{PATTERNS}
(method_definition name: (property_identifier) @method)
(comment) @comment
"""
_KINDS = {
    "class": "class",
    "class_declaration": "class",
    "abstract_class_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "type_alias_declaration": "type",
    "function_declaration": "function",
    "function_signature": "function",
    "generator_function_declaration": "function",
    "internal_module": "module",
    "variable_declarator": "variable",
}
_WRAPPERS = ("export_statement", "ambient_declaration", "lexical_declaration", "variable_declaration")
_TEST_CALL = regex(r"(?:[xf]?(?:it|test|describe)|suite|context|specify|Deno\.test)(?![\w$])")
_COMMONJS_EXPORT = regex(r"(?:module\.)?exports\b")


def read(path: str, text: str) -> SourceFile:
    extension = path.rpartition(".")[2].lower()
    if extension not in ("vue", "svelte", "astro"):
        return _read_script(text, extension, only_types=is_declaration(path))
    component = components.split(text, has_front_matter=extension == "astro")
    file = _read_script(component.code, component.dialect)
    return replace(
        file,
        imports=tuple(sorted([*file.imports, *component.imports], key=lambda each: each.place)),
        comments=tuple(sorted([*file.comments, *component.comments], key=lambda each: each.place)),
    )


def _read_script(text: str, dialect: str, *, only_types: bool = False) -> SourceFile:
    is_javascript = "js" in dialect
    syntax = Syntax(_grammar(dialect), _PATTERNS + ("" if is_javascript else TYPESCRIPT_PATTERNS), text)
    comments = syntax.snippets(syntax.captured("comment"))
    found = sorted(imports(syntax, comments, has_jsdoc_types=is_javascript), key=lambda each: each.place)
    if only_types:
        found = [replace(each, type_only=True) for each in found]
    tests = (call for call in syntax.captured("call") if _TEST_CALL.match(syntax.field(call, "function")))
    return SourceFile(
        imports=tuple(found),
        definitions=tuple(sorted(_definitions(syntax), key=lambda definition: definition.place)),
        comments=comments,
        tests=syntax.snippets(name for name in map(first_argument, tests) if name.type.endswith("string")),
        declares=tuple(("", syntax.text(name)[1:-1]) for name in syntax.captured("ambient")),
    )


def _grammar(dialect: str) -> Callable[[], object]:
    if "js" in dialect:
        import tree_sitter_javascript

        return tree_sitter_javascript.language
    import tree_sitter_typescript

    return tree_sitter_typescript.language_tsx if dialect == "tsx" else tree_sitter_typescript.language_typescript


def _definitions(syntax: Syntax) -> Iterator[Definition]:
    listed = {syntax.text(name): name for node in syntax.root.named_children for name in _listed(syntax, node)}
    defined = set()
    for statement in syntax.root.named_children:
        for node in _declarations(statement):
            name = node.child_by_field_name("name")
            if name is None or name.type.endswith("pattern"):
                continue
            defined.add(syntax.text(name))
            exported = statement.type == "export_statement" or syntax.text(name) in listed
            yield syntax.definition(name, _kind(node), exported=exported, abstract=_is_abstract(node))
    for text, name in listed.items():
        if text not in defined:
            yield syntax.definition(name, "variable", exported=True)
    for name in syntax.captured("method"):
        yield syntax.definition(name, "method", exported=not syntax.text(name).startswith("_"))


def _declarations(node: Node) -> Iterator[Node]:
    if node.type in _KINDS:
        yield node
    elif node.type in _WRAPPERS:
        for child in node.named_children:
            yield from _declarations(child)


def _kind(node: Node) -> str:
    value = node.child_by_field_name("value")
    if node.type == "variable_declarator" and value and value.type in ("arrow_function", "function_expression"):
        return "function"
    return _KINDS[node.type]


def _is_abstract(node: Node) -> bool:
    value = node.child_by_field_name("value")
    is_shape = node.type == "type_alias_declaration" and value and value.type in ("object_type", "function_type")
    return bool(is_shape) or node.type == "abstract_class_declaration"


def _listed(syntax: Syntax, statement: Node) -> Iterator[Node]:
    """The names that a statement exports without declaring them."""
    if statement.type == "export_statement" and not statement.child_by_field_name("declaration"):
        value = statement.child_by_field_name("value")
        if value is None:
            for specifier in descendants(statement, "export_specifier"):
                yield from descendants(specifier, "identifier")
        elif value.type == "identifier":
            yield value
    elif statement.type == "expression_statement" and _COMMONJS_EXPORT.match(syntax.text(statement)):
        left, right = (statement.children[0].child_by_field_name(side) for side in ("left", "right"))
        if left is None or right is None:
            return
        if syntax.text(left) != "module.exports":
            yield from left.children_by_field_name("property")
        elif right.type == "object":
            keys = (entry.child_by_field_name("key") or entry for entry in right.named_children)
            yield from (key for key in keys if key.type.endswith("identifier"))
        elif right.type == "identifier":
            yield right
        else:
            yield from right.children_by_field_name("name")
