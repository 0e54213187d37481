"""Turns citations into links."""

from collections import defaultdict

from specloom.enrich.base import Enricher
from specloom.model.bundle import Bundle
from specloom.model.items import Item, Kind, Link
from specloom.model.project import Project


def add_cited_links(bundle: Bundle, _project: Project) -> None:
    criteria: dict[Item, list[Item]] = defaultdict(list)
    for item in bundle.items:
        if item.kind is Kind.REQUIREMENT and item.parent:
            criteria[item.parent].append(item)
    for citation in bundle.citations:
        source, target = citation.source, citation.target
        if source is None or target is None:
            continue
        # "Runs beside T004" says nothing of the trace; only a stated dependency joins two tasks.
        if source.kind is Kind.TASK and target.kind is Kind.TASK and not citation.prerequisite:
            continue
        for each in criteria.get(target, ()) if target.kind is Kind.GROUP else [target, *criteria.get(target, ())]:
            bundle.add_link(Link(source, each))


ENRICHER = Enricher("cited-links", 10, add_cited_links)
