"""The questions that each rule asks of a bundle."""

from collections.abc import Callable, Iterable

from specloom.judge.question import Question
from specloom.judge.questions import audit, code, documents, plans
from specloom.judge.questions.shelf import Shelf
from specloom.model.bundle import Bundle
from specloom.model.findings import Unchecked
from specloom.model.project import Project
from specloom.rules.judgement.shared import rules_to_ask

BUILDERS: dict[str, Callable[[Shelf], Iterable[Question | Unchecked]]] = {
    "contradiction": documents.contradictions,
    "scope-drift": documents.scope_drifts,
    "constitution-violation": documents.constitution_violations,
    "hidden-prerequisite": plans.hidden_prerequisites,
    "skip-hides-blocker": plans.skips,
    "weak-consistency": plans.weak_consistencies,
    "unjustified-decision": plans.unjustified_decisions,
    "weak-architecture-doc": plans.weak_parts,
    "decision-not-honoured": code.decisions,
    "data-flow-mismatch": code.data_flows,
    "communication-mismatch": code.communication,
    "error-strategy-mismatch": code.error_strategy,
    "integration-mismatch": code.integrations,
    "debt-comment-meaning": code.debt_comments,
    "banned-dependency-meaning": audit.banned_dependencies,
    "unbuilt-behaviour": audit.unbuilt_behaviours,
    "unspecified-behaviour": audit.unspecified_behaviours,
}


def agenda_of(bundle: Bundle, project: Project) -> dict[str, list[Question | Unchecked]]:
    """By rule: its questions, and the reason for each that cannot be put."""
    shelf = Shelf(bundle, project)
    return {rule: list(BUILDERS[rule](shelf)) for rule in rules_to_ask(bundle)}
