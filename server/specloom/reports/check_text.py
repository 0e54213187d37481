"""The report for a terminal."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from click import style

from specloom.model import Basis, Cause, Finding, NotChecked, Result, Severity
from specloom.reports import summary
from specloom.text import Read, Span, count, listing, one_line, paths, place_label, printable

_COLOURS = {Severity.CRITICAL: "magenta", Severity.HIGH: "red", Severity.MEDIUM: "yellow", Severity.LOW: "cyan"}
_EXCERPT_WIDTH = 110
_HINTS_SHOWN = 10
_REASONS_SHOWN = 6


def check_text(results: Sequence[Result], base: str, read: Read, show_all: bool) -> str:
    """Coloured; `click.echo` drops the colours where the output is no terminal."""
    reported = summary.by_urgency(summary.reported(results))
    warning = summary.linkage_warning(results)
    paragraphs = [
        *_findings([each for each in reported if each.findings], base, read, show_all),
        [*_without_findings([each for each in reported if not each.findings], base, show_all)],
        [style(one_line(line), dim=True) for line in not_checked_lines(reported, base, show_all)],
        [*([warning] if warning else []), *summary.closing_lines(results)],
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _findings(results: Sequence[Result], base: str, read: Read, show_all: bool) -> Iterator[list[str]]:
    """In a long report the LOW findings are hints: a line each for the first few, and a count of the rest."""
    in_full = show_all or sum(len(result.findings) for result in results) <= _HINTS_SHOWN
    room, left_out = _HINTS_SHOWN, []
    for result in results:
        hints = [] if in_full else [each for each in result.findings if each.severity is Severity.LOW]
        others = tuple(each for each in result.findings if in_full or each.severity is not Severity.LOW)
        findings, more = summary.shown_findings(replace(result, findings=others), show_all)
        shown = hints[:room]
        left_out += hints[room:]
        room -= len(shown)
        if findings or shown:
            yield [_heading(result, base)]
        yield from ([*finding_lines(each, base, read, show_all=show_all)] for each in findings)
        yield [f"  {more}"] if more else []
        yield [_headline(each, base) for each in shown]
    if left_out:
        rules = [f"{number} {rule}" for rule, number in Counter(each.rule for each in left_out).most_common()]
        yield [f"+{len(left_out)} more LOW: {', '.join(rules)} (--all shows them)"]


def _heading(result: Result, base: str) -> str:
    return f"{style(_name(result, base), bold=True)} {summary.describe(result)}".rstrip()


def _name(result: Result, base: str) -> str:
    return one_line(paths.relative(result.path, base))


def _without_findings(results: Sequence[Result], base: str, show_all: bool) -> Iterator[str]:
    if show_all or len(results) == 1:
        yield from (f"{_heading(each, base)}: {_no_findings([each])}" for each in results)
    elif results:
        names = summary.some([_name(each, base) for each in results], show_all)
        yield f"{_no_findings(results)}, in {count(len(results), 'bundle')}: {names}"


def _no_findings(results: Sequence[Result]) -> str:
    shown = " shown" if any(each.hidden for each in results) else ""
    what = "No new findings" if any(each.since for each in results) else f"No findings{shown}"
    return what + (" in what was checked" if any(each.not_checked for each in results) else "")


def not_checked_lines(results: Sequence[Result], base: str, show_all: bool) -> Iterator[str]:
    """A line for each reason, however many bundles it holds for."""
    names = {result.path: _name(result, base) for result in results}
    by_reason: dict[str, list[NotChecked]] = defaultdict(list)
    for entry in (each for result in results for each in result.not_checked):
        by_reason[entry.reason].append(entry)
    groups = sorted(by_reason.values(), key=lambda entries: (entries[0].cause is not Cause.FAILURE, -len(entries)))
    failures = sum(entries[0].cause is Cause.FAILURE for entries in groups)
    room = len(groups) if show_all or len(groups) <= _REASONS_SHOWN + 1 else max(_REASONS_SHOWN, failures)
    lines = [(entries, entries[0].reason) for entries in groups[:room]]
    if rest := groups[room:]:
        lines.append(([*chain.from_iterable(rest)], f"{count(len(rest), 'other reason')}; --all shows them"))
    for entries, reason in lines:
        bundles = list(dict.fromkeys(names[each.bundle] for each in entries))
        where = listing(bundles) if show_all or len(bundles) <= 2 else count(len(bundles), "bundle")
        rules = ", ".join(dict.fromkeys(each.rule for each in entries))
        yield f"Not checked: {rules} ({reason})" + (f" in {where}" if len(results) > 1 else "")


def _headline(finding: Finding, base: str) -> str:
    where = one_line(f"{place_label(finding.span, base)}:{finding.span.column + 1}")
    basis = "" if finding.basis is Basis.EXACT else f" ({finding.basis})"
    label = style(f"{finding.severity.name} {finding.rule}", fg=_COLOURS[finding.severity], bold=True)
    return f"  {where}: {label}{basis}: {one_line(finding.message)}"


def finding_lines(finding: Finding, base: str, read: Read, *, show_all: bool = True) -> Iterator[str]:
    yield _headline(finding, base)
    if (source := read(finding.span.path)) and finding.span.line < len(source.lines):
        text, carets = _excerpt(source.lines[finding.span.line], finding.span)
        if text.strip():
            yield f"    | {text}"
            yield f"    | {style(carets, fg=_COLOURS[finding.severity])}"
    shown = finding.related if show_all else finding.related[: summary.RELATED_SHOWN]
    for related in shown:
        yield one_line(f"    see {place_label(related.span, base)}: {related.message}")
    if more := len(finding.related) - len(shown):
        yield f"    +{count(more, 'more place')} (--all shows them)"
    yield f"    fix: {one_line(finding.suggestion)}"
    if finding.basis is Basis.MODEL:
        conviction = f"{'a hint, ' * finding.is_hint}conviction {finding.details['conviction']}"
        yield style(f"    {conviction}; if it is wrong: specloom judge --dismiss {finding.details['id']}", dim=True)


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
