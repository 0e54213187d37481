"""Cuts a long result into pages, and never lets two pages come from different results."""

from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import NamedTuple

from specloom.model import UserError

# Bytes follow tokens more closely than characters do, in any script.
PAGE_BYTES = 12_000
_RESULTS_KEPT = 32


class _Paged(NamedTuple):
    text: str
    again: Callable[[], str] | None  # None for the account of a write, which must not run twice.


class Pages:
    def __init__(self) -> None:
        self._kept: dict[str, _Paged] = {}

    def first(self, text: str, again: Callable[[], str] | None) -> str:
        if len(text.encode()) <= PAGE_BYTES:
            return text
        name = sha256(text.encode()).hexdigest()[:8]
        self._kept.pop(name, None)
        self._kept[name] = _Paged(text, again)
        if len(self._kept) > _RESULTS_KEPT:
            del self._kept[next(iter(self._kept))]
        return _page(list(_cut(text)), name, 1)

    def at(self, cursor: str) -> str:
        name, _, number = cursor.partition("-")
        pages = list(_cut(kept.text)) if (kept := self._kept.get(name)) else []
        if not kept or number not in map(str, range(1, len(pages) + 1)):
            raise UserError("No page has this cursor. Copy it from the end of a page, or call the first tool again")
        if kept.again and (now := kept.again()) != kept.text:
            return f"[The result has changed since its first page, and starts again.]\n{self.first(now, kept.again)}"
        return _page(pages, name, int(number))


def _page(pages: list[str], name: str, number: int) -> str:
    page, place = pages[number - 1], f"Page {number} of {len(pages)}"
    if number == len(pages):
        return f"{page}\n[{place}, the last.]"
    broken = "" if page.endswith("\n") else " Its last line goes on in the next."
    text = page.removesuffix("\n")
    return f'{text}\n[{place}.{broken} Call next_page with cursor "{name}-{number + 1}".]'


def _cut(text: str) -> Iterator[str]:
    """After a line, unless one fills a page."""
    while len(text.encode()) > PAGE_BYTES:
        fitting = text.encode()[:PAGE_BYTES].decode(errors="ignore")
        end = fitting.rfind("\n") + 1 or len(fitting)
        yield text[:end]
        text = text[end:]
    yield text
