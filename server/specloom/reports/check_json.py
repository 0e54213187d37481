"""The JSON of `check`, which the gates extend."""

from collections.abc import Sequence
from typing import Any

from specloom.model import Finding, Result
from specloom.model.analysis import since_of
from specloom.model.judgement import Standing
from specloom.text import Span, paths

SCHEMA = 1


def shown_path(path: str, base: str | None) -> str:
    """Relative to `base`; absolute when that is None."""
    return path if base is None else paths.relative(path, base)


def span_json(span: Span, base: str | None) -> dict[str, Any]:
    return {
        "path": shown_path(span.path, base),
        "line": span.line + 1,
        "column": span.column + 1,
        "end_line": span.end_line + 1,
        "end_column": span.end_column + 1,
    }


def finding_json(finding: Finding, base: str | None) -> dict[str, Any]:
    related = [{**span_json(each.span, base), "message": each.message} for each in finding.related]
    return {
        "rule": finding.rule,
        "pass": finding.pass_.value,
        "severity": finding.severity.name,
        "basis": finding.basis.value,
        "bundle": shown_path(finding.bundle, base),
        **span_json(finding.span, base),
        "message": finding.message,
        "suggestion": finding.suggestion,
        **({"related": related} if related else {}),
        **({"details": dict(finding.details)} if finding.details else {}),
    }


def bundle_json(result: Result, base: str | None) -> dict[str, Any]:
    return {
        "path": shown_path(result.path, base),
        "dialect": result.dialect,
        "linkage": "present" if result.has_linkage else "absent",
        "coverage": None if result.coverage is None else round(result.coverage, 4),
        "coverage_of": result.coverage_of and result.coverage_of.value,
        "stage": result.stage.value,
        **({"left_behind": result.left_behind} if result.left_behind else {}),
        **({"review": _review_json(result.review)} if result.review else {}),
    }


def _review_json(review: Standing) -> dict[str, Any]:
    return {"model": review.model, "changed_passages": review.changed, "complete": review.is_whole}


def check_json(results: Sequence[Result], base: str | None) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "bundles": [bundle_json(result, base) for result in results if result.is_listed],
        "findings": [finding_json(finding, base) for result in results for finding in result.findings],
        "in_baseline": sum(result.in_baseline for result in results),
        **({"new_since": since._asdict()} if (since := since_of(results)) else {}),
        "not_checked": [
            {"bundle": shown_path(each.bundle, base), "rule": each.rule, "reason": each.reason}
            for result in results
            for each in result.not_checked
        ],
    }
