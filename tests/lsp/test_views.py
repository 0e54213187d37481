"""What the sidebar and the trace page are given."""

import re
import shutil

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.ide.specs import KILN, KIRO, TASKS

REQUIREMENT = "# Glaze\n\n## Requirements\n\n- **FR-001**: The glaze MUST dry overnight.\n"


def traced_names(answer):
    return re.findall(r'data-bundle="([^"]*)"', answer["content"])


@pytest.mark.parametrize(
    "labels",
    [
        {"docs/specs/glaze": "glaze", "docs/specs/slip": "slip"},
        {"east/docs/specs/glaze": "glaze (east)", "west/docs/specs/glaze": "glaze (west)", "specs/slip": "slip"},
        {"shop/docs/specs/glaze": "glaze (docs)", "shop/specs/glaze": "glaze (shop)"},
        {"a/x/specs/glaze": "glaze (a/x)", "b/x/specs/glaze": "glaze (b/x)", "b/y/specs/glaze": "glaze (b/y)"},
    ],
)
async def test_bundles_of_one_name_are_told_apart_by_the_nearest_folder_that_differs(project, launch, labels):
    for folder in labels:
        project.put(f"{folder}/prd.md", REQUIREMENT)
    editor = await launch()
    await editor.settle()
    bundles = (await editor.command("tree"))["bundles"]
    assert {each["path"]: (each["name"], each["label"]) for each in bundles} == {
        project.path(folder): (folder.rpartition("/")[2], label) for folder, label in labels.items()
    }
    found = await editor.request(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams("FR-001"))
    assert sorted(each.container_name for each in found) == sorted(labels.values())


async def test_the_trace_page_names_the_projects_that_share_a_bundles_path(project, launch):
    for folder in ("east", "west"):
        project.put(f"{folder}/specloom.toml", "")
        project.put(f"{folder}/docs/specs/glaze/prd.md", REQUIREMENT)
    answer = await (await launch()).command("trace", format="html")
    assert traced_names(answer) == ["docs/specs/glaze (east)", "docs/specs/glaze (west)"]


async def test_the_trace_can_leave_out_a_bundle_that_only_an_open_file_keeps(project, launch):
    project.write(KILN + KIRO)
    editor = await launch()
    editor.open(TASKS)
    await editor.settle()
    shutil.rmtree(project.path("docs/specs/kiln"))
    project.put("docs/specs/kiln/untracked.log", "")
    assert traced_names(await editor.command("trace", TASKS, format="html")) == ["docs/specs/kiln"]
    assert traced_names(await editor.command("trace", format="html", onDisk=True)) == [".kiro/specs/kiln"]
    with pytest.raises(JsonRpcException, match=r"tasks\.md is no longer on disk"):
        await editor.command("trace", TASKS, format="html", onDisk=True)
