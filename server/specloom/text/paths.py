"""Paths as plain strings, which are cheap to hash and compare."""

import os
import posixpath
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

_DRIVE = re.compile(r"/?([A-Za-z]):(?=/|$)")
_COMPOSES = sys.platform == "darwin"


def composed(text: str) -> str:
    """macOS opens a name however its accents are encoded. Git there reports it composed, as people type it."""
    return unicodedata.normalize("NFC", text) if _COMPOSES else text


def normal(path: str | os.PathLike[str]) -> str:
    """The one spelling of a path: absolute, with `/`, no `..` and an upper-case drive letter."""
    text = composed(os.path.abspath(path)).replace(os.sep, "/")
    if drive := _DRIVE.match(text):
        return text[: drive.start(1)] + drive[1].upper() + text[drive.end(1) :]
    return text


def as_stored(path: str | os.PathLike[str]) -> str:
    """`normal`, in the disk's letter case. For a path from outside, as Windows and macOS open a file by any case."""
    stored, below = os.path.splitdrive(normal(path))
    for typed in below.split("/")[1:]:
        stored += "/" + _stored_name(stored + "/", typed)
    return stored


def _stored_name(folder: str, typed: str) -> str:
    # Where letter case counts, this spares the listing.
    if typed != typed.swapcase() and all(os.path.lexists(folder + each) for each in (typed.swapcase(), typed)):
        with suppress(OSError):
            names = [composed(each) for each in os.listdir(folder)]
            if typed not in names:
                return next((each for each in names if each.casefold() == typed.casefold()), typed)
    return typed


def real(path: str) -> str:
    """With symbolic links followed."""
    return normal(os.path.realpath(path))


def join(folder: str, *parts: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, *parts))
    return joined + "/" if len(joined) == 2 and joined[1] == ":" else joined


def name(path: str) -> str:
    return path.rpartition("/")[2]


def parent(path: str) -> str:
    """The folder above; the top of the file system is its own parent."""
    above = path.rpartition("/")[0]
    return above if "/" in above else above + "/"


def ancestors(path: str) -> Iterator[str]:
    """The folders above a path, nearest first."""
    while (above := parent(path)) != path:
        yield above
        path = above


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def really_within(path: str, folder: str) -> bool:
    """Whether a path stays in a folder once symbolic links are followed."""
    return is_within(real(path), real(folder))


def relative(path: str, start: str) -> str:
    try:
        return os.path.relpath(path, start).replace(os.sep, "/")
    except ValueError:  # Another drive has no relative path.
        return path
