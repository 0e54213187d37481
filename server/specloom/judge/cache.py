"""Replies and open requests on disk, one file each, so that no run can lose another's."""

import json
import os
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from specloom.judge.dossier import Paragraph, Sheet
from specloom.judge.errors import BadReplyError
from specloom.judge.folder import cache_folder, read_entry, write_entry
from specloom.judge.reading import Reading
from specloom.judge.replies import Reply, reply_json, reply_of
from specloom.model import Role
from specloom.text import regex
from specloom.text.cache import digest

_ID = regex(r"[0-9a-f]{1,64}")
_SECONDS_KEPT = 30 * 24 * 3600


def read_reply(model: str, key: str) -> Reply | None:
    try:
        return reply_of(read_entry(_reply_path(model, key)) or {})
    except (BadReplyError, KeyError):
        return None


def write_reply(model: str, key: str, reply: Reply) -> None:
    write_entry(_reply_path(model, key), **reply_json(reply))


def _reply_path(model: str, key: str) -> str:
    name = digest(f"{model}\0{key}")
    return f"{cache_folder()}/answers/{name[:2]}/{name[2:]}.json"


def write_request(request_id: str, bundle: str, reading: Reading) -> None:
    """With the text that it shows, as the files may be edited before the reply comes."""
    sheets = [[each.name, each.role, each.paragraphs] for each in reading.dossier.values()]
    fields = vars(reading) | {"dossier": sheets}
    kept = {name: fields[name] for name in Reading.__match_args__}
    write_entry(_request_path(request_id), bundle=bundle, reading=kept, seal=_seal(bundle, kept))


def _seal(bundle: str, reading: object) -> str:
    """Tells a damaged request that is still JSON."""
    return digest(json.dumps([bundle, reading]))


def read_request(request_id: str) -> tuple[str, Reading] | None:
    """Its bundle's name, and the request."""
    if not _ID.fullmatch(request_id) or not (entry := read_entry(_request_path(request_id))):
        return None
    try:
        if "seal" in entry and entry["seal"] != _seal(entry["bundle"], entry["reading"]):  # Older releases wrote none.
            return None
        reading = Reading(**entry["reading"])
        dossier = {
            name: Sheet(name, name, Role(role), [Paragraph(key, line, tuple(lines)) for key, line, lines in paragraphs])
            for name, role, paragraphs in entry["reading"]["dossier"]
        }
        return entry["bundle"], replace(reading, dossier=dossier)
    except (KeyError, TypeError, ValueError):
        return None


def forget_old_requests() -> None:
    for path in Path(_request_path("any")).parent.glob("*.json"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _SECONDS_KEPT:
                os.remove(path)


def _request_path(request_id: str) -> str:
    return f"{cache_folder()}/requests/{request_id}.json"
