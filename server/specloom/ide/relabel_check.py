"""Reads the outcome of a rename with the format's own reader, and refuses one that changes what the specs say."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from specloom.model import Analysis, Basis, Bundle, Form, Item, Kind, Naming, UserError
from specloom.read.ids import Spelling
from specloom.text import Source, Span, paths
from specloom.workspace.workspace import Workspace


class Outcome(NamedTuple):
    sources: Sequence[Source]
    new_ids: Mapping[Span, str]
    meant: Mapping[Span, Item]
    may_adopt: bool
    left: Collection[tuple[str, int]]  # The lines that are listed as doubtful, which may lose their meaning.
    sharing: Collection[Item]  # Those that shared an ID. Parting them brings to light what that hid.


class _Edge(NamedTuple):
    """A citation by lines, which a rename leaves as they are."""

    path: str
    line: int
    target: tuple[str, int, Kind]


def require_same_meaning(workspace: Workspace, before: Sequence[Analysis], outcome: Outcome) -> None:
    """Raises UserError."""
    trial = workspace.snapshot(outcome.sources)
    for old in before:
        with trial.without_errands():
            new = (after := trial.analysis(old.location)).bundle
        _require_same_items(old.bundle, new, outcome.new_ids)
        was, now = _edges(old.bundle, outcome.meant), _edges(new, {})
        for edge in sorted(each for each in was.keys() - now.keys() if each[:2] not in outcome.left):
            raise UserError(f"Nothing was changed: {_place(edge)} would no longer cite {was[edge].label}.")
        adopted = () if outcome.may_adopt else now.keys() - was.keys()
        for edge in sorted(each for each in adopted if each[:2] not in outcome.left):
            raise UserError(
                f"Nothing was changed: {_place(edge)} mentions {now[edge].label}, which is not defined now and would"
                " come to mean another item. Correct that line first."
            )
        if not outcome.sharing:
            _require_no_new_finding(workspace, old, after, outcome)


def _require_no_new_finding(workspace: Workspace, old: Analysis, new: Analysis, outcome: Outcome) -> None:
    found = [each for each in _exact(new) - _exact(old) if each[1:] not in outcome.left]
    if found:
        # Any edit brings back the findings of a feature that was left behind. Those are not this one's doing.
        saved = filter(None, (workspace.read(each.path) for each in outcome.sources))
        woken = _exact(workspace.snapshot(Source(each.path, each.text + "\n") for each in saved).analysis(old.location))
        for rule, path, line in (each for each in found if each not in woken):
            raise UserError(f"Nothing was changed, as it would raise {rule} at {paths.name(path)}:{line + 1}.")


def _exact(analysis: Analysis) -> Counter[tuple[str, str, int]]:
    """Without what history says: the trial holds only the edits to the bundle, and not those to code."""
    findings = (*analysis.findings, *analysis.in_baseline)
    found = (each for finding in findings for each in finding.unfolded() if each.basis is Basis.EXACT)
    return Counter((each.rule, *each.span[:2]) for each in found if each.rule not in ("stale-link", "stale-comment"))


def _require_same_items(old: Bundle, new: Bundle, new_ids: Mapping[Span, str]) -> None:
    kept = set(map(_identity, new.items))
    for item in (each for each in old.items if each.span in new_ids and _identity(each) not in kept):
        raise _misread(item, new_ids[item.span])
    if list(map(_identity, old.items)) != list(map(_identity, new.items)):
        raise UserError(f"Nothing was changed: {old.name} would no longer define the same items.")
    pairs = list(zip(old.items, new.items, strict=True))
    sharing: dict[object, list[Item]] = defaultdict(list)
    for before, after in pairs:
        sharing[_key(after)].append(before)
    for before, after in (pair for pair in pairs if pair[0].span in new_ids):
        if not _is_read_as(after, before, new_ids[before.span]):
            raise _misread(before, new_ids[before.span])
        for other in (each for each in sharing[_key(after)] if _key(each) != _key(before)):
            raise UserError(f"Nothing was changed: {other.label} already exists, at {_place(other.span)}.")


def _key(item: Item) -> object:
    """Names have no key where they need to be distinct only among their siblings."""
    return item.key or (item.span.path, item.kind, item.parent and item.parent.span.line, item.id.casefold())


def _misread(item: Item, wanted: str) -> UserError:
    return UserError(f'Nothing was changed: "{wanted}" would not be read as an ID in place of {item.label}.')


def _is_read_as(after: Item, before: Item, wanted: str) -> bool:
    if before.naming is Naming.NAME or after.id == wanted:
        return after.id == wanted
    read, asked = Spelling.of(after.id), Spelling.of(wanted)
    return after.naming is before.naming and bool(read and asked and read.order == asked.order)


def _identity(item: Item) -> tuple[str, int, Kind]:
    return item.span.path, item.span.line, item.kind


def _edges(bundle: Bundle, meant: Mapping[Span, Item]) -> dict[_Edge, Item]:
    edges = {}
    for citation in bundle.citations:
        if target := citation.target:
            names_it = citation.run or citation.form is not Form.IMPLIED
            target = meant.get(target.span, target) if names_it else target
            edges[_Edge(citation.span.path, citation.span.line, _identity(target))] = target
    return edges


def _place(where: Span | _Edge) -> str:
    return f"{paths.name(where.path)}:{where.line + 1}"
