"""Puts one prompt to an OpenAI-compatible server."""

import asyncio
import json
import logging
import time
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import httpx

from specloom.judge.complaints import Complaint, complaint_in, parsed, retry_after
from specloom.judge.endpoint import Endpoint, Limits
from specloom.judge.errors import AskError, FatalError, ServerError, TooLongError
from specloom.judge.prompt import LARGEST_REPLY, Prompt
from specloom.judge.wire import Wire
from specloom.text import regex, shorten

_ATTEMPTS = 4
_FIRST_PAUSE = 0.5  # Seconds. It doubles.
_LONGEST_PAUSE = 120
_PASSING = (408, 429, 500, 502, 503, 504, 529)
_MOST_TOKENS, _FEWEST_TOKENS = 64_000, 4000  # How far the limit on a reply moves by itself.
_USUAL_CONTEXTS = {2**power - less for power in range(11, 18) for less in (0, 1)}
_LEAST_TOKEN = regex(r"[A-Za-z]+|\d+|[^\W\d_]{3}")  # No tokenizer needs fewer than one for each of these.


class _Reply(NamedTuple):
    status: int
    headers: httpx.Headers
    text: str


class _CutOffError(Exception):
    """A higher limit on tokens may let the reply finish."""


class Client:
    def __init__(self, endpoint: Endpoint, model: str, limits: Limits) -> None:
        self._endpoint, self._model, self._limits = endpoint, model, limits
        self._wire = Wire()
        self._max_tokens = limits.reply_tokens
        self._most_tokens = limits.max_tokens or _MOST_TOKENS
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

    async def ask(self, prompt: Prompt) -> str:
        while True:
            tokens = self._max_tokens
            try:
                return self._endpoint.hide_key(await self._ask(prompt))
            except _CutOffError:
                if tokens >= self._most_tokens:
                    advice = "Raise SPECLOOM_LLM_MAX_TOKENS"
                    raise ServerError(f"The reply was cut off at the limit of {tokens:,} tokens. {advice}") from None
                self._max_tokens = max(self._max_tokens, min(self._most_tokens, 2 * tokens))

    async def _ask(self, prompt: Prompt) -> str:
        wire, attempt = self._wire, 1
        while True:
            tokens = self._max_tokens
            try:
                reply = await self._post(wire.body(prompt, self._model, tokens))
            except (httpx.NetworkError, httpx.RemoteProtocolError, httpx.DecodingError):
                self._wait(attempt, None, "The connection broke before the reply was complete")
                attempt += 1
                continue
            complaint = complaint_in(self._endpoint.hide_key(reply.text))
            # OpenRouter reports a failure during generation with HTTP 200.
            status = complaint.code or reply.status if reply.status == httpx.codes.OK else reply.status
            if status == httpx.codes.OK:
                self._wire = wire
                return self._content(reply.text, complaint, prompt, tokens)
            if complaint.is_limit_too_high and not self._limits.max_tokens and tokens > _FEWEST_TOKENS:
                self._max_tokens = self._most_tokens = max(_FEWEST_TOKENS, tokens // 2)
                continue
            said = f"answered {status}" + (f" ({shorten(complaint.text, 300)})" if complaint.text else "")
            self._raise_if_final(reply._replace(status=status), complaint, said)
            if plainer := wire.after_refusal(status, complaint.text):
                wire = plainer
            elif status in _PASSING:
                asked = retry_after(reply.headers)
                self._wait(attempt, complaint.wait if asked is None else asked, f"The server {said}")
                attempt += 1
            else:
                raise ServerError(f"The server {said}. Check the model's name and the server's log")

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

    def _raise_if_final(self, reply: _Reply, complaint: Complaint, said: str) -> None:
        where, status = self._endpoint.shown, reply.status
        if status in (400, 403, 422) and complaint.is_filtered:
            raise _filtered(f"it {said}")
        if status in (401, 403) or (status == 400 and complaint.is_bad_key):
            # The body is not shown: services quote a part of the key in it.
            what = "refused the API key" if self._endpoint.key else "wants an API key"
            raise FatalError(f"{where} {what} ({status}). Check SPECLOOM_LLM_API_KEY, and that it may use this model")
        if status == 402:
            raise FatalError(f"{where} {said}. The account has no credit left: add some, and run it again")
        if 300 <= status < 400:
            target = self._endpoint.hide_key(_without_secrets(reply.headers.get("location", "")))
            raise FatalError(
                f"{where} redirects to {shorten(target, 120) or 'another address'}, which was not followed. "
                "If you trust that address, put it in SPECLOOM_LLM_URL"
            )
        if status in (404, 405):
            raise FatalError(
                f"{where} {said}. Check that SPECLOOM_LLM_URL is the API's base, which mostly ends in /v1, and that "
                f"the server has the model {self._model}"
            )
        if status == 400 and complaint.is_cut_off:
            raise _CutOffError
        if status == 413 or (status in (400, 422, 500) and complaint.is_too_long):
            raise self._too_long("", complaint.context(self._max_tokens))

    def _too_long(self, evidence: str, context: int | None) -> TooLongError:
        advice = "Give the model a larger context, or set SPECLOOM_LLM_CONTEXT to the tokens that it reads"
        return TooLongError(f"The prompt is too long for {self._model}{evidence}. {advice}", context)

    def _content(self, body: str, complaint: Complaint, prompt: Prompt, tokens: int) -> str:
        try:
            data = parsed(body)
            choice, usage = data["choices"][0], data.get("usage") or {}
            message, reason = choice["message"], choice.get("finish_reason")
            content, refusal = message.get("content") or "", message.get("refusal")
            text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
            read, written = (int(usage.get(name) or 0) for name in ("prompt_tokens", "completion_tokens"))
        except (LookupError, TypeError, AttributeError, ValueError, OverflowError):
            raise ServerError(
                f"The reply is malformed: it is no chat completion ({shorten(complaint.text, 100) or 'empty'}). "
                "Check that SPECLOOM_LLM_URL is an OpenAI-compatible API"
            ) from None
        if refusal:
            said = shorten(self._endpoint.hide_key(str(refusal)), 200)
            raise AskError(f"{self._model} refused to answer ({said}). Choose another model for this spec")
        if reason == "content_filter":
            raise _filtered("it stopped the reply")
        if _was_truncated(prompt.whole, read):
            raise self._too_long(f": the server cut it to {read:,} tokens without a word", read)
        if reason == "length" and 0 < written < tokens * 0.9:
            raise self._too_long(": the reply was cut off when the context was full", read + written)
        if reason == "length":
            raise _CutOffError
        return text


def _filtered(how: str) -> AskError:
    return AskError(f"The service's content filter took offence: {how}. Choose another service for this spec")


def _was_truncated(prompt: str, tokens: int) -> bool:
    """Ollama cuts a prompt to its context and reports no error. Only its count of tokens shows it."""
    least = len(_LEAST_TOKEN.findall(prompt))
    return 0 < tokens < least * (1.5 if tokens in _USUAL_CONTEXTS else 0.75)


async def _read(response: httpx.Response) -> str:
    data = bytearray()
    async for chunk in response.aiter_bytes():
        data += chunk
        if len(data) > LARGEST_REPLY:
            raise ServerError(f"The reply is larger than {LARGEST_REPLY:,} bytes. Check SPECLOOM_LLM_URL")
    return data.decode(errors="replace")


def _without_secrets(address: str) -> str:
    try:
        parts = urlsplit(address)
    except ValueError:
        return ""
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl()
