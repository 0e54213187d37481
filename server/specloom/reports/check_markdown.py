"""The report as Markdown tables, for a pull request or a chat."""

from collections.abc import Iterator, Mapping, Sequence

from specloom.model import Basis, Cause, Pass, Result
from specloom.model.history import History
from specloom.reports import summary
from specloom.rules.registry import Rule
from specloom.text import markdown_text, paths, place_label

_HEADER = ["| Severity | Pass | Location | Finding | Suggested action |", "|---|---|---|---|---|"]


def check_markdown(results: Sequence[Result], base: str, show_all: bool, known: Mapping[str, Rule]) -> str:
    warning = summary.linkage_warning(results)
    lines = ["# Consistency report", "", *([f"> {warning}", ""] if warning else [])]
    for result in summary.by_urgency(summary.reported(results)):
        findings, more = summary.shown_findings(result, show_all)
        lines += [f"## {markdown_text(paths.relative(result.path, base))} {summary.describe(result)}", "", *_HEADER]
        for each in findings:
            tags = each.rule if each.basis is Basis.EXACT else f"{each.rule}, {each.basis}"
            where = place_label(each.span, base)
            if others := list(dict.fromkeys(place_label(related.span, base) for related in each.related)):
                where += f" (see {summary.some(others, show_all)})"
            lines.append(_row(each.severity.name, each.pass_, where, f"{each.message} ({tags})", each.suggestion))
        lines += [*_quiet_passes(result, known), "", *([more, ""] if more else [])]
        lines += [f"{markdown_text(line)}\n" for line in summary.unchecked_lines(result)]
    return "\n".join([*lines, "## Summary", "", *(f"- {line}" for line in summary.closing_lines(results))])


def _quiet_passes(result: Result, known: Mapping[str, Rule]) -> Iterator[str]:
    has_failed = any(each.cause is Cause.FAILURE for each in result.not_checked)
    skipped = [rule for each in result.not_checked if (rule := known.get(each.rule))]
    for each in Pass:
        if each is Pass.INPUT or each not in result.passes or any(found.pass_ is each for found in result.findings):
            continue
        missed = [rule for rule in skipped if rule.pass_ is each]
        note = f"{', '.join(dict.fromkeys(rule.name for rule in missed))} could not run"
        # What needs git or a model is an extra, whose absence does not take the tick from a pass.
        if has_failed or any(rule.basis is not Basis.MODEL and History not in rule.needs for rule in missed):
            yield _row("Not checked", each, "—", note if missed else "specloom failed on this bundle", "See below")
        elif each in result.hidden and result.since:
            yield _row("Nothing new", each, "—", "0 new findings; the rest are old or accepted", "—")
        elif each in result.hidden:
            yield _row("Accepted", each, "—", "0 findings shown; an ignore comment or the baseline hides the rest", "—")
        else:
            yield _row("✓ Pass", each, "—", f"0 findings ({note})" if missed else "0 findings", "—")


def _row(*cells: str) -> str:
    return f"| {' | '.join(map(markdown_text, cells))} |"
