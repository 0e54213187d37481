"""Puts a prompt to a program of the user's: the prompt on its stdin, the reply on its stdout."""

import asyncio
import os
import shlex
import signal
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress

from specloom.judge.errors import FatalError, ServerError
from specloom.judge.prompt import LARGEST_REPLY, Prompt
from specloom.model import UserError
from specloom.text import one_line, shorten
from specloom.text.programs import find_program

_SETTING = "SPECLOOM_LLM_COMMAND"
_COMPLAINT_WIDTH = 300


def words_of(command: str | Sequence[str]) -> list[str]:
    try:
        is_windows = sys.platform == "win32"  # There a backslash is part of a path.
        words = shlex.split(command.replace("\\", "\\" * (1 + is_windows))) if isinstance(command, str) else command
    except ValueError as error:
        raise UserError(f"Could not use {_SETTING}: {str(error).lower()}. Correct its quotes") from None
    if not words or not words[0]:
        raise UserError(f"Could not use {_SETTING}: it names no program")
    return list(map(os.path.expanduser, words))


class Command:
    def __init__(self, words: Sequence[str], timeout: float) -> None:
        self._name, self._arguments, self._timeout = os.path.basename(words[0]), words[1:], timeout
        if not (program := find_program(words[0])):
            raise FatalError(f"Could not find the program {words[0]}. Give {_SETTING} a name on PATH, or a full path")
        self._program = program

    async def close(self) -> None:
        """Each process ends with its request."""

    async def ask(self, prompt: Prompt) -> str:
        # In the project's folder, a coding agent would obey the repository's own settings and hooks.
        with (
            tempfile.TemporaryDirectory(prefix="specloom-", ignore_cleanup_errors=True) as folder,
            tempfile.TemporaryFile() as given,
            tempfile.TemporaryFile() as errors,
        ):
            given.write(prompt.whole.encode(errors="replace"))
            given.seek(0)
            try:
                process = await asyncio.create_subprocess_exec(
                    self._program,
                    *self._arguments,
                    stdin=given,
                    stdout=asyncio.subprocess.PIPE,
                    stderr=errors,
                    cwd=folder,
                    start_new_session=True,
                )
            except (OSError, ValueError) as error:
                raise FatalError(f"Could not start {self._name} ({error}). Check {_SETTING}") from None
            reply = await self._output(process)
            if process.returncode:
                errors.seek(0)
                said = (errors.read(LARGEST_REPLY).decode(errors="replace").strip() or reply.strip())[
                    -_COMPLAINT_WIDTH:
                ]
                cause = f" ({shorten(one_line(said), _COMPLAINT_WIDTH)})" if said else ""
                raise ServerError(f"{self._name} exited with status {process.returncode}{cause}. Check {_SETTING}")
            return reply

    async def _output(self, process: asyncio.subprocess.Process) -> str:
        assert process.stdout
        data, has_ended = bytearray(), False
        try:
            async with asyncio.timeout(self._timeout):
                while chunk := await process.stdout.read(LARGEST_REPLY):
                    data += chunk
                    if len(data) > LARGEST_REPLY:
                        raise ServerError(f"The reply is larger than {LARGEST_REPLY:,} bytes. Check {_SETTING}")
                await process.wait()
                has_ended = True
        except TimeoutError:
            raise ServerError(f"{self._name} timed out after {self._timeout:g} s. Raise SPECLOOM_LLM_TIMEOUT") from None
        finally:
            if not has_ended:
                _kill(process)
                with suppress(TimeoutError):  # A child that left the group may hold the pipe open.
                    await asyncio.wait_for(process.communicate(), 1)
        return data.decode(errors="replace")


def _kill(process: asyncio.subprocess.Process) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)  # A script's children too, or they would go on spending.
