import json
import sys

from tests.mcp.agent import KILN, SPEC, agent_in, reply_to

SAVED = ".specloom/reviews/specs--001-kiln.json"
CONTRADICTION = {
    "rule": "contradiction",
    "conviction": 90,
    "message": "The plan holds the peak longer than FR-001 does",
    "places": [
        {"file": "plan.md", "quote": "is held for 45 minutes"},
        {"file": "spec.md", "quote": "peak heat for 20 minutes"},
    ],
}


async def test_a_review_goes_round_and_calls_no_model(project):
    project.write(KILN).commit()
    project.put("model.py", "open('called', 'w')\n")
    (handed,) = project.json("judge", "001-kiln", "--request")["requests"]
    async with agent_in(project, env={"SPECLOOM_LLM_COMMAND": f"{sys.executable} model.py"}) as agent:
        assert "- specs/002-glaze: 1 request" in await agent.call("judge_request")
        request = await agent.call("judge_request", path="001-kiln")
        assert request.endswith(handed["prompt"])

        invented = CONTRADICTION | {"places": [{"file": "plan.md", "quote": "is held for a whole day"}]}
        assert "is not in plan.md" in await agent.refused("judge_answer", reply=reply_to(request, invented))

        answered = await agent.call("judge_answer", reply=reply_to(request, CONTRADICTION))
        assert "is up to date" in answered and "plan.md:2:" in answered
        assert not (project.root / ".specloom").exists()
        assert "contradiction (model)" in await agent.call("findings", path="001-kiln")
        assert "Nothing to ask" in await agent.call("judge_request", path="001-kiln")

        as_text = json.dumps(reply_to(request, CONTRADICTION))
        assert f"Saved {SAVED}" in await agent.call("judge_answer", reply=as_text, save=True)

        project.put(SPEC, project.read(SPEC).replace("20 minutes", "45 minutes"))
        assert "peak heat for 45 minutes" in await agent.call("judge_request", path="001-kiln")
    assert CONTRADICTION["message"] in project.read(SAVED)
    assert not (project.root / "called").exists()


async def test_a_reply_to_older_text_says_that_more_is_due(project):
    project.write(KILN).commit()
    async with agent_in(project) as agent:
        request = await agent.call("judge_request", path="001-kiln")
        project.put(SPEC, project.read(SPEC) + "- **FR-005**: The kiln MUST log each firing\n")
        answered = await agent.call("judge_answer", reply=reply_to(request))
    assert "1 request still due: call judge_request with path specs/001-kiln" in answered
    assert "--request" not in answered


async def test_a_bundle_that_holds_another_can_be_asked_about(project):
    for folder in ("specs/kiln", "specs/kiln/door"):
        project.put(f"{folder}/spec.md", "## Requirements\n- **FR-001**: It MUST be safe to touch\n")
        project.put(f"{folder}/tasks.md", "- [ ] T001 Insulate it (FR-001)\n")
    async with agent_in(project) as agent:
        assert "2 bundles await" in await agent.call("judge_request")
        assert "due for specs/kiln." in await agent.call("judge_request", path="specs/kiln")
