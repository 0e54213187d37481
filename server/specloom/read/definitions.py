"""What a feature's documents define, by the role of each."""

from collections.abc import Collection, Sequence

from specloom.model.bundle import Bundle
from specloom.model.documents import Document, Role
from specloom.model.items import Item, Kind
from specloom.read.decisions import read_design
from specloom.read.drafts import Definitions
from specloom.read.index import Index
from specloom.read.requirements import read_requirements
from specloom.read.task_list import read_task_list

# These belong to one role, also while its document is not written.
_RESERVED = frozenset({"FR", "US", "DECISION"})


def add_definitions(
    bundle: Bundle, documents: Sequence[Document], skipped: Collection[tuple[str, int]] = ()
) -> tuple[Index, dict[Document, dict[int, Item]]]:
    """Adds the items and tasks. Gives their index, and the item that holds each line. `skipped` lines define none."""
    prefixes = bundle.config.id_prefixes
    upstream = _RESERVED | {prefix.upper() for prefix, kind in prefixes if kind is Kind.REQUIREMENT}
    found, owners = [], {}
    for document in documents:
        outline, own = document.outline, Definitions([], {})
        if document.role is Role.REQUIREMENTS:
            own = outline.derive(read_requirements, prefixes)
        elif document.role is Role.DESIGN:
            own = outline.derive(read_design, prefixes, upstream)
        elif document.role is Role.TASKS:
            own, tasks = outline.derive(read_task_list, prefixes, upstream)
            bundle.tasks += tasks
        if skipped:
            kept = {line: item for line, item in own.owners.items() if (outline.path, line) not in skipped}
            own = Definitions([each for each in own.found if each.item.span[:2] not in skipped], kept)
        found += own.found
        owners[document] = own.owners
        upstream |= {each.id.root for each in own.found if each.id}
    bundle.add_fact(index := Index(found))
    bundle.items = list(index.definitions)
    return index, owners
