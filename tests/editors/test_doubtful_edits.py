"""Real editors ask about a doubtful edit, and neither answer changes what becomes of the certain ones."""

import json

import pytest
from playwright.sync_api import expect

from tests.editors import terminal, vscode
from tests.editors.support import REPOSITORY, environment, require, wait_for

SPEC, CHECKLIST = "specs/001-oven/spec.md", "specs/001-oven/checklists/steam.md"
LINE = (
    "- [ ] Is {sure} clear, unlike the previous feature's {first}? Is {sure} tested?\n- [ ] It was formerly {second}.\n"
)
FILES = {
    SPEC: "# Oven\n\n## Requirements\n\n- **FR-0002**: The oven MUST vent steam\n",
    CHECKLIST: LINE.format(sure="FR-0002", first="FR-0002", second="FR-0002"),
    ".specify/memory/notes.txt": "",
}
SAY_WHEN_ATTACHED = "vim.api.nvim_create_autocmd('LspAttach', { command = 'set statusline=attached' })"


def write(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def wait_checklist(project, **ids):
    wait_for(lambda: (project / CHECKLIST).read_text() == LINE.format(**ids), (project / CHECKLIST).read_text)


@pytest.fixture(scope="module")
def window(browser, vsix, tmp_path_factory):
    project = write(tmp_path_factory.mktemp("doubts") / "bakery")
    with vscode.start(browser, vsix, project, project.parent, environment(project.parent / "home")) as started:
        yield started, project


@pytest.fixture
def code(window):
    started, project = window
    started.open(SPEC, 5, 8)
    expect(started.status).to_be_visible()
    yield started, project
    started.reset()
    write(project)


def preview(code):
    panel = code.page.locator(".bulk-edit-panel")
    expect(panel).to_contain_text("It was formerly")
    return panel


def test_vscode_applies_the_certain_edits_and_those_that_are_ticked(code):
    code, project = code
    code.rename("NFR-77777")
    panel = preview(code)
    expect(panel.locator(".textedit input:not(:checked)")).to_have_count(2)
    panel.locator(".monaco-list-row", has_text="It was formerly").locator("input").check()
    panel.get_by_role("button", name="Apply").click()
    code.command("File: Save All Files")
    wait_checklist(project, sure="NFR-77777", first="FR-0002", second="NFR-77777")
    assert "NFR-77777" in (project / SPEC).read_text()


def test_vscode_leaves_the_doubtful_edits_of_a_renumbering_unless_they_are_ticked(code):
    code, project = code
    code.quick_fix("Renumber")
    preview(code).get_by_role("button", name="Apply").click()
    code.command("File: Save All Files")
    wait_checklist(project, sure="FR-0001", first="FR-0002", second="FR-0002")


@pytest.mark.parametrize("answers", ["yn", "ny"])
def test_neovim_asks_about_each_place_and_keeps_the_certain_edits(tmp_path, env, answers):
    project, config = write(tmp_path / "bakery"), tmp_path / "init.lua"
    config.write_text(f"vim.opt.runtimepath:prepend({json.dumps(str(REPOSITORY))})\n{SAY_WHEN_ATTACHED}")
    with terminal.start([require("nvim"), "--clean", "-u", config, "-n", SPEC], project, env, (160, 30)) as nvim:
        nvim.wait_text("attached")
        nvim.keys("/FR-0002", "Enter", ":lua vim.lsp.buf.rename('NFR-77777')", "Enter")
        for line, answer in zip((2, 1), answers, strict=True):
            nvim.wait_text(f"steam.md:{line}: FR-0002 may be of another document")
            nvim.keys(answer)
            if answer == "y":
                nvim.wait_text("Press ENTER")
                nvim.keys("Enter")
        nvim.keys(":wall", "Enter")
        second, first = ("NFR-77777" if each == "y" else "FR-0002" for each in answers)
        wait_checklist(project, sure="NFR-77777", first=first, second=second)
    assert "NFR-77777" in (project / SPEC).read_text()
