"""What a run would send."""

from collections.abc import Iterator, Sequence
from typing import Any

from specloom.judge.endpoint import Limits
from specloom.judge.question import Question
from specloom.judge.review import Review
from specloom.judge.wire import Wire
from specloom.text.escape import printable
from specloom.text.words import count

_BYTES_A_TOKEN = 4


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
