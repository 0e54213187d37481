"""The text of a task or a decision that is yet to be written."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from specloom.model import Item, Kind
from specloom.text import regex, shorten

_OPENING = "TODO describe the "
_QUOTED_WIDTH = 80
_MARKER = regex(rf"(?P<ours>{_OPENING}(?:task|decision)\b)|\b(?:TODO|TBD)\b")
# Tags, labels and IDs, which say what it serves and not what it is.
_TRACE = regex(
    r"\[[^\]\n]{0,24}\]|\(P\)|(?i:implements|covers|requirements?|decision)|\b[A-Z][A-Z-]{0,16}\d[\w.-]{0,16}"
)
_WORD = regex(r"[^\W\d_]+")
_LONGEST_LABEL = 2  # Words, before the citation that may open a task.


class Stub(NamedTuple):
    """All of a new item but its marker and its ID."""

    text: str
    leading: str = ""
    trailing: str = ""
    below: Sequence[str] = ()
    cells: Sequence[tuple[int, str]] = ()

    @property
    def line(self) -> str:
        return " ".join(filter(None, (self.leading, self.text, self.trailing)))


def stub_text(kind: Kind, quoting: Item | None = None) -> str:
    """It quotes what it is for, where that cannot be cited."""
    if not quoting:
        return f"{_OPENING}{kind}"
    words = re.sub(r'["|`*<>\[\]\\]', "", quoting.title)
    return f'{_OPENING}{kind} for "{shorten(words, _QUOTED_WIDTH)}"'


def is_stub(text: str) -> bool:
    """Whether it opens with `stub_text`, or has no words but a TODO. A real task may well hold one."""
    if ("TODO" not in text and "TBD" not in text) or not (marker := _MARKER.search(text.partition("\n")[0])):
        return False
    if marker["ours"]:
        return len(_WORD.findall(_TRACE.sub("", text[: marker.start()]))) <= _LONGEST_LABEL
    return not _WORD.search(_TRACE.sub("", text[: marker.start()] + text[marker.end() :]))


def without_stubs(text: str) -> str:
    """What a stub quotes must not pass for work on it."""
    return re.sub(f"{_OPENING}.*", "", text) if _OPENING in text else text
