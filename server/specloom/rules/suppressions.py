"""`<!-- specloom: ignore RULE -- reason -->`: reading, applying and writing it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from specloom.markdown import BlockKind, Outline
from specloom.model import Bundle, Finding, Fix, Pass, Report, Severity
from specloom.rules.nearest import nearest_name
from specloom.rules.registry import Rule
from specloom.text import Edit, Span, regex

UNUSED_SUPPRESSION = Rule(
    "unused-suppression",
    Pass.INPUT,
    Severity.LOW,
    """A `specloom: ignore` comment silences nothing, or names no known rule.

## Why it matters
It would hide the next real finding in that place.

## Fix
Remove the comment, or correct the rule's name. `--fix` removes it, unless a run with `--since`, which may reopen a
finished feature, could need it. A comment that ignores `stale-link` is never reported, as that depends on the
revision.""",
)

_DIRECTIVE = regex(r"\s*specloom\s*:\s*(\S*)(.*)", re.DOTALL | re.IGNORECASE)
_REASON = regex(r"(?:^|\s)(?:--|—|–)")
RuleNames = Callable[[], Collection[str]]  # Asking imports the rules of every format.


class Suppression(NamedTuple):
    span: Span
    rules: tuple[str, ...]  # Empty when the comment is malformed.
    lines: range | None  # None for the whole file.


class FindingsAt:
    def __init__(self, findings: Iterable[Finding]) -> None:
        self._found: dict[tuple[str, str], list[Finding]] = defaultdict(list)
        for finding in sorted(findings, key=_line):
            self._found[finding.span.path, finding.rule].append(finding)

    def reached(self, suppression: Suppression, rule: str) -> list[Finding]:
        found, lines = self._found.get((suppression.span.path, rule), []), suppression.lines
        if lines is None:
            return found
        return found[bisect_left(found, lines.start, key=_line) : bisect_left(found, lines.stop, key=_line)]

    def silenced(self, suppressions: Iterable[Suppression]) -> dict[Finding, Span]:
        """Each with the last comment of one file that reaches it."""
        last = {(rule, each.lines): each for each in suppressions for rule in each.rules}
        in_order = sorted(last.items(), key=lambda pair: pair[1].span)
        return {finding: each.span for (rule, _), each in in_order for finding in self.reached(each, rule)}


def _line(finding: Finding) -> int:
    return finding.span.line


def read_suppressions(outline: Outline) -> list[Suppression]:
    found = []
    for comment in outline.comments:
        if directive := _DIRECTIVE.match(comment.text):
            verb = directive[1].lower()
            names = (
                _REASON.split(directive[2])[0].replace(",", " ").split() if verb in ("ignore", "ignore-file") else []
            )
            lines = None if verb == "ignore-file" else _reach(outline, comment.span)
            found.append(Suppression(comment.span, tuple(names), lines))
    return found


def is_ignored(bundle: Bundle, rule: str, span: Span) -> bool:
    outline = bundle.outline(span.path)
    comments = outline.derive(read_suppressions) if outline else ()
    return any(rule in each.rules and (each.lines is None or span.line in each.lines) for each in comments)


def _reach(outline: Outline, comment: Span) -> range:
    if outline.lines[comment.line].strip():
        return range(comment.line, comment.line + 1)
    after, filled = comment.end_line + 1, outline.derive(_filled_lines)
    index = bisect_left(filled, after)
    return outline.derive(_block_lines, filled[index] if index < len(filled) else after)


def _filled_lines(outline: Outline) -> list[int]:
    return [number for number, line in enumerate(outline.lines) if line.strip() or outline.fence_at(number)]


def _block_lines(outline: Outline, line: int) -> range:
    if fence := outline.fence_at(line):
        return range(fence.line, fence.end)
    block = outline.block_at(line)
    if block and block.kind is BlockKind.ROW and not block.header:
        rows = takewhile(lambda row: row.header is block, outline.blocks_in(block.end, len(outline.lines)))
        return range(line, max(row.end for row in (block, *rows)))
    return range(line, line + 1 if not block else block.extent if block.kind is BlockKind.ITEM else block.end)


def unused(
    suppression: Suppression,
    outline: Outline,
    findings: FindingsAt,
    completed: set[str],
    all_rules: RuleNames,
    is_safe: Callable[[], bool],
) -> Iterator[Report]:
    """Only the suppressions of `completed` rules, which ran in full, can be judged."""
    span = suppression.span
    if not suppression.rules:
        advice = "Write <!-- specloom: ignore RULE -- reason -->, or ignore-file"
        yield Report(span, "This specloom comment names no rule to ignore", advice)
    for name in suppression.rules:
        if name not in completed and name not in all_rules():
            near = nearest_name(name, all_rules())
            yield Report(span, f"{name} is not a rule", f"Change it to {near}" if near else "See specloom explain")
        elif name in completed and not findings.reached(suppression, name):
            is_alone = len(suppression.rules) == 1
            fixes = [Fix.of("Remove the unused suppression", _removal(span, outline), safe=is_alone and is_safe())]
            message = f"This suppression of {name} matches no finding"
            yield Report(span, message, "Remove it", fixes if is_alone else ())


def _removal(span: Span, outline: Outline) -> Edit:
    lines = outline.source.lines
    before, after = lines[span.line][: span.column], lines[span.end_line][span.end_column :]
    if not (before + after).strip() and span.end_line + 1 < len(lines):
        return Edit(Span(span.path, span.line, 0, span.end_line + 1, 0), "")
    return Edit(span._replace(column=len(before.rstrip()) if before.strip() else span.column), "")


def silencing_fix(finding: Finding, outline: Outline) -> Fix | None:
    """Adds a suppression where it neither breaks a table nor lands in code."""
    if finding.rule == UNUSED_SUPPRESSION.name:
        return None
    line, path = finding.span.line, outline.path
    title, comment = f"Ignore {finding.rule} here", f"<!-- specloom: ignore {finding.rule} -->"
    if (fence := outline.fence_at(line)) and not outline.lines[fence.line].strip():
        indent = outline.source.lines[fence.line][: outline.source.line_span(fence.line).column]
        return Fix.of(title, Edit(Span.point(path, fence.line), f"{indent}{comment}\n"))
    text = outline.visible[line].rstrip()
    if (
        not text
        or (outline.code_span_at(line, len(outline.source.lines[line]) - 1) and not text.endswith("`"))
        or fence
    ):
        whole_file = Span.point(path, outline.front_matter.stop + 1 if outline.front_matter else 0)
        directive = f"<!-- specloom: ignore-file {finding.rule} -->\n"
        return Fix.of(f"Ignore {finding.rule} in this file", Edit(whole_file, directive))
    if text.endswith("|"):
        return Fix.of(title, Edit(Span.point(path, line, len(text) - 1), f"{comment} "))
    return Fix.of(title, Edit(Span.point(path, line, len(text)), f" {comment}"))
