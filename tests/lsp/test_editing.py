"""A working session in each editor: diagnostics, hover, navigation and fixes."""

import json

import pytest
from lsprotocol import types

from tests.ide.specs import DESIGN, KILN, PRD, TASKS
from tests.lsp.profiles import EDITORS, PLAIN


async def mistype_and_mend(editor):
    editor.open(TASKS)
    assert await editor.flagged(TASKS, "unknown-reference") == []
    editor.replace(TASKS, "FR-002", "FR-020")
    assert await editor.flagged(TASKS, "unknown-reference") == ["FR-020"]
    (diagnostic,) = editor.shown(TASKS, "unknown-reference")
    assert (diagnostic.source, diagnostic.severity) == ("specloom", types.DiagnosticSeverity.Error)
    await editor.act(TASKS, "FR-020", "FR-002")
    assert await editor.flagged(TASKS, "unknown-reference") == []
    assert editor.text(TASKS) == editor.project.read(TASKS)
    assert "stop heating when the door opens" in await editor.hover(TASKS, "FR-002")


@pytest.mark.parametrize("profile", [*EDITORS.values(), PLAIN], ids=[*EDITORS, "plain"])
async def test_a_mistyped_id_after_an_emoji_is_flagged_and_mended(project, launch, profile):
    project.write(KILN)
    await mistype_and_mend(await launch(profile))


@pytest.mark.parametrize("name", EDITORS)
async def test_the_full_capabilities_recorded_from_each_editor_work(project, launch, corpus, name):
    recorded = corpus.parent / "client-capabilities" / f"{name}.json"
    if not recorded.exists():
        pytest.skip("no recorded capabilities beside the corpus")
    project.write(KILN)
    await mistype_and_mend(await launch(json.loads(recorded.read_text())))


async def test_an_edit_reaches_files_that_are_not_open_and_only_changes_are_sent(project, launch, profile):
    project.write(KILN)
    editor = await launch(profile)
    editor.open(PRD)
    await editor.settle()
    editor.published.clear()
    editor.replace(PRD, "every minute", "every second")
    await editor.settle()
    assert editor.published == []
    editor.replace(PRD, "FR-002", "FR-007")
    assert await editor.flagged(TASKS, "unknown-reference") == ["FR-002"]
    editor.close(PRD)
    assert await editor.flagged(TASKS, "unknown-reference") == []


async def test_a_duplicate_points_at_the_first_definition(project, launch):
    project.write(KILN.replace("**FR-003**", "**FR-002**"))
    editor = await launch()
    await editor.settle()
    (diagnostic,) = editor.shown(PRD, "duplicate-id")
    first, *orphaned = [editor.place(each.location) for each in diagnostic.related_information]
    assert (first, {text for _, _, text in orphaned}) == (("prd.md", 6, "FR-002"), {"FR-003"})


async def test_hover_links_to_the_trace_both_ways(project, launch, profile):
    project.write(KILN)
    editor = await launch(profile)
    editor.open(DESIGN)
    requirement = await editor.hover(DESIGN, "FR-001")
    assert "The kiln MUST log its heat every minute." in requirement
    assert f"[Decision-1]({editor.uri(DESIGN)}#L3)" in requirement
    assert f"]({editor.uri(TASKS)}#L3) Write the heat log" in requirement
    assert "(done)" in requirement
    decision = await editor.hover(DESIGN, "Decision-1")
    assert "Traces to 3 requirements" in decision
    assert "Traced from 3 tasks" in decision
    assert await editor.hover(DESIGN, "SQLite") is None


async def test_navigation_crosses_files(project, launch, profile):
    project.write(KILN)
    editor = await launch(profile)
    editor.open(TASKS)
    assert [editor.place(each) for each in await editor.ask("definition", TASKS, "FR-002")] == [("prd.md", 6, "FR-002")]
    found = await editor.ask("references", TASKS, "FR-002", context=types.ReferenceContext(include_declaration=False))
    assert [editor.place(each) for each in found] == [("design.md", 5, "FR-002"), ("tasks.md", 4, "FR-002")]
    lit = await editor.ask("documentHighlight", TASKS, "Decision-1")
    assert [editor.slice(TASKS, each.range) for each in lit] == ["Decision-1"] * 3
    (link,) = await editor.ask("documentLink", TASKS)
    assert (editor.slice(TASKS, link.range), link.target) == ("src/log.py", editor.uri("src/log.py"))


async def test_lenses_hints_and_symbols(project, launch, profile):
    project.write(KILN)
    editor = await launch(profile)
    editor.open(PRD)
    lens = (await editor.ask("codeLens", PRD))[0].command
    assert (lens.title, lens.command) == ("1 decision · 1 task, 1 done", "specloom.showLocations")
    assert [each["uri"] for each in lens.arguments[2]] == [editor.uri(DESIGN), editor.uri(TASKS)]
    (hint,) = await editor.ask("inlayHint", TASKS, range=editor.range(TASKS, "(FR-002)"))
    assert hint.label.startswith("“stop heating when")
    assert hint.position == editor.range(TASKS, "FR-002").end
    assert [each.name[:6] for each in await editor.ask("documentSymbol", PRD)] == ["FR-001", "FR-002", "FR-003"]
    found = await editor.request(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams("DOOR opens"))
    assert [(editor.place(each.location), each.container_name) for each in found] == [(("prd.md", 6, "FR-002"), "kiln")]


async def test_call_hierarchy_runs_from_a_requirement_to_its_files(project, launch):
    async def callers(item):
        calls = await editor.request(types.CALL_HIERARCHY_INCOMING_CALLS, types.CallHierarchyIncomingCallsParams(item))
        return [call.from_ for call in calls]

    project.write(KILN)
    editor = await launch()
    (requirement,) = await editor.ask("prepareCallHierarchy", PRD, "log its heat")
    decision, task = await callers(requirement)
    assert decision.name == "Decision-1 Keep the heat log in SQLite"
    assert len(await callers(decision)) == 3
    (file,) = await callers(task)
    assert (file.uri, await callers(file)) == (editor.uri("src/log.py"), [])
    calls = await editor.request(types.CALL_HIERARCHY_OUTGOING_CALLS, types.CallHierarchyOutgoingCallsParams(task))
    assert [editor.slice(TASKS, call.from_ranges[0]) for call in calls] == ["Decision-1", "FR-001"]


async def test_a_finding_can_be_silenced_and_fix_all_removes_the_comment_once_unused(project, launch, profile):
    project.write(KILN.replace("Ramp the cooling.", "Ramp the cooling TBD."))
    editor = await launch(profile)
    editor.open(TASKS)
    assert not await editor.actions(TASKS, "TBD", only=["source.fixAll"])
    await editor.act(TASKS, "TBD", "Ignore placeholder")
    assert await editor.flagged(TASKS, "placeholder") == []
    editor.replace(TASKS, " TBD", "")
    await editor.act(TASKS, "# Tasks", "safe", only=["source.fixAll"])
    assert editor.text(TASKS) == project.read(TASKS).replace(" TBD", "")


async def test_other_markdown_gets_nothing(project, launch):
    project.write(KILN + "=== README.md\nSee FR-001 and FR-999. TODO [gone](gone.md)\n")
    editor = await launch()
    editor.open("README.md")
    await editor.settle()
    assert editor.shown("README.md") == []
    assert await editor.hover("README.md", "FR-001") is None
    assert not await editor.actions("README.md", "TODO")
    assert not await editor.ask("documentSymbol", "README.md")
