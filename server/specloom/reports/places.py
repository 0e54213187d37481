"""A report that knows which of its words stand for a line of a file, so that an editor can make links of them."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from specloom.text import Span, regex

_MARK = f"\0{os.urandom(8).hex()}"  # No repository can know it, so its text cannot pass for a place.
_MARKED = regex(rf"{_MARK}([0-9a-f]*):(\d+):(.*?){_MARK}")


class Place(NamedTuple):
    path: str
    line: int
    start: int  # Of its words in the report, which are on one line.
    end: int


class Placed(str):
    """The report as it is printed and saved."""

    places: Sequence[Place] = ()


def at(span: Span, words: str) -> str:
    """Marks some finished Markdown as standing for a span's first line. `placed` takes the marks out again."""
    return f"{_MARK}{span.path.encode(errors='surrogatepass').hex()}:{span.line}:{words}{_MARK}"


def placed(marked: str) -> Placed:
    text, *rest = _MARKED.split(marked)
    pieces, length, places = [text], len(text), []
    for path, line, words, after in zip(*[iter(rest)] * 4, strict=True):
        places.append(Place(bytes.fromhex(path).decode(errors="surrogatepass"), int(line), length, length + len(words)))
        pieces += [words, after]
        length += len(words) + len(after)
    report = Placed("".join(pieces))
    report.places = places
    return report
