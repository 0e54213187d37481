"""The documented fields of a finding, made from what its rule saw."""

from contextlib import suppress

from specloom.formats.audit.facts import NO_REQUIREMENT, Mode
from specloom.formats.audit.gate.group import Group
from specloom.formats.audit.rules.shared import Trace
from specloom.git.branch import introduced_lines
from specloom.git.repository import GitError, repository_at
from specloom.model import Basis, Finding
from specloom.text import UnreadableError, listing, shorten

_CONVICTION = {Basis.EXACT: 100, Basis.APPROXIMATE: 70, Basis.MODEL: 50}
_ASSUMPTIONS = {
    "code": "the documents are right, and the work is wrong or unfinished",
    "document": "the work is right, and the document is stale",
    "": "either side may be the one that is wrong",
}
NOT_APPLICABLE = "N/A"


def details_of(finding: Finding, group: Group) -> dict[str, str | int | float | bool]:
    """The audit's own rules bring their reasoning. For a shared rule it is put together here."""
    if finding.rule == "forbidden-import":
        return {**_boundary_trace(finding, group).details(""), **finding.details}
    if finding.rule == "unknown-reference":
        return {**_reference_trace(finding, group).details(finding.subject.name)}
    return dict(finding.details)


def _boundary_trace(finding: Finding, group: Group) -> Trace:
    details, audit = finding.details, group.audit
    source, target, rule = details["subject"], details["object"], f"design.md:{details['spec_line']}"
    doubt = "the sentence may not be about imports, or may mean another name, so this is only a caution"
    return Trace(
        [f'{rule} says "{shorten(str(details["spec_text"]), 160)}"', f"{audit.cited(finding.span)} imports {target}"],
        ["the design may allow it as an exception, but it records none", "" if finding.counts(False) else doubt],
        f"{source} crosses a boundary that the design forbids",
        "code",
        f"Record in design.md, as an exception, that {source} may depend on {target}",
    )


def _reference_trace(finding: Finding, group: Group) -> Trace:
    name, where = finding.subject.name, group.audit.cited(finding.span)
    near = finding.subject.meant
    slip = f"it may be a slip for {near}" if near else "it may be a slip, but no defined ID is near"
    return Trace(
        [f"{where} cites {name}", finding.message],
        [slip],
        "the citation leads nowhere",
        "document",
        f"Correct {name} in {where}, or define it",
    )


def conviction(finding: Finding) -> int:
    score = finding.details.get("conviction") if finding.basis is Basis.MODEL else None
    return max(0, min(100, round(score))) if isinstance(score, int | float) else _CONVICTION[finding.basis]


def fields_of(finding: Finding, group: Group, classification: str) -> dict[str, str]:
    """All but the status."""
    details, span = details_of(finding, group), finding.span
    lines = f"-{span.end_line + 1}" if span.end_line > span.line else ""
    quotes = listing(f"{group.audit.cited(each.span)} ({each.message})" for each in finding.related)
    reasoning = str(details.get("reasoning") or finding.message)
    if finding.basis is Basis.MODEL:
        reasoning = f"In the view of {details.get('model', 'a model')}: {reasoning}" + f" See {quotes}." * bool(quotes)
    return {
        "Severity": finding.severity.name.capitalize(),
        "Conviction": str(conviction(finding)),
        "File": group.audit.shown(span.path) if _has_no_line(finding) else group.audit.cited(span) + lines,
        "Requirement": str(details.get("requirement") or _requirements_served(finding, group) or NO_REQUIREMENT),
        "Classification": classification,
        "Description": f"{summary(finding).rstrip('.')}.",
        "Reasoning Trace": reasoning,
        "Suggested Fix": _with_assumption(finding.suggestion.rstrip("."), str(details.get("assumes", ""))),
    }


def _with_assumption(suggestion: str, assumes: str) -> str:
    """A model's finding has its assumption in words, which its suggestion may state already."""
    reading = _ASSUMPTIONS.get(assumes, assumes)
    return f"{suggestion}." if reading in suggestion else f"{suggestion}. This assumes that {reading}."


def summary(finding: Finding) -> str:
    """The message without a model's reasoning, which has a field of its own."""
    return finding.subject.headline if finding.basis is Basis.MODEL else finding.message


def _requirements_served(finding: Finding, group: Group) -> str:
    """A model gives the requirement that it was asked about as its subject."""
    subject = finding.details.get("subject")
    return ", ".join(dict.fromkeys(item.id for spec in group.specs for item in spec.claims if item.id == subject))


def _has_no_line(finding: Finding) -> bool:
    return finding.span.start == finding.span.end == (0, 0)


class Blame:
    """Classes findings as Introduced or Inherited. Git is asked once for each file."""

    def __init__(self, group: Group) -> None:
        self._group = group
        self._lines: dict[str, set[int] | None] = {}

    def classify(self, finding: Finding) -> str:
        span = finding.span
        # A file that should or should not exist has no line of its own to blame.
        if (
            self._group.audit.mode is not Mode.BROWNFIELD
            or _has_no_line(finding)
            or finding.rule == "unmet-file-operation"
        ):
            return NOT_APPLICABLE
        if span.path not in self._lines:
            self._lines[span.path] = self._introduced(span.path)
        if (introduced := self._lines[span.path]) is None:
            return NOT_APPLICABLE
        return "Inherited" if introduced.isdisjoint(span.lines) else "Introduced"

    def _introduced(self, path: str) -> set[int] | None:
        project, base = self._group.project, self._group.audit.branch.base
        repository = repository_at(project.boundary, self._group.audit.folder)
        with suppress(GitError, UnreadableError):
            if repository and base and (source := project.source(path)):
                return introduced_lines(repository, base, source)
        return None
