import shlex
from pathlib import Path

import pytest
import yaml

from tests.git.test_git import run_git

TASKS = "- [ ] T001 Fire the kiln\n"


def found(project, workspace=None):
    return [each.path.removeprefix(project.path(".")) for each in (workspace or project.workspace()).locations()]


@pytest.mark.parametrize("pattern", ["specs/", "*.md"])
@pytest.mark.parametrize("index", ["--index-version=2", "--index-version=4", "--split-index"])
def test_a_tracked_file_is_not_ignored(project, pattern, index):
    project.put("specs/001-kiln/tasks.md", TASKS)
    project.commit()
    run_git(project, "update-index", index)
    project.put(".gitignore", pattern)
    project.put("specs/002-scratch/tasks.md", TASKS)
    assert found(project) == ["/specs/001-kiln"]


def test_a_file_is_found_once_it_is_committed(project):
    project.put(".gitignore", "specs/")
    project.put("specs/001-kiln/tasks.md", TASKS)
    project.commit()
    workspace = project.workspace()
    assert found(project, workspace) == []
    run_git(project, "add", "-f", "specs")
    workspace.invalidate("git")
    assert found(project, workspace) == ["/specs/001-kiln"]


def test_the_other_exclude_files_count_and_gitignore_wins(project, tmp_path):
    project.commit()
    for name in ("001-kiln", "002-local", "003-personal"):
        project.put(f"specs/{name}/tasks.md", TASKS)
    project.put(".git/info/exclude", "001-*\n002-*\n")
    project.put(".gitignore", "!001-*\n")
    (tmp_path / "mine").write_text("003-*\n")
    run_git(project, "config", "core.excludesFile", str(tmp_path / "mine"))
    assert found(project) == ["/specs/001-kiln"]


def test_a_nested_worktree_is_checked_only_when_named(project):
    project.put("specs/001-kiln/tasks.md", TASKS)
    project.commit()
    workspace = project.workspace()
    run_git(project, "worktree", "add", "-q", "trees/second")
    workspace.changed_on_disk([project.path("trees")])
    assert found(project, workspace) == found(project) == ["/specs/001-kiln"]
    assert [each["path"] for each in project.json("check", "trees/second")["bundles"]] == [
        "trees/second/specs/001-kiln"
    ]


def test_the_hook_passes_until_there_is_a_spec_to_fail(project):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    command = [*shlex.split(hook["entry"])[1:], *hook["args"]]
    assert project.run(*command).returncode == 0
    assert project.run(*command, "nowhere").returncode == 1
    project.put("specs/001-kiln/spec.md", "See [it](gone.md).\n")
    assert project.run(*command).returncode == 1
