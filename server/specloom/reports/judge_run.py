"""What a run of the judge says, and what a dry run would send."""

from collections.abc import Iterator, Sequence
from typing import Any

from click import style

from specloom.judge.endpoint import Limits
from specloom.judge.question import Question
from specloom.judge.review import Review, Tally
from specloom.judge.wire import Wire
from specloom.model import Result
from specloom.reports import summary
from specloom.reports.check_text import finding_lines
from specloom.text import Read, count, markdown_text, one_line, paths, printable

_BYTES_A_TOKEN = 4


def tally_json(tally: Tally) -> dict[str, Any]:
    counts = {name: getattr(tally, name) for name in ("model", "questions", "cached", "sent", "unanswered", "dropped")}
    failures = [{"reason": reason, "questions": number} for reason, number in tally.failures.items()]
    return {**counts, "failures": failures, "stopped": tally.stopped or None, "cancelled": tally.is_cancelled}


def judge_text(results: Sequence[Result], tally: Tally, base: str, read: Read) -> str:
    lines = []
    for result in summary.reported(results):
        lines.append(style(one_line(paths.relative(result.path, base)), bold=True))
        for finding in summary.shown_findings(result, show_all=True)[0]:
            lines += ["", *finding_lines(finding, base, read)]
        lines += [""] if result.findings else ["  No findings"] * (not result.not_checked)
        lines += [*(style(f"  {one_line(each)}", dim=True) for each in _not_checked(result)), ""]
    return "\n".join([*lines, *map(one_line, _closing(results, tally))]).replace("\n\n\n", "\n\n")


def judge_markdown(results: Sequence[Result], tally: Tally, base: str) -> str:
    lines = ["# Model review", ""]
    for result in summary.reported(results):
        lines += [f"## {markdown_text(paths.relative(result.path, base))}", ""]
        for each in summary.shown_findings(result, show_all=True)[0]:
            lines.append(f"- **{each.severity.name} {each.rule}**, {markdown_text(summary.place(each.span, base))}")
            lines += [f"  - {markdown_text(each.message)}", f"  - Fix: {markdown_text(each.suggestion)}"]
        lines += [""] if result.findings else ["No findings", ""] * (not result.not_checked)
        lines += [f"{markdown_text(each)}\n" for each in _not_checked(result)]
    return "\n".join([*lines, "## Summary", "", *(f"- {markdown_text(each)}" for each in _closing(results, tally))])


def _not_checked(result: Result) -> Iterator[str]:
    for reason, rules in summary.unchecked_by_reason(result.not_checked).items():
        yield f"Not checked: {', '.join(rules)} ({reason})"


def _closing(results: Sequence[Result], tally: Tally) -> Iterator[str]:
    """It leaves out how many were sent, so that a run from the cache says the same."""
    found, answered = sum(len(result.findings) for result in results), tally.questions - tally.unanswered
    yield f"{count(found, 'finding')} from {tally.model}: {answered} of {count(tally.questions, 'question')} answered"
    yield from trouble_lines(tally)


def trouble_lines(tally: Tally) -> Iterator[str]:
    if tally.dropped:
        yield f"{count(tally.dropped, 'finding')} dropped: the quoted evidence is not in the files"
    for reason, number in tally.failures.most_common():
        yield f"{count(number, 'question')} not checked: {reason}"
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


def dry_run_json(review: Review, due: Sequence[Question], url: str | None, limits: Limits) -> dict[str, Any]:
    size = sum(len(message["content"].encode(errors="replace")) for each in due for message in each.messages)
    return {
        "url": url,
        "model": review.model,
        "questions": len(review.questions),
        "cached": len(review.questions) - len(due),
        "characters": sum(each.size for each in due),
        "estimated_tokens": size // _BYTES_A_TOKEN,
        "requests": [{"rule": each.rule, "body": Wire().body(each, review.model, limits.max_tokens)} for each in due],
    }


def dry_run_text(plan: dict[str, Any]) -> str:
    requests = plan["requests"]
    closing = (
        f"Would send {count(len(requests), 'question')} to {plan['model']} at {plan['url'] or '(no address is set)'}: "
        f"{plan['characters']:,} characters, roughly {plan['estimated_tokens']:,} tokens. "
        f"{plan['cached']} more are answered in the cache. Nothing was sent."
    )
    return printable("\n".join([*_messages(requests), closing]))


def _messages(requests: Sequence[dict[str, Any]]) -> Iterator[str]:
    shown: dict[str, int] = {}
    for number, request in enumerate(requests, 1):
        system, user = (message["content"] for message in request["body"]["messages"])
        first = shown.setdefault(system, number)
        yield f"=== Question {number} of {len(requests)}: {request['rule']}"
        yield f"--- system\n{system}" if first == number else f"--- system: as in question {first}"
        yield f"--- user\n{user}\n"
