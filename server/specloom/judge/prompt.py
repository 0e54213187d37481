"""What any model is sent, and what comes of checking its reply."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from specloom.judge.errors import BadReplyError
from specloom.judge.replies import Claim
from specloom.text import count

BYTES_A_TOKEN = 3.2  # Few, so that a request fits: specs are full of paths and IDs.
LARGEST_REPLY = 2_000_000  # Bytes.
_FAULTS_SHOWN = 10


class Prompt(NamedTuple):
    rules: Sequence[str]
    instructions: str
    text: str
    about_code: bool = False

    @property
    def whole(self) -> str:
        return f"{self.instructions}\n\n{self.text}"

    @property
    def messages(self) -> list[dict[str, str]]:
        return [{"role": "system", "content": self.instructions}, {"role": "user", "content": self.text}]

    def followed_by(self, text: str) -> "Prompt":
        return self._replace(text=f"{self.text}\n\n{text}")


class Model(Protocol):
    async def ask(self, prompt: Prompt) -> str:
        """The reply's text. Raises AskError."""

    async def close(self) -> None: ...


class Sifted(NamedTuple):
    kept: list[Claim]
    faults: list[str]  # For each finding that was dropped: what its writer should correct.
    notes: Sequence[str] = ()  # What else was left out.


def require_sound(faults: Sequence[str], findings: int, failed_quotes: int, quotes: int) -> None:
    """A model that makes up most of its evidence has not read the text, so its silence means nothing either."""
    if 2 * len(faults) > findings or 2 * failed_quotes > quotes:
        more = [f"And {len(faults) - _FAULTS_SHOWN} more"] * (len(faults) > _FAULTS_SHOWN)
        raise BadReplyError(
            f"The reply does not count as a review: {len(faults)} of its {count(findings, 'finding')} failed the check "
            f"of quotes and rules. {'. '.join([*faults[:_FAULTS_SHOWN], *more])}. Copy each quote character for "
            "character from one place, without its line number, and send the whole reply again"
        )
