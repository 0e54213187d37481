"""Go."""

from collections.abc import Iterator

import tree_sitter_go
from tree_sitter import Node

from specloom.code.facts import Definition, Import, SourceFile
from specloom.code.parsers.syntax import Syntax, descendants

_PATTERNS = """
(import_spec path: (_) @import)
(call_expression
  function: (selector_expression)
  arguments: (argument_list . (interpreted_string_literal) @subtest (func_literal)))
(comment) @comment
"""
_FUNCTIONS = {"function_declaration": "function", "method_declaration": "method"}
_TYPES = {"interface_type": "interface", "struct_type": "class"}


def read(path: str, text: str) -> SourceFile:
    syntax = Syntax(tree_sitter_go.language, _PATTERNS, text)
    functions = (node for node in syntax.root.named_children if node.type in _FUNCTIONS)
    names = (name for node in functions for name in node.children_by_field_name("name"))
    tests = [name for name in names if syntax.text(name).startswith(("Test", "Benchmark", "Fuzz"))]
    subtests = [name for name in syntax.captured("subtest") if _is_run(syntax, name)]
    return SourceFile(
        imports=tuple(Import(syntax.text(node)[1:-1], syntax.place(node)) for node in syntax.captured("import")),
        definitions=tuple(_definitions(syntax)),
        comments=syntax.snippets(syntax.captured("comment")),
        tests=syntax.snippets([*tests, *subtests] if tests else []),
    )


def _is_run(syntax: Syntax, argument: Node) -> bool:
    call = argument.parent and argument.parent.parent
    return call is not None and syntax.field(call, "function").endswith(".Run")


def _definitions(syntax: Syntax) -> Iterator[Definition]:
    for node in descendants(syntax.root, *_FUNCTIONS, "type_spec", "type_alias", "var_spec", "const_spec"):
        kind = _FUNCTIONS.get(node.type, "variable")
        if node.type.startswith("type") and (shape := node.child_by_field_name("type")):
            kind = _TYPES.get(shape.type, "type")
        for name in node.children_by_field_name("name"):
            if name.is_named:
                yield syntax.definition(name, kind, exported=syntax.text(name)[:1].isupper())
