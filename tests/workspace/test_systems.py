"""What Windows and macOS do differently. Each is imitated, and tried for real where the system is at hand."""

import os
import stat
import threading
import unicodedata
from types import SimpleNamespace

import pytest

from specloom.cli.main import expanded
from specloom.model import Options
from specloom.text import disk, paths
from specloom.text.uris import path_of
from specloom.workspace import store
from specloom.workspace.targets import select

SPEC = """
    === docs/specs/kiln/prd.md
    - **FR-001**: Heat the kiln.
    === docs/specs/kiln/tasks.md
    - [ ] T001 Heat the kiln (FR-002)
"""
on_windows = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


@pytest.fixture
def any_case(project, monkeypatch):
    """Makes the disk answer to any letter case, where it does not already."""

    def lexists(path):
        folder, name = os.path.split(path)
        return not name or any(each.lower() == name.lower() for each in listdir(folder))

    def listdir(path):
        folder, name = os.path.split(path.rstrip("/") or "/")
        twins = [each for each in every if each.lower() == os.path.join(folder, name).lower()]
        return os.listdir(twins[0]) if twins else []

    if not os.path.exists(project.write(SPEC).path("DOCS")):
        every = [*paths.ancestors(project.path("docs")), *map(str, project.root.rglob("*/"))]
        monkeypatch.setattr(os.path, "lexists", lexists)
    monkeypatch.chdir(project.root)


@pytest.mark.parametrize("argument", ["Docs/Specs/Kiln", "KILN", "docs/specs/kiln/Tasks.md", "./DOCS"])
def test_an_argument_in_another_letter_case_names_the_same_bundle(project, any_case, argument):
    selection = select([argument], Options())
    assert [each.path for each in selection.locations] == [project.path("docs/specs/kiln")]
    assert not selection.empty


def test_a_uri_takes_the_letter_case_of_the_disk_as_far_as_it_exists(project, any_case):
    assert path_of(project.root.as_uri().upper() + "/Docs/SPECS/New/Prd.md") == project.path("docs/specs/New/Prd.md")


def test_names_that_differ_in_case_stay_apart_where_the_disk_keeps_them_apart(project):
    project.put("kiln/a.md", "")
    if os.path.exists(project.path("KILN")):
        pytest.skip("this disk ignores letter case")
    project.put("KILN/a.md", "")
    for name in ("kiln/a.md", "KILN/a.md", "Kiln/A.md"):
        assert paths.as_stored(project.path(name)) == project.path(name)


def test_commands_give_the_same_for_a_folder_and_an_argument_in_another_case(project):
    project.write(SPEC).put("openspec/changes/add-fan/proposal.md", "## Why\nIt is hot.\n")
    if not os.path.exists(project.path("DOCS")):
        pytest.skip("letter case counts on this disk")
    assert project.json("check", "Specs/KILN", cwd="DOCS") == project.json("check", "specs/kiln", cwd="docs")
    assert project.json("trace", "KILN") == project.json("trace", "kiln")
    assert project.json("review", "ADD-FAN")["findings"] == project.json("review", "add-fan")["findings"]


def test_the_host_of_a_uri_is_decoded():
    assert path_of("file://wsl%24/Ubuntu/home/prd.md") == "//wsl$/Ubuntu/home/prd.md"


@pytest.mark.parametrize("is_macos", [True, False])
def test_a_link_finds_a_decomposed_name_where_the_system_does(project, monkeypatch, is_macos):
    monkeypatch.setattr(paths, "_COMPOSES", is_macos)
    decomposed = unicodedata.normalize("NFD", "docs/specs/kiln/café.png")
    project.write(SPEC).put(decomposed, b"")
    project.put("docs/specs/kiln/prd.md", "- **FR-001**: Heat the kiln, as in [the sketch](café.png).\n")
    assert len(project.findings("broken-link")) == (0 if is_macos else 1)
    assert project.path(decomposed).endswith("café.png") == is_macos


def test_a_junction_is_listed_as_a_link(project, monkeypatch):
    def entry(name, tag):
        status = SimpleNamespace(st_reparse_tag=tag)
        answers = {"is_symlink": lambda: False, "is_dir": lambda: True, "stat": lambda follow_symlinks: status}
        return SimpleNamespace(name=name, path=project.path("."), **answers)

    junction, in_the_cloud = 0xA0000003, 0x9000001A
    monkeypatch.setattr(store, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(stat, "IO_REPARSE_TAG_MOUNT_POINT", junction, raising=False)
    files = store.FileStore()
    assert files._classify(project.path("."), entry("joined", junction)) is store.Entry.FOLDER_LINK
    assert files._classify(project.path("."), entry("synced", in_the_cloud)) is store.Entry.FOLDER
    assert files.links.seen == {project.path("joined")}


def test_patterns_are_expanded_for_windows_but_no_reason_and_no_variable(project, monkeypatch):
    monkeypatch.chdir(project.write(SPEC).root)
    monkeypatch.setenv("COST", "5")
    assert expanded(["check", "do*", "~", "no*"]) == ["check", "docs", os.path.expanduser("~"), "no*"]
    kept = ["review", "$COST", "%COST%", "--override", "do??"]
    assert expanded(kept) == kept


@on_windows
def test_windows_gets_its_arguments_as_typed_and_writes_to_nul(project):
    assert "%OS%" in project.write(SPEC).run("check", "%OS%").stdout
    assert project.json("check", "docs\\specs\\k*") == project.json("check", "kiln")
    done = project.run("check", "-o", "NUL")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("is_saved_meanwhile", [False, True])
def test_a_file_that_is_held_for_a_moment_is_compared_again_and_then_replaced(project, monkeypatch, is_saved_meanwhile):
    def held_once(*_):
        monkeypatch.setattr(os, "replace", replace)
        project.put("a.md", "theirs" if is_saved_meanwhile else "old")
        raise PermissionError

    replace, change = os.replace, disk.Replacement(project.path("a.md"), b"old", b"new")
    project.put("a.md", "old")
    monkeypatch.setattr(disk, "_WAITS", (0,))
    monkeypatch.setattr(os, "replace", held_once)
    if is_saved_meanwhile:
        with pytest.raises(disk.ChangedError):
            disk.replace_all([change])
    else:
        disk.replace_all([change])
    assert project.read("a.md") == ("theirs" if is_saved_meanwhile else "new")


@on_windows
def test_windows_replaces_a_file_once_its_reader_has_closed_it(project):
    project.put("a.md", "old")
    with open(project.path("a.md")) as held:
        with pytest.raises(PermissionError):
            disk.write_atomically(project.path("a.md"), b"new")
        threading.Timer(0.05, held.close).start()
        disk.write_atomically(project.path("a.md"), b"new")
    assert os.listdir(project.root) == ["a.md"]
    assert project.read("a.md") == "new"
