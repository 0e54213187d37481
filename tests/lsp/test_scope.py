"""The setting that keeps diagnostics to the bundles of open files."""

import pytest
from lsprotocol import types

from tests.formats.arch.specs import ARROWS, SPEC, shop, spec

OPEN = {"specloom": {"diagnostics": {"scope": "open"}}}
FERRY, TRAM = "specs/001-ferry", "specs/002-tram"
CONSTITUTION = ".specify/memory/constitution.md"
PRICE, TAX = "src/shop/rules/price.py", "src/shop/rules/tax.py"


@pytest.fixture
def town(project):
    project.put("README.md", "# Town\n")
    project.put(CONSTITUTION, "# Constitution\n\n## Core Principles\n\n### I. Fares\nSee [fares](fares.md).\n")
    for folder in (FERRY, TRAM):
        project.put(f"{folder}/spec.md", "## Requirements\n- **FR-001**: The system MUST sell a ticket.\n")
        project.put(f"{folder}/plan.md", "# Plan\n\n## Constitution Check\n\n- Principle I: PASS\n")
        project.put(f"{folder}/tasks.md", "- [ ] T001 Sell a ticket (FR-001)\n- [ ] T002 Print it (FR-009)\n")
    return project


async def marked(editor):
    """The files that have a diagnostic, once the server is idle."""
    await editor.settle()
    return {name for each in editor.published if editor.shown(name := editor.name(each.uri))}


def configure(editor, settings):
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))


async def test_a_bundle_is_published_from_its_first_open_file_to_its_last(town, launch):
    editor = await launch(settings=OPEN)
    editor.open("README.md")
    await editor.settle()
    assert not any(each.diagnostics for each in editor.published)
    editor.open(f"{FERRY}/spec.md")
    editor.open(f"{FERRY}/plan.md")
    assert await marked(editor) == {f"{FERRY}/tasks.md"}
    editor.close(f"{FERRY}/spec.md")
    assert await marked(editor) == {f"{FERRY}/tasks.md"}
    editor.close(f"{FERRY}/plan.md")
    assert await marked(editor) == set()


async def test_commands_cover_the_workspace(town, launch):
    editor = await launch(settings=OPEN)
    found = {editor.name(each["uri"]) for each in (await editor.command("check"))["findings"]}
    assert found >= {f"{FERRY}/tasks.md", f"{TRAM}/tasks.md"}
    assert {"001-ferry", "002-tram"} <= {each["name"] for each in (await editor.command("tree"))["bundles"]}


async def test_the_setting_takes_effect_at_once(town, launch):
    editor = await launch()
    editor.open(f"{FERRY}/spec.md")
    everything = await marked(editor)
    assert f"{TRAM}/tasks.md" in everything
    configure(editor, OPEN)
    assert await marked(editor) == {f"{FERRY}/tasks.md"}
    configure(editor, {"specloom": {"diagnostics": {"scope": "workspace"}}})
    assert await marked(editor) == everything


@pytest.mark.parametrize("bad", [{"scope": "opened"}, {"scope": ["open"]}, {"scope": False}, "open"])
async def test_a_bad_value_gets_a_message_and_the_default(town, launch, bad):
    editor = await launch(settings={"specloom": {"diagnostics": bad}})
    assert f"{TRAM}/tasks.md" in await marked(editor)
    [message] = editor.messages
    assert "specloom.diagnostics" in message
    assert '"open"' in message


async def test_a_file_that_bundles_share_does_not_bring_them_in(town, launch):
    editor = await launch(settings=OPEN)
    editor.open(CONSTITUTION)
    assert await marked(editor) <= {CONSTITUTION}


async def test_a_source_file_gets_its_own_findings_and_the_spec_gets_them_all(project, launch):
    code = "from shop.store import rows\n"
    shop(
        project,
        spec(ARROWS + "\n\n`rules` must not import `store`."),
        rules__price=code,
        rules__tax="import shop.web\n",
    )
    editor = await launch(settings=OPEN)
    await editor.settle()
    editor.open(PRICE)
    assert await marked(editor) == {PRICE}
    editor.close(PRICE)
    assert await marked(editor) == set()
    editor.open(SPEC)
    assert await marked(editor) >= {PRICE, TAX}


async def test_a_stale_comment_is_shown_in_its_file_and_with_its_bundle(town, launch):
    text = "## Requirements\n- **FR-001**: The system MUST sell a ticket.\n"
    town.put(requirements := f"{FERRY}/spec.md", text + "- **FR-002**: The system MUST refund a fare.\n")
    town.put(code := "src/refund.py", "FEE = 0  # FR-002\n")
    town.commit()
    town.put(requirements, text)
    town.commit()
    editor = await launch(settings=OPEN)
    assert await marked(editor) == set()
    editor.open(code)
    assert await marked(editor) == {code}
    editor.close(code)
    editor.open(requirements)
    assert await marked(editor) >= {code, f"{FERRY}/tasks.md"}


async def test_a_broken_configuration_is_shown_with_the_bundles_below_it(town, launch):
    town.put(config := f"{TRAM}/specloom.toml", "exclude = 3\n")
    editor = await launch(settings=OPEN)
    editor.open(f"{FERRY}/spec.md")
    assert config not in await marked(editor)
    editor.open(f"{TRAM}/spec.md")
    assert config in await marked(editor)
    editor.close(f"{TRAM}/spec.md")
    assert config not in await marked(editor)
    editor.open(config)
    assert config in await marked(editor)
