"""What the hooks of one conversation remember, in the user's cache folder.

Each spec file has an entry of its own, so hooks that run at once lose nothing of each other's.
"""

import json
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from specloom.text.cache import cache_home, digest
from specloom.text.disk import write_atomically

_FORMAT = 1
_KEPT_SECONDS = 7 * 24 * 3600
_TURN = "turn"


class Versions(NamedTuple):
    """Two texts of one file. None stands for no file."""

    path: str
    first: str | None  # When the turn began.
    last: str | None  # When a hook last saw it.
    head: str | None  # The commit at that time.


class Turn(NamedTuple):
    has_begun: bool = False  # A hook has noted all the specs that git cannot give.
    was_blocked: bool = False


class Session:
    def __init__(self, agent: str, name: str) -> None:
        self._all = Path(cache_home(), "hooks")
        self._folder = self._all / digest(f"{agent}\n{name}")[:32]

    @property
    def turn(self) -> Turn:
        data = _read(self._folder / _TURN)
        return Turn(*(data.get(name) is True for name in Turn._fields))

    def versions(self, path: str) -> Versions | None:
        return _versions(_read(self._file(path)))

    def all_versions(self) -> list[Versions]:
        return list(filter(None, (_versions(_read(each)) for each in sorted(self._folder.glob("*.json")))))

    def note(self, fact: Versions | Turn) -> None:
        """Raises OSError."""
        self._all.mkdir(mode=0o700, parents=True, exist_ok=True)  # Specs may be private.
        file = self._file(fact.path) if isinstance(fact, Versions) else self._folder / _TURN
        write_atomically(str(file), json.dumps({"version": _FORMAT, **fact._asdict()}).encode())

    def forget_files(self) -> None:
        """Conversations that ended a week ago go too."""
        for each in self._folder.glob("*.json"):
            each.unlink(missing_ok=True)
        for each in self._all.glob("*"):
            with suppress(OSError):
                if time.time() - each.stat().st_mtime > _KEPT_SECONDS:
                    shutil.rmtree(each)

    def _file(self, path: str) -> Path:
        return self._folder / f"{digest(path)[:32]}.json"


def _read(file: Path) -> dict[str, Any]:
    """One that is damaged, or of another version, is as good as none."""
    try:
        data = json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) and data.get("version") == _FORMAT else {}


def _versions(data: dict[str, Any]) -> Versions | None:
    path, *others = (data.get(name, 0) for name in Versions._fields)
    is_whole = isinstance(path, str) and all(isinstance(each, str | None) for each in others)
    return Versions(path, *others) if is_whole else None
