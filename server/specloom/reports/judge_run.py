"""What a run of the judge says."""

from collections.abc import Iterator, Sequence
from typing import Any

from click import style

from specloom.judge.review import Tally
from specloom.model import Result
from specloom.reports import summary
from specloom.reports.check_text import finding_lines
from specloom.reports.places import at, placed
from specloom.text import Read, Span, count, listing, markdown_text, one_line, paths, place_label


def tally_json(tally: Tally) -> dict[str, Any]:
    counts = {name: getattr(tally, name) for name in ("model", "questions", "cached", "sent", "unanswered", "dropped")}
    failures = [{"reason": reason, "questions": number} for reason, number in tally.failures.items()]
    ending = {"stopped": tally.stopped or None, "cancelled": tally.is_cancelled, "notes": tally.notes}
    return {**counts, "failures": failures, **ending}


def judge_text(results: Sequence[Result], tally: Tally, base: str, read: Read) -> str:
    lines = []
    for result in summary.reported(results):
        lines.append(style(one_line(paths.relative(result.path, base)), bold=True) + _standing(result))
        for finding in summary.shown_findings(result, show_all=True)[0]:
            lines += ["", *finding_lines(finding, base, read)]
        lines += [""] if result.findings else ["  No findings"] * (not result.not_checked)
        lines += [*(style(f"  {one_line(each)}", dim=True) for each in summary.unchecked_lines(result)), ""]
    return "\n".join([*lines, *map(one_line, _closing(results, tally))]).replace("\n\n\n", "\n\n")


def judge_markdown(results: Sequence[Result], tally: Tally, base: str, saved: Sequence[str] = ()) -> str:
    lines = ["# Model review", ""]
    for result in summary.reported(results):
        lines += [f"## {markdown_text(paths.relative(result.path, base))}{_standing(result)}", ""]
        for each in summary.shown_findings(result, show_all=True)[0]:
            where = at(each.span, markdown_text(place_label(each.span, base)))
            lines.append(f"- **{each.severity.name} {each.rule}**, {where}")
            lines += [f"  - {markdown_text(each.message)}", f"  - Fix: {markdown_text(each.suggestion)}"]
        lines += [""] if result.findings else ["No findings", ""] * (not result.not_checked)
        lines += [f"{markdown_text(each)}\n" for each in summary.unchecked_lines(result)]
    lines += ["## Summary", "", *(f"- {markdown_text(each)}" for each in _closing(results, tally))]
    lines += [f"- Saved {at(Span.point(path), markdown_text(paths.relative(path, base)))}" for path in saved]
    return placed("\n".join(lines))


def _standing(result: Result) -> str:
    return f" ({result.review})" if result.review else ""


def _closing(results: Sequence[Result], tally: Tally) -> Iterator[str]:
    """It leaves out how many were sent, so that a run from the cache says the same."""
    found, answered = [each for result in results for each in result.findings], tally.questions - tally.unanswered
    hints = f" ({count(number, 'hint')})" if (number := sum(each.is_hint for each in found)) else ""
    models = listing(dict.fromkeys(str(each.details["model"]) for each in found)) or tally.model or "no model"
    requests = f"{answered} of {count(tally.questions, 'request')} answered"
    yield f"{count(len(found), 'finding')}{hints} from {models}: {requests}"
    yield from trouble_lines(tally)


def trouble_lines(tally: Tally) -> Iterator[str]:
    if tally.dropped:
        yield f"{count(tally.dropped, 'finding')} dropped in the check of quotes and rules"
    yield from tally.notes
    for reason, number in tally.failures.most_common():
        yield f"{count(number, 'request')} not checked: {reason}"
    if tally.is_cancelled:
        yield "Cancelled. The answers received are kept, and the next run asks the rest"


def score_text(scores: dict[str, Any], tally: Tally) -> str:
    wrong = [
        f"- {row['name']}: {row['outcome']}" for row in scores["cases"] if row["outcome"] not in ("found", "quiet")
    ]
    lines = [
        f"{tally.model} on {count(len(scores['cases']), 'model-labelled case')}:",
        f"- Planted contradictions found: {scores['found']} of {scores['planted']}",
        f"- Clean controls left alone: {scores['quiet']} of {scores['controls']}",
        f"- False alarms, in all cases: {scores['false_alarms']}",
        f"- Cases not checked: {scores['unanswered']}",
        *(f"- {line}" for line in trouble_lines(tally)),
    ]
    return "\n".join(map(one_line, [*lines, *(["", "Cases that it did not get right:", *wrong] if wrong else [])]))
