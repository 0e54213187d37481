"""Reading and replacing one file."""

import os
import shutil
import stat
from pathlib import Path

from specloom.text.limits import MAX_FILE_BYTES, LimitError, UnreadableError
from specloom.text.source import Source, decode

TOO_LARGE = f"is larger than the limit of {MAX_FILE_BYTES:,} bytes"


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


def write_atomically(path: str, data: bytes) -> None:
    """Readers see the old file or the new one, never a part. Keeps the mode, and writes through a symlink."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
