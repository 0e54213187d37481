"""Drives real VS Code (code-server) through its user interface."""

import contextlib
import itertools
import json
import re
import secrets
import subprocess

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from tests.editors.browser import new_page
from tests.editors.support import REPOSITORY, background, require, require_posix, wait_for

SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "files.hotExit": "off",
    "files.participants.timeout": 0,  # Or code-server waits a minute before it creates a file.
    "git.enabled": False,
    "json.schemaDownload.enable": False,
    "npm.fetchOnlinePackageInfo": False,
    "remote.autoForwardPorts": False,
    "security.workspace.trust.startupPrompt": "never",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


def package(folder):
    """Builds the .vsix from this checkout, as the docs say."""
    npm, source, vsix = require("npm"), REPOSITORY / "vscode-extension", folder / "specloom.vsix"
    if not (source / "node_modules").exists():
        subprocess.run([npm, "ci"], cwd=source, check=True)
    subprocess.run([npm, "run", "package", "--", "--out", vsix], cwd=source, check=True)
    return vsix


@contextlib.contextmanager
def start(browser, vsix, project, scratch, env, *, trusted=True, settings=None, size=(1400, 900), others=()):
    """A new VS Code with the extension and any `others` installed, and the project open."""
    require_posix()
    data, log, password = scratch / "data", scratch / "code-server.log", secrets.token_hex()
    # Without VSCODE_CLI, extensions get the PATH of a login shell in place of ours.
    env = env | {"EXTENSIONS_GALLERY": "{}", "PASSWORD": password, "VSCODE_CLI": "1"}
    command = [require("code-server"), "--user-data-dir", data, "--extensions-dir", scratch / "extensions"]
    command += ["--disable-telemetry", "--disable-update-check"]
    installs = [word for package in (vsix, *others) for word in ("--install-extension", package)]
    subprocess.run([*command, *installs], env=env, check=True)
    for scope, values in {"User": SETTINGS | (settings or {}), "Machine": {}}.items():
        (data / scope).mkdir(parents=True, exist_ok=True)
        (data / scope / "settings.json").write_text(json.dumps(values))
    command += ["--bind-addr", "127.0.0.1:0", "--disable-proxy", *(["--disable-workspace-trust"] if trusted else [])]
    viewport = {"width": size[0], "height": size[1]}
    with background(command, log, env=env), new_page(browser, viewport=viewport) as page:
        address = wait_for(lambda: re.search(r"listening on (http://[\d.:]+)", log.read_text()), log.read_text)[1]
        page.request.post(f"{address}/login", form={"password": password})
        page.goto(f"{address}/?folder={project}")
        page.locator(".explorer-folders-view .monaco-list-row").first.wait_for()
        try:
            yield VSCode(page, data)
        finally:
            # Leaving the page lets the extension stop its server.
            page.on("dialog", lambda dialog: dialog.accept())
            page.goto("about:blank")


class VSCode:
    def __init__(self, page, data):
        self.page = page
        self.data = data
        self.editor = page.locator(".editor-group-container.active .editor-instance .monaco-editor").first
        self.lenses = self.editor.locator(".codelens-decoration a")
        self.status = page.locator('[id="specloom.specloom.status"]')

    def attempt(self, action, outcome):
        """Repeats an action until its outcome shows, since a busy VS Code drops keys. Returns the outcome."""
        # Each try waits longer, or a slow machine would have every one cut short.
        patience = itertools.count(5000, 10_000)

        def once():
            with contextlib.suppress(PlaywrightTimeout):
                action()
                outcome.first.wait_for(timeout=next(patience))
                return outcome.first
            self.page.keyboard.press("Escape")
            return None

        return wait_for(once, str(outcome))

    def _pick(self, query, row):
        def search():
            self.page.keyboard.press("F1")
            self.page.locator(".quick-input-box input").fill(query, timeout=5000)

        self.attempt(search, self.page.locator(".quick-input-list .monaco-list-row").filter(has=row)).click()

    def command(self, title):
        self._pick(f">{title}", self.page.get_by_text(title, exact=True))

    def choose(self, prompt, label):
        picker = self.page.locator(".quick-input-widget")
        expect(picker).to_contain_text(prompt)
        picker.locator(".monaco-list-row", has_text=label).click()

    def answer(self, prompt, text):
        expect(self.page.locator(".quick-input-widget")).to_contain_text(prompt)
        self.page.locator(".quick-input-box input").fill(text)
        self.page.keyboard.press("Enter")

    def open(self, path, line=1, column=1):
        folder, _, name = path.rpartition("/")
        self._pick(f"{path}:{line}:{column}", self.page.locator(".label-description", has_text=folder))
        self.expect_cursor(name, line)

    def expect_cursor(self, name, line):
        expect(self.editor).to_have_attribute("data-uri", re.compile(f"/{re.escape(name)}$"))
        expect(self.page.locator('[id="status.editor.selection"]')).to_contain_text(f"Ln {line},")

    def hover(self, text):
        """The hover at the cursor, once it shows that text."""
        hover = self.page.locator(".monaco-hover:visible", has_text=text)
        return self.attempt(lambda: self.command("Show or Focus Hover"), hover)

    def lens(self, text):
        """By its text, since the page holds lenses in the order that they were made, not that of their lines."""
        return self.lenses.filter(has_text=text)

    def quick_fix(self, title):
        actions = self.page.locator(".action-widget .monaco-list-row", has_text=title)
        row = self.attempt(lambda: self.page.keyboard.press("Control+."), actions)
        # An overlay takes clicks until the mouse has moved.
        row.hover(force=True)
        row.click()

    def rename(self, new_name):
        box = self.attempt(lambda: self.page.keyboard.press("F2"), self.page.locator(".rename-box input:visible"))
        box.fill(new_name)
        box.press("Enter")

    def notification(self, text):
        return self.page.locator(".notification-list-item", has_text=text).first

    def tree_row(self, text):
        return self.page.locator(".part.sidebar .monaco-list-row:visible", has_text=text).first

    def webview(self):
        return self.page.frame_locator("iframe.webview:visible").frame_locator("#active-frame")

    def configure(self, settings):
        """code-server notices changes to the machine's settings, and not to the user's."""
        (self.data / "Machine/settings.json").write_text(json.dumps(settings))

    def log(self):
        return "".join(path.read_text() for path in self.data.glob("logs/**/specloom.log"))

    def starts(self):
        """How many times the extension has started a server."""
        return self.log().count("Using specloom")

    def reset(self):
        """Discards unsaved edits, and closes every editor and message."""
        self.page.keyboard.press("Escape")
        self.command("Notifications: Clear All Notifications")
        tabs = self.page.locator(".tabs-container .tab")
        while remaining := tabs.count():
            self.command("View: Revert and Close Editor")
            expect(tabs).not_to_have_count(remaining)
