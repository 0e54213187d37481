"""A hover's card, with the places that only a search finds."""

from specloom.ide.cursor import Mention, home_of
from specloom.ide.hover import Card, card
from specloom.ide.in_documents import document_notes
from specloom.ide.relations import members
from specloom.model import Kind, State
from specloom.workspace.workspace import Workspace


def full_card(workspace: Workspace, mention: Mention) -> Card:
    found = card(workspace, mention)
    home, item = home_of(workspace, mention.items[0], mention.analysis)
    notes = [*found.notes, *document_notes(workspace, home, members(home.bundle, item))]
    if item.kind is Kind.TASK and item.state is State.DONE:
        from specloom.ide.evidence import evidence_notes

        notes += evidence_notes(workspace, home, item)
    return found._replace(notes=notes)
