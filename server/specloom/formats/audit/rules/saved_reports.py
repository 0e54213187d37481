"""Saved A1 reports, and the gate that they hold before lens A3."""

import re
from collections.abc import Iterator

from specloom.formats.audit.facts import FINDING_FIELDS, Audit, SavedFinding, Status
from specloom.formats.audit.rules.shared import Trace
from specloom.markdown import Field
from specloom.markdown.writing import set_value
from specloom.model import Bundle, Fix, Pass, Related, Report, Severity
from specloom.rules.registry import rule
from specloom.text import Span, count, listing, paths, regex, shorten

_CONVICTION = regex(r"([0-9]{1,3}) ?(?:%|/ ?100)?(?: [(—–-].*)?")
_COUNT = regex(r"[0-9]{1,9}(?![\d.])|none\b", re.IGNORECASE)
_DISMISSAL = regex(r"\b(?:won\W?t|will[ _-]not)[ _-]?(?:be )?fix|\bout[ _-]of[ _-]scope", re.IGNORECASE)


def conviction_of(field: Field) -> int | None:
    match = _CONVICTION.fullmatch(field.value)
    return int(match[1]) if match and int(match[1]) <= 100 else None


def _saved_findings(audit: Audit) -> Iterator[SavedFinding]:
    return (finding for report in audit.reports.values() for finding in report.findings)


@rule("incomplete-finding", Pass.AUDIT, Severity.MEDIUM)
def incomplete_finding(audit: Audit) -> Iterator[Report]:
    """A finding in a saved audit lacks a field, or its conviction is not a whole number from 0 to 100.

    ## Why it matters
    Whoever has to act on it cannot tell where it is, how sure it is or why it was raised.

    ## Fix
    Give it Severity, Conviction, File, Requirement, Classification, Description, Reasoning Trace, Suggested Fix and
    Status.
    """
    for finding in _saved_findings(audit):
        name, fields = shorten(finding.id), finding.fields
        if lacking := [each for each in FINDING_FIELDS if each not in fields or not fields[each].value]:
            yield Report(finding.span, f"{name} lacks {listing(lacking)}", "Fill in every field of the finding")
        if "Conviction" not in lacking and conviction_of(stated := fields["Conviction"]) is None:
            message = f'The conviction of {name}, "{shorten(stated.value)}", is not a whole number from 0 to 100'
            yield Report(stated.span, message, "Score it from 0 to 100")


@rule("wrong-open-count", Pass.AUDIT, Severity.MEDIUM)
def wrong_open_count(audit: Audit) -> Iterator[Report]:
    """A saved audit states another number of open findings than it lists.

    ## Why it matters
    The next lens may start only at zero, and people go by the stated number.

    ## Fix
    Correct the number, which is a safe fix.
    """
    for report in audit.reports.values():
        field, listed = report.fields.get("open findings"), len(report.open)
        stated = _COUNT.match(field.value) if field else None
        if field and (not stated or listed != (int(stated[0]) if stated[0].isdigit() else 0)):
            says = f'{paths.name(report.path)} gives "{shorten(field.value)}" as its open findings'
            fix = Fix.of(f"Change to {listed}", set_value(field, str(listed)), safe=field.value.isdigit())
            yield Report(field.span, f"{says}, but lists {listed}", f"Change it to {listed}", [fix])


@rule("dismissed-finding", Pass.AUDIT, Severity.HIGH)
def dismissed_finding(audit: Audit) -> Iterator[Report]:
    """A finding in a saved audit has the status "won't fix" or "out of scope".

    ## Why it matters
    The audit has zero tolerance, so the finding still counts as open.

    ## Fix
    Fix it, write another micro spec for it (`New Spec`), or record it as a `Design Input`.
    """
    for finding in _saved_findings(audit):
        field = finding.fields.get("Status")
        if field and finding.status is Status.OPEN and _DISMISSAL.search(field.value):
            ways = (Status.OPEN, Status.NEW_SPEC, Status.DESIGN_INPUT)
            yield Report(
                field.span,
                f'{shorten(finding.id)} cannot be closed as "{shorten(field.value)}"',
                "Fix it, write another micro spec for it, or record it as a design input",
                [Fix.of(f"Change to {status}", set_value(field, status)) for status in ways],
            )


@rule("wrong-conviction", Pass.AUDIT, Severity.LOW)
def wrong_conviction(audit: Audit) -> Iterator[Report]:
    """A saved audit has no findings, and a conviction other than 100.

    ## Why it matters
    Conviction scores findings. A doubt that lowers it should be written down as one.

    ## Fix
    Set it to 100, or add the finding.
    """
    for report in audit.reports.values():
        field = report.fields.get("conviction")
        if field and not report.findings and conviction_of(field) != 100:
            message = (
                f'{paths.name(report.path)} has no findings, so its conviction is 100, not "{shorten(field.value)}"'
            )
            yield Report(field.span, message, "Change it to 100", [Fix.of("Change to 100", set_value(field, "100"))])


@rule("premature-audit", Pass.AUDIT, Severity.CRITICAL)
def premature_audit(audit: Audit, bundle: Bundle) -> Iterator[Report]:
    """A later audit's report (`*-a3.md`) exists while the design audit (`*-a1.md`) is missing or has open findings.

    ## Why it matters
    The Genesis workflow starts the later audit only when the design audit has no findings, and has no override.

    ## Fix
    Close the findings and run `specloom audit GROUP --save`, then do the later audit again.
    """
    unreadable = {each.path.lower() for each in bundle.unreadable}
    for scope, title in audit.later_reports.items():
        report = audit.reports.get(scope)
        if report and report.open:
            related = [Related(each.span, f"{each.id} is open") for each in report.open[:5]]
            yield premature(title, f"{scope}-a1.md has {count(len(report.open), 'open finding')}", related)
        elif report is None and audit.report_path(scope).lower() not in unreadable:
            yield premature(title, f"{scope}-a1.md is missing", [])


def premature(title: Span, cause: str, related: list[Related]) -> Report:
    name = paths.name(title.path)
    trace = Trace(
        [f"audits/{name} exists", cause],
        ["it may be from an earlier round, but then it no longer holds"],
        "lens A3 ran with the gate shut",
        "document",
        f"Remove audits/{name} until A1 has no open finding",
    )
    suggestion = "Save an A1 report with no open finding, and then do A3 again"
    return Report(title, f"{name} exists, but {cause}", suggestion, (), related, details=trace.details(name))
