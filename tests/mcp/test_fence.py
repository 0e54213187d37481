import os

import pytest

from tests.mcp.agent import KILN, SPEC, agent_in, reply_to

PRIVATE = "## Requirements\n- **FR-007**: The vault MUST [NEEDS CLARIFICATION: hide the emerald?]\n"
EACH_TOOL = {
    "findings": {},
    "item": {"id": "FR-007"},
    "impact": {"id": "FR-007"},
    "rename": {"old": "FR-007", "new": "FR-008", "write": True},
    "renumber": {"write": True},
    "judge_request": {},
    "judge_answer": {"reply": "{}", "save": True},
}
pytestmark = pytest.mark.skipif(os.name == "nt", reason="making a symbolic link needs a privilege")


@pytest.fixture
def vault(project):
    """A bundle beside the repository."""
    project.write(KILN).commit()
    project.put("../vault/specs/009-vault/spec.md", PRIVATE)
    return project.root.parent / "vault/specs/009-vault"


async def test_no_path_leads_out(project, vault):
    (project.root / "specs/door").symlink_to(vault)
    relative = "vault/specs/009-vault"
    ways = [str(vault), f"../{relative}", f"specs/../../{relative}", "specs/door", "door", "door/spec.md", "..", "a\0"]
    async with agent_in(project) as agent:
        for tool, arguments in EACH_TOOL.items():
            for way in ways:
                assert "is outside the workspace" in await agent.refused(tool, path=way, **arguments), (tool, way)
        assert "emerald" not in await agent.call("findings")
    assert (vault / "spec.md").read_text() == PRIVATE


async def test_the_workspace_may_be_known_by_a_link(project, vault):
    (link := vault / "project").symlink_to(project.root)
    async with agent_in(project, str(link), cwd=vault) as agent:
        assert "\nspecs/001-kiln/tasks.md:3:" in await agent.call("findings", path=f"{link}/specs/001-kiln")


async def test_a_linked_file_is_reported_and_neither_read_nor_written(project, vault):
    (project.root / "specs/002-glaze/plan.md").symlink_to(vault / "spec.md")
    (project.root / ".specloom").symlink_to(vault)
    async with agent_in(project) as agent:
        found, request = await agent.call("findings"), await agent.call("judge_request", path="002-glaze")
        assert "link to a file outside" in found and "emerald" not in found + request
        assert "Remove the link" in await agent.refused("judge_answer", reply=reply_to(request), save=True)
        await agent.call("renumber", write=True)
    assert os.listdir(vault) == ["spec.md"] and (vault / "spec.md").read_text() == PRIVATE


async def test_a_ref_is_never_an_option_or_a_path(project, vault):
    async with agent_in(project) as agent:
        for ref in (f"--output={vault}/written", "-h", f"HEAD:{SPEC}", "../../vault", "HEAD\0"):
            assert "no such revision" in await agent.refused("findings", new_since=ref)
            assert "no such revision" in await agent.refused("impact", since=ref)
    assert os.listdir(vault) == ["spec.md"]


async def test_a_bundle_as_the_workspace_shows_and_changes_nothing_around_it(project):
    project.write(KILN)
    project.put("specs/002-glaze/spec.md", "- **FR-001**: The emerald MUST shine, unlike spec 001 FR-004\n")
    project.put("docs/specs/vault/prd.md", PRIVATE)
    project.commit()
    project.put(SPEC, project.read(SPEC).replace("lock its door", "bar its hatch"))
    before = project.read(SPEC)
    async with agent_in(project, "specs/001-kiln") as agent:
        assert "\ntasks.md:3:" in await agent.call("findings")
        for way in ("../002-glaze", "002-glaze", "vault"):
            assert "is outside the workspace" in await agent.refused("findings", path=way)
        for tool, arguments in [("item", {"id": "FR-004"}), ("impact", {"id": "FR-004"}), ("impact", {})]:
            text = await agent.call(tool, **arguments)
            assert "Decision-1" in text and "Not shown" in text
            assert "emerald" not in text and "bolt.py:1" not in text and "glaze" not in text
        for write in (False, True):
            error = await agent.refused("rename", old="FR-004", new="FR-002", write=write)
            assert "2 files outside the workspace" in error
        assert project.read(SPEC) == before
        renamed = await agent.call("rename", old="FR-001", new="FR-002", write=True)
        assert "Wrote spec.md" in renamed and "1 doubtful place outside" in renamed and "heat.py" not in renamed
        reply = reply_to(await agent.call("judge_request"))
        assert "kept, but not saved" in await agent.refused("judge_answer", reply=reply, save=True)
    assert not (project.root / ".specloom").exists()


async def test_a_folder_of_a_repository_does_not_show_the_rest_through_links_or_a_review(project):
    project.write(KILN).put("private/spec.md", PRIVATE)
    project.put(".specify/memory/constitution.md", "# Constitution\n### I. Secrets\nThe emerald MUST stay hidden.\n")
    (project.root / "specs/003-door").mkdir()
    (project.root / "specs/003-door/spec.md").symlink_to(project.root / "private/spec.md")
    project.commit()
    async with agent_in(project, cwd="specs") as agent:
        found = await agent.call("findings")
        assert "Not checked: 003-door" in found and "emerald" not in found
        assert "partly outside" in await agent.refused("item", id="FR-007", path="003-door")
        assert "would quote files outside" in await agent.refused("judge_request", path="001-kiln")
