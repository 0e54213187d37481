"""The report for a terminal."""

import unicodedata
from collections.abc import Iterator, Sequence

from click import style

from specloom.model import Basis, Finding, Result, Severity
from specloom.reports import summary
from specloom.text import Read, Span, one_line, paths, printable

_COLOURS = {Severity.CRITICAL: "magenta", Severity.HIGH: "red", Severity.MEDIUM: "yellow", Severity.LOW: "cyan"}
_EXCERPT_WIDTH = 110
_RELATED_SHOWN = 3


def check_text(results: Sequence[Result], base: str, read: Read, show_all: bool) -> str:
    """Coloured; `click.echo` drops the colours where the output is no terminal."""
    warning = summary.linkage_warning(results)
    lines = [warning, ""] if warning else []
    for result in summary.reported(results):
        lines.append(f"{style(one_line(paths.relative(result.path, base)), bold=True)} {summary.describe(result)}")
        findings, more = summary.shown_findings(result, show_all)
        for finding in findings:
            lines += ["", *finding_lines(finding, base, read)]
        lines += ["", f"  {more}"] if more else [] if findings else ["  No findings"]
        lines += [""] if findings and result.not_checked else []
        for reason, rules in summary.unchecked_by_reason(result.not_checked).items():
            lines.append(style(one_line(f"  Not checked: {', '.join(rules)} ({reason})"), dim=True))
        lines.append("")
    return "\n".join([*lines, *summary.closing_lines(results)])


def finding_lines(finding: Finding, base: str, read: Read) -> Iterator[str]:
    colour = _COLOURS[finding.severity]
    where = one_line(f"{summary.place(finding.span, base)}:{finding.span.column + 1}")
    basis = "" if finding.basis is Basis.EXACT else f" ({finding.basis})"
    label = style(f"{finding.severity.name} {finding.rule}", fg=colour, bold=True)
    yield f"  {where}: {label}{basis}: {one_line(finding.message)}"
    if (source := read(finding.span.path)) and finding.span.line < len(source.lines):
        text, carets = _excerpt(source.lines[finding.span.line], finding.span)
        if text.strip():
            yield f"    | {text}"
            yield f"    | {style(carets, fg=colour)}"
    for related in finding.related[:_RELATED_SHOWN]:
        yield one_line(f"    see {summary.place(related.span, base)}: {related.message}")
    yield f"    fix: {one_line(finding.suggestion)}"


def _excerpt(line: str, span: Span) -> tuple[str, str]:
    line = printable(line.replace("\t", " ")).rstrip()
    end = span.end_column if span.end_line == span.line else len(line)
    start = 0 if end <= _EXCERPT_WIDTH else max(0, span.column - _EXCERPT_WIDTH // 3)
    stop = start + _EXCERPT_WIDTH
    lead, tail = "…" * (start > 0), "…" * (stop < len(line))
    carets = " " * _width(lead + line[start : span.column]) + "^" * max(1, _width(line[span.column : min(end, stop)]))
    return lead + line[start:stop] + tail, carets


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else not unicodedata.combining(char) for char in text)
