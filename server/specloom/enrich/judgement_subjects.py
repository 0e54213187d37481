"""Puts what the rules of judgement are about into terms that do not depend on the format."""

from specloom.enrich.base import Enricher
from specloom.model.architecture import Architecture, CodeMap
from specloom.model.bundle import Bundle
from specloom.model.items import Kind
from specloom.model.judgement import Constitution, Implementation
from specloom.model.project import Project
from specloom.rules.architecture.shared import why_held_back


def add_subjects(bundle: Bundle, project: Project) -> None:
    if bundle.is_auxiliary or bundle.is_archived:
        return
    principles = [item for item in (*bundle.borrowed, *bundle.items) if item.kind is Kind.PRINCIPLE]
    if principles and (outline := project.outline(principles[0].span.path)):
        bundle.add_fact(Constitution(outline, principles))
    architecture, code = bundle.fact(Architecture), bundle.fact(CodeMap)
    if architecture and code and not why_held_back(architecture, code):
        bundle.add_fact(Implementation(architecture, code))


ENRICHER = Enricher("constitution-violation", 85, add_subjects)
