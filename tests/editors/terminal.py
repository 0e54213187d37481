"""Runs a full-screen program in a tmux server of its own, and reads its screen."""

import contextlib
import subprocess
import tempfile
from pathlib import Path

from tests.editors.support import require, require_posix, wait_for


@contextlib.contextmanager
def start(command, project, env, size=(120, 30)):
    require_posix()
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder:
        terminal = Terminal(Path(folder, "tmux"), env | {"COLORTERM": "truecolor"})
        terminal.tmux("new-session", "-d", "-c", project, "-x", str(size[0]), "-y", str(size[1]), *command)
        try:
            yield terminal
        finally:
            # The editor gets a hang-up, and its language server ends with it.
            with contextlib.suppress(subprocess.CalledProcessError):
                terminal.tmux("kill-server")


class Terminal:
    def __init__(self, socket, env):
        self._command = [require("tmux"), "-u", "-f", "/dev/null", "-S", socket]
        self._env = env

    def tmux(self, *arguments):
        return subprocess.check_output([*self._command, *arguments], env=self._env, encoding="utf-8")

    def keys(self, *keys):
        self.tmux("send-keys", *keys)

    def screen(self, colours=False):
        return self.tmux("capture-pane", "-p", *(["-e", "-N"] if colours else []))

    def wait_text(self, text):
        wait_for(lambda: text in self.screen(), lambda: f"{text!r} on this screen:\n{self.screen()}")
        return self.screen()
