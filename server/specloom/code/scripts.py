"""The package scripts and `make` targets that a project defines."""

import re
from typing import NamedTuple

from specloom.code.manifests import first_string, load_json, place_of, strings, table
from specloom.text import Source, Span, regex

MAKEFILES = ("Makefile", "makefile", "GNUmakefile")
_RULE = regex(r"^(?![\t#])([^:=#\n]++)::?(?![:=])", re.MULTILINE)
_INCLUDE = regex(r"^[ -]*+s?include[ \t]++(?!\S*\.env\b)|\$\(eval\b|^\.DEFAULT:", re.MULTILINE)


class Scripts(NamedTuple):
    names: frozenset[str]
    span: Span
    is_complete: bool = True  # False where there may be more than the file shows.


class Package(NamedTuple):
    name: str
    scripts: Scripts
    manager: tuple[str, Span] | None  # From `packageManager`.


def package_of(source: Source) -> Package:
    data = load_json(source.text)

    def place(key: str) -> Span:
        return source.span_of(*place_of(key, source.text))

    scripts = Scripts(frozenset(table(data, "scripts")), place("scripts"), bool(data))
    managers = ((each.partition("@")[0], place("packageManager")) for each in strings(data.get("packageManager")))
    return Package(first_string(data.get("name")), scripts, next(managers, None))


def scripts_of(source: Source) -> Scripts:
    return package_of(source).scripts


def targets_of(source: Source) -> Scripts:
    names = frozenset(name for rule in _RULE.finditer(source.text) for name in rule[1].split())
    # A name with a variable in it is mostly a file, unless it is declared to be none.
    is_computed = any("%" in name and "." not in name for name in names) or re.search(r"\.PHONY.*\$", source.text)
    return Scripts(names, Span.point(source.path), bool(names) and not is_computed and not _INCLUDE.search(source.text))
