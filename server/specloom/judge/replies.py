"""From a model's words to claims and links. A saved review is no more trusted, and is read the same way."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from specloom.judge.errors import BadReplyError
from specloom.text import one_line, regex, shorten

FAULTS = ("code", "document", "both", "either")
MOST_CLAIMS = 500
_MOST_PLACES = 12
_ASKED_CLAIMS, _ASKED_PLACES, _ASKED_LINKS, _ASKED_LENGTH = 60, 4, 200, 400
_LONGEST_TEXT = 2000
_LONGEST_NAME = 80
_OPENINGS_TRIED = 20
_PERCENTAGE = regex(r"\s*([0-9]{1,3}(?:\.[0-9]+)?)\s*+%?\s*")
_OPENING = regex(r'\{\s*"')


class Place(NamedTuple):
    file: str
    quote: str
    line: int = 0  # In a reply, of the file and from 1. Once kept, of its passage and from 0.
    replacement: str = ""
    passage: str = ""  # Once kept: the key of the passage that it was found in.


class Claim(NamedTuple):
    rule: str
    conviction: int
    message: str
    places: tuple[Place, ...]
    at_fault: str = ""
    model: str = ""  # Once kept.


class Reply(NamedTuple):
    request: str
    model: str
    claims: tuple[Claim, ...]
    links: tuple[tuple[str, str], ...] = ()  # A requirement, and a task that serves it.
    settled: tuple[str, ...] = ()  # The IDs of open findings that no longer hold.


def reply_schema(rules: Sequence[str], *, about_code: bool, is_bounded: bool) -> dict[str, Any]:
    """A model writes in this order, so evidence comes before conviction. Bounds keep a small one from looping."""
    text = {"type": "string", **({"maxLength": _ASKED_LENGTH} if is_bounded else {})}

    def several(items: dict[str, Any], most: int) -> dict[str, Any]:
        return {"type": "array", "items": items, **({"maxItems": most} if is_bounded else {})}

    place = {"file": text, "line": {"type": "integer"}, "quote": text} | ({} if about_code else {"replacement": text})
    finding = {
        "rule": {"type": "string", "enum": list(rules)},
        "places": several(_closed(place), _ASKED_PLACES),
        "message": text,
        "conviction": {"type": "integer", **({"minimum": 0, "maximum": 100} if is_bounded else {})},
    }
    if about_code:
        finding["at_fault"] = {"type": "string", "enum": list(FAULTS)}
        return _closed({"findings": several(_closed(finding), _ASKED_PLACES)})
    names = several(text, _ASKED_CLAIMS)
    links = several(_closed({"requirement": text, "tasks": names}), _ASKED_LINKS)
    return _closed({"links": links, "findings": several(_closed(finding), _ASKED_CLAIMS), "settled": names})


def _closed(fields: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def parse_reply(text: str) -> Reply:
    """Without structured output, the object may stand in a fence, among prose, or after the model's thoughts."""
    start = text.lstrip()
    answer = start if start.startswith("{") else start.rpartition("</think>")[2]
    if not answer.strip():
        raise _malformed("it is empty", "Send the JSON object that the request describes")
    objects = list(_objects(answer))
    if found := [each for each in objects if isinstance(each, dict) and "findings" in each]:
        return reply_of(found[-1])
    if broken := next((each for each in objects if isinstance(each, json.JSONDecodeError)), None):
        where = f'line {broken.lineno}, near "{shorten(answer[max(0, broken.pos - 30) : broken.pos + 30], 70)}"'
        raise _malformed(f"its JSON breaks at {where} ({broken.msg})", "Send the whole object again, as valid JSON")
    if any(isinstance(each, Exception) for each in objects):
        raise _malformed("its JSON is nested, or has a number, past the limit", "Send only what the request describes")
    raise _malformed('it holds no JSON object with "findings"', 'Send one, with "findings": [] if there are none')


def _malformed(fault: str, remedy: str) -> BadReplyError:
    return BadReplyError(f"The reply is malformed: {fault}. {remedy}")


def _objects(text: str) -> Iterator[dict[str, Any] | Exception]:
    done = 0
    for opening in islice(_OPENING.finditer(text), _OPENINGS_TRIED):
        if opening.start() >= done:
            try:
                found, done = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
            except (ValueError, RecursionError) as error:
                found = error
            yield found


def reply_of(data: dict[str, Any]) -> Reply:
    links = data.get("links") or []
    if not _are_objects(links) or not all(isinstance(each.get("tasks"), list) for each in links):
        raise _malformed('"links" has another shape', 'Write each as {"requirement": "ID", "tasks": ["ID"]}')
    pairs = tuple((_text(each.get("requirement")), _text(task)) for each in links for task in each["tasks"])
    settled = tuple(map(_text, listed)) if isinstance(listed := data.get("settled"), list) else ()
    return Reply(_text(data.get("request")), name_of(data.get("model")), claims_of(data["findings"]), pairs, settled)


def reply_json(reply: Reply) -> dict[str, Any]:
    links = [{"requirement": requirement, "tasks": [task]} for requirement, task in reply.links]
    findings = list(map(claim_json, reply.claims))
    return {"model": reply.model, "findings": findings, "links": links, "settled": list(reply.settled)}


def claim_json(claim: Claim) -> dict[str, Any]:
    places = [{name: value for name, value in each._asdict().items() if value} for each in claim.places]
    return {name: value for name, value in (claim._asdict() | {"places": places}).items() if value != ""}


def claims_of(entries: Any) -> tuple[Claim, ...]:
    if not _are_objects(entries):
        raise _malformed('"findings" is not a list of objects', "Make it one, or [] if there are none")
    if len(entries) > MOST_CLAIMS:
        raise _malformed(f"it has over {MOST_CLAIMS} findings", "Keep those that matter most")
    return tuple(_claim(entry, f"finding {number}") for number, entry in enumerate(entries, 1))


def _claim(entry: dict[str, Any], name: str) -> Claim:
    places: Any = entry.get("places")
    if not places or not _are_objects(places) or not all(_text(each.get("quote")).strip() for each in places):
        raise _malformed(f"{name} has no quote", 'Give it "places": [{"file": "...", "line": 1, "quote": "..."}]')
    if not (message := one_line(_text(entry.get("message"))).strip()):
        raise _malformed(f'{name} has no "message"', "Say in one sentence what is wrong")
    return Claim(
        name_of(entry.get("rule")),
        _conviction(entry.get("conviction"), name),
        message,
        tuple(map(_place, places[:_MOST_PLACES])),
        fault if (fault := _text(entry.get("at_fault"))) in FAULTS else "",
        name_of(entry.get("model")),
    )


def _place(entry: dict[str, Any]) -> Place:
    line, quote, replacement = entry.get("line"), entry["quote"], entry.get("replacement")
    # An edit made from text that was cut short would do harm.
    is_whole = isinstance(replacement, str) and replacement == _text(replacement) and quote == _text(quote)
    return Place(
        _text(entry.get("file")),
        _text(quote),
        line if isinstance(line, int) else 0,
        _text(replacement) if is_whole else "",
        _text(entry.get("passage")),
    )


def _are_objects(entries: object) -> bool:
    return isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)


def _text(value: object) -> str:
    """A model may write the ID 1.2 as a number. JSON can hold half a surrogate pair, which no file can."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    return str(value)[:_LONGEST_TEXT].encode(errors="replace").decode()


def name_of(value: object) -> str:
    return shorten(one_line(_text(value)), _LONGEST_NAME)


def _conviction(value: object, name: str) -> int:
    """No default would do: it decides between a warning and a hint."""
    match = _PERCENTAGE.fullmatch(_text(value))
    if not match or (number := float(match[1])) > 100:
        raise _malformed(f'{name} has no "conviction" from 0 to 100', "Give it one, as a number")
    return round(number * 100 if "." in match[1] and number <= 1 else number)
