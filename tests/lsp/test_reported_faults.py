"""Faults that users of similar servers have met, each with its right result."""

import codecs
import os

import pytest
from lsprotocol import types

from specloom.text.uris import path_of, uri_of
from tests.formats.openspec.samples import MAIN, main, req
from tests.ide.specs import CRITERIA, DESIGN, KILN, KIRO, PLAN, PRD, TASKS
from tests.lsp.profiles import EDITORS, PLAIN


async def test_crlf_gives_the_same_ranges_and_a_fix_changes_only_its_own_bytes(project, launch, profile):
    project.write(KIRO.replace("Requirements: 2.1", "Requirements: 2.1, 2.3").replace("door\n", "probe alarm\n"))
    editor = await launch(profile)
    editor.open(PLAN)
    await editor.settle()
    with_lf, crlf = editor.shown(PLAN), editor.text(PLAN).replace("\n", "\r\n")
    editor.close(PLAN)
    editor.open(PLAN, crlf)
    assert await editor.flagged(PLAN, "unknown-reference") == ["2.3"]
    assert editor.shown(PLAN) == with_lf
    await editor.act(PLAN, "2.3", "Change")
    assert editor.text(PLAN) in (crlf.replace("2.3", each) for each in ("2.1", "2.2", "1.3"))


async def test_new_lines_take_the_line_ends_of_the_file_they_go_into(project, launch):
    project.write(KIRO)
    project.put(PLAN, project.read(PLAN).replace("\n", "\r\n"))
    editor = await launch()
    await editor.act(CRITERIA, "2. WHEN the probe", "Add a task")
    assert "2.2" in editor.text(PLAN)
    assert "\n" not in editor.text(PLAN).replace("\r\n", "")


@pytest.mark.parametrize("sent_with_bom", [False, True])
async def test_a_bom_hides_nothing_and_is_kept(project, launch, profile, sent_with_bom):
    project.write(KILN)
    text = "- [ ] Task #1 implements: Decision-1 (FR-010)\n"
    project.put(TASKS, codecs.BOM_UTF8 + text.encode())
    editor = await launch(profile)
    assert await editor.flagged(TASKS, "unknown-reference") == ["FR-010"]
    editor.open(TASKS, "\ufeff" * sent_with_bom + text)
    await editor.act(TASKS, "FR-010", "FR-001")
    assert editor.text(TASKS) == "\ufeff" * sent_with_bom + text.replace("FR-010", "FR-001")


async def test_hover_shows_every_line_of_a_requirement(project, launch):
    project.put(MAIN, main(req("Cooling", "After each firing the kiln\nSHALL cool slowly.")))
    shown = await (await launch()).hover(MAIN, "Cooling")
    assert "After each firing the kiln" in shown
    assert "SHALL cool slowly." in shown


async def test_a_requirement_after_a_stray_delta_heading_is_still_navigable(project, launch):
    project.put(MAIN, main(req("Glaze"), "## ADDED Requirements\n", req("Vent")))
    symbols = await (await launch()).ask("documentSymbol", MAIN)
    assert [each.name for each in symbols] == ["Glaze", "Vent"]


@pytest.mark.parametrize(
    "uri", ["file:///e%3A/kiln/x/../spec.md", "file:///E:/kiln/spec.md", "FILE://localhost/e:/kiln/spec.md"]
)
def test_every_spelling_of_a_uri_is_one_path(uri):
    assert uri_of(path_of(uri)) == "file:///E:/kiln/spec.md"


@pytest.mark.skipif(os.name == "nt", reason="drive E: may be real")
async def test_drive_case_and_an_encoded_colon_do_not_split_a_file(launch):
    editor = await launch(roots=["file:///E:/kiln"])
    editor.open("spec", "- **FR-001**: It MUST work.\n", uri="file:///e%3A/kiln/specs/001-a/spec.md")
    editor.open("tasks", "- [ ] T001 Build (FR-001, FR-007)\n", uri="file:///E:/kiln/specs/001-a/tasks.md")
    assert await editor.flagged("tasks", "unknown-reference") == ["FR-007"]
    assert [each.uri for each in await editor.ask("definition", "tasks", "FR-001")] == [editor.uri("spec")]


async def test_an_unsaved_buffer_wins_under_another_spelling_of_its_uri(project, launch):
    project.write(KILN.replace("(FR-002)", "(FR-020)"))
    editor = await launch()
    assert await editor.flagged(TASKS, "unknown-reference") == ["FR-020"]
    editor.open(
        "again", project.read(TASKS).replace("FR-020", "FR-030"), uri=editor.uri(TASKS).replace("kiln", "%6Biln")
    )
    assert await editor.flagged("again", "unknown-reference") == ["FR-030"]
    assert editor.shown(TASKS) == []


async def test_accents_and_spaces_in_paths_resolve_and_come_back_encoded(project, launch):
    spec, plan = "specs/001-grès cuit/spec.md", "specs/001-grès cuit/plan.md"
    project.put(spec, "- **FR-001**: It MUST work.\n")
    project.put(plan, "FR-001 [a](../001-gr%C3%A8s%20cuit/spec.md) [b](<../001-grès cuit/spec.md>)\n")
    editor = await launch()
    editor.open(plan)
    assert await editor.flagged(plan, "broken-link") == []
    assert editor.uri(spec).endswith("/001-gr%C3%A8s%20cuit/spec.md")
    assert [each.target for each in await editor.ask("documentLink", plan)] == [editor.uri(spec)] * 2
    assert [each.uri for each in await editor.ask("definition", plan, "FR-001")] == [editor.uri(spec)]


async def test_findings_are_sent_again_on_reopening(project, launch):
    project.write(KILN.replace("(FR-002)", "(FR-020)"))
    editor = await launch()
    for _ in range(2):
        editor.published.clear()
        editor.open(TASKS)
        assert await editor.flagged(TASKS, "unknown-reference") == ["FR-020"]
        editor.close(TASKS)
        await editor.settle()


async def test_a_fix_for_a_link_never_empties_a_file(project, launch, profile):
    project.write(KILN.replace("# Tasks", "# Tasks\n\n[a](design.md#venting) [b](vents.md)"))
    editor = await launch(profile)
    editor.open(TASKS)
    await editor.act(TASKS, "design.md#venting", "eading")
    assert editor.text(DESIGN).startswith(project.read(DESIGN).rstrip())
    await editor.act(TASKS, "vents.md", "Create")
    assert await editor.flagged(TASKS, "broken-link") == []


async def test_an_untitled_buffer_keeps_its_uri(launch):
    editor = await launch()
    editor.open("draft", "- **FR-001**: TBD\n", uri="untitled:Draft-7")
    editor.replace("draft", "TBD", "Soon")
    assert await editor.hover("draft", "FR-001") is None
    assert not await editor.actions("draft", "Soon")
    assert [each.uri for each in editor.published] == ["untitled:Draft-7"]


async def test_a_configuration_error_does_not_outlive_its_repair(project, launch):
    project.write(KILN.replace("Ramp the cooling.", "Ramp the cooling TBD."))
    project.put("specloom.toml", '[rules]\nplaceholder = "off"\n')
    editor = await launch(EDITORS["neovim"])
    assert await editor.flagged(TASKS, "placeholder") == []
    project.put("specloom.toml", "[rules\n")
    await editor.until(lambda: editor.shown("specloom.toml", "invalid-config"))
    assert await editor.flagged(TASKS, "placeholder") == []
    project.put("specloom.toml", "[rules]\n")
    await editor.until(lambda: editor.shown(TASKS, "placeholder") and not editor.shown("specloom.toml"))


@pytest.mark.parametrize("profile", [EDITORS["vscode"], EDITORS["neovim"], PLAIN], ids=["utf-16", "utf-8", "utf-32"])
async def test_form_feeds_and_columns_past_the_end_do_not_corrupt_the_buffer(project, launch, profile):
    project.write(KILN)
    editor = await launch(profile)
    editor.open(PRD, project.read(PRD).replace("# Kiln", "# Kiln\f\u2028\x85😀").replace("\n", "\r\n"))
    editor.replace(PRD, "every minute", "😀 hourly")
    past_the_end = types.Position(4, 999)
    editor.send_change(PRD, types.TextDocumentContentChangePartial(types.Range(past_the_end, past_the_end), " Always."))
    assert "log its heat 😀 hourly. Always." in await editor.hover(PRD, "FR-001")
    assert "stop heating" in await editor.hover(PRD, "FR-002")
