"""`<!-- specloom: ignore RULE -- reason -->`: reading, applying and writing it."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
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
FindingsAt = Mapping[tuple[str, int | None], Sequence[Finding]]  # By rule and line; None for the whole file.


class Suppression(NamedTuple):
    span: Span
    rules: tuple[str, ...]  # Empty when the comment is malformed.
    lines: range | None  # None for the whole file.

    def silenced(self, findings: FindingsAt) -> list[Finding]:
        lines = [None] if self.lines is None else self.lines
        return [each for rule in self.rules for line in lines for each in findings.get((rule, line), ())]


def by_place(findings: Iterable[Finding]) -> FindingsAt:
    found: dict[tuple[str, int | None], list[Finding]] = defaultdict(list)
    for finding in findings:
        found[finding.rule, finding.span.line].append(finding)
        found[finding.rule, None].append(finding)
    return found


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
    after = comment.end_line + 1
    line = next((n for n in range(after, len(outline.lines)) if outline.lines[n].strip() or outline.fence_at(n)), after)
    if fence := outline.fence_at(line):
        return range(fence.line, fence.end)
    block = outline.block_at(line)
    if block and block.kind is BlockKind.ROW and not block.header:
        return range(line, max(row.end for row in outline.blocks if block in (row, row.header)))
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
    silenced = {finding.rule for finding in suppression.silenced(findings)}
    for name in suppression.rules:
        if name not in completed and name not in all_rules():
            near = nearest_name(name, all_rules())
            yield Report(span, f"{name} is not a rule", f"Change it to {near}" if near else "See specloom explain")
        elif name not in silenced and name in completed:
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
