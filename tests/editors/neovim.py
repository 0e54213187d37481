"""Drives a headless Neovim over its own remote interface, with the keys that a user presses."""

import contextlib
import json
import subprocess
import tempfile
from pathlib import Path

from tests.editors.support import PATIENCE_SECONDS, REPOSITORY, background, require, require_posix, wait_for


@contextlib.contextmanager
def start(project, scratch, env, plugin=REPOSITORY, init=""):
    """Neovim in the project, with the plugin on its runtime path as a plugin manager would put it."""
    require_posix()
    config = scratch / "init.lua"
    config.write_text(f"vim.opt.runtimepath:prepend({json.dumps(str(plugin))})\n{init}")
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder, "nvim")
        command = [require("nvim"), "--clean", "-u", config, "--headless", "-n", "--listen", socket]
        with background(command, scratch / "nvim.log", cwd=project, env=env):
            wait_for(socket.exists, "Neovim to listen")
            editor = Neovim(socket, env)
            editor.wait("vim.v.vim_did_enter == 1")
            yield editor


class Neovim:
    def __init__(self, socket, env):
        self._command = [require("nvim"), "--clean", "--headless", "--server", socket]
        self._env = env

    def _remote(self, *arguments):
        command = [*self._command, *arguments]
        done = subprocess.run(command, env=self._env, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
        assert done.returncode == 0, done.stderr
        return done.stdout or done.stderr

    def keys(self, keys):
        self._remote("--remote-send", keys)

    def lua(self, expression):
        quoted = expression.replace("'", "''")
        return json.loads(self._remote("--remote-expr", f"json_encode(luaeval('{quoted}'))"))

    def wait(self, expression):
        """The expression's value, once that is true and not empty."""
        return wait_for(lambda: self.lua(expression), lambda: f"{expression}; messages: {self.messages()}")

    def open(self, path, at=None):
        """Opens a file, waits for the server, and puts the cursor on the text `at`."""
        self.lua(f"vim.cmd.edit({json.dumps(path)})")
        self.wait("#vim.lsp.get_clients({ name = 'specloom', bufnr = 0 }) > 0")
        if at:
            assert self.lua(f"vim.fn.search({json.dumps(at)}, 'cw')")

    def text(self, buffer="%"):
        return "\n".join(self.lua(f"vim.fn.getbufline({json.dumps(buffer)}, 1, '$')"))

    def wait_text(self, text, buffer="%"):
        wait_for(lambda: text in self.text(buffer), lambda: f"{text!r} in {self.text(buffer)!r}; {self.messages()}")
        return self.text(buffer)

    def diagnostics(self, code):
        return [found for found in self.lua("vim.diagnostic.get(0)") if found.get("code") == code]

    def wait_diagnostic(self, code):
        return wait_for(lambda: self.diagnostics(code), f"a diagnostic {code}")[0]

    def underlined(self, buffer=0):
        """The text under each diagnostic that is drawn."""
        marks = self.lua(f"vim.api.nvim_buf_get_extmarks({buffer}, -1, 0, -1, {{ details = true }})")
        ranges = [
            f"{row}, {column}, {details['end_row']}, {details['end_col']}"
            for _, row, column, details in marks
            if details.get("hl_group", "").startswith("DiagnosticUnderline")
        ]
        return ["\n".join(self.lua(f"vim.api.nvim_buf_get_text({buffer}, {each}, {{}})")) for each in ranges]

    def wait_lens(self, title):
        # Neovim 0.12 changed the argument.
        lenses = "vim.lsp.codelens.get(vim.fn.has('nvim-0.12') == 1 and { bufnr = 0 } or 0)"
        wait_for(lambda: title in json.dumps(self.lua(lenses)), lambda: f"{title!r} in {self.lua(lenses)}")

    def quickfix(self):
        """The quickfix list once it has entries, each with the `name` of its file."""
        entries = self.wait("vim.fn.getqflist()")
        return [entry | {"name": Path(self.lua(f"vim.fn.bufname({entry['bufnr']})")).name} for entry in entries]

    def messages(self):
        return self.lua("vim.fn.execute('messages')")

    def wait_message(self, text):
        wait_for(lambda: text in self.messages(), lambda: f"{text!r} in {self.messages()!r}")
