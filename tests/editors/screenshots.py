"""Retakes the pictures in docs/images from examples/: `python -m tests.editors.screenshots [NAME]...`."""

import io
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect
from rich.console import Console
from rich.terminal_theme import DIMMED_MONOKAI
from rich.text import Text

from tests.editors import terminal, vscode
from tests.editors.browser import chromium, new_page
from tests.editors.support import REPOSITORY, environment, require

IMAGES = REPOSITORY / "docs/images"
PRD = "docs/specs/table-booking/prd.md"
TASKS = "docs/specs/table-booking/tasks.md"
SCREEN = """<body style="margin:0"><pre style="display:inline-block;margin:0;color:{foreground};
background:{background};font:14px/16px 'DejaVu Sans Mono',monospace">{code}</pre>"""


def place(project, path, text):
    before = (project / path).read_text(encoding="utf-8").partition(text)[0].split("\n")
    return len(before), len(before[-1]) + 1


def trace(browser, project, env):
    def load(page, *targets):
        command = ["specloom", "trace", *targets, "--format", "html", "--output", "trace.html"]
        subprocess.run(command, cwd=project, env=env, check=True)
        page.goto((project / "trace.html").as_uri())

    with new_page(browser, viewport={"width": 1100, "height": 400}) as page:
        load(page, "table-booking")
        page.screenshot(path=IMAGES / "trace.png", full_page=True)
        page.set_viewport_size({"width": 1100, "height": 530})
        page.emulate_media(color_scheme="dark")
        page.locator(".views").get_by_text("Matrix").click()
        page.screenshot(path=IMAGES / "trace-matrix.png")
        page.emulate_media(color_scheme="light")
        source = project / "architecture/src/library/loans/policy.py"
        source.write_text(f"import library.desk.lend\n{source.read_text()}")
        load(page, "architecture/docs/arch")
        page.screenshot(path=IMAGES / "trace-architecture.png", full_page=True)


def code(browser, project, env):
    scratch = project.parent
    settings = {"workbench.colorTheme": "Dark Modern", "editor.fontSize": 13, "window.commandCenter": False}
    settings |= {"breadcrumbs.enabled": False, "editor.stickyScroll.enabled": False, "specloom.inlayHints": False}
    vsix = vscode.package(scratch)
    with vscode.start(browser, vsix, project, scratch, env, settings=settings, size=(1400, 720)) as window:
        expect(window.status).to_contain_text("findings")
        window.status.click()
        window.tree_row("table-booking").click()
        window.open(PRD)
        window.command("View: New Editor Group Below")
        window.open(TASKS)
        window.command("View: Focus First Editor Group")
        window.open(PRD, *place(project, PRD, "4. **"))
        expect(window.lenses.first).to_be_visible()
        window.command("View: Focus Next Editor Group")
        window.open(TASKS, *place(project, TASKS, "050"))
        expect(window.editor.locator(".mtkb").first).to_be_visible()  # The syntax colours have arrived.
        expect(window.hover("unknown-reference")).to_contain_text("Quick Fix")
        window.page.wait_for_timeout(1000)
        window.page.screenshot(path=IMAGES / "vscode.png")
        window.reset()
        window.open(TASKS)
        window.command("specloom: Show Trace of This Spec")
        expect(window.webview().locator(".graph path").first).to_be_attached()
        window.page.wait_for_timeout(1000)
        window.page.screenshot(path=IMAGES / "vscode-trace.png")


def photograph(browser, screen, name):
    """Draws a terminal's screen, with its colours, in the browser."""
    console = Console(record=True, file=io.StringIO(), width=1000)
    # rich knows neither an underline's own colour nor its shape.
    ansi = re.sub(r"\x1b\[58[;:][\d;:]*m", "", screen.screen(colours=True)).replace("\x1b[4:3m", "\x1b[4m")
    console.print(Text.from_ansi(ansi.rstrip("\n")), end="")
    with new_page(browser) as page:
        page.set_content(console.export_html(theme=DIMMED_MONOKAI, code_format=SCREEN, inline_styles=True))
        page.locator("pre").screenshot(path=IMAGES / name)


def neovim(browser, project, env):
    options = "set termguicolors number nowrap noswapfile winborder=rounded shortmess+=F"
    command = [require("nvim"), "--clean", "--cmd", f"set runtimepath^={REPOSITORY}", "--cmd", options, PRD]
    with terminal.start(command, project, env, size=(140, 39)) as screen:
        screen.keys("G")
        screen.wait_text("1 decision")
        screen.keys(":Specloom check %", "Enter")
        screen.wait_text("[unknown-reference]")
        screen.keys("5", "C-w", "_", "C-w", "k", ":17", "Enter", "zt", "/FR-006", "Enter", ":noh | echo", "Enter", "K")
        screen.wait_text("Decision-2 Send")
        photograph(browser, screen, "neovim.png")


def helix(browser, project, env):
    shutil.copytree(REPOSITORY / "editors/helix", Path(env["HOME"], ".config/helix"))
    with terminal.start([require("hx"), TASKS], project, env, size=(120, 16)) as screen:
        screen.wait_text("●")
        screen.keys("/FR-050", "Enter", "Space", "a")
        screen.wait_text("Change to FR-005")
        photograph(browser, screen, "helix.png")


def main(names):
    takers = {"trace": trace, "vscode": code, "neovim": neovim, "helix": helix}
    with chromium() as browser:
        for name in names or takers:
            with tempfile.TemporaryDirectory() as scratch:
                project = shutil.copytree(REPOSITORY / "examples", Path(scratch, "examples"))
                takers[name](browser, project, environment(Path(scratch, "home")))


if __name__ == "__main__":
    main(sys.argv[1:])
