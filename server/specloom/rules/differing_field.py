import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from specloom.model import Basis, Bundle, Fix, Pass, Related, Report, Severity
from specloom.read.entities import Definitions, EntityField, definitions_of, name_key
from specloom.read.entities.namesakes import Member, Namesakes, namesakes_in
from specloom.read.entities.shapes import is_timestamp
from specloom.read.entities.stated import bare_type, kind_of
from specloom.rules.fields import default_fixes, differ, place, unread
from specloom.rules.registry import Results, rule
from specloom.rules.stages import is_unfinished
from specloom.text import regex

_PARTS = {"default": "the default", "longest": "a longest length of", "least": "a minimum of", "most": "a maximum of"}
_WHOLE_NUMBER = regex(r"int|integer|int32|i32|u32", re.IGNORECASE)
_NO_UUID = regex(r"VARCHAR\((?!3[26]\))\d+\)|INTEGER|BIGINT")  # 32 or 36 characters are a UUID's text.


@rule("differing-field", Pass.INCONSISTENCY, Severity.MEDIUM, basis=Basis.APPROXIMATE, when=is_unfinished, lapses=True)
def differing_field(bundle: Bundle) -> Results:
    """One field or setting has a different default, limit or type in two places.

    Fields are compared within one entity, and environment variables across the bundle. Types differ when one is text
    and the other a whole number or a boolean, or when a key such as `shelf_id` is a UUID in one place, and a column of
    integers or of other text in another.

    ## Why it matters
    The code will follow whichever its author happens to read.

    ## Fix
    Change either to the other. Only you know which is right, so each plain default has a fix.
    """
    files = definitions_of(bundle)
    yield from _differences(files)
    yield from unread(files)


@lru_cache(maxsize=8)  # An edit to the tasks changes no definition.
def _differences(files: tuple[Definitions, ...]) -> list[Report]:
    namesakes = namesakes_in(files)
    within = (report for group in namesakes.same_fields() for report in _other_parts(group))
    return [*within, *_other_keys(namesakes, files)]


def _other_parts(group: Sequence[Member]) -> Iterator[Report]:
    for part, phrase in _PARTS.items():
        said = [(each, value) for each in group if (value := getattr(each.field.stated, part))]
        if differing := next((pair for pair in said[1:] if differ(said[0][1], pair[1])), None):
            (first, wanted), (other, given) = said[0], differing
            fixes = (
                [*default_fixes(other.field, wanted), *default_fixes(first.field, given)] if part == "default" else []
            )
            yield _difference(other.label, other.field, first.field, f"has {phrase} {given}", wanted, fixes)
    typed = [each for each in group if kind_of(each.field.stated.type) and not is_timestamp(each.field.name)]
    if unlike := next((each for each in typed[1:] if _are_unlike(typed[0].field, each.field)), None):
        first = typed[0]
        yield _difference(
            unlike.label, unlike.field, first.field, f"is {unlike.field.stated.type}", first.field.stated.type
        )


def _are_unlike(*fields: EntityField) -> bool:
    types = {kind_of(each.stated.type): bare_type(each.stated.type) for each in fields}
    is_plain = "boolean" in types or bool(_WHOLE_NUMBER.fullmatch(types.get("number", "")))
    return "text" in types and is_plain


def _other_keys(namesakes: Namesakes, files: tuple[Definitions, ...]) -> Iterator[Report]:
    """A key has one type in all the tables that hold it."""
    keys: dict[str, list[EntityField]] = defaultdict(list)
    fields = [field for entity, field in namesakes.members if not entity.is_one_version]
    for field in (*fields, *(column for each in files for column in each.columns)):
        if field.name.endswith(("_id", "Id")) and len(field.name) > 3:
            keys[name_key(field.name)].append(field)
    for group in keys.values():
        uuids = [each for each in group if kind_of(each.stated.type) == "UUID"]
        if uuids and (column := next((each for each in group if _NO_UUID.fullmatch(each.stated.type)), None)):
            first, *others = uuids
            report = _difference(first.name, first, column, f"is {first.stated.type}", column.stated.type)
            yield replace(
                report, related=[*report.related, *(Related(e.span, "It is a UUID here too") for e in others)]
            )


def _difference(
    label: str, field: EntityField, other: EntityField, claim: str, wanted: str, fixes: Sequence[Fix] = ()
) -> Report:
    return Report(
        field.span,
        f"{label} {claim} here, but {wanted} in {place(other.span, field.span)}",
        f"Change it to {wanted}, or change the other",
        fixes,
        [Related(other.span, f"Here it is {wanted}")],
    )
