"""A new user's first minutes, on a machine with no specloom. The install downloads the server's dependencies."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.editors import vscode
from tests.editors.project import TASKS
from tests.editors.support import require, wait_for

INSTALL_MS = 600_000


@pytest.fixture
def programs(tmp_path):
    """A folder to be the whole of PATH, with only what code-server's launcher needs."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("bash", "dirname", "env", "readlink", "sh", "uname"):
        (folder / name).symlink_to(require(name))
    beside = Path(require("code-server")).with_name("node")
    (folder / "node").symlink_to(beside if beside.exists() else require("node"))
    return folder


def test_from_an_untrusted_folder_with_no_python_to_a_diagnostic(browser, vsix, project, env, programs, tmp_path):
    # Neither of these may take the place of the real server.
    (project / "specloom.py").write_text("raise SystemExit('This is the repository, not the server')")
    (project / ".vscode").mkdir()
    planted = str(project / "specloom.py")
    settings = {"specloom.path": planted, "specloom": {"path": planted}}
    (project / ".vscode/settings.json").write_text(json.dumps(settings))

    with vscode.start(browser, vsix, project, tmp_path, env | {"PATH": str(programs)}, trusted=False) as code:
        nothing_starts_until_the_folder_is_trusted(code)

        code.notification("specloom needs its server").get_by_role("button", name="Install", exact=True).click()
        expect(code.notification("needs Python 3.11 or newer")).to_be_visible()

        a_python_that_fails_is_named_with_its_cause(code, programs)
        the_install_cannot_be_started_twice(code, programs)
        expect(code.status).to_contain_text("findings", timeout=INSTALL_MS)
        code.open(TASKS)
        expect(code.editor.locator(".squiggly-error")).to_have_count(1)
        wait_for(lambda: "from the extension's environment" in code.log(), code.log)
        [install] = [line for line in code.log().splitlines() if "pip install" in line]
        assert install.endswith(".whl")

        a_new_wheel_is_installed_without_asking(code, programs)
        a_wrong_path_is_named_and_nothing_else_is_tried(code)


def nothing_starts_until_the_folder_is_trusted(code):
    expect(code.status.locator(".codicon-shield")).to_be_visible()
    assert code.log() == ""
    code.status.click()
    code.page.get_by_role("button", name="Trust", exact=True).click()
    code.page.get_by_role("button", name="Close Modal Editor").click()


def put_python(path, before_venv):
    """A real Python that gives this script as its program, and runs a line of shell before it makes an environment."""
    real = shlex.quote(str(Path(sys.executable).resolve()))
    answer = json.dumps([str(path), str(path), "3.11"])
    path.write_text(
        f"#!/bin/sh\n[ \"$2\" = -c ] && {{ echo '{answer}'; exit; }}\n"
        f'[ "$3" = venv ] && {{ {before_venv}; }}\nexec {real} "$@"\n'
    )
    path.chmod(0o755)


def a_python_that_fails_is_named_with_its_cause(code, programs):
    put_python(programs / "python3", "echo 'ensurepip is not available'; exit 1")
    code.command("specloom: Focus on Specs View")
    code.page.wait_for_timeout(1000)  # VS Code shows no toast for a fourth notification within 0.8 s.
    code.page.locator(".part.sidebar").get_by_role("button", name="Install the Server").click()
    expect(code.notification("Python 3.11: It cannot create environments")).to_be_visible()


def the_install_cannot_be_started_twice(code, programs):
    # This Python comes after the one that fails. It waits, so that the install lasts while the test looks at it.
    go = programs / "go"
    wait = f"import os, time\nwhile not os.path.exists({str(go)!r}): time.sleep(0.1)"
    put_python(programs / "python3.11", shlex.join([sys.executable, "-c", wait]))
    sidebar = code.page.locator(".part.sidebar")
    button = sidebar.get_by_role("button", name="Install the Server")
    button.click()
    expect(sidebar).to_contain_text("The server is being installed")
    expect(button).to_have_count(0)
    code.status.click()
    expect(code.page.locator(".part.panel")).to_contain_text("Running")
    go.touch()


def a_new_wheel_is_installed_without_asking(code, programs):
    # The first install used pip. With uv on this machine, the second tries that first.
    if uv := shutil.which("uv"):
        (programs / "uv").symlink_to(uv)
    marker = code.data / "User/globalStorage/specloom.specloom/installed.json"
    marker.write_text(json.dumps(json.loads(marker.read_text()) | {"wheelDigest": "of an older extension"}))
    code.command("specloom: Restart the Server")
    wait_for(lambda: code.log().count("from the extension's environment") == 2, code.log, INSTALL_MS / 1000)
    assert "older extension" not in marker.read_text()
    expect(code.status).to_contain_text("findings")


def a_wrong_path_is_named_and_nothing_else_is_tried(code):
    code.configure({"specloom.path": "/nowhere/specloom"})
    expect(code.notification('specloom.path is "/nowhere/specloom"')).to_be_visible()
    expect(code.status.locator(".codicon-error")).to_be_visible()
    expect(code.editor.locator(".squiggly-error")).to_have_count(0)
