"""Ending the process, also when the editor dies without saying so."""

import os
import sys
import threading
import time
from contextlib import suppress
from typing import NoReturn

_POLL_SECONDS = 1.0


def leave(code: int) -> NoReturn:
    """Does not wait for threads, which may be blocked on stdin or a model's answer. All writes are atomic."""
    with suppress(OSError, ValueError):
        sys.stderr.flush()
    os._exit(code)


def leave_with(pid: object) -> None:
    """Stdin stays open when another child of the editor holds it, so watch the editor's process too."""
    # From inside a container the editor's process cannot be seen at all.
    if isinstance(pid, int) and 0 < pid < 2**31 and _is_alive(pid):
        threading.Thread(target=_wait_for_end, args=(pid,), name="editor", daemon=True).start()


def _wait_for_end(pid: int) -> None:
    while _is_alive(pid):
        time.sleep(_POLL_SECONDS)
    leave(1)


def _is_alive(pid: int) -> bool:
    if sys.platform == "win32":  # There, os.kill would interrupt the process.
        import _winapi

        try:
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
        except OSError:
            return False
        try:
            return _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_TIMEOUT
        finally:
            _winapi.CloseHandle(handle)
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
