"""A design audit, as it is met in an editor."""

from tests.formats.audit.feature import BOUNDARIES, PLAN, REPORT, SPEC, built

MICRO_SPEC, MASTER, CODE = "rota/micro-specs/MS-01.md", "rota/spec.md", "src/core/shift.py"


async def test_a_micro_spec_is_checked_explained_and_mended_as_it_is_typed(project, launch):
    built(project).write(f"{SPEC}{PLAN}| MS-01 | 1 | FR-001 |")
    editor = await launch()
    editor.open(MICRO_SPEC)
    editor.open(MASTER)
    assert "A shift has a nurse" in await editor.hover(MICRO_SPEC, "FR-001")
    assert "ready to audit" in await editor.hover(MASTER, "MS-01")
    editor.replace(MICRO_SPEC, "src/core/shift.py", "src/shift.py")
    assert await editor.flagged(MICRO_SPEC, "unmet-file-operation") == ["src/shift.py"]
    await editor.act(MICRO_SPEC, "src/shift.py", "Change to src/core/shift.py")
    assert await editor.flagged(MICRO_SPEC, "unmet-file-operation") == []


async def test_an_unsaved_import_is_underlined_and_holds_the_gate(project, launch):
    built(project).write(BOUNDARIES + "## Forbidden Dependencies\n- yaml")
    editor = await launch()
    editor.open(CODE)
    editor.set_text(CODE, "import yaml\nimport web.page\n")
    assert await editor.flagged(CODE, "banned-dependency") == ["import yaml"]
    assert await editor.flagged(CODE, "forbidden-import") == ["import web.page"]
    result = await editor.command("audit", CODE, group="1", save=True)
    assert (result["verdict"], result["blocked"]) == ("OPEN", True)
    await editor.until(lambda: (project.root / REPORT).exists())
    assert "**Open findings:** 2" in project.read(REPORT)


async def test_renames_reach_front_matter_and_the_plan(project, launch):
    built(project).write(f"{SPEC}{PLAN}| MS-01 | 1 | FR-001 |")
    editor = await launch()
    editor.open(MICRO_SPEC)
    editor.open(MASTER)
    for old, new in (("FR-001", "FR-010"), ("MS-01", "MS-07")):
        editor.apply(await editor.ask("rename", MICRO_SPEC, old, new_name=new))
    assert "| MS-07 | 1 | FR-010 |" in editor.text(MASTER)
    assert "id: MS-07\ngroup: 1\nstatus: implemented\nrequirements: [FR-010]" in editor.text(MICRO_SPEC)
