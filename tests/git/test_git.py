import os
import subprocess
import sys

import pytest

from specloom.git import repository as git
from specloom.git.branch import changed_files, introduced_lines, merge_base
from specloom.git.past_files import past_files
from specloom.git.repository import GitError, Repository, repository_at
from specloom.git.snapshot import Snapshot
from specloom.text import Source
from specloom.text.disk import read_source

posix_only = pytest.mark.skipif(os.name == "nt", reason="uses a shell script")


def run_git(project, *arguments):
    subprocess.run(["git", *arguments], cwd=project.root, check=True, capture_output=True)


@pytest.fixture
def repository(project):
    project.put("specs/grès cuit/spec.md", "one\ntwo\n")
    project.put("app.py", "a = 1\nb = 2\n")
    project.commit()
    return Repository(project.path("."))


@pytest.fixture
def commands(monkeypatch):
    """The git processes started from here on."""
    started, execute = [], git._execute
    monkeypatch.setattr(git, "_execute", lambda line, *rest: started.append(line) or execute(line, *rest))
    return started


def test_a_repository_above_the_boundary_is_not_used(project, repository):
    assert repository_at(project.path("."), project.path("specs/grès cuit")) == repository
    assert repository_at(project.path("specs"), project.path("specs/grès cuit")) is None


def test_git_is_asked_again_only_when_head_moves(project, repository, commands):
    first = repository.commit("HEAD")
    assert repository.commit("HEAD") == first
    assert len(commands) == 1
    project.commit()
    assert repository.commit("HEAD") != first == repository.commit("HEAD~1")


def test_a_linked_work_tree_notices_its_own_commits(project, repository):
    run_git(project, "worktree", "add", "-q", "linked")
    linked = type(project)(project.root / "linked")
    before = Repository(linked.path(".")).commit("HEAD")
    linked.commit()
    assert Repository(linked.path(".")).commit("HEAD") != before == repository.commit("HEAD")


@pytest.mark.parametrize("ref", ["", "--output=x", "-h", "HEAD:app.py", "HEAD..main", "^HEAD", "a\nb", "a\0b"])
def test_what_is_no_ref_never_reaches_git(repository, commands, ref):
    assert repository.commit(ref) is None
    assert not commands


def test_the_log_is_read_whatever_encoding_the_user_has_chosen_for_it(project, repository):
    run_git(project, "config", "i18n.logOutputEncoding", "UTF-16")
    assert repository.run("log", "--format=%H").split() == [repository.commit("HEAD").encode()]


def test_an_unknown_ref_names_no_commit(repository):
    assert repository.commit("nowhere") is None


def test_a_snapshot_gives_the_committed_text(project, repository):
    path = project.path("specs/grès cuit/spec.md")
    project.put(path, "three\n")
    before = Snapshot(repository, repository.commit("HEAD"))
    assert not before.equals(read_source(path))
    assert before.source(path).text == "one\ntwo\n"
    assert before.source(project.path("new.md")) is None


def test_an_unchanged_file_is_never_fetched_even_with_other_line_ends(project, repository, commands):
    path = project.path("specs/grès cuit/spec.md")
    project.put(path, "one\r\ntwo\r\n")
    before = Snapshot(repository, repository.commit("HEAD"))
    assert before.equals(read_source(path))
    assert before.source(path).text == "one\ntwo\n"
    assert not any("cat-file" in line for line in commands)


def test_many_changed_files_share_a_process(project, commands):
    names = [f"specs/{number:03}/spec.md" for number in range(150)]
    for name in names:
        project.put(name, name)
    project.commit()
    repository = Repository(project.path("."))
    before = Snapshot(repository, repository.commit("HEAD"))
    assert [before.source(project.path(name)).text for name in names] == names
    assert len(commands) == 3


def test_the_branch_has_its_commits_its_edits_and_its_new_files(project, repository):
    base = repository.commit("HEAD")
    run_git(project, "checkout", "-q", "-b", "feature")
    project.put("app.py", "a = 1\nb = 3\n")
    project.commit()
    project.put("app.py", "z = 0\na = 1\nb = 3")
    project.put("new.py", "c = 1")
    assert merge_base(repository) == base
    assert changed_files(repository, base) == [project.path("app.py"), project.path("new.py")]
    assert introduced_lines(repository, base, read_source(project.path("app.py"))) == {0, 2}
    assert introduced_lines(repository, base, read_source(project.path("new.py"))) == {0}


@posix_only
@pytest.mark.parametrize(
    "setting", ["core.fsmonitor", "filter.x.clean", "filter.x.process", "diff.x.textconv", "diff.external"]
)
def test_programs_named_by_the_repository_do_not_run(project, repository, tmp_path, setting):
    helper, trace = tmp_path / "helper", tmp_path / "ran"
    helper.write_text(f"#!/bin/sh\ntouch '{trace}'\n")
    helper.chmod(0o755)
    project.put(".gitattributes", "* filter=x diff=x\n")
    project.put("app.py", "a = 1\nb = 3\n")
    run_git(project, "config", setting, str(helper))
    head = repository.commit("HEAD")
    assert project.path("app.py") in changed_files(repository, head)
    assert 1 in introduced_lines(repository, head, read_source(project.path("app.py")))
    assert not trace.exists()
    subprocess.run(["git", "diff"], cwd=project.root, capture_output=True)
    assert trace.exists()


def test_a_slow_process_is_stopped(monkeypatch, tmp_path):
    monkeypatch.setattr(git, "TIME_LIMIT", 0.1)
    with pytest.raises(GitError, match="did not finish"):
        git._execute([sys.executable, "-c", "import time; time.sleep(60)"], str(tmp_path), b"")


def test_endless_output_is_cut_off(monkeypatch, tmp_path):
    monkeypatch.setattr(git, "OUTPUT_LIMIT", 1000)
    with pytest.raises(GitError, match="more than the limit"):
        git._execute([sys.executable, "-c", "while True: print('x')"], str(tmp_path), b"")


def test_a_missing_git_is_named(repository, monkeypatch):
    monkeypatch.setenv("PATH", ".")
    with pytest.raises(GitError, match="git is not installed"):
        repository.commit("HEAD")


def test_history_is_read_once_and_only_for_a_missing_file(project, repository, commands):
    tasks = project.path("specs/001-kiln/tasks.md")
    project.put(tasks, "- [x] T001 Write ./app.py\n")
    workspace = project.workspace()
    lists_past_files = "--diff-filter=AD"
    assert not any(lists_past_files in line for line in commands)
    before = sum("log" in line for line in commands)
    for name in ("vent", "door"):
        workspace.set_buffer(Source(tasks, f"- [x] T001 Write src/{name}.py\n"))
        workspace.settle()
    assert sum("log" in line for line in commands) - before == sum(lists_past_files in line for line in commands) == 1


def test_ignored_folders_that_hold_nothing_tracked_start_no_process(project, repository, commands):
    project.put(".gitignore", "dist/\n")
    project.put("dist/spec.md", "# Built\n")
    project.workspace()
    assert not any("ls-files" in line for line in commands)


@posix_only
def test_reading_history_runs_no_signature_program(project, repository, tmp_path):
    helper, trace = tmp_path / "helper", tmp_path / "ran"
    helper.write_text(f"#!/bin/sh\ntouch '{trace}'\n")
    helper.chmod(0o755)
    signature = b"\ngpgsig -----BEGIN PGP SIGNATURE-----\n -----END PGP SIGNATURE-----\n\n"
    signed = repository.run("cat-file", "commit", "HEAD").replace(b"\n\n", signature, 1)
    store = ["git", "hash-object", "-w", "-t", "commit", "--stdin"]
    project.put(".git/refs/heads/main", subprocess.check_output(store, input=signed, cwd=project.root))
    run_git(project, "config", "log.showSignature", "true")
    run_git(project, "config", "gpg.program", str(helper))
    assert past_files(project.workspace().view(repository.top), repository.top).held(project.path("app.py"))
    assert not trace.exists()
    subprocess.run(["git", "log"], cwd=project.root, capture_output=True)
    assert trace.exists()
