"""IDs in comments and test names. Which bundle one belongs to is known only when all bundles are."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from specloom.model import Analysis, Item, Note
from specloom.text import Span, place_label
from specloom.workspace.workspace import Workspace

if TYPE_CHECKING:
    from specloom.workspace.code_citations import CodeCitation

_BUNDLES_WORTH_WAITING_FOR = 20
MOST_FILES_FOR_HOVER = 1_000  # Each hover goes through them all. "Find references" has no limit.


def cited_at(workspace: Workspace, cursor: Span) -> "CodeCitation | None":
    from specloom.workspace.code_citations import citation_at

    return citation_at(workspace, cursor.path, *cursor.start) if is_nearly_indexed(workspace) else None


def places_in_code(workspace: Workspace, home: Analysis, items: Sequence[Item]) -> list[Span]:
    from specloom.workspace.code_citations import citations_of

    return [each.span for each in citations_of(workspace, home.location, items)] if is_nearly_indexed(workspace) else []


def code_notes(workspace: Workspace, home: Analysis, items: Sequence[Item]) -> list[Note]:
    root = home.bundle.root
    if workspace.pending > _BUNDLES_WORTH_WAITING_FOR or workspace.view(root).has_more_files(
        root, MOST_FILES_FOR_HOVER
    ):
        return []
    places = {place_label(span, root): span for span in places_in_code(workspace, home, items)}
    return [Note("In code", places=tuple(places.items()))] if places else []


def is_nearly_indexed(workspace: Workspace) -> bool:
    workspace.locations()
    return workspace.pending <= _BUNDLES_WORTH_WAITING_FOR
