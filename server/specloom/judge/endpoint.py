"""The user's server, and the limits of a run."""

import ipaddress
import os
from dataclasses import dataclass, field, fields, replace
from math import ceil, inf
from urllib.parse import urlsplit

from specloom.model import Options, UserError
from specloom.text import Advice

_PATH = "/chat/completions"
_EXAMPLE = "such as http://localhost:11434/v1 for Ollama"
# A shorter key is a stand-in such as "none", and hiding that word would spoil quotes.
_SHORTEST_SECRET = 8
_REPLY_TOKENS = 16_000  # A reasoning model spends most of them on its thoughts.


@dataclass(frozen=True)
class Limits:
    jobs: int = 4
    timeout: float = 600  # Seconds for one request.
    max_tokens: int = 0  # For one reply. With 0, the client raises or lowers it as the server needs.
    context: int = 128_000  # The tokens that the model reads and writes.

    @classmethod
    def of(cls, options: Options) -> "Limits":
        """An editor's settings win over the environment."""

        def number(name: str) -> float:
            if not (text := os.environ.get(variable := f"SPECLOOM_LLM_{name.upper()}")):
                return float(getattr(cls, name))
            if not text.replace(".", "", 1).isdecimal() or not 0 < float(text) < inf:
                message = f"Could not use {variable}: it is no number above 0. Correct or unset it"
                raise UserError(Advice(message, in_editor=message))  # No setting can mend this.
            return float(text)

        values = {each.name: number(each.name) for each in fields(cls)} | dict(options.llm_limits)
        return cls(ceil(values["jobs"]), values["timeout"], ceil(values["max_tokens"]), ceil(values["context"]))

    @property
    def reply_tokens(self) -> int:
        return self.max_tokens or max(1, min(_REPLY_TOKENS, self.context // 4))

    @property
    def room(self) -> int:
        """The tokens that a request may have."""
        return self.context - min(self.reply_tokens, self.context // 2)


@dataclass(frozen=True)
class Endpoint:
    url: str = field(repr=False)
    shown: str  # Without the query, which may hold a token.
    is_local: bool
    key: str = field(default="", repr=False)

    def hide_key(self, text: str) -> str:
        """For all text that comes from the server, which may echo the request."""
        return text.replace(self.key, "[key]") if len(self.key) >= _SHORTEST_SECRET else text


def model_of(options: Options) -> str:
    if not options.llm_model:
        raise UserError(
            "No model is chosen, so nothing was sent. Set SPECLOOM_LLM_MODEL to a model that your server offers"
        )
    return options.llm_model


def endpoint_of(options: Options) -> Endpoint:
    """No message repeats the address as it was given, as it may hold a secret."""
    try:
        parts = urlsplit((options.llm_url or "").strip())
        is_valid = parts.scheme in ("http", "https") and parts.port != 0 and parts.geturl().isprintable()
    except ValueError:
        is_valid = False
    if not is_valid or not parts.hostname:
        raise UserError(f"Could not use SPECLOOM_LLM_URL: it is no http or https address. Give one {_EXAMPLE}")
    if "@" in parts.netloc:
        raise UserError("Did not use SPECLOOM_LLM_URL: it holds a user name. Put the key in SPECLOOM_LLM_API_KEY")
    key = (options.llm_api_key or "").strip()
    if not (key.isascii() and key.isprintable()):
        raise UserError("Could not use SPECLOOM_LLM_API_KEY: it has a line break or is not ASCII. Copy it again")
    parts = parts._replace(path=(parts.path.rstrip("/") or "/v1").removesuffix(_PATH) + _PATH, fragment="")
    shown = parts._replace(query="").geturl()
    endpoint = Endpoint(parts.geturl(), shown, _is_loopback(parts.hostname or ""), key)
    return replace(endpoint, shown=endpoint.hide_key(shown))


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
