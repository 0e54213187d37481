"""Puts one question to an OpenAI-compatible server."""

import asyncio
import json
import logging
import re
import time
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import httpx

from specloom.judge.cache import Answer
from specloom.judge.endpoint import Endpoint, Limits
from specloom.judge.question import Question
from specloom.judge.replies import MalformedReplyError, parse_reply
from specloom.judge.wire import Wire
from specloom.text import shorten

_ATTEMPTS = 4
_FIRST_PAUSE = 0.5  # Seconds. It doubles.
_LONGEST_PAUSE = 120
_LARGEST_REPLY = 2_000_000  # Bytes.
_PASSING = (408, 429, 500, 502, 503, 504, 529)
_TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|too (?:long|large|many tokens)|maximum context|max_model_len", re.IGNORECASE
)


class AskError(Exception):
    """One question got no answer. The text says why, and what to do."""


class ServerError(AskError):
    """The server, not the question, is at fault. A few of these in a row end the run."""


class FatalError(AskError):
    """No other question would fare better."""


class _Reply(NamedTuple):
    status: int
    headers: httpx.Headers
    text: str


class Client:
    def __init__(self, endpoint: Endpoint, model: str, limits: Limits) -> None:
        self._endpoint, self._model, self._limits = endpoint, model, limits
        self._wire = Wire()
        self._resume_at = 0.0
        # They log addresses and headers.
        for name in ("httpx", "httpcore"):
            logging.getLogger(name).setLevel(logging.WARNING)
        try:
            self._http = httpx.AsyncClient(
                headers={"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {},
                follow_redirects=False,
                timeout=None,
                limits=httpx.Limits(max_connections=limits.jobs),
                # A transport of our own keeps what is meant for this machine from going through a proxy.
                transport=httpx.AsyncHTTPTransport() if endpoint.is_local else None,
            )
        except (ImportError, ValueError, OSError, httpx.InvalidURL) as error:
            advice = "Check the proxy and certificate variables"
            raise FatalError(f"Could not set up a connection ({type(error).__name__}). {advice}") from None

    async def close(self) -> None:
        await self._http.aclose()

    async def ask(self, question: Question) -> Answer:
        wire, attempt = self._wire, 1
        while True:
            try:
                reply = await self._post(wire.body(question, self._model, self._limits.max_tokens))
            except (httpx.NetworkError, httpx.RemoteProtocolError, httpx.DecodingError):
                self._wait(attempt, None, "The connection broke before the reply was complete")
                attempt += 1
                continue
            if reply.status == httpx.codes.OK:
                self._wire = wire
                return self._answer(reply.text)
            complaint = self._complaint(reply.text)
            self._raise_if_final(reply, complaint)
            said = f"The server answered {reply.status}{f' ({complaint})' if complaint else ''}"
            if plainer := wire.after_refusal(reply.status, complaint):
                wire = plainer
            elif reply.status in _PASSING:
                self._wait(attempt, _retry_after(reply.headers), said)
                attempt += 1
            else:
                raise ServerError(f"{said}. Check the model's name and the server's log")

    async def _post(self, body: dict[str, Any]) -> _Reply:
        while (pause := self._resume_at - time.monotonic()) > 0:
            await asyncio.sleep(pause)
        content, headers = json.dumps(body).encode(), {"Content-Type": "application/json"}
        try:
            # One deadline for it all: a server that trickles bytes would never trip a read time-out.
            async with (
                asyncio.timeout(self._limits.timeout),
                self._http.stream("POST", self._endpoint.url, content=content, headers=headers) as response,
            ):
                return _Reply(response.status_code, response.headers, await _read(response))
        except TimeoutError:
            advice = "Raise SPECLOOM_LLM_TIMEOUT, or lower SPECLOOM_LLM_JOBS"
            raise ServerError(f"The request timed out after {self._limits.timeout:g} s. {advice}") from None
        except (httpx.ConnectError, httpx.ProxyError, httpx.InvalidURL, UnicodeError) as error:
            cause, advice = self._endpoint.hide_key(str(error)), "Start the server, or correct SPECLOOM_LLM_URL"
            raise FatalError(f"Could not connect to {self._endpoint.shown} ({cause}). {advice}") from None

    def _wait(self, attempt: int, asked: float | None, trouble: str) -> None:
        """Holds back every request, since a limit on the rate applies to them all."""
        if asked is not None and asked > _LONGEST_PAUSE:
            raise FatalError(f"{trouble}, and asks for a wait of {asked:.0f} s. Run it again after that")
        pause = _FIRST_PAUSE * 2 ** (attempt - 1) if asked is None else asked
        if asked is not None or attempt < _ATTEMPTS:
            self._resume_at = max(self._resume_at, time.monotonic() + pause)
        if attempt >= _ATTEMPTS:
            raise ServerError(f"{trouble}, {_ATTEMPTS} times. Check the server, and run it again")

    def _raise_if_final(self, reply: _Reply, complaint: str) -> None:
        where, status = self._endpoint.shown, reply.status
        if status in (401, 403):
            # The body is not shown: services quote a part of the key in it.
            what = "refused the API key" if self._endpoint.key else "wants an API key"
            raise FatalError(f"{where} {what} ({status}). Check SPECLOOM_LLM_API_KEY, and that it may use this model")
        if 300 <= status < 400:
            target = self._endpoint.hide_key(_without_secrets(reply.headers.get("location", "")))
            raise FatalError(
                f"{where} redirects to {shorten(target, 120) or 'another address'}, which was not followed. "
                "If you trust that address, put it in SPECLOOM_LLM_URL"
            )
        if status in (404, 405):
            raise FatalError(
                f"{where} answered {status}{f' ({complaint})' if complaint else ''}. Check that SPECLOOM_LLM_URL is "
                f"the API's base, which mostly ends in /v1, and that the server has the model {self._model}"
            )
        if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(complaint)):
            raise AskError(
                f"The prompt is too long for {self._model}. Give the model a larger context, "
                "or lower SPECLOOM_LLM_MAX_TOKENS"
            )

    def _complaint(self, body: str) -> str:
        data = _json(body)
        said = data.get("error") or data.get("detail") or data.get("message") if isinstance(data, dict) else body
        if isinstance(said, dict):
            said = " ".join(str(said[name]) for name in ("message", "param", "code") if isinstance(said.get(name), str))
        return shorten(self._endpoint.hide_key(str(said or "")), 300)

    def _answer(self, body: str) -> Answer:
        try:
            choice = _json(body)["choices"][0]
            content, reason = choice["message"].get("content") or "", choice.get("finish_reason")
            text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        except (LookupError, TypeError, AttributeError):
            raise ServerError(
                f"The reply is malformed: it is no chat completion ({shorten(self._complaint(body), 100) or 'empty'}). "
                "Check that SPECLOOM_LLM_URL is an OpenAI-compatible API"
            ) from None
        if reason == "length":
            advice = "Raise SPECLOOM_LLM_MAX_TOKENS, or give the model a larger context"
            raise AskError(f"The reply was cut off at the limit on tokens. {advice}")
        try:
            claims = parse_reply(text)
        except MalformedReplyError as error:
            raise AskError(f"The reply is malformed: it {error}. Run it again, or choose another model") from None
        hide = self._endpoint.hide_key
        return tuple(
            each._replace(reasoning=hide(each.reasoning), quote_a=hide(each.quote_a), quote_b=hide(each.quote_b))
            for each in claims
        )


async def _read(response: httpx.Response) -> str:
    data = bytearray()
    async for chunk in response.aiter_bytes():
        data += chunk
        if len(data) > _LARGEST_REPLY:
            raise ServerError(f"The reply is larger than {_LARGEST_REPLY:,} bytes. Check SPECLOOM_LLM_URL")
    return data.decode(errors="replace")


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _without_secrets(address: str) -> str:
    try:
        parts = urlsplit(address)
    except ValueError:
        return ""
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl()


def _retry_after(headers: httpx.Headers) -> float | None:
    """The header holds seconds or a date."""
    value = headers.get("retry-after", "").strip()
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
