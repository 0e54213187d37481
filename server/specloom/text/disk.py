"""Reading and replacing files, with no loss of what someone else saved."""

import errno
import os
import shutil
import stat
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from specloom.text.limits import MAX_FILE_BYTES, LimitError, UnreadableError
from specloom.text.source import Source, decode

TOO_LARGE = f"is larger than the limit of {MAX_FILE_BYTES:,} bytes"
_GRACE = 0.005  # Seconds for a writer that had just opened the old file to write to it.
# Windows cannot replace a file that is open, and a virus scanner or an indexer holds each one for a moment.
_WAITS = (0.02, 0.05, 0.1, 0.3, 0.5) if os.name == "nt" else ()


def read_source(path: str) -> Source:
    """Raises FileNotFoundError when there is no such file, and UnreadableError for any other trouble."""
    try:
        # Opening a FIFO would block for ever.
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise UnreadableError("is not a regular file")
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        raise FileNotFoundError(path) from error
    except OSError as error:
        raise UnreadableError(f"cannot be opened: {error.strerror}") from error
    if len(data) > MAX_FILE_BYTES:
        raise LimitError(TOO_LARGE)
    return decode(path, data)


class Revised(Source):
    """A file's new text, which may replace only the text that it was made from. None stands for no file."""

    def __init__(self, before: Source | None, after: Source) -> None:
        super().__init__(after.path, after.text, after.encoding, after.bom)
        self.before = before


class Replacement(NamedTuple):
    path: str
    before: bytes | None  # None where there is no file yet.
    after: bytes
    new_path: str = ""  # Where it moves to. No file may be there.


class ChangedError(OSError):
    def __init__(self, path: str) -> None:
        super().__init__(errno.EAGAIN, "it is no longer as it was read", path)


def is_read_only(path: str) -> bool:
    """Root may write anything, so the mode is asked too."""
    try:
        return not os.stat(path).st_mode & 0o222 or not os.access(path, os.W_OK)
    except OSError:
        return False


def write_atomically(path: str, data: bytes) -> None:
    """Whatever the file holds. Writes through a symlink, and keeps the owner, the mode and hard links."""
    with ExitStack() as cleanup:
        target = Path(os.path.realpath(path))
        if draft := _drafted(target, data, cleanup):
            _patiently(lambda: os.replace(draft, target))
        else:
            target.write_bytes(data)


def replace_all(replacements: Sequence[Replacement]) -> None:
    """Writes all of the files or none. Raises OSError, whose `filename` is the one at fault."""
    with ExitStack() as cleanup, ExitStack() as undo:
        try:
            ready = []
            # The slow part comes first, so that no time passes between comparing and replacing.
            for each in replacements:
                target = Path(os.path.realpath(each.path))
                ready.append((each, target, _drafted(target, each.after, cleanup)))
            for each, target, _ in ready:
                if _content(target) != each.before:
                    raise ChangedError(each.path)
            for each, target, draft in ready:
                if draft:
                    _swap(each, target, draft, cleanup)
                else:
                    _overwrite(each, target)
                undo.callback(_take_back, each, target)
            for each in (each for each in replacements if each.new_path not in ("", each.path)):
                if os.path.lexists(each.new_path):
                    raise FileExistsError(errno.EEXIST, f"{os.path.basename(each.new_path)} is in the way")
                os.rename(each.path, each.new_path)
                undo.callback(os.rename, each.new_path, each.path)
        except OSError as error:
            error.filename = each.path
            raise
        undo.pop_all()


def _patiently(replace: Callable[[], None]) -> None:
    for seconds in _WAITS:
        with suppress(PermissionError):
            return replace()
        time.sleep(seconds)
    return replace()


def _content(path: Path) -> bytes | None:
    # Opening a FIFO would block for ever.
    return path.read_bytes() if path.is_file() else b"\0" if path.exists() else None


def _beside(target: Path, cleanup: ExitStack) -> Path:
    name = target.with_name(f".specloom-{os.urandom(6).hex()}.tmp")
    cleanup.callback(_remove, name)
    return name


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _drafted(target: Path, data: bytes, cleanup: ExitStack) -> Path | None:
    """A finished copy to put in the file's place. None where only the file itself can keep its links or its owner."""
    target.parent.mkdir(parents=True, exist_ok=True)
    old = target.stat() if target.exists() else None
    if old and old.st_nlink > 1:
        return None
    draft = _beside(target, cleanup)
    try:
        with open(draft, "xb") as file:
            if old:
                new = draft.stat()
                if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
                    os.chown(draft, old.st_uid, old.st_gid)
                shutil.copystat(target, draft)  # With the extended attributes, which hold access lists.
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.utime(draft)
    except PermissionError:
        if not old:
            raise
        return None
    return draft


def _swap(change: Replacement, target: Path, draft: Path, cleanup: ExitStack) -> None:
    """No system compares and replaces in one step. A second name for the old file shows a write between the two."""
    kept = _beside(target, cleanup)
    with suppress(OSError):  # The file is new, or its disk has no hard links.
        os.link(target, kept)

    def replace_unchanged() -> None:
        if _content(target) != change.before or (kept.exists() and not kept.samefile(target)):
            raise ChangedError(change.path)
        os.replace(draft, target)

    _patiently(replace_unchanged)
    time.sleep(_GRACE)
    if _content(kept) in (None, change.before):
        return
    if _content(target) != change.after:
        aside = kept.rename(target.with_name(f"{target.name}{kept.stem}"))
        raise OSError(errno.EAGAIN, f"it was saved twice meanwhile, and the first of those is now in {aside.name}")
    os.replace(kept, target)
    raise ChangedError(change.path)


def _overwrite(change: Replacement, target: Path) -> None:
    with open(target, "r+b", buffering=0) as file:
        if (before := file.read()) != change.before:
            raise ChangedError(change.path)
        try:
            # It grows first, so that a full disk spoils nothing.
            for start in (len(before), 0):
                file.seek(start)
                while start < len(change.after):
                    start += file.write(change.after[start:])
        except OSError:
            file.seek(0)
            file.write(before)
            file.truncate()
            raise
        if len(change.after) < len(before):
            file.truncate(len(change.after))


def _take_back(change: Replacement, target: Path) -> None:
    with suppress(OSError):
        if _content(target) != change.after:  # Someone has saved over it already.
            return
        if change.before is None:
            target.unlink()
        else:
            write_atomically(str(target), change.before)
