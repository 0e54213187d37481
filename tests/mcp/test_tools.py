import subprocess
import sys

import pytest

from tests.mcp.agent import KILN, PLAN, SPEC, TASKS, agent_in

CRASH = """
import specloom.workspace.analysis as analysis
def crash(bundle, project):
    print("stray words", flush=True)
    raise KeyError("glaze")
analysis.add_file_links = crash
"""


@pytest.fixture(autouse=True)
def kiln(project):
    project.write(KILN).commit()


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_tools_say_which_of_them_write(project, mode):
    async with agent_in(project, mode=mode) as agent:
        tools = (await agent.client.list_tools()).tools
    reads = {each.name for each in tools if each.annotations.read_only_hint}
    assert reads == {"findings", "item", "impact", "judge_request", "next_page"}
    assert {each.name for each in tools} - reads == {"rename", "renumber", "judge_answer"}


async def test_findings_are_those_of_check_and_say_what_they_leave_out(project):
    checked = [line for line in project.run("check", "--format", "concise").stdout.splitlines() if "Fix:" in line]
    async with agent_in(project) as agent:
        whole = await agent.call("findings")
        assert [line for line in whole.splitlines() if "Fix:" in line] == checked
        assert "FR-040" in whole and "which colour" in whole
        assert "(needs a review through judge_request)" in whole
        assert "FR-040" not in await agent.call("findings", path="002-glaze")
        of_file = await agent.call("findings", path=project.path(PLAN))
        assert "FR-040" not in of_file and "in the bundle's other files" in of_file
        grave = await agent.call("findings", min_severity="CRITICAL")
        assert " LOW " not in grave and "below CRITICAL" in grave


async def test_each_call_sees_the_disk_and_the_commits_as_they_are(project):
    async with agent_in(project) as agent:
        assert "Fix:" not in await agent.call("findings", new_since="HEAD")
        project.put(TASKS, project.read(TASKS) + "- [ ] T006 Cool down (FR-077)\n")
        new = await agent.call("findings", new_since="HEAD")
        assert "FR-077" in new and "which colour" not in new
        project.commit()
        assert "Fix:" not in await agent.call("findings", new_since="HEAD")


async def test_many_bundles_are_checked_by_workers_call_after_call(project):
    for number in range(10, 40):
        project.put(f"specs/0{number}-pot/spec.md", f"- **FR-001**: It MUST [NEEDS CLARIFICATION: pot {number}?]\n")
    async with agent_in(project) as agent:
        assert (await agent.call("findings")).count("open: pot") == 30
        assert (await agent.call("findings", new_since="HEAD")).count("open: pot") == 30


async def test_a_crash_does_not_read_as_clean_and_printing_does_not_reach_the_client(project):
    async with agent_in(project, before=CRASH) as agent:
        for tool, arguments in [
            ("findings", {"min_severity": "CRITICAL"}),
            ("item", {"id": "FR-004"}),
            ("impact", {"id": "FR-004"}),
            ("impact", {}),
            ("renumber", {}),
        ]:
            first = (await agent.call(tool, **arguments)).splitlines()[0]
            assert first.startswith("INCOMPLETE") and "KeyError" in first
        assert "KeyError" in await agent.refused("judge_request")


async def test_an_item_reads_as_show_gives_it(project):
    shown = project.run("show", "FR-004").stdout
    async with agent_in(project) as agent:
        assert (await agent.call("item", id="fr-4")).splitlines() == [line for line in shown.splitlines() if line]
    assert "Decision-1" in shown


async def test_the_impact_of_an_item_reaches_tasks_files_and_code(project):
    async with agent_in(project) as agent:
        lines = (await agent.call("impact", id="FR-004")).splitlines()
        waiting = await agent.call("impact", id="T002")
        unlinked = await agent.call("impact", id="FR-001", path="002-glaze")
    assert f"- {PLAN}:4: Decision-1 Use a magnetic bolt" in lines
    assert any(line.startswith(f"- {TASKS}:2: T002") and line.endswith("(through Decision-1)") for line in lines)
    assert lines[-6:] == [
        "Files that these name:",
        "- src/bolt.py (T002)",
        "Code that cites these:",
        "- src/bolt.py:1",
        "Also cited at:",
        "- specs/001-kiln/checklists/door.md:1",
    ]
    assert not any("T005" in line for line in lines) and "T005" in waiting
    assert "may be missing here" in unlinked


async def test_the_impact_of_a_requirement_reaches_the_changes_that_modify_it(project):
    wording = "### Requirement: Venting\nThe kiln SHALL vent.\n#### Scenario: Damp clay\n- WHEN damp\n- THEN vent\n"
    project.put("openspec/specs/air/spec.md", f"# Air\n## Purpose\nKeeps fumes out.\n## Requirements\n{wording}")
    project.put("openspec/changes/add-fan/proposal.md", "## Why\nFumes linger.\n")
    project.put("openspec/changes/add-fan/specs/air/spec.md", f"## MODIFIED Requirements\n{wording}")
    async with agent_in(project) as agent:
        text = await agent.call("impact", id="Venting")
    assert '- openspec/changes/add-fan/specs/air/spec.md:2: "Venting"' in text
    assert "2 scenarios" in text and "Damp clay" not in text


async def test_the_impact_since_a_revision_has_the_change_and_what_it_left_behind(project):
    project.put(TASKS, project.read(TASKS).replace("the peak", "the peak for 20 minutes"))
    project.commit()
    async with agent_in(project) as agent:
        assert "No item has changed since HEAD" in await agent.call("impact")
        project.put(SPEC, project.read(SPEC).replace("20 minutes", "35 minutes"))
        (project.root / "specs/002-glaze/spec.md").unlink()
        project.commit()
        text = await agent.call("impact", since="HEAD~1")
    assert "reworded: FR-001" in text and "<- T001" in text and "stale-link" in text
    assert "Removed: specs/002-glaze" in text and "FR-040" not in text


async def test_rename_previews_and_writes_only_when_asked(project):
    before = project.read(SPEC)
    async with agent_in(project) as agent:
        preview = await agent.call("rename", old="FR-001", new="9", path="001-kiln")
        assert "+- [x] T001 Hold the peak (FR-009)" in preview and project.read(SPEC) == before
        written = await agent.call("rename", old="FR-001", new="9", path="001-kiln", write=True)
        assert "Hold the peak" in await agent.call("item", id="FR-009")
    assert project.read(SPEC) == before.replace("FR-001", "FR-009") and f"Wrote {TASKS}" in written
    assert all("src/heat.py:1: FR-001 may be of 002-glaze" in each for each in (preview, written))
    assert project.read("src/heat.py") == "# FR-001\n"


async def test_renumber_takes_one_series(project):
    async with agent_in(project) as agent:
        assert "not written" in await agent.call("renumber", series="tasks") and "T005" in project.read(TASKS)
        await agent.call("renumber", series="tasks", write=True)
        assert await agent.call("renumber", series="tasks") == "Nothing to change"
    assert "T003 Sound" in project.read(TASKS) and "FR-004" in project.read(SPEC)


async def test_errors_speak_of_tools_and_their_arguments(project):
    async with agent_in(project) as agent:
        for tool, arguments, said in [
            ("item", {"id": "FR-001"}, "Give the one you mean as path"),
            ("item", {"id": "FR-404"}, "FR-404 is not defined"),
            ("findings", {"path": "nowhere"}, "nowhere, and nothing is there"),
            ("findings", {"new_since": "nowhere"}, "git has no such revision"),
            ("findings", {"min_severity": "grave"}, "'MEDIUM'"),
            ("impact", {"id": "FR-004", "since": "HEAD"}, "not both"),
            ("rename", {"old": "FR-004", "new": "FR-001", "write": True}, "FR-001 already exists"),
            ("renumber", {"bundle": "002-glaze", "write": True}, "no argument bundle. It takes path, series and write"),
            ("judge_answer", {"reply": {"request": "abc", "findings": []}}, "call judge_request again"),
            ("next_page", {"cursor": "abc-2"}, "call the first tool again"),
        ]:
            error = await agent.refused(tool, **arguments)
            assert said in error and "--" not in error and "PATH" not in error
        assert len(await agent.refused("item", id="x" * 100_000)) < 5_000
        project.put("specloom.toml", "[rules\n")
        assert "specloom.toml is not valid TOML" in await agent.refused("findings")
    assert "T005" in project.read(TASKS)


def test_without_the_sdk_help_works_and_the_command_says_how_to_install_it(project):
    def run(*arguments):
        program = "import sys; sys.modules['mcp'] = None; from specloom.cli.main import main; main()"
        return subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True, input="")

    assert "Run an MCP server" in run("--help").stdout
    done = run("mcp")
    assert (done.returncode, done.stdout) == (2, "")
    assert "In your clone of specloom, run: pip install '.[mcp]'" in done.stderr
