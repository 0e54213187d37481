import json
import os
import re
import shutil
import time
from pathlib import Path

import pytest

from specloom.agents import turns
from specloom.agents.hook import answer
from specloom.agents.payloads import read_event
from specloom.agents.spec_files import SpecFiles
from specloom.agents.vendors import VENDORS
from specloom.workspace import analysis
from tests.agents.stand_in import Agent, rules_in
from tests.cli.branches import git
from tests.conftest import REPOSITORY

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in runs hooks in a POSIX shell")
every_agent = pytest.mark.parametrize("name", VENDORS)
SPEC, TASKS = "specs/001-lockers/spec.md", "specs/001-lockers/tasks.md"
LOCKERS = f"""
    === {SPEC}
    # Lockers

    ## Requirements

    - **FR-001**: The system MUST assign a free locker to each parcel.
    - **FR-002**: The system MUST open the door for the right code.
    === {TASKS}
    # Tasks

    - [ ] T001 Assign a free locker to each parcel (FR-001)
    - [ ] T002 Open the door for the right code (FR-002)
    - [ ] T003 Paint the lockers in the colours of the depot (FR-090)
"""
SLIP = "right code (FR-002)", "right code (FR-002, FR-044)"


@pytest.fixture
def lockers(project):
    project.write(LOCKERS).commit()
    return project


@pytest.fixture
def claude(lockers):
    return Agent("claude", lockers)


@every_agent
@pytest.mark.parametrize("has_git", [True, False])
def test_an_edit_is_told_only_what_it_brought_and_a_stop_is_blocked_once(project, name, has_git):
    project.write(LOCKERS)
    if has_git:
        project.commit()
    agent = Agent(name, project)
    agent.prompt()
    told = agent.edit(TASKS, *SLIP)
    assert told.splitlines()[1].startswith(f"{TASKS}:4:54: HIGH unknown-reference: FR-044 is not defined")
    assert rules_in(told) == ["unknown-reference"]
    assert agent.edit(TASKS, "# Tasks\n", "# Tasks\n\nIn the order of work.\n") == ""
    reason = agent.stop()
    assert f"{TASKS}:6:54" in reason
    assert "FR-090" not in reason
    agent.edit(TASKS, "(FR-001)", "(FR-001, FR-055)")
    assert agent.stop() == ""
    agent.prompt()
    assert re.findall(r"FR-\d+ is not defined", agent.stop()) == ["FR-055 is not defined"]


@every_agent
def test_what_the_user_left_uncommitted_is_not_the_agents(lockers, name):
    agent = Agent(name, lockers)
    lockers.put(TASKS, lockers.read(TASKS).replace(*SLIP))
    agent.prompt()
    assert agent.write(TASKS, lockers.read(TASKS) + "\nMore is to come.\n") == ""
    assert agent.stop() == ""


@every_agent
def test_a_mended_error_does_not_block(lockers, name):
    agent = Agent(name, lockers)
    assert agent.edit(TASKS, *SLIP)
    assert agent.edit(TASKS, *reversed(SLIP)) == ""
    assert agent.stop() == ""


def test_an_agent_that_does_not_say_why_it_goes_on_is_never_blocked_twice_running(lockers):
    agent, reasons = Agent("kiro", lockers), [""]
    for number in range(4):
        agent.send("prompt", {**agent.payload("prompt"), "prompt": reasons[-1]})  # A block comes back as a prompt.
        agent.edit(TASKS, "(FR-001", f"(FR-001, FR-{number + 3}00")
        reasons.append(agent.stop())
    assert list(map(bool, reasons[1:])) == [True, False, True, False]


def test_the_users_next_prompt_starts_afresh_where_a_block_was_not_heeded(lockers):
    agent = Agent("kiro", lockers)
    for wrong in ("FR-300", "FR-400"):
        agent.prompt()
        agent.edit(TASKS, "(FR-001", f"(FR-001, {wrong}")
        assert wrong in agent.stop()


def test_the_same_error_never_blocks_again_and_a_later_one_does(claude):
    claude.edit(TASKS, *SLIP)
    stop = claude.payload("stop")
    assert claude.send("stop", {**stop, "stop_hook_active": True}) == ""
    assert "FR-044" in claude.send("stop", stop)
    assert claude.send("stop", stop) == ""
    claude.edit(TASKS, "(FR-001)", "(FR-001, FR-055)")
    assert rules_in(json.loads(claude.send("stop", stop))["reason"]) == ["unknown-reference"]


def test_a_turn_that_the_user_broke_off_is_not_taken_up_again(lockers):
    agent = Agent("cursor", lockers)
    agent.edit(TASKS, *SLIP)
    assert agent.send("stop", {**agent.payload("stop"), "status": "aborted"}) == "{}"


@pytest.mark.parametrize("has_git", [True, False])
def test_a_stop_sees_what_a_shell_command_changed(project, has_git):
    project.write(LOCKERS)
    if has_git:
        project.commit()
    agent = Agent("claude", project)
    agent.prompt()
    project.put(TASKS, project.read(TASKS).replace(*SLIP))
    assert rules_in(agent.stop()) == ["unknown-reference"]


def test_a_commit_hides_no_error_of_the_turn_and_brings_none_of_others(claude, lockers):
    claude.prompt()
    claude.edit(TASKS, *SLIP)
    lockers.write(LOCKERS.replace("001-lockers", "002-pulled")).commit()
    reason = claude.stop()
    assert "FR-044" in reason
    assert "002-pulled" not in reason


@pytest.mark.parametrize("is_old", [False, True])
def test_a_folder_that_is_moved_takes_its_old_errors_along(project, is_old):
    project.write(LOCKERS.replace("the lockers in the colours of the depot", "them"))
    project.leave_behind() if is_old else project.commit()
    agent = Agent("claude", project)
    agent.prompt()
    git(project, "mv", "specs/001-lockers", "specs/002-lockers")
    assert agent.stop() == ""


@pytest.mark.parametrize(
    ("before", "during"),
    [
        (["commit -am Slip", "branch other", "reset --hard HEAD~"], ["merge --no-ff --no-commit other"]),
        (["commit -am Slip"], ["reset --soft HEAD~"]),
        (["stash"], ["stash pop"]),
    ],
)
def test_what_git_brings_into_a_file_is_not_the_agents(claude, lockers, before, during):
    lockers.put(TASKS, lockers.read(TASKS).replace(*SLIP))
    for command in before:
        git(lockers, *command.split())
    claude.prompt()
    for command in during:
        git(lockers, *command.split())
    assert "FR-044" in lockers.read(TASKS)
    assert claude.stop() == ""


@pytest.mark.parametrize("goes_on", [False, True])
def test_another_branchs_errors_are_not_the_agents(lockers, goes_on):
    lockers.put(TASKS, lockers.read(TASKS).replace(*SLIP))
    for command in ("commit -am Slip", "branch other", "reset --hard HEAD~"):
        git(lockers, *command.split())
    agent = Agent("kiro", lockers)
    agent.prompt()
    agent.edit(TASKS, "[ ] T001", "[x] T001")
    git(lockers, "commit", "-am", "Tick")
    git(lockers, "checkout", "other")
    assert not goes_on or agent.edit(TASKS, "[ ] T002", "[x] T002") == ""
    assert agent.stop() == ""


def test_specs_that_git_ignores_are_checked_too(project):
    project.write(LOCKERS).put(".gitignore", "specs/\n")
    project.commit()
    agent = Agent("kiro", project)
    agent.prompt()
    assert rules_in(agent.edit(TASKS, *SLIP)) == ["unknown-reference"]
    assert re.findall(r"FR-\d+ is not defined", agent.stop()) == ["FR-044 is not defined"]


def test_a_stop_checks_only_the_bundles_that_the_turn_can_have_reached(lockers):
    lockers.write(LOCKERS.replace("001-lockers", "002-apart")).write(LOCKERS.replace("001-lockers", "003-near"))
    lockers.put("specs/003-near/plan.md", "# Plan\n\nIt keeps FR-001 of 001-lockers.\n")
    reached = SpecFiles(lockers.path(".")).bundles_around([lockers.path(TASKS)])
    assert [Path(each.path).name for each in reached] == ["001-lockers", "003-near"]


def test_a_stop_sees_what_the_turn_broke_in_another_bundle(project):
    shutil.copytree(REPOSITORY / "examples/openspec-plans", project.root, dirs_exist_ok=True)
    project.commit()
    agent, change = Agent("claude", project), "openspec/changes/overdue-reminders/specs/loans/spec.md"
    modified = re.search(r"MODIFIED Requirements\s+(### Requirement: .*)", project.read(change))[1]
    assert agent.edit("openspec/specs/loans/spec.md", modified, "### Requirement: Something else") == ""
    assert change in agent.stop()


def test_an_edit_is_told_what_it_broke_in_another_document(claude):
    told = claude.edit(SPEC, "**FR-002**", "**FR-020**")
    assert f"{TASKS}:4" in told


def test_old_findings_that_an_edit_wakes_are_not_new(project):
    project.write(LOCKERS).leave_behind()
    agent = Agent("claude", project)
    assert agent.edit(TASKS, "[ ] T001", "[x] T001") == ""
    assert any(each.is_error for each in project.findings())
    assert agent.stop() == ""


def test_an_old_fault_that_moves_to_its_next_place_is_not_new(project):
    parts = enumerate(("hinge", "latch", "sensor"), 4)
    project.write(LOCKERS + "".join(f"    - [ ] T00{n} [P] Create the {part} in src/door.py\n" for n, part in parts))
    project.put("src/door.py", "IS_SHUT = True\n")
    project.commit()
    assert Agent("claude", project).edit(TASKS, "[ ] T004", "[x] T004") == ""
    assert project.findings("parallel-conflict")


def test_a_first_task_list_brings_its_gaps(project):
    project.write(LOCKERS)
    (project.root / TASKS).unlink()
    project.commit()
    told = Agent("claude", project).write(TASKS, "# Tasks\n\n- [ ] T001 Assign a free locker (FR-001)\n")
    assert rules_in(told) == ["uncovered-requirement"]


def test_the_agents_own_account_wins_over_what_a_hook_last_saw(claude, lockers):
    claude.prompt()
    lockers.put(TASKS, saved := lockers.read(TASKS).replace(*SLIP).replace("\n", "\r\n"))
    lockers.put(TASKS, saved.replace("# Tasks\r\n", "# Tasks\r\n\r\nIn order.\r\n"))
    edit = claude.payload("edit", path=lockers.path(TASKS), old="# Tasks\n", new="# Tasks\n\nIn order.\n")
    assert claude.context(edit) == ""
    lockers.put(TASKS, saved := saved.replace("(FR-001)", "(FR-001, FR-055)"))
    lockers.put(TASKS, f"{saved}\r\nMore is to come.\r\n")
    write = claude.payload("write", path=lockers.path(TASKS), text="")
    assert claude.context({**write, "tool_response": {"type": "update", "originalFile": saved}}) == ""


def test_a_second_copy_of_the_hook_repeats_nothing(claude, lockers):
    assert claude.edit(TASKS, *SLIP)
    assert claude.context(claude.payload("edit", path=lockers.path(TASKS), old=SLIP[0], new=SLIP[1])) == ""


def test_a_question_for_the_user_is_told_and_does_not_block(claude):
    told = claude.edit(SPEC, "right code.", "right code [NEEDS CLARIFICATION: how long is it?].")
    assert rules_in(told) == ["needs-clarification"]
    assert "the user's to answer" in told
    assert claude.stop() == ""


@pytest.mark.parametrize("wrap", [str, lambda patch: {"input": patch}, lambda patch: json.dumps({"patch": patch})])
def test_a_patch_names_its_files(lockers, wrap):
    agent = Agent("copilot", lockers)
    lockers.put(TASKS, lockers.read(TASKS).replace(*SLIP))
    patch = f"*** Begin Patch\n*** Update File: src/a.py\n@@\n*** Update File: {TASKS}\n@@\n*** End Patch\n"
    payload = {**agent.payload("write", path="", text=""), "toolName": "apply_patch", "toolArgs": wrap(patch)}
    assert rules_in(agent.context(payload)) == ["unknown-reference"]


@pytest.mark.parametrize("file", ["README.md", "src/door.py", "package.json", "specs/001-lockers/scratch/a/notes.md"])
def test_nothing_is_said_of_a_file_that_is_no_part_of_a_spec(claude, lockers, file):
    lockers.put(TASKS, lockers.read(TASKS).replace(*SLIP))
    assert claude.write(file, "- [ ] T009 See [this](gone.md) (FR-077)\n") == ""
    assert claude.done.stdout == claude.done.stderr == ""


def test_nothing_is_said_of_a_file_that_was_only_read_or_is_outside_the_project(claude, lockers):
    lockers.put(TASKS, lockers.read(TASKS).replace(*SLIP))
    assert claude.context({**claude.payload("write", path=lockers.path(TASKS), text=""), "tool_name": "Read"}) == ""
    lockers.put(f"../other/{SPEC}", lockers.read(SPEC))
    assert claude.write(f"../other/{TASKS}", lockers.read(TASKS)) == ""


def test_a_contract_is_part_of_its_spec(project):
    contract = "specs/001-lockers/contracts/api.yaml"
    project.write(LOCKERS).put(
        "specs/001-lockers/data-model.md",
        "# Data model\n\n## Parcel\n\n| Field | Type |\n|---|---|\n| id | uuid |\n"
        "| size | enum: `small`, `medium`, `large` |\n",
    )
    project.put(
        contract,
        "openapi: 3.0.0\ncomponents:\n  schemas:\n    Parcel:\n      type: object\n      properties:\n"
        "        id: {type: string}\n        size: {type: string, enum: [small, medium, large]}\n",
    )
    project.commit()
    assert "huge" in Agent("cursor", project).edit(contract, "large]", "huge]")


def test_a_worktree_inside_the_project_is_checked_by_itself(claude, lockers):
    git(lockers, "worktree", "add", ".claude/worktrees/a")
    assert rules_in(claude.edit(f".claude/worktrees/a/{TASKS}", *SLIP)) == ["unknown-reference"]
    assert rules_in(claude.stop()) == ["unknown-reference"]


def test_paths_count_from_where_the_agent_stands(claude, lockers):
    lockers.put(TASKS, lockers.read(TASKS).replace(*SLIP))
    payload = claude.payload("write", path="001-lockers/tasks.md", text="", cwd=lockers.path("specs"))
    assert "\n001-lockers/tasks.md:4:54: " in claude.context(payload)


def test_a_long_reply_fits_and_says_how_to_get_the_rest(claude, lockers):
    links = "".join(f"See [ここ](folder{number}/{'とても長い名前' * 6}.md).\n\n" for number in range(150))
    told = claude.write(SPEC, f"{lockers.read(SPEC)}\n{links}")
    assert 8000 < len(told.encode()) < 10_000
    rest, command = told.splitlines()[-1].split("`")[:2]
    assert len(rules_in(told)) + int(rest.split()[0]) == 150
    assert rules_in(lockers.run(*command.split()[1:]).stdout).count("broken-link") == 150


@every_agent
@pytest.mark.parametrize("given", ["", "{", "[]", '{"hook_event_name": "Stop", "cwd": 7, "session_id": "\\ud800"}'])
def test_bad_input_does_not_block(project, name, given):
    agent = Agent(name, project)
    assert agent.send("edit", given) in ("", "{}")
    assert ("hook's input is not" in agent.done.stderr) == (len(given) < 3)


def test_a_mistyped_command_does_not_block(project):
    done = project.run("hook", "--agent", "nobody")
    assert done.returncode == 1
    assert "claude" in done.stderr


@pytest.mark.parametrize("name", ["claude", "cursor", "kiro"])
def test_a_specloom_that_is_too_old_refuses_no_prompt_and_no_stop(project, tmp_path, name):
    (tmp_path / "specloom").write_text("#!/bin/sh\necho 'No such command' >&2\nexit 2\n")
    (tmp_path / "specloom").chmod(0o755)
    agent = Agent(name, project)
    for moment in ("prompt", "stop"):
        assert agent.send(moment, agent.payload(moment), programs=tmp_path) == ""
        assert "No such command" in agent.done.stderr


def test_a_broken_configuration_is_told_and_does_not_block(claude, lockers):
    lockers.put("specloom.toml", "[rules")
    assert claude.edit(TASKS, *SLIP).startswith("specloom did not check this edit.")
    assert claude.stop() == ""
    assert "specloom.toml" in claude.done.stderr


@pytest.mark.parametrize("where", [(analysis, "add_cited_links"), (turns, "introduced")])
def test_a_crash_is_told_and_does_not_block(claude, lockers, monkeypatch, where):
    lockers.put(TASKS, lockers.read(TASKS).replace(*SLIP))
    monkeypatch.setattr(*where, lambda *_: 1 / 0)
    payloads = claude.payload("write", path=lockers.path(TASKS), text=""), claude.payload("stop")
    edit, stop = (answer("claude", read_event(json.dumps(each).encode(), "/")) for each in payloads)
    assert "did not check" in edit.output
    assert stop.output == ""
    assert "ZeroDivisionError" in stop.trouble


@pytest.mark.parametrize(("name", "blocks"), [("claude", True), ("kiro", False)])
def test_with_no_cache_only_an_agent_that_cannot_loop_is_blocked(lockers, tmp_path, name, blocks):
    (tmp_path / "cache").write_text("a file, where a folder should be")
    agent = Agent(name, lockers)
    agent.prompt()
    assert rules_in(agent.edit(TASKS, *SLIP)) == ["unknown-reference"]
    assert bool(agent.stop()) == blocks


def test_a_damaged_memory_is_as_good_as_none_and_an_old_one_goes(claude, lockers, tmp_path):
    claude.edit(TASKS, *SLIP)
    (folder,) = (tmp_path / "cache/specloom/hooks").iterdir()
    for file in folder.iterdir():
        file.write_text('{"version": 1, "path": 4}')
    assert rules_in(claude.stop()) == ["unknown-reference"]
    os.utime(folder, (0, time.time() - 8 * 24 * 3600))
    Agent("claude", lockers, "another").prompt()
    assert not folder.exists()


def test_hooks_write_nothing_into_the_project(claude, lockers):
    before = set(Path(lockers.root).rglob("*"))
    claude.prompt()
    claude.edit(TASKS, *SLIP)
    assert claude.stop()
    assert set(Path(lockers.root).rglob("*")) == before
