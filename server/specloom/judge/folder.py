"""Where the cache and a saved review lie, and which bundles have been judged.

Every check reads this, so it imports nothing dear.
"""

import json
import os
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from specloom.model import Project
from specloom.model.saved import SAVED, home_of, saved_place
from specloom.text import paths
from specloom.text.cache import cache_home, digest
from specloom.text.disk import write_atomically

TOPIC = "judge"
FORMAT = 2


class Own(NamedTuple):
    """The user's own review of a bundle."""

    record: str
    chosen: str  # The model that their settings named. Naming another asks afresh.
    over: str  # The digest of the saved review that was there when this was written.


def cache_folder() -> str:
    return f"{cache_home()}/judge"


def watched_folder() -> str:
    """A change in this folder means `TOPIC`."""
    return f"{cache_folder()}/bundles"


def saved_path(bundle: str, project: Project) -> str:
    return f"{saved_place('reviews', bundle, project)}.json"


def has_saved(bundle: str, project: Project) -> bool:
    return project.is_dir(paths.join(home_of(bundle, project), SAVED)) and project.exists(saved_path(bundle, project))


def read_entry(path: str) -> dict[str, Any] | None:
    """A file that is damaged, or of another version, is as good as none."""
    try:
        with open(path, "rb") as file:
            return _entry(file.read())
    except OSError:
        return None


@lru_cache(maxsize=8)
def _entry(content: bytes) -> dict[str, Any] | None:
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) and data.get("version") == FORMAT else None


def write_entry(path: str, **fields: object) -> None:
    # Answers quote private code.
    os.makedirs(cache_folder(), mode=0o700, exist_ok=True)
    write_atomically(path, json.dumps({"version": FORMAT, **fields}).encode())


def read_own(bundle: str) -> Own | None:
    data = read_entry(_own_path(bundle)) or {}
    values = [value for name in Own._fields if isinstance(value := data.get(name), str)]
    return Own(*values) if len(values) == len(Own._fields) else None


def write_own(bundle: str, own: Own) -> None:
    write_entry(_own_path(bundle), bundle=bundle, **own._asdict())


def forget_own(bundle: str) -> None:
    with suppress(OSError):
        os.remove(_own_path(bundle))


def _own_path(bundle: str) -> str:
    # An editor and a shell may reach one folder by different links, or spell its drive differently.
    return f"{watched_folder()}/{digest(os.path.normcase(os.path.realpath(bundle)))}.json"
