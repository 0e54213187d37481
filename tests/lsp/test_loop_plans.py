import json
import shutil

from tests.formats.loop.plans import AGENTS, NAME, STATE_NAME, in_task_1, write

PLAN = f"../{NAME}"


async def test_a_plan_outside_the_workspace_is_checked_navigated_and_gated(project, launch, tmp_path):
    write(project, in_task_1("Modify `src/stop.py`."))
    shutil.move(project.root / "plans", tmp_path)
    project.put("../agents.json", json.dumps({"agents": AGENTS}))
    project.put(".claude/decisions/0004-csv.md", "# Use csv\n\nstatus: accepted\n")
    editor = await launch(settings={"plan": {"root": "", "inventory": str(tmp_path / "agents.json")}})
    editor.open(PLAN)
    assert await editor.flagged(PLAN, "dangling-path") == ["src/stop.py"]
    assert "Writes the manual" in await editor.hover(PLAN, "doc-writer")
    for needle, file in (("ADR-0004", "0004-csv.md"), ("doc-writer", "agents.json"), ("clarification 1", NAME)):
        assert file in str(await editor.ask("definition", PLAN, needle))
    assert (await editor.command("drift", PLAN))["blocked"]
    await editor.command("drift", PLAN, override="renamed tomorrow")
    assert (
        json.loads(project.read(f"../{STATE_NAME}"))["drift_check_overrides"][0]["justification"] == "renamed tomorrow"
    )
    project.put("src/stop.py", "")
    await editor.until(lambda: not editor.shown(PLAN, "dangling-path"))
