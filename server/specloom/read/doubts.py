"""Doubts the reading before the author: where much does not fit, the fault is probably ours."""

from collections import defaultdict
from collections.abc import Iterator

from specloom.model import DEFINED_IN, Bundle, Citation, Form, Kind, Role
from specloom.model.tracing import Doubt, Doubts
from specloom.read.ids import Spelling, name_key
from specloom.text import abridged

_MANY_IDS = 5
_MANY_SHARE = 0.4
_MANY_OF_NO_SERIES = 3
# A shorter document has only just been started.
_WRITTEN_BLOCKS = 6


def add_doubts(bundle: Bundle) -> None:
    found, unknown = [], {}
    if barren := _barren_requirements(bundle):
        found.append(barren)
        unknown = {kind: barren.reason for kind, role in DEFINED_IN.items() if role is Role.REQUIREMENTS}
    for kind, doubt, is_defined in _dangling_series(bundle):
        if kind not in unknown:
            found.append(doubt)
            # A series from somewhere else says nothing against those that were read here.
            unknown |= {kind: doubt.reason} if is_defined else {}
    if found:
        bundle.add_fact(Doubts(found, unknown))


def series_of(written: str) -> str:
    """Equal for `FR-012` and `fr 3`, and empty for a bare number."""
    spelling = Spelling.of(written)
    return name_key(spelling.lead if spelling else written).removeprefix("task")


def _barren_requirements(bundle: Bundle) -> Doubt | None:
    document = bundle.document(Role.REQUIREMENTS)
    if not document or bundle.of_kind(Kind.REQUIREMENT, Kind.GROUP, Kind.STORY):
        return None
    dangling = [each for each in _checked(bundle) if not each.target and DEFINED_IN[each.kind] is Role.REQUIREMENTS]
    if len(document.outline.blocks) < _WRITTEN_BLOCKS and len({each.id for each in dangling}) < _MANY_OF_NO_SERIES:
        return None
    cited = f", though other documents cite {_examples(dangling)}" if dangling else ""
    return Doubt(document.outline.title_span(), f"no requirement was recognised in {document.name}{cited}", dangling)


def _dangling_series(bundle: Bundle) -> Iterator[tuple[Kind, Doubt, bool]]:
    """Each with whether the bundle defines the series, or else nothing of its kind."""
    if all(each.target for each in bundle.citations):
        return
    cited: dict[tuple[Kind, str], list[Citation]] = defaultdict(list)
    for each in _checked(bundle):
        cited[Kind.REQUIREMENT if each.kind is Kind.GROUP else each.kind, series_of(each.id)].append(each)
    for (kind, series), citations in cited.items():
        dangling = [each for each in citations if not each.target]
        lost, total = (len({name_key(each.id) for each in some}) for some in (dangling, citations))
        if lost < _MANY_OF_NO_SERIES or bundle.why_undefined(kind) or not (home := bundle.document(DEFINED_IN[kind])):
            continue
        own = {series_of(item.id) for item in bundle.of_kind(kind) if item.key}
        is_known = series in own or lost < total
        if not is_known or (lost >= _MANY_IDS and (lost >= _MANY_SHARE * total or _is_mostly_uncited(kind, bundle))):
            reason = (
                f"{lost} of the {total} cited {kind} IDs, such as {_examples(dangling)}, were not found in {home.name}"
            )
            yield kind, Doubt(dangling[0].span, reason, dangling), is_known or not own


def _is_mostly_uncited(kind: Kind, bundle: Bundle) -> bool:
    """With citations that dangle too, the two documents probably number things in different ways."""
    items = bundle.live(kind) if kind is not Kind.TASK else []
    return 2 * len(bundle.cited_in(Role.TASKS).intersection(items)) < len(items) and not bundle.why_missing(Role.TASKS)


def _checked(bundle: Bundle) -> Iterator[Citation]:
    for each in bundle.citations:
        if each.kind in DEFINED_IN and not each.elsewhere and (each.target or each.firm):
            yield from [each] if each.target or each.form is not Form.IMPLIED else ()


def _examples(citations: list[Citation]) -> str:
    return abridged([each.id for each in citations])
