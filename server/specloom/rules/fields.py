"""What the rules on entities and their fields share."""

import re
from collections.abc import Iterator

from specloom.model import Fix, Unchecked
from specloom.read.entities import Definitions, EntityField, name_key
from specloom.text import Edit, Span, paths, regex

_NUMBER = regex(r"-?\d+(?:[,_]\d{3})*(?:\.\d+)?")


def unread(files: tuple[Definitions, ...]) -> list[Unchecked]:
    return [Unchecked(each.fault) for each in files if each.fault]


def differ(one: str, other: str) -> bool:
    """A number is held only against a number, as 0 may be `false` or an enumeration's first member."""
    numbers = [float(re.sub("[,_]", "", each)) for each in (one, other) if _NUMBER.fullmatch(each)]
    return len(set(numbers)) > 1 if numbers else name_key(one) != name_key(other)


def default_fixes(field: EntityField, default: str) -> Iterator[Fix]:
    """Only to a plain word or number, which needs no quoting in any language."""
    if values := field.stated.values:  # As the field itself spells it.
        default = next((each for each in values if not differ(each, default)), "")
    if field.default_span and re.fullmatch(r"[\w.-]+", default):
        if default.lower() in ("true", "false"):
            default = default.title() if field.stated.default.istitle() else default.lower()
        title = f"Change the default in {paths.name(field.span.path)} to {default}"
        yield Fix.of(title, Edit(field.default_span, default))


def place(span: Span, seen_from: Span) -> str:
    return "another definition" if span.path == seen_from.path else paths.name(span.path)
