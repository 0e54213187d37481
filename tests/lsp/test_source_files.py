"""What the server does in source files."""

from lsprotocol import types

from tests.formats.arch.specs import ARROWS, SPEC, shop, spec

PRICE = "src/shop/rules/price.py"


async def test_a_forbidden_import_is_flagged_before_saving_and_can_be_recorded(project, launch):
    shop(project, spec(ARROWS + "\n\n`rules` must not import `store`."), rules__price="x = 1\n")
    editor = await launch()
    editor.open(PRICE)
    editor.replace(PRICE, "x = 1", "from shop.store import rows")
    assert await editor.flagged(PRICE, "forbidden-import") == ["from shop.store import rows"]
    assert editor.shown(PRICE)[0].related_information[0].location.uri == editor.uri(SPEC)
    editor.open(SPEC)
    assert "shop/store (1 import)" in await editor.hover(SPEC, "shop/rules")
    await editor.act(PRICE, "from shop.store", "Record")
    assert await editor.flagged(PRICE, "forbidden-import") == []
    assert (await editor.command("arch", PRICE))["verdict"] == "CONFORMANT"


async def test_an_id_in_a_comment_leads_to_its_requirement_and_back(project, launch):
    requirements = "specs/001-login/spec.md"
    project.put(requirements, "## Requirements\n- **FR-012**: The system MUST lock an account.\n")
    project.put("src/lock.py", "attempts = 5  # FR-012\n")
    editor = await launch()
    editor.open("src/lock.py")
    assert "MUST lock an account" in await editor.hover("src/lock.py", "FR-012")
    assert not await editor.hover("src/lock.py", "attempts")
    editor.open(requirements)
    assert "src/lock.py:1" in await editor.hover(requirements, "FR-012")
    context = types.ReferenceContext(include_declaration=False)
    found = await editor.ask("references", requirements, "FR-012", context=context)
    assert [editor.name(each.uri) for each in found] == ["src/lock.py"]
    assert "code" in [item["kind"] for item in (await editor.command("trace"))["items"]]


async def test_writing_a_ticked_tasks_symbol_clears_its_finding_before_saving(project, launch):
    tasks = "specs/001-kiln/tasks.md"
    project.put(tasks, "- [x] T001 Implement the `FlapDriver` class\n")
    project.put("src/air.py", "speed = 1\n")
    editor = await launch()
    editor.open(tasks)
    await editor.until(lambda: editor.shown(tasks))
    assert await editor.flagged(tasks, "unbuilt-task") == ["FlapDriver"]
    editor.open("src/air.py")
    editor.replace("src/air.py", "speed = 1", "class FlapDriver: ...")
    await editor.until(lambda: not editor.shown(tasks))
    assert "FlapDriver in src/air.py:1" in (await editor.hover(tasks, "T001")).replace("\\", "")
