"""Writing in real editors: Enter is only Enter, an empty file starts a bundle, and a stub awaits its words."""

import pytest
from playwright.sync_api import expect

from tests.editors import neovim, vscode
from tests.editors.support import wait_for

FEATURE = "specs/004-fan"
SPEC, TASKS = f"{FEATURE}/spec.md", f"{FEATURE}/tasks.md"
PROSE = ["It meets these requirements:", "Its speed depends on:", "**Requirements:**", "It serves FR-001", "Done"]
FIRST_TASK = "- [ ] Task #1 implements: FR-001 — Mount the motor\n"
AUTOMATIC_LISTS = """
vim.o.completeopt = 'menuone,noinsert'
vim.api.nvim_create_autocmd('LspAttach', { callback = function(event)
  vim.lsp.completion.enable(true, event.data.client_id, event.buf, { autotrigger = true })
end })
vim.ui.select = function(items, _, choose) choose(items[1]) end
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "bakery" / FEATURE).mkdir(parents=True)
    (tmp_path / "bakery/.specify").mkdir()
    (tmp_path / "bakery" / SPEC).touch()
    return tmp_path / "bakery"


def wait_saved(project):
    spec, tasks = project / SPEC, project / TASKS
    wait_for(lambda: "Done" in spec.read_text(), spec.read_text)
    assert spec.read_text().rstrip().splitlines()[-len(PROSE) - 2 :] == ["- **FR-002**: It MUST spin", "", *PROSE]
    wait_for(lambda: tasks.exists() and tasks.read_text().startswith("# Tasks: Fan"), "the tasks to be saved")


def wait_written(project):
    written = f"{FIRST_TASK}- [ ] Task #2 implements: FR-002 — Spin\n"
    wait_for(lambda: (project / TASKS).read_text(encoding="utf-8") == written, (project / TASKS).read_text)


def test_vscode_starts_a_bundle_and_takes_enter_for_a_new_line(browser, vsix, project, env):
    with vscode.start(browser, vsix, project, project.parent, env) as code:
        keys, listed = code.page.keyboard, code.page.locator(".suggest-widget.visible")
        code.open(SPEC)
        expect(code.status).to_be_visible()
        code.quick_fix("create plan.md and tasks.md")
        expect(code.editor).to_contain_text("Specification:")
        code.open(SPEC)
        keys.press("Control+End")
        keys.type("- **FR-")
        expect(listed.locator(".monaco-list-row.focused")).to_contain_text("FR-002")
        keys.press("Enter")
        keys.type("**: It MUST spin\n\n")
        for line in PROSE:
            keys.type(line, delay=50)
            code.page.wait_for_timeout(1000)  # A list that was going to open has the time to.
            expect(listed).to_be_hidden()
            keys.press("Enter")
        code.command("File: Save All Files")
        wait_saved(project)
        (project / TASKS).write_text(FIRST_TASK, encoding="utf-8")
        code.open(SPEC, (project / SPEC).read_text().splitlines().index("- **FR-002**: It MUST spin") + 1, 7)
        code.quick_fix("Add a task")
        code.expect_cursor("tasks.md", 2)
        keys.type("Spin")
        code.command("File: Save All Files")
        wait_written(project)


def test_neovim_starts_a_bundle_and_takes_enter_for_a_new_line(project, tmp_path, env):
    with neovim.start(project, tmp_path, env, init=AUTOMATIC_LISTS) as nvim:
        nvim.open(SPEC)
        nvim.keys("gra")
        nvim.wait_text("# Feature Specification: Fan")
        nvim.keys("Go- **FR-")
        nvim.wait("vim.fn.pumvisible() == 1")
        nvim.keys("<C-y>**: It MUST spin<CR><CR>")
        for line in PROSE:
            nvim.keys(line[:-3])
            for key in line[-3:]:
                nvim.keys(key)
                nvim.lua("vim.wait(300)")  # A list that was going to open has the time to.
            nvim.wait("vim.fn.pumvisible() == 0")
            nvim.keys("<CR>")
        nvim.keys("<Esc>:wall<CR>")
        wait_saved(project)
        nvim.open(TASKS)
        nvim.lua(f"vim.api.nvim_buf_set_lines(0, 0, -1, true, {{ '{FIRST_TASK.strip()}' }})")
        nvim.open(SPEC, at="FR-002")
        nvim.wait_diagnostic("uncovered-requirement")
        nvim.keys("gra")
        nvim.wait("vim.fn.expand('%:t') == 'tasks.md' and vim.fn.line('.') == 2")
        nvim.keys("CSpin<Esc>:wall<CR>")
        wait_written(project)
