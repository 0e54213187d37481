"""Messages on stdin and stdout.

pygls's reader visits the event loop for each header line, so every line would wait for a step of indexing. Here a
thread frames whole messages, and the loop takes all that have come at once, which is also what coalesces edits.
"""

import asyncio
import os
import re
import sys
import threading
from collections import deque
from collections.abc import Callable
from typing import BinaryIO

_LENGTH = re.compile(rb"content-length:\s*(\d{1,10})\s*", re.IGNORECASE)


def claim_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Takes the two streams for the protocol alone, so that no stray print or child process can disturb them."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return streams


def read_message(stream: BinaryIO) -> bytes | None:
    """None at the end of the input."""
    length = None
    while header := stream.readline():
        if match := _LENGTH.fullmatch(header):
            length = int(match[1])
        elif length is not None and not header.strip():
            body = stream.read(length)
            return body if len(body) == length else None
    return None


class Inbox:
    def __init__(self, stream: BinaryIO, receive: Callable[[bytes], None], closed: Callable[[], None]) -> None:
        self._stream = stream
        self._receive = receive
        self._closed = closed
        self._waiting: deque[bytes] = deque()
        self._loop = asyncio.get_running_loop()
        threading.Thread(target=self._read, name="stdin", daemon=True).start()

    def _read(self) -> None:
        try:
            while (message := read_message(self._stream)) is not None:
                self._waiting.append(message)
                self._loop.call_soon_threadsafe(self._deliver)
        finally:
            self._loop.call_soon_threadsafe(self._closed)

    def _deliver(self) -> None:
        while self._waiting:
            self._receive(self._waiting.popleft())
