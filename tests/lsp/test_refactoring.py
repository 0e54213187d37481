"""Rename, renumbering, completion and inferred links through the protocol."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.ide.specs import CRITERIA, DESIGN, KILN, KIRO, PLAN, PRD, TASKS
from tests.lsp.profiles import EDITORS, PLAIN


async def test_rename_reaches_files_that_are_not_open(project, launch, profile):
    project.write(KILN)
    editor = await launch(profile)
    editor.open(TASKS)
    prepared = await editor.ask("prepareRename", TASKS, "FR-002")
    assert (editor.slice(TASKS, prepared.range), prepared.placeholder) == ("FR-002", "FR-002")
    with pytest.raises(JsonRpcException, match="FR-003 already exists"):
        await editor.ask("rename", TASKS, "FR-002", new_name="FR-003")
    editor.apply(await editor.ask("rename", TASKS, "FR-002", new_name="FR-042"))
    for name in (PRD, DESIGN, TASKS):
        assert editor.text(name) == project.read(name).replace("FR-002", "FR-042")


@pytest.mark.parametrize("profile", [EDITORS["helix"], PLAIN], ids=["resolved later", "at once"])
async def test_renumbering_after_an_insertion_that_was_already_saved(project, launch, profile):
    project.write(KIRO)
    editor = await launch(profile)
    editor.open(CRITERIA)
    editor.replace(CRITERIA, "1. WHEN the door", "1. WHEN the probe cools THEN it SHALL rest\n1. WHEN the door")
    project.put(CRITERIA, editor.text(CRITERIA))
    await editor.act(CRITERIA, "SHALL rest", "Renumber")
    assert "2. WHEN the door" in editor.text(CRITERIA)
    assert editor.text(PLAN) == project.read(PLAN).replace("Requirements: 2.1", "Requirements: 2.2")


async def test_completion_replaces_what_was_typed(project, launch, profile):
    project.write(KILN)
    editor = await launch(profile)
    editor.open(TASKS)
    editor.replace(TASKS, "(FR-002)", "(fr-]")
    first, *others = (await editor.ask("completion", TASKS, "]\n")).items
    assert (first.label, first.detail) == ("FR-002", "The kiln MUST stop heating when the door opens.")
    assert editor.slice(TASKS, first.text_edit.range) == "fr-"
    assert [each.label for each in others] == ["FR-001", "FR-003"]
    assert all(first.sort_text < each.sort_text for each in others)


UNCITED = """
=== specs/001-kiln/spec.md
## Requirements
- **FR-001**: The kiln MUST record temperature readings in a firing log.
- **FR-002**: The kiln MUST cut heater power when the door switch opens.
- **FR-003**: The kiln MUST sound a buzzer alarm when the thermocouple fails.
=== specs/001-kiln/tasks.md
- [ ] T001 Record temperature readings in the firing log
- [ ] T002 Cut heater power when the door switch opens
- [ ] T003 Sound the buzzer alarm when the thermocouple fails
"""


async def test_inferred_links_are_marked_and_can_be_written_down(project, launch):
    spec, tasks = "specs/001-kiln/spec.md", "specs/001-kiln/tasks.md"
    project.write(UNCITED)
    editor = await launch()
    editor.open(tasks)
    assert "(inferred)" in await editor.hover(spec, "FR-001")
    assert (await editor.ask("codeLens", spec))[0].command.title == "1 task (inferred)"
    await editor.act(tasks, "T001", "Cite FR-001")
    assert "(inferred)" not in await editor.hover(spec, "FR-001")
    editor.set_text(tasks, project.read(tasks))
    await editor.act(tasks, "T002", "3 inferred links", only=[types.CodeActionKind.Refactor])
    assert [each.command.title for each in await editor.ask("codeLens", spec)] == ["1 task"] * 3
