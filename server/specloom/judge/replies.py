"""From a model's words to claims. Nothing else is ever taken from a reply."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

FAULTS = ("code", "document", "both", "either")
_ASKED_CLAIMS, _ASKED_LENGTH = 4, 300
_MOST_CLAIMS = 20
_LONGEST_TEXT = 2000
_OPENINGS_TRIED = 20
_UNSTATED_CONVICTION = 50
_OPENING = re.compile(r'\{\s*"')


class Claim(NamedTuple):
    reasoning: str
    quote_a: str
    quote_b: str
    conviction: int
    at_fault: str


class MalformedReplyError(Exception):
    """The text completes the sentence "the reply ..."."""


def reply_schema(about_code: bool, is_bounded: bool) -> dict[str, Any]:
    """Reasons come before verdicts, as a model writes in this order. Bounds keep a small one from going on for ever."""
    text = {"type": "string", **({"maxLength": _ASKED_LENGTH} if is_bounded else {})}
    fields: dict[str, Any] = {"reasoning": text, "quote_a": text, "quote_b": text, "conviction": {"type": "integer"}}
    if about_code:
        fields["at_fault"] = {"type": "string", "enum": list(FAULTS)}
    findings = {"type": "array", "items": _closed(fields), **({"maxItems": _ASKED_CLAIMS} if is_bounded else {})}
    return _closed({"analysis": text, "findings": findings})


def _closed(fields: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def parse_reply(text: str) -> tuple[Claim, ...]:
    """Without structured output, the object may stand in a fence, among prose, or after the model's thoughts."""
    start = text.lstrip()
    answer = start if start.startswith("{") else start.rpartition("</think>")[2]
    if not answer.strip():
        raise MalformedReplyError("is empty")
    found = [each for each in _objects(answer) if "findings" in each]
    if not found:
        raise MalformedReplyError("holds no JSON object with `findings`")
    return claims_of(found[-1])


def _objects(text: str) -> Iterator[dict[str, Any]]:
    done = 0
    for opening in islice(_OPENING.finditer(text), _OPENINGS_TRIED):
        if opening.start() >= done:
            try:
                found, done = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
            except (ValueError, RecursionError):
                continue
            yield found


def claims_of(data: dict[str, Any] | None) -> tuple[Claim, ...]:
    entries = data.get("findings") if data else None
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise MalformedReplyError("has `findings` that are not a list of objects")
    if any("quote_a" not in entry and "quote_b" not in entry for entry in entries):
        raise MalformedReplyError("has a finding with no quote")
    return tuple(map(_claim, entries[:_MOST_CLAIMS]))


def _claim(entry: dict[str, Any]) -> Claim:
    def text(name: str) -> str:
        value = entry.get(name)
        return value[:_LONGEST_TEXT] if isinstance(value, str) else ""

    fault = text("at_fault") if text("at_fault") in FAULTS else "either"
    return Claim(text("reasoning"), text("quote_a"), text("quote_b"), _conviction(entry.get("conviction")), fault)


def _conviction(value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 100:
        return _UNSTATED_CONVICTION
    return round(value * 100 if isinstance(value, float) and value <= 1 else value)
