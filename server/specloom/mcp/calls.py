"""What happens around every call of a tool."""

import gc
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

from mcp.server.mcpserver.exceptions import ToolError

from specloom.mcp.fence import Fence
from specloom.mcp.pages import Pages
from specloom.mcp.wording import for_tools
from specloom.model import UserError, failure
from specloom.text import printable

_LONGEST_ERROR = 4_000  # It may repeat an argument.
Job = Callable[[Fence], list[str]]


class Calls:
    """Each reads the disk afresh. Nothing is kept between them but the results that have more pages."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._pages = Pages()
        self._turn = Lock()  # The SDK gives each call a thread, and a read must not see half of a write.

    def run(self, job: Job, *, writes: bool = False) -> str:
        with self._call():
            return self._pages.first(self._text(job), None if writes else lambda: self._text(job))

    def page(self, cursor: str) -> str:
        with self._call():
            return self._pages.at(cursor)

    def _text(self, job: Job) -> str:
        lines = job(fence := Fence(self._root))
        return printable("\n".join([*fence.notes, *lines]))

    @contextmanager
    def _call(self) -> Iterator[None]:
        with self._turn:
            try:
                os.chdir(self._root)  # Each time, as a checkout may remove the folder and make it again.
                yield
            except UserError as error:
                raise _error(for_tools(str(error))) from error
            except Exception as error:  # The SDK would not tell the cause.
                logging.getLogger(__name__).exception("the tool failed")
                raise _error(f"{failure(error).reason}. Please report it.") from error
            finally:
                gc.unfreeze()  # A check of many bundles freezes all objects, which suits only a process that ends.


def _error(message: str) -> ToolError:
    return ToolError(printable(message if len(message) <= _LONGEST_ERROR else f"{message[:_LONGEST_ERROR]}…"))
