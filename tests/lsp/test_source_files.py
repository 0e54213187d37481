"""What the server does in source files."""

from lsprotocol import types

from specloom.boundaries.code_files import LISTED_AT_ONCE
from specloom.model.project import STILL_READING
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


async def test_a_command_waits_for_all_the_code_of_a_large_project(project, launch):
    files = {f"web__m{number}": "" for number in range(LISTED_AT_ONCE)}
    shop(project, spec("`rules` must not import `store`."), rules__price="import shop.store\n", **files)
    editor = await launch()
    editor.open(SPEC)
    report = await editor.command("check", SPEC)
    assert "forbidden-import" in [each["rule"] for each in report["findings"]]
    assert STILL_READING not in [each["reason"] for each in report["not_checked"]]
    await editor.until(lambda: not editor.statuses[-1].indexing)
    assert all(each.indexing or each.findings == len(report["findings"]) for each in editor.statuses)
    project.put("src/shop/rules/added.py", "import shop.store\n")
    await editor.until(lambda: editor.shown("src/shop/rules/added.py", "forbidden-import"))


async def test_each_rule_shows_how_it_was_understood(project, launch):
    document = "ARCHITECTURE.md"
    shop(project, rules__price="import shop.store\n").put(
        document,
        "## Code map\n- `shop/rules` - prices. It does not import the store.\n"
        "- `shop/store` - rows\n- `shop/web` - pages\n\n"
        "`web` must not import concrete classes from `store`.\n",
    )
    (project.root / SPEC).unlink()
    editor = await launch()
    editor.open(document)
    hover = await editor.hover(document, "does not")
    assert all(part in hover for part in ("approximate", "shop/rules must not import shop/store", "src/shop/store"))
    assert "may import only types from" in await editor.hover(document, "concrete")
    assert [each.command.title for each in await editor.ask("codeLens", document)] == [
        "Read as: shop/rules must not import shop/store · approximate · broken 1 time",
        "Unverified",
    ]
    await editor.act(document, "concrete", "only types")
    assert await editor.flagged(document, "unverified-rule") == []
    assert "except types" in await editor.hover(document, "concrete")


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
