"""Between URIs, which have many spellings, and paths, which have one."""

import os
import re
from urllib.parse import quote, unquote

from specloom.text import paths

_FILE_URI = re.compile(r"file:(?://([^/]*))?(/.*)", re.IGNORECASE | re.DOTALL)
_DRIVE = re.compile(r"/[A-Za-z]:")


def path_of(uri: str) -> str | None:
    """None for a document that is no file, such as `untitled:Draft-1` or the `git:` side of a diff."""
    if not (match := _FILE_URI.fullmatch(uri)):
        return None
    host, path = (unquote(each or "", errors="surrogateescape") for each in match.groups())
    if "\0" in host + path:
        return None
    if host and host.lower() != "localhost":
        return paths.as_stored(f"//{host}{path}")
    return paths.as_stored(path[1:] if os.name == "nt" and _DRIVE.match(path) else path)


def uri_of(path: str) -> str:
    encoded = quote(path, safe="/:", errors="surrogateescape")
    return f"file:{encoded}" if path.startswith("//") else f"file:///{encoded.removeprefix('/')}"
