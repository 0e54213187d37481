"""From a rewording, through a commit, to "Mark as reviewed" and a second rewording, in each real editor."""

import pytest
from playwright.sync_api import expect

from tests.editors import neovim, vscode
from tests.editors.support import wait_for
from tests.editors.test_neovim import ANSWERS, answer
from tests.support.fixtures import Project

SPEC, TASKS = "specs/001-holds/spec.md", "specs/001-holds/tasks.md"
RULE = "stale-link"


@pytest.fixture
def holds(tmp_path):
    project = Project(tmp_path / "library")
    project.put(SPEC, "# Holds\n\n## Requirements\n\n- **FR-001**: A book on hold MUST be kept for 24 hours.\n")
    project.put(TASKS, "# Tasks\n\n- [x] T001 Release a hold after 24 hours (FR-001)\n")
    project.commit()
    return project


def test_neovim(holds, tmp_path, env):
    def wait_for_finding(text):
        nvim.open(TASKS, at="FR-001")
        wait_for(lambda: any(text in each["message"] for each in nvim.diagnostics(RULE)), text)

    def reword(old, new):
        nvim.open(SPEC)
        nvim.keys(f":%s/{old}/{new}/<CR>:write<CR>")
        wait_for(lambda: new in holds.read(SPEC), "the save")

    with neovim.start(holds.root, tmp_path, env, init=ANSWERS) as nvim:
        reword("24 hours", "6 hours")
        wait_for_finding('has changed since HEAD, and T001, which is done, still says "24 hours"')
        holds.commit()
        wait_for_finding("FR-001 changed in ")
        answer(nvim, "Mark as reviewed")
        nvim.keys("gra")
        wait_for(lambda: not nvim.diagnostics(RULE), nvim.messages)
        assert list((holds.root / ".specloom/accepted").rglob("FR-001-*.json"))
        holds.commit()
        reword("6 hours", "2 hours")
        wait_for_finding("has changed since HEAD")


def test_vscode(holds, browser, vsix, tmp_path, env):
    def reword(old, new):
        line = holds.read(SPEC).split("\n")[4]
        code.open(SPEC, 5, line.index(old) + 1)
        code.page.keyboard.press("Shift+End")
        code.page.keyboard.insert_text(f"{new}.")
        code.command("File: Save")
        wait_for(lambda: new in holds.read(SPEC), "the save")

    def hover(text):
        code.open(TASKS, 3, holds.read(TASKS).split("\n")[2].index("FR-001") + 2)
        return code.hover(text)

    with vscode.start(browser, vsix, holds.root, tmp_path, env) as code:
        warnings = code.editor.locator(".squiggly-warning")
        reword("24 hours", "6 hours")
        hover("has changed since HEAD")
        code.page.keyboard.press("Escape")
        holds.commit()
        expect(hover("FR-001 changed in ")).to_contain_text("+ A book on hold MUST be kept for 6 hours.")
        code.page.keyboard.press("Escape")
        expect(warnings).to_have_count(1)
        code.quick_fix("Mark as reviewed")
        expect(warnings).to_have_count(0)
        holds.commit()
        reword("6 hours", "2 hours")
        expect(hover("has changed since HEAD")).to_contain_text("- A book on hold MUST be kept for 6 hours.")
