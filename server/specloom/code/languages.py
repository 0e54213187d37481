"""Which language a file is in, and how that language writes comments."""

import posixpath
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Language:
    name: str
    family: str = ""
    """The parser and resolver that serve it. Empty where only comments are read."""
    line_comments: tuple[str, ...] = ("//",)
    block_comment: tuple[str, str] | None = ("/*", "*/")


def _hash(name: str) -> Language:
    return Language(name, line_comments=("#",), block_comment=None)


_LANGUAGES = {
    "py pyi": Language("Python", "python", ("#",), None),
    "js jsx mjs cjs": Language("JavaScript", "javascript"),
    "ts tsx mts cts": Language("TypeScript", "javascript"),
    "go": Language("Go", "go"),
    "rs": Language("Rust", "rust"),
    "java": Language("Java", "java"),
    "cs": Language("C#", "csharp"),
    "c h": Language("C"),
    "cc cpp cxx hh hpp": Language("C++"),
    "m mm": Language("Objective-C"),
    "kt": Language("Kotlin"),
    "scala": Language("Scala"),
    "groovy": Language("Groovy"),
    "swift": Language("Swift"),
    "dart": Language("Dart"),
    "zig": Language("Zig", block_comment=None),
    "vue": Language("Vue", "javascript"),
    "svelte": Language("Svelte", "javascript"),
    "astro": Language("Astro", "javascript"),
    "php": Language("PHP", line_comments=("//", "#")),
    "fs": Language("F#", block_comment=("(*", "*)")),
    "ml": Language("OCaml", line_comments=(), block_comment=("(*", "*)")),
    "lua": Language("Lua", line_comments=("--",), block_comment=("--[[", "]]")),
    "hs": Language("Haskell", line_comments=("--",), block_comment=("{-", "-}")),
    "erl": Language("Erlang", line_comments=("%",), block_comment=None),
    "clj cljs": Language("Clojure", line_comments=(";",), block_comment=None),
    "rb": _hash("Ruby"),
    "ex exs": _hash("Elixir"),
    "pl pm": _hash("Perl"),
    "r": _hash("R"),
    "jl": _hash("Julia"),
    "sh bash": _hash("Shell"),
}
_BY_EXTENSION = {f".{extension}": language for key, language in _LANGUAGES.items() for extension in key.split()}


def language_of(path: str) -> Language | None:
    return _BY_EXTENSION.get(path[path.rfind(".") :].lower())


def without_extension(path: str) -> str:
    """The module that a source file stands for: `a/b.d.ts` gives `a/b`."""
    return posixpath.splitext(path)[0].removesuffix(".d") if language_of(path) else path


def is_declaration(path: str) -> bool:
    """Whether a file holds types alone, and never runs."""
    return path.endswith((".d.ts", ".d.mts", ".d.cts", ".pyi"))
