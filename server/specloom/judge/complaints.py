"""What a chat server's error says. Each service puts the cause, and the wait, in a place of its own."""

import json
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from specloom.text import regex

_TOO_LONG = regex(
    r"context[ _](?:length|size|window)|too (?:long|large|many tokens)|maximum context|max_model_len"
    r"|maximum number of tokens",
    re.IGNORECASE,
)
_CUT_OFF = regex(r"output limit was reached|could not finish the message", re.IGNORECASE)
_LIMIT_TOO_HIGH = regex(r"max_(?:completion_|output_)?tokens\W.*(?:too large|at most|less than|range|>)", re.I)
_FILTERED = regex(r"content[ _](?:filter|policy|management)|flagged|moderation|prohibited_content", re.IGNORECASE)
_BAD_KEY = regex(r"api[ _]key[ _](?:not valid|invalid|expired)|(?:invalid|incorrect)[ _]api[ _]key", re.IGNORECASE)
_NUMBER = regex(r"(?<![\w.-])\d[\d,]{2,9}(?![\w-])")
_FEWEST_TOKENS = 256


class Complaint(NamedTuple):
    text: str = ""
    code: int | None = None  # The status in the body, which may come with HTTP 200.
    wait: float | None = None  # Seconds.

    @property
    def is_too_long(self) -> bool:
        return bool(_TOO_LONG.search(self.text))

    @property
    def is_cut_off(self) -> bool:
        return bool(_CUT_OFF.search(self.text))

    @property
    def is_limit_too_high(self) -> bool:
        return bool(_LIMIT_TOO_HIGH.search(self.text))

    @property
    def is_filtered(self) -> bool:
        return bool(_FILTERED.search(self.text))

    @property
    def is_bad_key(self) -> bool:
        return bool(_BAD_KEY.search(self.text))

    def context(self, sent: int) -> int | None:
        """Of the figures in "9000 tokens exceed the context of 8192", the smallest that is not our own limit."""
        numbers = (int(each.replace(",", "")) for each in _NUMBER.findall(self.text))
        return min((each for each in numbers if each >= _FEWEST_TOKENS and each != sent), default=None)


def parsed(body: str) -> Any:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return data[0] if isinstance(data, list) and data else data  # Gemini wraps an error in a list.


def complaint_in(body: str) -> Complaint:
    if not isinstance(data := parsed(body), dict):
        return Complaint(body)
    error = data.get("error") or _at(data, "choices", 0, "error") or data.get("detail") or data.get("message")
    if not isinstance(error, dict):
        return Complaint(str(error or ""))
    # OpenRouter passes a provider's own error on in `metadata`.
    raw, reasons = _at(error, "metadata", "raw"), _at(error, "metadata", "reasons")
    words = [error.get(name) for name in ("message", "param", "code")]
    words += [complaint_in(raw).text if isinstance(raw, str) else None, f"flagged for {reasons}" if reasons else None]
    details = error.get("details")
    delays = (_at(each, "retryDelay") for each in (details if isinstance(details, list) else ()))
    return Complaint(
        " ".join(each for each in words if isinstance(each, str)),
        code if isinstance(code := error.get("code"), int) else None,
        next((_seconds(each.removesuffix("s")) for each in delays if isinstance(each, str)), None),
    )


def _at(data: Any, *route: str | int) -> Any:
    try:
        for step in route:
            data = data[step]
    except (LookupError, TypeError):
        return None
    return data


def _seconds(text: str) -> float | None:
    return float(text) if text.replace(".", "", 1).isdecimal() else None


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The header holds seconds or a date."""
    value = headers.get("retry-after", "").strip()
    if (seconds := _seconds(value)) is not None:
        return seconds
    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
