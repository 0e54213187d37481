"""The commands that the editor packages run."""

import asyncio
import shutil

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.conftest import REPOSITORY
from tests.formats.audit import feature
from tests.formats.loop import plans as loop
from tests.formats.openspec import plans as review
from tests.formats.openspec import samples as openspec
from tests.ide.specs import CRITERIA, KILN, KIRO, PRD, TASKS
from tests.judge import samples as judged
from tests.judge.server import ChatServer, refuses


async def test_check_gives_the_findings_of_the_command_line_and_sees_unsaved_text(project, launch):
    project.write(KILN.replace("(FR-002)", "(FR-020)") + KIRO)
    editor = await launch()
    report = await editor.command("check")
    expected = project.json("check")["findings"]
    assert [(each["message"], each["column"], each["uri"]) for each in report["findings"]] == [
        (each["message"], each["column"], editor.uri(each["path"])) for each in expected
    ]
    editor.open(TASKS, project.read(TASKS).replace("FR-020", "FR-002"))
    for place in (PRD, "docs/specs/kiln"):
        report = await editor.command("check", place)
        assert [each["path"] for each in report["bundles"]] == [project.path("docs/specs/kiln")]
        assert "FR-020" not in str(report)
    project.put("src/other.py", "")
    with pytest.raises(JsonRpcException, match=r"other\.py is not part of a spec"):
        await editor.command("check", "src/other.py")


async def test_trace_and_tree(project, launch):
    project.write(KIRO)
    editor = await launch()
    assert editor.uri(CRITERIA) in {item["uri"] for item in (await editor.command("trace", CRITERIA))["items"]}
    assert f'data-path="{project.path(CRITERIA)}"' in (await editor.command("trace", format="html"))["content"]
    with pytest.raises(JsonRpcException, match="no format pdf"):
        await editor.command("trace", format="pdf")
    (bundle,) = (await editor.command("tree"))["bundles"]
    assert (bundle["name"], bundle["dialect"], bundle["coverage"]) == ("kiln", "kiro", 0.8)
    assert (bundle["coverage_of"], bundle["coverage_text"]) == ("requirements", "4 of 5 requirements have tasks")
    rows = {item["id"]: (item["summary"], item["gap"]) for item in bundle["items"] if item["kind"] == "requirement"}
    assert (rows["2.1"], rows["2.2"]) == (("1 task", False), ("", True))


async def test_review_reads_the_buffer_and_saves_to_disk_or_into_an_open_file(project, launch):
    review.plan(project)
    editor = await launch()
    answer = await editor.command("review", openspec.TASKS, save=True)
    assert (answer["verdict"], answer["blocked"]) == ("OKAY", False)
    saved = project.read(review.SAVED)
    editor.open(review.SAVED)
    editor.open(openspec.TASKS)
    editor.replace(openspec.TASKS, "src/kiln.py", "src/gone.py")
    answer = await editor.command("review", openspec.CHANGE, save=True)
    assert (answer["verdict"], answer["blocked"]) == ("REJECT", True)
    assert "src/gone.py" in answer["report"]
    assert "gone.py" in editor.text(review.SAVED)
    assert project.read(review.SAVED) == saved


async def test_a_plan_outside_the_roots_follows_its_state_and_inventory(project, launch, tmp_path):
    loop.write(project)
    inventory = tmp_path / "elsewhere" / "inventory.json"
    inventory.parent.mkdir()
    inventory.write_text('{"version": 1, "agents": [{"name": "reviewer"}]}')
    editor = await launch(roots=[], settings={"plan": {"root": project.path("."), "inventory": str(inventory)}})
    editor.open(loop.NAME)
    await editor.until(lambda: editor.shown(loop.NAME, "unknown-agent"))
    assert (await editor.command("drift", loop.NAME))["verdict"] == "DRIFT"
    assert not (await editor.command("drift", loop.NAME, override="It is on its way"))["blocked"]
    assert "It is on its way" in project.read(loop.STATE_NAME)
    inventory.write_text('{"version": 1, "agents": [{"name": "doc-writer", "description": "Writes the manual."}]}')
    await editor.until(lambda: not editor.shown(loop.NAME, "unknown-agent"))
    assert "Writes the manual." in await editor.hover(loop.NAME, "doc-writer")


async def test_audit_saves_its_report_in_a_new_folder(project, launch):
    feature.built(project)
    editor = await launch()
    assert not (await editor.command("audit", ".", group="1", save=True))["blocked"]
    assert "Open findings" in project.read(feature.REPORT)


async def test_a_gate_refuses_a_broken_configuration(project, launch):
    review.plan(project).put("specloom.toml", "[rules\n")
    with pytest.raises(JsonRpcException, match=r"specloom\.toml:1"):
        await (await launch()).command("review", openspec.TASKS)


@pytest.fixture
def model(project):
    project.write(judged.LOGIN)
    chat = ChatServer()
    chat.answer = judged.spots_timeout
    yield chat
    chat.close()


async def test_judge_takes_each_missing_setting_from_the_environment(launch, model, monkeypatch):
    def flagged():
        return editor.shown(judged.PRD, "contradiction") + editor.shown(judged.DESIGN, "contradiction")

    monkeypatch.setenv("SPECLOOM_LLM_API_KEY", judged.KEY)
    editor = await launch()
    with pytest.raises(JsonRpcException, match="SPECLOOM_LLM_URL"):
        await editor.command("judge", judged.PRD)
    settings = {"specloom": {"llm": {"url": model.url, "model": "tiny", "apiKey": ""}}}
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))
    answer = await editor.command("judge", judged.PRD)
    assert (answer["verdict"], answer["blocked"]) == (None, False)
    assert judged.KEY in str(model.requests[0].headers)
    await editor.until(flagged)
    assert flagged()[0].severity == types.DiagnosticSeverity.Warning


async def test_the_judges_errors_name_the_editors_settings(launch, model):
    model.answer = lambda request: refuses(404)
    editor = await launch(settings={"llm": {"url": model.url, "model": "tiny"}})
    with pytest.raises(JsonRpcException, match=r"Check that specloom\.llm\.url is the API's base"):
        await editor.command("judge", judged.PRD)


async def test_typing_does_not_wait_for_the_judge_and_its_bar_cancels_it(launch, model):
    model.answer = model.hang
    editor = await launch(settings={"llm": {"url": model.url, "model": "tiny"}})
    editor.open(judged.TASKS)
    judging = asyncio.create_task(editor.command("judge", judged.PRD))
    await editor.until(lambda: model.requests)
    editor.replace(judged.TASKS, "FR-002", "FR-020")
    assert await editor.flagged(judged.TASKS, "unknown-reference") == ["FR-020"]
    (token,) = [each.token for each in editor.progress if each.value.get("cancellable")]
    editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    with pytest.raises(JsonRpcException) as caught:
        await judging
    assert caught.value.code == types.LSPErrorCodes.RequestCancelled


async def test_answers_from_a_run_in_a_terminal_appear(project, launch, model):
    editor = await launch()
    await editor.settle()
    done = await asyncio.to_thread(
        project.run, "judge", env={"SPECLOOM_LLM_URL": model.url, "SPECLOOM_LLM_MODEL": "tiny"}
    )
    assert done.returncode == 0, done.stderr
    await editor.until(lambda: editor.shown(judged.PRD, "contradiction") + editor.shown(judged.DESIGN, "contradiction"))


async def test_the_tree_marks_a_gap_that_a_rule_of_one_format_found(project, launch):
    shutil.copytree(REPOSITORY / "examples/openspec-plans", project.root, dirs_exist_ok=True)
    editor = await launch()
    await editor.settle()
    bundles = (await editor.command("tree"))["bundles"]
    gaps = {
        each["name"]: sum(item["gap"] for item in each["items"] if item["kind"] == "requirement") for each in bundles
    }
    assert (gaps["renew-loans"], gaps["overdue-reminders"]) == (1, 0)
