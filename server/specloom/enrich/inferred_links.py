"""Links tasks and decisions that cite no requirement to those that their text is about."""

from specloom.enrich.base import Enricher
from specloom.matching.candidates import Candidates, is_too_large, parents
from specloom.model.bundle import Bundle
from specloom.model.items import Item, Kind, Tag
from specloom.model.project import Project


def add_inferred_links(bundle: Bundle, _project: Project) -> None:
    if bundle.is_archived or not bundle.of_kind(Kind.REQUIREMENT):
        return
    for kind in (Kind.DECISION, Kind.TASK):
        if (sources := unlinked(bundle, kind)) and not is_too_large(bundle, kind):
            candidates = Candidates(bundle, kind)
            for link in [link for source in sources for link in candidates.likely(source)]:
                bundle.add_link(link)


def unlinked(bundle: Bundle, kind: Kind) -> list[Item]:
    """A task with subtasks is linked through them, and a subtask through what its parent cites."""
    items = bundle.live(kind)
    parent_of = parents(items)
    heads = set(parent_of.values())
    citing = {link.source for link in bundle.links if link.target.kind is Kind.REQUIREMENT}
    skips_chores = bundle.conventions.tasks_cite_requirements
    return [
        item
        for item in items
        if item not in citing
        and parent_of.get(item) not in citing
        and item not in heads
        and not (skips_chores and Tag.CHORE in item.tags)
    ]


ENRICHER = Enricher("inferred-links", 50, add_inferred_links)
