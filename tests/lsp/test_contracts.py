"""Contracts that are no Markdown."""

from tests.rules.test_names_and_values import FOLDER, feature

API, RULE = f"{FOLDER}/contracts/api.yaml", "default-not-allowed"


async def test_a_finding_in_a_contract_follows_the_disk_and_the_buffer(project, launch):
    feature(project)
    editor = await launch()
    await editor.settle()
    project.put(API, project.read(API).replace("default: open", "default: shut"))
    await editor.until(lambda: editor.shown(API, RULE))
    editor.open(API)
    assert await editor.flagged(API, RULE) == ["shut"]
    await editor.act(API, "shut", "Change the default in api.yaml to late")
    assert await editor.flagged(API, RULE) == []
