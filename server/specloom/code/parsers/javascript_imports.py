"""The ways in which JavaScript and TypeScript depend on another file."""

from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from specloom.code.facts import Import, Snippet
from specloom.code.languages import language_of
from specloom.code.parsers.syntax import Syntax, descendants
from specloom.text import regex

# The grammars do not know `export … from "x" with {…}`, and leave its tokens in an error.
PATTERNS = """
[(import_statement) (export_statement source: (string))] @import
(ERROR "from" . (string) @stray_source)
(call_expression arguments: (arguments . [(string) (template_string) (array) (comment)])) @call
(new_expression arguments: (arguments . [(string) (template_string)] . (member_expression) .)) @new
"""
TYPESCRIPT_PATTERNS = """
(import_alias) @alias
(module name: (string) @ambient)
"""
_LOADERS = frozenset({"import", "require", "module.require", "require.resolve", "import.meta.resolve"})
_PROMISE_METHODS = frozenset({"then", "catch", "finally"})
_TYPE_HOLDERS = frozenset({"type_query", "type_annotation", "type_alias_declaration", "type_arguments"})
_REFERENCE = regex(r"""///\s*<reference\s+(path|types)\s*=\s*["']([^"'\n]+)["'][^>\n]*>?""")
_JSDOC_IMPORT = regex(r"""(?<![\w`])@import\s[^@"'`]*?\bfrom\s*(["']([^"'\n]+)["'])""")
_JSDOC_TYPE = regex(r"@(?!example)\w+\s*\{(?!@)(?:[^@]|(?<=[\"'])@)*+")
_TYPE_IMPORT = regex(r"""[{}]|\bimport\([ \t]*["']([^"'\n]+)["'][ \t]*\)?""")


def imports(syntax: Syntax, comments: tuple[Snippet, ...], *, has_jsdoc_types: bool) -> Iterator[Import]:
    for statement in syntax.captured("import"):
        yield from _static(syntax, statement)
    for source in syntax.captured("stray_source"):
        yield Import(syntax.text(source)[1:-1], syntax.place(source))
    for alias in syntax.captured("alias"):
        yield from _exported_require(syntax, alias)
    for call in syntax.captured("call"):
        yield from _called(syntax, call)
    for construction in syntax.captured("new"):
        yield from _url(syntax, construction)
    for name in syntax.captured("ambient"):
        if (module := syntax.text(name)[1:-1]).startswith("."):
            yield Import(module, syntax.place(name), type_only=True)
    for comment in comments:
        if match := _REFERENCE.match(comment.text):
            module = _as_relative(match[2]) if match[1] == "path" else match[2]
            yield Import(module, comment.place, type_only=True)
        elif has_jsdoc_types and comment.text.startswith("/**") and "import" in comment.text:
            yield from _in_jsdoc(comment)


def first_argument(call: Node) -> Node:
    arguments = call.child_by_field_name("arguments") or call
    return next((node for node in arguments.named_children if node.type != "comment"), arguments)


def _literal(syntax: Syntax, node: Node) -> str:
    """A string's content, or nothing if it is computed."""
    text = syntax.text(node)
    return text[1:-1] if node.type in ("string", "template_string") and "${" not in text else ""


def _as_relative(path: str) -> str:
    return path if path.startswith(("./", "../", "/")) else f"./{path}"


def _static(syntax: Syntax, statement: Node) -> Iterator[Import]:
    source = statement.child_by_field_name("source") or next(descendants(statement, "string"), None)
    if source is None:
        return
    bindings = list(descendants(statement, "import_specifier", "export_specifier", "identifier"))
    names = tuple(syntax.field(binding, "name") for binding in bindings if binding.type != "identifier")
    unmarked = [each for each in bindings if each.child_count < 2 or each.children[0].type != "type"]
    local = [syntax.field(each, "alias") or syntax.text(each) for each in unmarked]
    is_type = (
        _is_marked_type(syntax, statement.children[1])
        or (bool(bindings) and not unmarked)
        or (statement.type == "import_statement" and syntax.only_types(statement, local, _is_type))
    )
    yield Import(syntax.text(source)[1:-1], syntax.statement_place(statement, source), names, type_only=is_type)


def _is_type(word: Node) -> bool:
    return word.type == "type_identifier" or (word.parent is not None and word.parent.type == "nested_type_identifier")


def _is_marked_type(syntax: Syntax, word: Node) -> bool:
    """In `import type from "x"` the word is a name."""
    return word.type != "import_clause" and syntax.text(word) == "type"


def _exported_require(syntax: Syntax, alias: Node) -> Iterator[Import]:
    """The grammar ends `export import x = require("x")` before the bracket."""
    rest = alias.parent and alias.parent.next_named_sibling
    if rest is not None and syntax.text(alias).endswith("require"):
        for source in descendants(rest, "string"):
            yield Import(syntax.text(source)[1:-1], syntax.place(source))


def _called(syntax: Syntax, call: Node) -> Iterator[Import]:
    callee, argument = syntax.field(call, "function"), first_argument(call)
    if callee in _LOADERS and (module := _literal(syntax, argument)):
        found = Import(module, syntax.statement_place(call, argument))
        yield _in_type_position(syntax, call, found) if callee == "import" else found
    elif callee == "import.meta.glob":
        for node in argument.named_children if argument.type == "array" else [argument]:
            if (pattern := _literal(syntax, node)) and not pattern.startswith("!"):
                yield Import(pattern, syntax.place(node), inline=True)


def _in_type_position(syntax: Syntax, call: Node, found: Import) -> Import:
    """The grammar often takes such a type for an expression, so its neighbours tell: a promise has few members."""
    holder = call.parent or call
    if holder.type == "member_expression" and (member := syntax.field(holder, "property")) not in _PROMISE_METHODS:
        return replace(found, names=(member,), type_only=True)
    return replace(found, type_only=holder.type in _TYPE_HOLDERS or syntax.text(call.prev_sibling) == "typeof")


def _url(syntax: Syntax, construction: Node) -> Iterator[Import]:
    """`new URL("./worker.ts", import.meta.url)`. It may as well name a folder or data, which is no import."""
    argument = first_argument(construction)
    path = _literal(syntax, argument)
    is_beside = syntax.text(argument.next_named_sibling) == "import.meta.url"
    if is_beside and syntax.field(construction, "constructor") == "URL" and language_of(path):
        yield Import(_as_relative(path), syntax.statement_place(construction, argument), inline=True)


def _in_jsdoc(comment: Snippet) -> Iterator[Import]:
    for match in _JSDOC_IMPORT.finditer(comment.text):
        yield Import(match[2], comment.place_of(*match.span(1)), type_only=True)
    for tag in _JSDOC_TYPE.finditer(comment.text):
        depth = 0
        for token in _TYPE_IMPORT.finditer(comment.text, *tag.span()):
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if not depth:
                break
            if token[1]:
                yield Import(token[1], comment.place_of(*token.span()), type_only=True)
