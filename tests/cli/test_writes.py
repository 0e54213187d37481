import json
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from specloom import service
from specloom.gates.base import GateRequest
from specloom.model import UserError
from specloom.text import Source, disk
from specloom.workspace import fixes
from specloom.workspace.workspace import Workspace
from specloom.workspace.writing import save_all, save_changes
from tests.formats.loop import plans

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs FIFOs, owners and a terminal")
PRD, OTHER = "docs/specs/kiln/prd.md", "docs/specs/glaze/prd.md"
UNUSED = " <!-- specloom: ignore placeholder -->"
FIXED = "- FR-001: The kiln logs its heat.\n"
FIXABLE = FIXED.replace("\n", UNUSED + "\n")


def append(project, name, text="A line from elsewhere.\n"):
    with open(project.root / name, "a") as file:
        file.write(text)


def files(project):
    return {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()}


def two_changes(project):
    for name in (PRD, OTHER):
        project.put(name, "old\n")
    return [(Source(project.path(name), "old\n"), Source(project.path(name), "new\n")) for name in (PRD, OTHER)]


@pytest.mark.parametrize("saves", [1, 99])
def test_fix_keeps_what_is_saved_while_it_runs(project, monkeypatch, saves):
    project.put(PRD, FIXABLE)
    saved = []

    def after_a_save(*arguments):
        if len(saved) < saves:
            saved.append(f"Note {len(saved)}.\n")
            append(project, PRD, saved[-1])
        save_changes(*arguments)

    monkeypatch.setattr(fixes, "save_changes", after_a_save)
    workspace = project.workspace()
    fixed = fixes.fix_on_disk(workspace, workspace.locations())
    assert project.read(PRD) == (FIXED if saves == 1 else FIXABLE) + "".join(saved)
    assert list(fixed.left.values()) == ([] if saves == 1 else ["another program keeps saving prd.md"])
    assert workspace.read(project.path(PRD)).text == project.read(PRD)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda project: append(project, OTHER), "saved while specloom ran"),
        (lambda project: (project.root / OTHER).unlink(), "saved while specloom ran"),
        (lambda project: (project.root / OTHER).chmod(0o444), "read-only"),
    ],
)
def test_a_change_over_several_files_is_checked_as_a_whole(project, spoil, cause):
    changes = two_changes(project)
    spoil(project)
    before = files(project)
    with pytest.raises(UserError, match=f"glaze/prd.md: it (was|is) {cause}. No other file was changed"):
        save_changes(project.workspace(), changes)
    assert files(project) == before


def test_a_save_between_comparing_and_replacing_is_put_back_and_undoes_the_rest(project, monkeypatch):
    changes, replace, saves = two_changes(project), os.replace, [OTHER]

    def after_a_save(draft, target):
        if saves and str(target) == project.path(OTHER):
            append(project, saves.pop(), "theirs\n")
        replace(draft, target)

    monkeypatch.setattr(disk.os, "replace", after_a_save)
    with pytest.raises(UserError, match="saved while"):
        save_changes(project.workspace(), changes)
    assert files(project) == {project.root / PRD: b"old\n", project.root / OTHER: b"old\ntheirs\n"}


def test_a_save_on_each_side_of_the_replacing_leaves_both_on_the_disk(project, monkeypatch):
    changes, replace = two_changes(project)[:1], os.replace

    def between_saves(draft, target):
        append(project, PRD, "first\n")
        replace(draft, target)
        append(project, PRD, "second\n")

    monkeypatch.setattr(disk.os, "replace", between_saves)
    with pytest.raises(UserError, match=r"the first of those is now in prd\.md\.specloom-"):
        save_changes(project.workspace(), changes)
    assert set(files(project).values()) == {b"old\n", b"old\nfirst\n", b"new\nsecond\n"}


@pytest.mark.parametrize("name", [plans.NAME, plans.STATE_NAME])
def test_drift_saves_neither_file_when_one_was_saved_meanwhile(project, name):
    workspace = Workspace([plans.write(project).path(".")])
    result = service.run_gate("drift", workspace, GateRequest(project.path(plans.NAME), project.path("."), save=True))
    append(project, name, "\n")
    before = files(project)
    with pytest.raises(UserError, match="saved while"):
        save_all(workspace, result.writes)
    assert files(project) == before


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("gate", ["review", "audit"])
def test_a_gate_keeps_a_report_that_was_saved_meanwhile(project, gate, is_first):
    project.write("""
        === openspec/changes/add-kiln/proposal.md
        ## Why
        === openspec/changes/add-kiln/tasks.md
        - [ ] 1.1 Log the heat
        === docs/specs/kiln/design.md
        # Kiln
        === docs/specs/kiln/spec.md
        # Kiln
        === docs/specs/kiln/micro-specs/heat.md
        ---
        group: 1
        status: done
        ---
        # Heat
    """)
    target = project.path("openspec/changes/add-kiln" if gate == "review" else "docs/specs/kiln")
    request = GateRequest(target, project.path("."), save=True, extra={"group": "1"})
    for _ in range(1 if is_first else 2):
        workspace = Workspace([project.path(".")])
        (report,) = service.run_gate(gate, workspace, request).writes
        project.put(report.path, report.text + "\nTheir remark.\n" * (1 if report.before is None else 2))
    before = files(project)
    with pytest.raises(UserError, match="saved while"):
        save_all(workspace, [report])
    assert files(project) == before


def test_fix_leaves_a_read_only_file_and_says_so(project):
    for name in (PRD, OTHER):
        project.put(name, FIXABLE)
    (project.root / PRD).chmod(0o444)
    done = project.run("check", "--fix")
    assert done.stderr == f"Did not fix {PRD}: it is read-only\nFixed 1 file\n"
    assert (project.read(PRD), project.read(OTHER)) == (FIXABLE, FIXED)
    assert f"{PRD}:1" in done.stdout


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_write_keeps_the_owner_the_mode_and_hard_links(project, is_linked):
    project.put(PRD, FIXABLE)
    file, twin = project.root / PRD, project.root / "twin.txt"
    if os.geteuid() == 0:
        os.chown(file, 1234, 5678)
    file.chmod(0o640)
    os.utime(file, (1, 1))
    if is_linked:
        os.link(file, twin)
    before = file.stat()
    project.run("check", "--fix")
    after = file.stat()
    assert set(files(project).values()) == {FIXED.encode()}
    assert after.st_mtime > 1
    for name in ("st_uid", "st_gid", "st_mode", "st_nlink"):
        assert getattr(after, name) == getattr(before, name)


def test_a_file_whose_owner_cannot_be_given_to_a_copy_is_written_in_place(project, monkeypatch):
    def refuse(*_):
        raise PermissionError

    changes = two_changes(project)
    monkeypatch.setattr(disk.shutil, "copystat", refuse)
    inode = (project.root / PRD).stat().st_ino
    save_changes(project.workspace(), changes)
    assert list(files(project).values()) == [b"new\n", b"new\n"]
    assert (project.root / PRD).stat().st_ino == inode


def test_output_goes_into_a_fifo(project, tmp_path):
    project.put(PRD, FIXED)
    os.mkfifo(fifo := tmp_path / "pipe")
    reader = os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)
    assert project.run("check", "--format", "json", "-o", fifo).returncode == 0
    with open(reader) as file:
        assert json.load(file)["schema"] == 1
    assert stat.S_ISFIFO(fifo.stat().st_mode)


@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/fd/1"])
def test_output_to_stdout_adds_to_the_file_that_the_shell_opened(project, tmp_path, name):
    project.put(PRD, FIXED)
    (log := tmp_path / "log").write_text("Earlier\n")
    with open(log, "a") as file:
        subprocess.run([sys.executable, "-m", "specloom", "check", "-o", name], cwd=project.root, stdout=file)
    assert log.read_text() == "Earlier\n" + project.run("check").stdout
    assert len(files(project)) == 1


@pytest.mark.parametrize(
    "text", ['{"name": "kiln", "version": "1.0.0"}', '{"version": 2, "builds": []}', '{"version": 2, "bui', "[]", "x=1"]
)
def test_the_baseline_replaces_no_other_file(project, text):
    project.put(PRD, "TBD\n")
    project.put("package.json", text)
    named = project.run("check", "--write-baseline", "package.json")
    project.put("specloom.toml", 'baseline = "package.json"\n')
    for done in (named, project.run("check", "--write-baseline")):
        assert (done.returncode, project.read("package.json")) == (2, text)
        assert "package.json holds something else" in done.stderr


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: text[:24],
        lambda text: text[:-9],
        lambda text: text[20:].lstrip('findgs:" '),
        lambda text: f"<<<<<<< ours\n{text}=======\n{text}>>>>>>> theirs\n",
        lambda text: text.replace('    "docs', '<<<<<<< HEAD\n=======\n>>>>>>> main\n    "docs'),
    ],
)
def test_a_damaged_baseline_can_be_written_again(project, damage):
    project.put(PRD, "TBD\n")
    project.run("check", "--write-baseline", "old.json")
    project.put("old.json", damage(whole := project.read("old.json")))
    assert project.run("check", "--write-baseline", "old.json").returncode == 0
    assert project.read("old.json") == whole


@pytest.mark.parametrize("word", ["kiln", "-"])
def test_a_slug_is_no_name_for_the_baseline(project, word):
    project.put(PRD, "TBD\n")
    done = project.run("check", f"--write-baseline={word}")
    assert (done.returncode, len(files(project))) == (2, 1)
    assert f"Cannot use {word} as the baseline" in done.stderr


TEXTS = {
    "crlf": f"# Kiln\r\n\r\n- FR-001: Heat.{UNUSED}\r\nEnd\r\n".encode(),
    "mixed": f"# Kiln\n\r\n- FR-001: Heat.{UNUSED}\r\nOne\rTwo\nEnd\r\n".encode(),
    "bom": f"\ufeff- FR-001: Heat.{UNUSED}\n".encode(),
    "no final newline": f"# Kiln\n- FR-001: Heat.{UNUSED}".encode(),
    "unended context": f"- FR-001: Heat.{UNUSED}\nEnd".encode(),
    "tabs": f"-\tFR-001:\tHeat.{UNUSED}\n\tMore\x0c\x1b[2J\u2028 \n".encode(),
    'a "wide" one': f"# Kiln\n- FR-001: Heat.{UNUSED}\nEnd\n".encode("utf-16"),
}


@pytest.mark.parametrize("tool", [["git", "apply"], ["patch", "-p1"]])
@pytest.mark.parametrize("folder", [".", "src"])
def test_a_diff_applies_and_gives_what_fix_gives(project, tool, folder):
    def write():
        for name, data in TEXTS.items():
            project.put(f"docs/specs/{name}/prd.md", data)

    write()
    project.put("src/kiln.py", "")
    project.commit()
    line = [sys.executable, "-m", "specloom", "check", "--diff", project.root]
    diff = subprocess.run(line, cwd=project.root / folder, capture_output=True).stdout
    subprocess.run(tool, input=diff, cwd=project.root, check=True, capture_output=True)
    patched = files(project)
    write()
    assert project.run("check", "--fix").stderr == f"Fixed {len(TEXTS)} files\n"
    assert files(project) == patched


@pytest.mark.parametrize("is_named", [False, True])
def test_a_terminal_gets_no_control_character_from_a_diff(project, is_named):
    project.put(PRD, TEXTS["tabs"])
    screen, terminal = os.openpty()
    line = [sys.executable, "-m", "specloom", "check", "--diff", *(["-o", os.ttyname(terminal)] if is_named else [])]
    with ThreadPoolExecutor() as pool:
        shown = pool.submit(os.read, screen, 4096)
        subprocess.run(line, cwd=project.root, stdout=subprocess.DEVNULL if is_named else terminal, check=True)
        os.write(terminal, b"\n")
        text = shown.result()
    while b"[2J" not in text and text.strip():
        text += os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert "More\ufffd\ufffd[2J" in text.decode(errors="ignore")
