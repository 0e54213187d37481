"""A field's values, held against its other definitions and against its default."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from specloom.model import Basis, Bundle, Pass, Related, Report, Severity
from specloom.read.entities import Definitions, Origin, definitions_of, name_key
from specloom.read.entities.namesakes import Member, Namesakes, namesakes_in
from specloom.rules.fields import default_fixes, differ, place, unread
from specloom.rules.registry import Results, rule
from specloom.rules.stages import is_unbuilt, is_unfinished
from specloom.text import Span, abridged

_STAND_INS = ("all", "any", "auto")  # As a default, these say that the field is left out.
_MOST_FIXES = 6


class _Values(NamedTuple):
    label: str
    span: Span
    values: tuple[str, ...]
    is_sketch: bool = False  # A spec names the states that matter to it, and a design may add more.


@rule("differing-values", Pass.INCONSISTENCY, Severity.MEDIUM, basis=Basis.APPROXIMATE, when=is_unbuilt, lapses=True)
def differing_values(bundle: Bundle) -> Results:
    """One enumeration, or one field of an entity, has different lists of values in two places.

    The places are the spec's key entities, the tables, lists and code of the design and the data model, and the
    contracts, OpenAPI and JSON Schema among them. Case and separators do not count. Samples, lists that share under
    half of their values, and a definition that is shown as the old one are left alone. A design may add to the values
    that a key entity names.

    ## Why it matters
    One side will send or store a value that the other refuses.

    ## Fix
    Give both places the same values, or list them once and name that list in the other place.
    """
    files = definitions_of(bundle)
    yield from _differing_lists(files)
    yield from unread(files)


@rule("default-not-allowed", Pass.INCONSISTENCY, Severity.MEDIUM, when=is_unfinished, lapses=True)
def default_not_allowed(bundle: Bundle) -> Results:
    """A field's default is not among its own values.

    It is exact in an OpenAPI or JSON Schema file under `contracts/`. In Markdown it is approximate, and the list must
    plainly be whole: an enumeration, a union of literals, a `CHECK`, or "one of".

    ## Why it matters
    Whoever leaves the field out gets a value that validation refuses.

    ## Fix
    Add the default to the values, or choose one of them.
    """
    files = definitions_of(bundle)
    yield from _stray_defaults(files)
    yield from unread(files)


@lru_cache(maxsize=8)  # An edit to the tasks changes no definition.
def _differing_lists(files: tuple[Definitions, ...]) -> list[Report]:
    namesakes = namesakes_in(files)
    lists = [[_Values(e.name, e.span, e.values) for e in group] for group in namesakes.enumerations.values()]
    lists += [[found for each in group if (found := _values_of(each, namesakes))] for group in namesakes.same_fields()]
    return [report for group in lists if (report := _other_values(group))]


@lru_cache(maxsize=8)
def _stray_defaults(files: tuple[Definitions, ...]) -> list[Report]:
    namesakes = namesakes_in(files)
    return [report for each in namesakes.members if (report := _stray_default(each, namesakes))]


def _values_of(member: Member, namesakes: Namesakes) -> _Values | None:
    if values := member.field.stated.values:
        return _Values(member.label, member.field.span, values, member.entity.origin is Origin.KEY_ENTITY)
    named = namesakes.enumeration_of(member.field)
    return _Values(named.name, named.span, named.values) if named else None


def _other_values(group: Sequence[_Values]) -> Report | None:
    for one, other in ((one, other) for n, one in enumerate(group[:2]) for other in group[n + 1 :]):
        ours, theirs = ({name_key(value) or value: value for value in each.values} for each in (one, other))
        extra, lacking = ([a[key] for key in a if key not in b] for a, b in ((ours, theirs), (theirs, ours)))
        shared = len(ours) - len(extra)
        if (extra or (lacking and not one.is_sketch)) and shared >= max(2, max(len(ours), len(theirs)) / 2):
            if one.is_sketch or not lacking:
                one, other, extra, lacking = other, one, lacking, extra
            there = place(other.span, one.span)
            message = f"{one.label} lacks {_quoted(lacking)}, which {there} has"
            return Report(
                one.span,
                message + (f", and has {_quoted(extra)} instead" if extra else ""),
                "Give both places the same values",
                related=[Related(other.span, f"Here the values are {abridged(other.values, 12)}")],
                cause=("differing-values", frozenset(ours), frozenset(theirs)),
            )
    return None


def _quoted(values: Sequence[str]) -> str:
    return abridged(f'"{each}"' for each in values)


def _stray_default(member: Member, namesakes: Namesakes) -> Report | None:
    field, is_schema = member.field, member.entity.origin is Origin.SCHEMA
    default = field.stated.default
    if not default or (field.stated.values and not field.stated.is_closed):
        return None
    allowed = _values_of(member, namesakes)
    if not allowed or default in allowed.values:
        return None
    # A validator takes `Open` for another value than `open`. A reader does not.
    if not (is_schema and default.isidentifier()) and not all(differ(default, value) for value in allowed.values):
        return None
    if not is_schema and default.lower() in _STAND_INS:
        return None
    return Report(
        field.default_span or field.span,
        f"The default of {field.name}, {default}, is not among its values: {abridged(allowed.values, 8)}",
        f"Add {default} to the values, or choose one of them",
        [fix for value in allowed.values[:_MOST_FIXES] for fix in default_fixes(field, value)],
        [Related(allowed.span, f"The values of {allowed.label}")],
        basis=None if is_schema else Basis.APPROXIMATE,
    )
