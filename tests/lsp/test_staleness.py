"""Stale links in a running server, which reads git's history between keystrokes."""

import pytest
from pygls.exceptions import JsonRpcException

from tests.ide.specs import KILN, PRD, TASKS

OLD, NEW = "log its heat every minute", "send its humidity each hour"
RULE = "stale-link"


@pytest.fixture
def changed(project):
    project.write(KILN).commit()
    project.put(PRD, project.read(PRD).replace(OLD, NEW))
    project.commit()
    return project


async def test_the_first_diagnostics_do_not_wait_for_the_history(changed, launch):
    editor = await launch()
    editor.open(TASKS)
    await editor.until(lambda: editor.shown(TASKS, RULE))
    first = next(each for each in editor.published if each.uri == editor.uri(TASKS))
    assert RULE not in [each.code for each in first.diagnostics]


@pytest.mark.parametrize("name", [None, TASKS])
async def test_the_check_command_does(changed, launch, name):
    editor = await launch()
    assert RULE in [each["rule"] for each in (await editor.command("check", name))["findings"]]


async def test_a_later_commit_never_takes_the_finding_away(changed, launch):
    editor = await launch()
    editor.open(TASKS)
    assert await editor.flagged(TASKS, RULE)
    start = len(editor.published)
    changed.put(PRD, changed.read(PRD).replace("each hour", "each day"))
    changed.commit()
    head = changed.json("check")
    (message,) = [each["message"] for each in head["findings"] if each["rule"] == RULE]
    await editor.until(lambda: any(message in each.message for each in editor.shown(TASKS, RULE)))
    later = [each for each in editor.published[start:] if each.uri == editor.uri(TASKS)]
    assert all(RULE in [found.code for found in each.diagnostics] for each in later)


async def test_the_hover_leads_with_the_diff(changed, launch):
    editor = await launch()
    await editor.settle()
    hover = await editor.hover(TASKS, "FR-001")
    assert hover.split("\n\n")[1].startswith("**Changed in ")
    assert hover.split("\n\n")[2].startswith("```diff\n- ")


@pytest.mark.parametrize("name", [TASKS, PRD])
async def test_mark_as_reviewed_holds_until_the_next_rewording(changed, launch, name):
    editor = await launch()
    editor.open(PRD)
    await editor.settle()
    (action,) = [each for each in await editor.actions(name, "FR-001") if each.title == "Mark as reviewed"]
    assert "'ids': ['FR-001']" in str(action.command)
    answer = await editor.command("accept", name, ids=["FR-001"])
    assert [each["id"] for each in answer["accepted"]] == ["FR-001"]
    assert not await editor.flagged(TASKS, RULE)
    editor.replace(PRD, "each hour", "each day")
    assert await editor.flagged(TASKS, RULE)


async def test_an_accept_in_a_terminal_shows(changed, launch):
    editor = await launch()
    assert await editor.flagged(TASKS, RULE)
    changed.run("accept")
    await editor.until(lambda: not editor.shown(TASKS, RULE))


async def test_accept_refuses_arguments_of_the_wrong_shape(changed, launch):
    editor = await launch()
    with pytest.raises(JsonRpcException, match="a list of"):
        await editor.command("accept", TASKS, ids="FR-001")


async def test_a_source_file_gets_its_finding_when_the_requirement_is_deleted(project, launch):
    project.write(KILN).put("src/heat.py", "# FR-001\n")
    project.commit()
    editor = await launch()
    editor.open(PRD)
    (line,) = [each for each in editor.text(PRD).split("\n") if "**FR-001" in each]
    editor.replace(PRD, line + "\n", "")
    assert await editor.flagged("src/heat.py", "stale-comment") == ["FR-001"]
