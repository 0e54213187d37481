"""What the judge would send, for a dry run and for whoever carries it to a model."""

from collections.abc import Iterator, Sequence
from typing import Any

from specloom.judge.docket import Request
from specloom.judge.endpoint import Limits
from specloom.judge.models import Choice
from specloom.judge.review import Tally
from specloom.judge.wire import Wire
from specloom.text import count, one_line, paths, printable

_BYTES_A_TOKEN = 4


def requests_json(requests: Sequence[Request], base: str) -> list[dict[str, str]]:
    return [
        {"id": each.id, "bundle": paths.relative(each.docket.path, base), "prompt": each.prompt.whole}
        for each in requests
    ]


def requests_text(requests: Sequence[dict[str, str]]) -> str:
    """A single one stands alone, so that it can be piped to a model."""
    if len(requests) == 1:
        return printable(requests[0]["prompt"])
    return "\n\n".join(
        f"##### Request {number} of {len(requests)}, on {one_line(each['bundle'])}\n\n{printable(each['prompt'])}"
        for number, each in enumerate(requests, 1)
    )


def dry_run_json(requests: Sequence[Request], tally: Tally, choice: Choice | None, limits: Limits) -> dict[str, Any]:
    prompts = [each.prompt for each in requests]
    texts = [message["content"] for each in prompts for message in each.messages]
    return {
        "url": choice.url if choice else None,
        "command": choice.program if choice else None,
        "model": tally.model,
        "questions": tally.questions,
        "cached": tally.cached,
        "characters": sum(map(len, texts)),
        "estimated_tokens": sum(len(text.encode(errors="replace")) for text in texts) // _BYTES_A_TOKEN,
        "requests": [
            {"rule": each.rules[0], "rules": each.rules, "body": Wire().body(each, tally.model, limits.reply_tokens)}
            for each in prompts
        ],
    }


def dry_run_text(plan: dict[str, Any]) -> str:
    requests = plan["requests"]
    target = plan["command"] or f"{plan['model']} at {plan['url'] or '(no address is set)'}"
    closing = (
        f"Would send {count(len(requests), 'request')} to {target}: {plan['characters']:,} characters, roughly "
        f"{plan['estimated_tokens']:,} tokens. {plan['cached']} more are answered. Nothing was sent."
    )
    return printable("\n".join([*_messages(requests), closing]))


def _messages(requests: Sequence[dict[str, Any]]) -> Iterator[str]:
    shown: dict[str, int] = {}
    for number, request in enumerate(requests, 1):
        system, user = (message["content"] for message in request["body"]["messages"])
        first = shown.setdefault(system, number)
        yield f"=== Request {number} of {len(requests)}: {', '.join(request['rules'])}"
        yield f"--- system\n{system}" if first == number else f"--- system: as in request {first}"
        yield f"--- user\n{user}\n"
