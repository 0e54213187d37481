"""The review as a person reads it. It is Markdown that also reads well in a terminal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from specloom.formats.openspec.review.facts import Freshness, PlanReview, SavedReview
from specloom.formats.openspec.review.gate.verdict import WHY_IT_BLOCKS, Verdict
from specloom.model.bundle import Bundle
from specloom.model.findings import Basis, Finding, NotChecked
from specloom.text import paths
from specloom.text.escape import markdown_text
from specloom.text.words import count, listing

_BLOCKERS_SHOWN = 3
_CAUTIONS_SHOWN = 10


def review_report(bundle: Bundle, review: PlanReview, verdict: Verdict, base: str) -> str:
    parts = [
        f"[{verdict.token}]",
        _summary(markdown_text(bundle.name), review, verdict),
        *_blockers(verdict.blockers, base),
        "\n".join(_facts(review, verdict)),
        *_section(
            "Overridden",
            [f"{_line(each, base)}. Reason: {markdown_text(why)}" for each, why in verdict.accepted.items()],
        ),
        *_section("Cautions", [_caution(each, base) for each in verdict.cautions]),
        *_section("Not checked", _not_checked(verdict.not_checked)),
    ]
    return "\n\n".join(parts)


def _summary(name: str, review: PlanReview, verdict: Verdict) -> str:
    if found := len(verdict.blockers):
        first = f" These are the first {_BLOCKERS_SHOWN}; --format json lists all." if found > _BLOCKERS_SHOWN else ""
        return f"The plan of {name} has {count(found, 'blocker')}.{first}"
    if verdict.accepted:
        state = f"passes by override, with {count(len(verdict.accepted), 'blocker')} accepted"
    else:
        state = "has no blocker" if any(task.is_remaining for task in review.tasks) else "has no task left to do"
    return f"The plan of {name} {state}. Approval is not permission to implement."


def _where(finding: Finding, base: str) -> str:
    return markdown_text(f"{paths.relative(finding.span.path, base)}:{finding.span.line + 1}")


def _line(finding: Finding, base: str) -> str:
    return f"{markdown_text(finding.message)} ({_where(finding, base)})"


def _caution(finding: Finding, base: str) -> str:
    basis = "" if finding.basis is Basis.EXACT else f", {finding.basis}"
    return f"{finding.severity.name} {finding.rule}{basis}: {_line(finding, base)}"


def _blockers(blockers: Sequence[Finding], base: str) -> Iterator[str]:
    """One of each rule first, so that three copies of one fault do not hide the others."""
    firsts = list({each.rule: each for each in reversed(blockers)}.values())
    chosen = sorted(blockers, key=lambda each: each not in firsts)[:_BLOCKERS_SHOWN]
    for number, each in enumerate(sorted(chosen, key=blockers.index), 1):
        yield (
            f"{number}. {_line(each, base)}\n"
            f"   - Why it blocks: {WHY_IT_BLOCKS[each.rule]} ({each.rule}).\n"
            f"   - Smallest fix: {markdown_text(each.suggestion)}."
        )


def _facts(review: PlanReview, verdict: Verdict) -> Iterator[str]:
    left = sum(task.is_remaining for task in review.tasks)
    yield f"- Pipeline: {review.pipeline}"
    yield f"- Tasks: {left} of {len(review.tasks)} remaining"
    if review.switches.report_coverage:
        covered, total = review.coverage()
        share = f"{review.percent_covered()}% ({covered} of {count(total, 'requirement')})"
        untagged = "" if review.has_tags else "; the tasks have no Spec: tags"
        yield f"- Coverage: {share}{untagged}" if total else "- Coverage: N/A (no requirement in a delta)"
    for key in verdict.switched_off:
        yield f"- Disabled: {key} is false, so that gate reports and does not block"


def _not_checked(entries: Sequence[NotChecked]) -> list[str]:
    by_reason = defaultdict(list)
    for entry in entries:
        by_reason[entry.reason].append(entry.rule)
    return [markdown_text(f"{listing(rules)}: {reason}") for reason, rules in by_reason.items()]


def _section(title: str, lines: Sequence[str]) -> list[str]:
    hidden = len(lines) - _CAUTIONS_SHOWN
    shown = [*lines[:_CAUTIONS_SHOWN], *([f"{hidden} more; --format json lists all"] if hidden > 0 else [])]
    return [f"{title}:", "\n".join(f"- {line}" for line in shown)] if lines else []


def verification_report(token: str, state: str, saved: SavedReview | None, change: str) -> str:
    name = markdown_text(paths.name(change))
    again = f"Run specloom review {name} --save."
    sentence = {
        "missing": f"The saved review of {name} is missing. {again}",
        "unreadable": f"The saved review of {name} is unreadable: it {markdown_text((saved and saved.problem) or '')}.",
        "rejected": f"The saved review of {name} rejected the plan. Fix its blockers, then save it again.",
        "stale": f"The saved review of {name} is stale. {again}",
        "fresh": f"The saved review of {name} approves the plan as it stands.",
    }[state]
    changed = [file for file in saved.files if file.freshness is not Freshness.SAME] if saved else []
    lines = [f"- {markdown_text(paths.relative(file.path, change))} {file.freshness}" for file in changed]
    return "\n\n".join([f"[{token}]", sentence, *(["\n".join(lines)] if lines else [])])
