"""Links a bundle's items, by their citations, or else by a model's review or their text."""

from collections import defaultdict
from collections.abc import Sequence

from specloom.matching.candidates import Candidates, is_too_large, parents
from specloom.model import Bundle, Item, Kind, Link, LinkBasis, Tag


def add_cited_links(bundle: Bundle) -> None:
    criteria: dict[Item, list[Item]] = defaultdict(list)
    for item in bundle.items:
        if item.kind is Kind.REQUIREMENT and item.parent:
            criteria[item.parent].append(item)
    for citation in bundle.citations:
        source, target = citation.source, bundle.meant.get(citation, citation.target)
        if source is None or target is None:
            continue
        # "Runs beside T004" says nothing of the trace; only a stated dependency joins two tasks.
        if source.kind is Kind.TASK and target.kind is Kind.TASK and not citation.prerequisite:
            continue
        for each in criteria.get(target, ()) if target.kind is Kind.GROUP else [target, *criteria.get(target, ())]:
            bundle.add_link(Link(source, each))


def add_inferred_links(bundle: Bundle) -> None:
    if bundle.is_archived or not bundle.of_kind(Kind.REQUIREMENT):
        return
    if bundle.conventions.tasks_are_broad and bundle.conventions.tasks_cite_requirements:  # The citations say it all.
        return
    for kind in (Kind.DECISION, Kind.TASK):
        if (sources := unlinked(bundle, kind)) and not is_too_large(bundle, kind):
            candidates = Candidates(bundle, kind)
            for link in [link for source in sources for link in candidates.likely(source)]:
                bundle.add_link(link)


def add_model_links(bundle: Bundle, links: Sequence[Link]) -> None:
    """Where the model has spoken of a task or a requirement, a guess from shared words adds nothing."""
    spoken = {end for link in links for end in (link.source, link.target)}
    guesses = [each for each in bundle.links if each.basis is LinkBasis.INFERRED and each.source.kind is Kind.TASK]
    bundle.remove_links({each for each in guesses if each.source in spoken or each.target in spoken})
    for link in links:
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
