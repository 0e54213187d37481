"""From a verdict to its lines and its saved file, in real Neovim and VS Code."""

import json
import sys

import pytest
from playwright.sync_api import expect

from tests.editors import command_model, neovim, vscode
from tests.editors import project as sample
from tests.editors.project import CHANGE_TASKS, FILES, HOLDS_DESIGN, PLAN, SOURCE, position
from tests.editors.support import environment, wait_for

ARCHITECTURE = "docs/arch/library.arch.md"
SAVED_REVIEW = CHANGE_TASKS.replace("tasks.md", "plan-review.md")
REJECTED_LINE = position(CHANGE_TASKS, "1.2")[0]
IMPORT = "from library.web import routes"


def write(folder):
    """The architecture spec is a draft, so only its gate finds the import."""
    sample.write(folder)
    (folder / ARCHITECTURE).write_text(FILES[ARCHITECTURE].replace("Approved", "Draft"))
    (folder / SOURCE).write_text(f"{FILES[SOURCE]}{IMPORT}\n")
    return folder


def model_command(scratch):
    return [sys.executable, command_model.__file__, str(scratch / "prompts")]


class TestNeovim:
    @pytest.fixture
    def nvim(self, tmp_path, env):
        llm = f"{{ command = {{ {', '.join(map(json.dumps, model_command(tmp_path)))} }} }}"
        init = f"vim.lsp.config('specloom', {{ settings = {{ specloom = {{ llm = {llm} }} }} }})"
        with neovim.start(write(tmp_path / "library"), tmp_path, env, init=init) as editor:
            yield editor

    def wait_cursor(self, nvim, path, line):
        nvim.wait(f"vim.fn.expand('%:.') == '{path}' and vim.fn.line('.') == {line}")

    def test_a_review_leads_to_its_line_and_to_its_saved_file(self, nvim):
        nvim.open(CHANGE_TASKS)
        nvim.keys(":Specloom review --save<CR>")
        nvim.wait_message(f"review: REJECT, saved in {SAVED_REVIEW}")
        nvim.keys("/^1\\.<CR><CR>")
        self.wait_cursor(nvim, CHANGE_TASKS, REJECTED_LINE)
        nvim.keys("<C-w>po")
        self.wait_cursor(nvim, SAVED_REVIEW, 1)
        assert nvim.lua("vim.fn.bufwinid('specloom://review')") > 0

    def test_a_drift_check_leads_to_a_task_when_no_other_window_is_left(self, nvim):
        nvim.open(PLAN)
        nvim.keys(":Specloom drift<CR>")
        nvim.wait_message("drift: DRIFT")
        nvim.keys(":only<CR>/Task 1<CR><CR>")
        self.wait_cursor(nvim, PLAN, position(PLAN, "### Task 1")[0])

    def test_what_only_the_gate_rejects_is_underlined_until_it_is_mended(self, nvim):
        nvim.open(ARCHITECTURE)
        nvim.keys(":Specloom arch<CR>")
        nvim.wait_message("check the draft anyway with :Specloom arch --allow-draft")
        nvim.keys("<Esc>:Specloom arch --allow-draft<CR>")
        nvim.wait_message("arch: NON-CONFORMANT")
        nvim.keys("/Location<CR><CR>")
        self.wait_cursor(nvim, SOURCE, 2)
        wait_for(lambda: IMPORT in nvim.underlined(), "the underline")
        nvim.keys("dd")
        wait_for(lambda: not nvim.diagnostics("forbidden-import"), "the finding to go")

    def test_the_judges_report_leads_to_its_finding(self, nvim):
        nvim.open(HOLDS_DESIGN)
        nvim.keys(":Specloom judge --save<CR>")
        nvim.wait_message("judge: saved in .specloom/")
        nvim.keys("/contradiction<CR><CR>")
        self.wait_cursor(nvim, HOLDS_DESIGN, position(HOLDS_DESIGN, "three days")[0])


@pytest.fixture(scope="module")
def window(browser, vsix, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("verdicts")
    project, env = write(scratch / "library"), environment(scratch / "home")
    settings = {"specloom.llm.command": model_command(scratch)}
    with vscode.start(browser, vsix, project, scratch, env, settings=settings) as started:
        expect(started.status).to_contain_text("findings")
        yield started


class TestVSCode:
    @pytest.fixture
    def code(self, window):
        yield window
        window.reset()

    def test_a_review_leads_to_its_line_and_to_its_saved_file(self, code):
        code.open(CHANGE_TASKS)
        code.command("specloom: Review This Change and Save the Review")
        code.notification(f"REJECT, saved in {SAVED_REVIEW}").get_by_role("button", name="Open").click()
        code.expect_cursor("plan-review.md", 1)
        code.webview().get_by_role("link", name=f"tasks.md:{REJECTED_LINE}").first.click()
        code.expect_cursor("tasks.md", REJECTED_LINE)

    def test_what_only_the_gate_rejects_is_underlined_until_it_is_mended(self, code):
        code.open(ARCHITECTURE)
        code.command("specloom: Check the Architecture")
        refusal = code.notification("check the draft anyway")
        refusal.get_by_role("button", name="Check the Draft").click()
        code.webview().get_by_role("link", name="fees.py:2").first.click()
        code.expect_cursor("fees.py", 2)
        expect(code.editor.locator(".squiggly-error")).to_have_count(1)
        code.command("Delete Line")
        expect(code.editor.locator(".squiggly-error")).to_have_count(0)

    def test_the_judges_report_leads_to_its_finding(self, code):
        line = position(HOLDS_DESIGN, "three days")[0]
        code.open(HOLDS_DESIGN)
        code.command("specloom: Judge This Spec and Save the Review")
        expect(code.notification("saved in .specloom/")).to_be_visible()
        code.webview().get_by_role("link", name=f"design.md:{line}").click()
        code.expect_cursor("design.md", line)
