"""Gives items new IDs and rewrites all that cites them. Rename and renumber both end here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from specloom.code.languages import language_of
from specloom.ide.anchors import anchor_edits
from specloom.ide.refactoring import Doubt, Refactoring
from specloom.ide.relabel_check import Outcome, require_same_meaning
from specloom.ide.rewriter import Plan, Rewriter
from specloom.matching.terms import key_terms
from specloom.model import Citation, Form, Item, Naming, UserError
from specloom.model.history import StaleComments
from specloom.read.any_index import id_of
from specloom.text import Edit, Source, Span, paths, place_name, regex
from specloom.workspace.name_citations import places_by_name
from specloom.workspace.wider_citations import Place, WiderSearch
from specloom.workspace.workspace import Workspace

_IDENTIFIER = regex(r"\w+")


def relabel(workspace: Workspace, plan: Plan) -> Refactoring:
    """Raises UserError unless the edited text, when read again, means what the text means now."""
    plan = replace(plan, new_ids=_with_dashed_parts(plan))
    _require_no_shift(plan)
    rewriter = Rewriter(workspace, plan)
    search = WiderSearch(workspace, plan.home, rewriter.analyses[1:])
    places = _places(workspace, search, rewriter, plan)
    edits = list(rewriter.edits(leaving={each.span for each in places if each.is_read}))
    doubts = [Doubt(Span.point(path), paths.name(path), cause) for path, cause in search.unreadable.items()]
    older = {
        each.span[:3]
        for each in (plan.home.bundle.fact(StaleComments) or StaleComments(())).found
        if each.holder is not each.now
    }
    for place in places:
        changes, doubt = rewriter.edits_at(place.citations), place.doubt
        if any(each.span[:3] in older for each in place.citations):
            doubt = "was written when the ID meant another item"
        elif any(_is_used_again(each, rewriter.source(each.span.path)) for each in changes):
            doubt = "is part of a name that the file uses again"
        if any(_breaks_identifier(each, rewriter.source(each.span.path)) for each in changes):
            changes, doubt = [], "is part of a name that cannot hold the new ID"
        elif not changes:
            continue
        if doubt:
            doubts.append(Doubt(place.span, rewriter.written(place.span), doubt, changes))
        else:
            edits += changes
    near = [each for place in places for each in place.citations if not (place.doubt and each.target)]
    doubts += _unsettled([*plan.home.bundle.citations, *near], rewriter, plan)
    doubts = list({each.span: each for each in reversed(doubts)}.values())
    edits += anchor_edits(workspace, search.files, _edited(edits, rewriter))
    left = {each.span[:2] for each in doubts}
    outcome = Outcome(_edited(edits, rewriter), rewriter.new_ids, plan.meant, plan.may_adopt, left, plan.sharing)
    require_same_meaning(workspace, rewriter.analyses, outcome)
    return Refactoring(sorted(edits), sorted(doubts, key=lambda each: each.span))


def _require_no_shift(plan: Plan) -> None:
    """Rewriting a citation that has gone astray would make it look intended."""
    for citation, meant in plan.home.bundle.meant.items():
        if any(each in plan.new_ids and plan.new_ids[each] != each.id for each in (citation.target, meant) if each):
            place = place_name(citation.span)
            raise UserError(
                f"Nothing was changed: {citation.id} at {place} was written before its list was renumbered. "
                "Apply that finding's fix, or mark it as reviewed, first."
            )


def _with_dashed_parts(plan: Plan) -> dict[Item, str]:
    """FR-008-1 goes with FR-008."""
    wholes = {item.id: new_id for item, new_id in reversed(list(plan.new_ids.items())) if item.naming is Naming.WRITTEN}
    parts = ((item, *item.id.rpartition("-")) for item in plan.home.bundle.items if item.naming is Naming.WRITTEN)
    return {item: f"{wholes[whole]}-{part}" for item, whole, _, part in parts if whole in wholes} | dict(plan.new_ids)


def _places(workspace: Workspace, search: WiderSearch, rewriter: Rewriter, plan: Plan) -> list[Place]:
    changed = [item for item, new_id in plan.new_ids.items() if new_id != item.id or item in plan.sharing]
    ids = [each for item in changed for each in (search.id_of(item), id_of(plan.new_ids[item], item.kind)) if each]
    by_name = [place for item in changed for place in places_by_name(workspace, search, rewriter.analyses, item)]
    return [*(search.places(ids) if ids else ()), *by_name]


def _unsettled(citations: Iterable[Citation], rewriter: Rewriter, plan: Plan) -> Iterator[Doubt]:
    """Those that no edit can be right for: it is not known which item they meant, or they mean none yet."""
    uses = Counter(item.id for item in plan.sharing if item.span not in plan.meant)
    taken = {id_of(new, item.kind) for item, new in plan.new_ids.items() if new != item.id and not plan.may_adopt}
    for each in citations:
        if each.form is Form.IMPLIED or each.elsewhere:
            continue
        if each.target and each.target in plan.sharing and uses[each.target.id] > 1 and each.source not in plan.sharing:
            reason = "was defined twice, and is taken to mean the first"
        elif not each.target and id_of(each.id, each.kind) in taken - {None}:
            reason = "is not defined now, and comes to mean an item"
        elif (older := each.target and plan.meant.get(each.target.span)) and _is_about_another(each, older, plan):
            reason = "is taken to mean the older of two items, and may be about the newer"
        else:
            continue
        yield Doubt(each.span, rewriter.written(each.span), reason)


def _is_about_another(citation: Citation, older: Item, plan: Plan) -> bool:
    words = key_terms(citation.source.text if citation.source and citation.source not in plan.sharing else "")
    newer = (each for each in plan.sharing if each.id == older.id)
    return any(len(words & key_terms(each.text)) > len(words & key_terms(older.text)) for each in newer)


def _breaks_identifier(edit: Edit, source: Source) -> bool:
    """As `FR-012` would in `test_fr_002`."""
    with_previous = source.slice(edit.span._replace(column=max(0, edit.span.column - 1)))
    is_inside = edit.span.column > 0 and with_previous.isascii() and with_previous.isidentifier()
    return is_inside and bool(language_of(source.path)) and not edit.text.isidentifier()


def _is_used_again(edit: Edit, source: Source) -> bool:
    """As a test is by a call, which is no comment and would keep the old name."""
    if not language_of(source.path):
        return False
    words = _IDENTIFIER.finditer(source.lines[edit.span.line])
    name = next((each[0] for each in words if each.start() < edit.span.column < each.end()), None)
    return name is not None and name.isascii() and _IDENTIFIER.findall(source.text).count(name) > 1


def _edited(edits: Sequence[Edit], rewriter: Rewriter) -> list[Source]:
    by_path: dict[str, list[Edit]] = defaultdict(list)
    for edit in edits:
        by_path[edit.span.path].append(edit)
    try:
        return [rewriter.source(path).edited(each) for path, each in by_path.items()]
    except ValueError as error:
        raise UserError(f"Nothing was changed: some text can be read as two IDs at once ({error}).") from error
