"""Finds changes by looking at folders again and again, where the system tells of none.

watchfiles can poll too, but it compares whole seconds, and so misses the second of two quick writes.
"""

import os
import platform
import time
from collections.abc import Collection, Generator, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from specloom.text import paths

_SECONDS_BETWEEN_LOOKS = 1.0
_LONGEST_TICK = 2.0  # Seconds. FAT keeps a file's time no finer than this.
_MOUNTS = Path("/proc/self/mountinfo")
_WINDOWS_DRIVES = ("9p", "drvfs", "virtiofs")


class _Stamp(NamedTuple):
    inode: int
    size: int = 0
    written: float = 0
    touched: float = 0


def without_events(folders: Collection[str]) -> set[str]:
    """Those that WSL mounts from Windows, whose programs raise no event in Linux. watchfiles' own switch also holds."""
    if switch := os.environ.get("WATCHFILES_FORCE_POLLING"):
        return set() if switch.lower() in ("false", "disable", "disabled") else set(folders)
    if os.name != "posix" or "microsoft" not in platform.release().lower():
        return set()
    mounts = (line.split() for line in _MOUNTS.read_bytes().decode(errors="replace").splitlines())
    drives = {fields[2] for fields in mounts if fields[fields.index("-") + 1] in _WINDOWS_DRIVES}
    return {folder for folder in folders if _device(folder) in drives}


def _device(folder: str) -> str:
    device = os.stat(folder).st_dev
    return f"{os.major(device)}:{os.minor(device)}"


def poll(folders: Collection[str], step: float) -> Generator[set[str], None, None]:
    """Gives the changed paths after each step of that many seconds.

    A write may leave a file's stamp as the one before it did. So each file is given once more when its tick is over.
    """
    known, looked = _stamps(folders), time.monotonic()
    recent = time.time() - _LONGEST_TICK
    unsettled = {path: looked for path, stamp in known.items() if stamp.written >= recent}
    while True:
        time.sleep(step)
        changed: set[str] = set()
        if (now := time.monotonic()) - looked >= _SECONDS_BETWEEN_LOOKS:
            before, known, looked = known, _stamps(folders), time.monotonic()
            changed = {path for path, _ in before.items() ^ known.items()}
            settled = {path for path, seen in unsettled.items() if now - seen >= _LONGEST_TICK}
            unsettled = {path: seen for path, seen in unsettled.items() if path not in settled}
            unsettled.update((path, looked) for path in changed if path in known and known[path].written)
            changed |= settled
        yield changed


def _stamps(folders: Iterable[str]) -> dict[str, _Stamp]:
    stamps = {}
    for folder in folders:
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                with suppress(OSError):  # It has gone since.
                    stamps[paths.normal(entry.path)] = _stamp(entry)
    return stamps


def _stamp(entry: os.DirEntry[str]) -> _Stamp:
    status = entry.stat(follow_symlinks=False)
    if entry.is_dir(follow_symlinks=False):  # Its times move with each file in it.
        return _Stamp(status.st_ino)
    return _Stamp(status.st_ino, status.st_size, status.st_mtime, status.st_ctime)
