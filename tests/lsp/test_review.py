"""A model's review, live in the editor."""

import asyncio
import json
import sys

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.judge.samples import DESIGN, DESIGNED, LOGIN, PRD, REPORT, TASKS
from tests.judge.server import claim

REPLY = {
    "findings": [
        claim(("design.md", DESIGNED, DESIGNED.replace("60", "15")), ("prd.md", "without activity")),
        REPORT | {"conviction": 69},
    ],
    "links": [{"requirement": "FR-003", "tasks": ["T003"]}],
}
OWN = {"name": "Editor's", "maxInputTokens": 50_000}


async def with_model(project, launch, answer, **keywords):
    project.write(LOGIN)
    editor = await launch(**keywords)
    editor.client.feature("specloom/askModel")(answer)
    for name in (PRD, DESIGN, TASKS):
        editor.open(name)
    return editor


@pytest.fixture
async def editor(project, launch):
    editor = await with_model(project, launch, lambda params: {"text": json.dumps(REPLY)})
    await editor.command("judge", PRD, editorModel=OWN)
    await editor.until(lambda: editor.shown(DESIGN, "contradiction"))
    return editor


async def lenses(editor, name):
    return [each.command.title for each in await editor.ask("codeLens", name)]


async def test_the_editors_own_model_gives_a_warning_and_a_hint(editor):
    (warning,), (hint,) = editor.shown(DESIGN, "contradiction"), editor.shown(PRD, "uncovered-behaviour")
    assert (warning.severity, hint.severity) == (types.DiagnosticSeverity.Warning, types.DiagnosticSeverity.Hint)
    assert "according to Editor's" in warning.message
    assert (await lenses(editor, TASKS))[0] == "reviewed"


async def test_a_replacement_clears_the_finding_and_the_lens_counts_the_change(editor):
    await editor.act(DESIGN, "60 minutes", "Replace")
    assert "after 15 minutes." in editor.text(DESIGN)
    assert await editor.flagged(DESIGN, "contradiction") == []
    assert (await lenses(editor, PRD))[0] == "1 passage changed since the review"
    assert (await editor.command("tree"))["bundles"][0]["review"] == "1 passage changed since the review"


async def test_dismiss_is_remembered_by_the_next_server(editor, launch):
    (finding,) = [each for each in (await editor.command("check"))["findings"] if each["rule"] == "contradiction"]
    (action,) = [each for each in await editor.actions(DESIGN, "60 minutes") if each.title == "Dismiss this finding"]
    assert finding["details"]["id"] in str(action.command)
    await editor.command("dismiss", DESIGN, id=finding["details"]["id"])
    await editor.until(lambda: not editor.shown(DESIGN, "contradiction"))
    rules = [each["rule"] for each in (await (await launch()).command("check"))["findings"]]
    assert ("contradiction" in rules, "uncovered-behaviour" in rules) == (False, True)


async def test_links_show_as_the_models_and_cite_writes_them(editor):
    assert "(by the model)" in await editor.hover(PRD, "FR-003")
    assert "1 task (by the model)" in await lenses(editor, PRD)
    await editor.act(TASKS, "Google", "Cite FR-003 in T003", only=["refactor"])
    assert "Google button (FR-003)" in editor.text(TASKS)
    assert "by the model" not in await editor.hover(PRD, "FR-003")


async def test_saving_needs_no_model(project, editor):
    report = (await editor.command("judge", PRD, save=True))["report"]
    assert "Saved .specloom/reviews/" in report and "nothing was sent" in report
    assert "They differ" in project.read(".specloom/reviews/docs--specs--login.json")


async def test_a_command_in_the_settings_comes_before_the_editors_model(project, launch):
    asked, command = [], [sys.executable, "-c", f"print({json.dumps(REPLY | {'model': 'piped'})!r})"]
    editor = await with_model(
        project, launch, lambda params: asked.append(params), settings={"llm": {"command": command}}
    )
    assert "according to piped" in (await editor.command("judge", PRD, editorModel=OWN))["report"]
    assert not asked


async def test_the_editors_refusal_is_passed_on(project, launch):
    def refuse(params):
        raise JsonRpcException("You did not allow it", -32803)

    editor = await with_model(project, launch, refuse)
    with pytest.raises(JsonRpcException, match="You did not allow it"):
        await editor.command("judge", PRD, editorModel=OWN)


async def test_a_request_that_times_out_is_cancelled_in_the_editor(project, launch):
    ended = []

    async def hang(params):
        try:
            await asyncio.sleep(60)
        finally:
            ended.append(True)

    editor = await with_model(project, launch, hang, settings={"llm": {"timeout": 0.3}})
    with pytest.raises(JsonRpcException, match=r"Raise specloom\.llm\.timeout"):
        await editor.command("judge", PRD, editorModel=OWN)
    await editor.until(lambda: ended)
