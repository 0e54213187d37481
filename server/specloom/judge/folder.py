"""Where the cache lies, and which bundles have been judged.

Every check reads this, so it imports nothing dear. That is also why it does not use platformdirs.
"""

import json
import os
import sys
from contextlib import suppress
from hashlib import sha256
from typing import Any, NamedTuple

from specloom.text import paths
from specloom.text.disk import write_atomically

TOPIC = "judge"
FORMAT = 1


class Stamp(NamedTuple):
    """A bundle's last run."""

    model: str
    run: str  # Differs each time, so that answers kept in memory are read again.


def cache_folder() -> str:
    chosen = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(chosen):
        usual = {"win32": os.environ.get("LOCALAPPDATA") or "~/AppData/Local", "darwin": "~/Library/Caches"}
        chosen = os.path.expanduser(usual.get(sys.platform, "~/.cache"))
    return f"{paths.normal(chosen)}/specloom/judge"


def watched_folder() -> str:
    """A change in this folder means `TOPIC`."""
    return f"{cache_folder()}/bundles"


def digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()


def read_entry(path: str) -> dict[str, Any] | None:
    """A file that is damaged, or of another version, is as good as none."""
    try:
        with open(path, "rb") as file:
            data = json.load(file)
    except (OSError, ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) and data.get("version") == FORMAT else None


def write_entry(path: str, **fields: object) -> None:
    # Answers quote private code.
    os.makedirs(cache_folder(), mode=0o700, exist_ok=True)
    write_atomically(path, json.dumps({"version": FORMAT, **fields}).encode())


def read_stamp(bundle: str) -> Stamp | None:
    data = read_entry(_stamp_path(bundle)) or {}
    model, run = data.get("model"), data.get("run")
    return Stamp(model, run) if isinstance(model, str) and isinstance(run, str) else None


def write_stamp(bundle: str, model: str) -> None:
    write_entry(_stamp_path(bundle), bundle=bundle, model=model, run=os.urandom(8).hex())


def forget_stamp(bundle: str) -> None:
    with suppress(OSError):
        os.remove(_stamp_path(bundle))


def _stamp_path(bundle: str) -> str:
    # An editor and a shell may reach one folder by different links, or spell its drive differently.
    return f"{watched_folder()}/{digest(os.path.normcase(os.path.realpath(bundle)))}.json"
