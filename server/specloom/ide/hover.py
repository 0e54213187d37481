"""What a hover says about an item."""

from collections.abc import Sequence
from typing import NamedTuple

from specloom.ide.cursor import Mention, home_of
from specloom.ide.in_code import code_notes
from specloom.ide.in_documents import document_notes
from specloom.ide.relations import GOALS, Relation, members, served_by, served_from_elsewhere, serves
from specloom.model import Bundle, Item, Kind, Note, Role, State, Tag
from specloom.model.items import NOT_LIVE
from specloom.workspace.workspace import Workspace

_OTHER_BUNDLES = 8  # Each may have to be read. "Find references" covers them all.


class Card(NamedTuple):
    item: Item
    parts: Sequence[Item]  # The criteria under a heading.
    serves: Sequence[Relation]
    served_by: Sequence[Relation]
    notes: Sequence[Note]
    missing: Sequence[str]


def card_of(workspace: Workspace, mention: Mention) -> Card:
    seen, seen_from = mention.items[0], mention.analysis
    home, item = home_of(workspace, seen, seen_from)
    bundle = home.bundle
    incoming = [*served_by(home, item), *served_from_elsewhere(workspace, home, item, _OTHER_BUNDLES)]
    outgoing = serves(home, item)
    # A heading may define an item and cite another, as a modified requirement cites the one that it replaces.
    here = [each for each in seen_from.bundle.items if each.span == mention.span]
    notes = [
        *bundle.notes.get(item, ()),
        *(note for each in (seen, *here) for note in seen_from.bundle.notes.get(each, ())),
    ]
    notes = list(dict.fromkeys([*notes, *code_notes(workspace, home, members(bundle, item))]))
    notes += document_notes(workspace, home, members(bundle, item))
    if item.kind is Kind.TASK and item.state is State.DONE:
        from specloom.ide.evidence import evidence_notes

        notes += evidence_notes(workspace, home, item)
    parts = [each for each in bundle.items if each.parent is item] if item.kind is Kind.GROUP else []
    missing = _missing(bundle, item, incoming, outgoing)
    return Card(item, parts, outgoing, incoming, notes, missing)


def _missing(bundle: Bundle, item: Item, incoming: Sequence[Relation], outgoing: Sequence[Relation]) -> list[str]:
    if item.tags & NOT_LIVE or item in bundle.borrowed:
        return []
    if item.kind is Kind.TASK:
        is_expected = bundle.conventions.tasks_cite_requirements and not item.tags & {Tag.CHORE, Tag.IN_SCOPE}
        family = [each for each in bundle.items if each is item or item is each.parent or each is item.parent]
        is_traced = outgoing or any(bundle.links_from(each) for each in family)
        return ["It cites no requirement."] if is_expected and not is_traced else []
    if item.kind not in GOALS:
        return []
    missing = []
    related = [each for each in bundle.items if each is item or each.parent is item]
    if item.kind is not Kind.STORY and bundle.conventions.design_cites_requirements:
        missing += _gap(bundle, Role.DESIGN, related, "The design does not cite it.")
    if Role.TASKS in bundle.expected and not any(each.item.kind is Kind.TASK for each in incoming):
        missing += _gap(bundle, Role.TASKS, related, f"No {bundle.task_noun} cites it.")
    return missing


def _gap(bundle: Bundle, role: Role, items: Sequence[Item], complaint: str) -> list[str]:
    if reason := bundle.why_missing(role):
        return [f"{reason[0].upper()}{reason[1:]}." if reason.startswith("the ") else f"{reason}."]
    return [] if bundle.cited_in(role).intersection(items) else [complaint]
