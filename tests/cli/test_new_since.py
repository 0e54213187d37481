import json
import os

import pytest

from tests.cli.branches import KILN, PRD, TASKS, branch, edit, git, on_main
from tests.support.fixtures import Project


def new(project, *arguments, **keywords):
    report = project.json("check", "--new-since", "main", *arguments, **keywords)
    return [(each["rule"], each["line"]) for each in report["findings"]]


def rules(project, *arguments):
    return [each["rule"] for each in project.json("check", *arguments)["findings"]]


def test_since_blames_the_branch_for_its_own_rewording_only(project):
    on_main(branch(project), PRD, "24 hours", "6 hours")
    project.put("README.md", "Kiln\n")
    project.commit()
    assert "stale-link" not in rules(project, "--since", "main")
    assert project.run("trace", "--since", "main").stdout == "No item has changed since main.\n"
    edit(project, PRD, "24 hours", "12 hours")
    project.commit()
    assert "stale-link" in rules(project, "--since", "main")
    assert "- The kiln logs its heat every 24 hours." in project.run("trace", "--since", "main").stdout
    assert [rule for rule, _ in new(project)] == ["stale-link"]


def test_a_merge_of_main_that_waits_for_its_commit_is_not_the_work_of_the_branch(project):
    on_main(branch(project), TASKS, "Log the heat (FR-001)", "Log the heat (FR-001, FR-009)")
    project.commit()
    git(project, "merge", "--no-commit", "main")
    assert "unknown-reference" in rules(project)
    assert new(project) == []


def test_only_a_new_finding_is_shown_and_fails_the_run(project):
    branch(project)
    assert project.run("check", "--fail-on", "LOW").returncode == 1
    done = project.run("check", "--new-since", "main", "--fail-on", "LOW")
    assert done.returncode == 0
    assert "No new findings" in done.stdout
    assert "this change adds nothing serious" in done.stdout
    edit(project, TASKS, "Lock the door (FR-002)", "Lock the door (FR-002, FR-007)")
    assert new(project) == [("unknown-reference", 2)]
    since = project.json("check", "--new-since", "main")["new_since"]
    assert since == {"ref": "main", "commit": git(project, "rev-parse", "main"), "old": 1}
    for name in ("text", "markdown", "sarif", "github"):
        done = project.run("check", "--new-since", "main", "--fail-on", "HIGH", "--format", name)
        assert done.returncode == 1
        assert "FR-007" in done.stdout
        assert "TBD" not in done.stdout
        assert "1 old finding not shown" in done.stdout


def test_a_pass_with_old_findings_gets_no_tick(project):
    report = branch(project).run("check", "--new-since", "main", "--format", "markdown").stdout
    assert "| Nothing new | Ambiguity |" in report


def renumber(project):
    for name in (PRD, TASKS):
        edit(project, name, "FR-002", "FR-005")


@pytest.mark.parametrize(
    "change",
    [
        lambda project: edit(project, PRD, "# Kiln\n", "# Kiln\n\nFor the pottery.\n"),
        lambda project: edit(project, TASKS, "[ ]", "[x]"),
        lambda project: edit(project, TASKS, "Test the lock", "Test the new lock"),
        renumber,
        lambda project: os.rename(project.root / PRD, project.root / "docs/specs/kiln/prd.v2.md"),
        lambda project: os.rename(project.root / "docs/specs/kiln", project.root / "docs/specs/oven"),
    ],
)
def test_a_finding_stays_old(project, change):
    branch(project, KILN.replace("on the door (FR-002)", "on the door (FR-002, FR-040)"))
    change(project)
    assert {"placeholder", "unknown-reference"} <= set(rules(project))
    assert new(project) == []


def test_a_gap_stays_old_when_its_requirement_is_translated(project):
    branch(project, KILN.replace("    See [", "    - FR-003: A lamp shows that it is on.\n\n    See ["))
    edit(project, PRD, "A lamp shows that it is on.", "運転中はランプが点灯する。")
    assert "uncovered-requirement" in rules(project)
    assert new(project) == []


def test_a_renamed_bundle_is_known_when_it_alone_is_named(project):
    branch(project)
    git(project, "mv", "docs/specs/kiln", "docs/specs/oven")
    assert new(project, "oven") == new(project, cwd="docs/specs/oven") == []


def test_a_copy_of_an_old_fault_is_new(project):
    branch(project, KILN.replace("    See [", "    Owner TBD\n\n    See ["))
    edit(project, PRD, "# Kiln\n", "# Kiln\n\nOwner TBD\n")
    assert new(project) == [("placeholder", 3)]
    project.put("docs/specs/oven/prd.md", "Owner TBD\n")
    assert new(project, "oven") == [("placeholder", 1)]


def test_a_new_place_of_an_old_cause_is_shown_where_it_is(project):
    branch(project, KILN.replace("heat (FR-001)", "heat (FR-001, FR-040)"))
    project.put(TASKS, project.read(TASKS) + "- [ ] Task #4 Paint the door (FR-002, FR-040)\n")
    assert rules(project).count("unknown-reference") == 1
    assert new(project) == [("unknown-reference", 4)]


@pytest.mark.parametrize("size", [10, 2_000_000])
def test_deleting_a_linked_file_is_blamed(project, size):
    project.put("docs/plan.pdf", "x" * size)
    branch(project, KILN.replace("wiring.md)", "plan.pdf)"))
    (project.root / "docs/plan.pdf").unlink()
    assert new(project) == [("broken-link", 6)]


def test_the_base_has_its_own_configuration(project):
    project.put("specloom.toml", '[rules]\nplaceholder = "off"\n')
    branch(project)
    (project.root / "specloom.toml").unlink()
    assert new(project) == [("placeholder", 4)]


def test_a_base_that_could_not_be_checked_as_it_was_is_named(project):
    project.put("specloom.toml", "[rules\n")
    branch(project)
    (project.root / "specloom.toml").unlink()
    assert "new-since" in [each["rule"] for each in project.json("check", "--new-since", "main")["not_checked"]]


OUT_OF_ORDER = """
    === docs/specs/kiln/prd.md
    - FR-001: The kiln logs its heat.
    === docs/specs/kiln/tasks.md
    - [x] T001 Draw the heat (FR-001), depends on T002
    - [x] T002 Log the heat (FR-001)
    === docs/specs/kiln/design.md
    ### Decision-1: Keep the heat in a file
    Decision-1 covers: FR-001. **Option A**: a file, because it is simple. **Option B**: a table.
    ### Decision-2: Draw the heat as a line
    Decision-2 covers: FR-001.
"""


def test_what_only_the_stage_kept_quiet_is_old_and_is_not_mended(project):
    branch(project, OUT_OF_ORDER)
    quiet = rules(project)
    project.put(TASKS, project.read(TASKS) + "- [ ] T003 Print the heat (FR-001)\n")
    assert "missing-alternatives" in set(rules(project)) - set(quiet)
    assert new(project) == []
    project.commit()
    edit(project, TASKS, "[ ]", "[x]")
    assert "0 new, 0 mended" in project.run("trace", "--since", "HEAD", "--format", "markdown").stdout


def test_what_had_faded_is_old_when_the_feature_is_touched_again(project):
    project.write(KILN.replace("every 24 hours", "fast and in a user-friendly way"))
    project.put(PRD, project.read(PRD) + "\n- NFR-001: The log is fast.\n- NFR-002: It loads in under 2 seconds.\n")
    loud = rules(project)
    project.leave_behind()
    assert len(rules(project)) < len(loud)
    edit(project, PRD, "# Kiln", "# The kiln")
    assert rules(project) == loud
    assert new(project) == []


def test_the_repository_is_only_read_and_none_of_its_programs_runs(project, tmp_path):
    project.put(".gitattributes", "* filter=mark\n")
    branch(project)
    for name in ("filter.mark.smudge", "filter.mark.clean", "core.fsmonitor"):
        git(project, "config", name, f"touch {tmp_path}/ran")
    (scratch := tmp_path / "scratch").mkdir()

    def state():
        return {path: path.stat().st_mtime_ns for path in project.root.rglob("*")}

    before = state()
    assert new(project, env={"TMPDIR": str(scratch)}) == []
    assert state() == before
    assert not (tmp_path / "ran").exists()
    assert not list(scratch.iterdir())


def test_it_works_in_a_second_worktree(project, tmp_path):
    git(branch(project), "worktree", "add", "-q", tmp_path / "second")
    second = Project(tmp_path / "second")
    (second.root / "docs/wiring.md").unlink()
    assert new(second) == [("broken-link", 6)]


def test_a_submodule_is_there_at_the_base(project, tmp_path):
    parts = Project(tmp_path / "parts")
    parts.put("wiring.md", "Two wires.\n")
    parts.commit()
    project.commit()
    git(project, "-c", "protocol.file.allow=always", "submodule", "add", "-q", parts.root, "docs/parts")
    branch(project, KILN.replace("../../wiring.md", "../../parts/wiring.md"))
    (project.root / "docs/parts/wiring.md").unlink()
    assert new(project) == [("broken-link", 6)]


def test_many_bundles_are_compared_on_all_cores(project):
    for number in range(30):
        project.put(f"docs/specs/f{number}/prd.md", "Owner TBD\n")
    branch(project)
    project.put("docs/specs/f7/prd.md", "Owner TBD\n\nDate TBD\n")
    assert new(project) == [("placeholder", 3)]


def refusal(project, *arguments):
    done = project.run("check", "--new-since", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


def test_with_no_merge_base_there_is_no_report(project, tmp_path):
    assert "not in a git repository" in refusal(project.write(KILN), "main")
    on_main(branch(project), PRD, "24", "6")
    project.commit()
    for ref in ("mian", "", "--output=x"):
        assert "no such revision" in refusal(project, ref)
    assert "do not go together" in refusal(project, "main", "--write-baseline")
    git(project, "clone", "-q", "--depth=1", "--no-single-branch", project.root.as_uri(), tmp_path / "shallow")
    assert "shares no commit with HEAD in this shallow clone" in refusal(Project(tmp_path / "shallow"), "origin/main")


@pytest.mark.parametrize("name", ["docs/wiring.md", "src/kiln.py", "kiln.png"])
def test_a_partial_clone_says_what_it_lacks(project, tmp_path, name):
    project.put(name, "Two cables.\n")
    edit(branch(project), name, "Two", "Three")
    project.commit()
    git(project, "config", "uploadpack.allowFilter", "true")
    git(project, "clone", "-q", "--filter=blob:none", project.root.as_uri(), tmp_path / "partial")
    partial = Project(tmp_path / "partial")
    if name.endswith(".md"):
        assert "partial clone" in refusal(partial, "origin/main")
        return
    edit(partial, TASKS, "door (FR-002)", "door (FR-002, FR-007)")
    report = partial.json("check", "--new-since", "origin/main")
    assert [each["rule"] for each in report["findings"]] == ["unknown-reference"]
    assert any(name in each["reason"] for each in report["not_checked"]) == name.endswith(".py")


def test_sarif_and_annotations_name_files_from_the_top_of_the_repository(project):
    branch(project)
    assert f"file={PRD}," in project.run("check", "--format", "github", cwd="docs/specs").stdout
    (run,) = json.loads(project.run("check", "--format", "sarif", cwd="docs/specs").stdout)["runs"]
    assert run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == PRD
