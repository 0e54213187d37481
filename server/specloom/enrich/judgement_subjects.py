"""Puts what the rules of judgement are about into terms that do not depend on the format."""

from contextlib import suppress

from specloom.enrich.base import Enricher
from specloom.model.architecture import Architecture, CodeMap
from specloom.model.audit import Audit, files_of
from specloom.model.bundle import Bundle
from specloom.model.documents import Document, Role
from specloom.model.import_rules import ImportRules
from specloom.model.items import Kind
from specloom.model.judgement import Constitution, Implementation
from specloom.model.plan_review import PlanReview, Switches
from specloom.model.project import Project
from specloom.model.spec_files import Change, MainSpec
from specloom.rules.architecture.shared import why_held_back
from specloom.rules.judgement.code import built_specs
from specloom.text import paths
from specloom.text.limits import UnreadableError


def add_subjects(bundle: Bundle, project: Project) -> None:
    if not (bundle.is_auxiliary or bundle.is_archived):
        for fact in filter(None, (_constitution(bundle, project), _implementation(bundle))):
            bundle.add_fact(fact)


def _constitution(bundle: Bundle, project: Project) -> Constitution | None:
    from specloom.dialects.constitution import principles
    from specloom.dialects.templates import with_template_slots

    for path in _constitution_paths(bundle):
        with suppress(UnreadableError):  # Its own bundle reports that.
            outline = project.outline(path) if project.exists(path) else None
            if outline and outline.blocks and not with_template_slots(Document(Role.SIDE, outline)).is_blank_template:
                return Constitution(outline, outline.derive(principles))
    return None


def _constitution_paths(bundle: Bundle) -> list[str]:
    """The one that the reader found, and then the usual places."""
    from specloom.dialects.feature.layout import CONSTITUTIONS

    found = [item.span.path for item in (*bundle.borrowed, *bundle.items) if item.kind is Kind.PRINCIPLE][:1]
    if audit := bundle.fact(Audit):
        found += [path for path in audit.context if paths.name(path).lower() == "constitution.md"]
    if bundle.fact(Change) or bundle.fact(MainSpec):
        review = bundle.fact(PlanReview)
        found.append(paths.join(bundle.root, (review.switches if review else Switches()).constitution_path))
    return [*found, *(paths.join(bundle.root, name) for name in CONSTITUTIONS)]


def _implementation(bundle: Bundle) -> Implementation | None:
    if audit := bundle.fact(Audit):
        rules, specs = bundle.fact(ImportRules), built_specs(bundle)
        due = [decision.item for decision in audit.decisions if decision.is_due]
        return (
            Implementation(rules.architecture if rules else None, audit.root, files_of(specs), due) if specs else None
        )
    architecture, code = bundle.fact(Architecture), bundle.fact(CodeMap)
    if not architecture or not code or why_held_back(architecture, code):
        return None
    files = [module.path for module in code.modules if module.spot.names]
    return Implementation(architecture, code.root, files, bundle.live(Kind.DECISION))


ENRICHER = Enricher("constitution-violation", 85, add_subjects)
