"""What a bundle names without an ID, under the cursor: a phase, a planned file, an entity, a field or a rule."""

from specloom.ide.cursor import own_bundle
from specloom.ide.named.entities import entity_at
from specloom.ide.named.files import file_at
from specloom.ide.named.phases import phase_under
from specloom.ide.named.rules import rule_at
from specloom.ide.named.target import Named
from specloom.text import Span
from specloom.workspace.workspace import Workspace

__all__ = ["Named", "named_at"]


def named_at(workspace: Workspace, cursor: Span) -> Named | None:
    bundle = own_bundle(workspace, cursor.path)
    finders = (phase_under, file_at, entity_at, rule_at)
    return next(filter(None, (find(bundle, cursor) for find in finders)), None) if bundle else None
