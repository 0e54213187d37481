"""The rules that stand for `openspec validate` in a review, each with why it blocks."""

from specloom.formats.openspec.facts import Change
from specloom.formats.openspec.review.facts import Pipeline, PlanReview
from specloom.model import Bundle, Finding

_ERRORS = (
    "no-deltas",
    "invalid-skip-specs",
    "misplaced-delta",
    "misread-delta",
    "empty-delta",
    "conflicting-delta",
    "duplicate-requirement",
    "unpaired-rename",
    "dropped-scenario",
    "empty-requirement",
    "requirement-without-scenario",
)
_WARNINGS = ("misplaced-requirement", "missing-keyword", "tasks-without-checkboxes", "task-numbering")
WHY_ERRORS_BLOCK = dict.fromkeys(_ERRORS, "openspec validate rejects the change")
WHY_WARNINGS_BLOCK = dict.fromkeys(_WARNINGS, "openspec validate --strict rejects the change")


def is_meant(finding: Finding, bundle: Bundle, review: PlanReview) -> bool:
    """The accelerated pipeline has no deltas. Its proposal has an Intent, where a plain change has a Why."""
    if finding.rule != "no-deltas" or review.pipeline is not Pipeline.ACCELERATED:
        return False
    change = bundle.fact(Change)
    return bool(change and change.why and "intent" in change.why.title.lower())
