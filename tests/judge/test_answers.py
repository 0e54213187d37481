"""From a reply to a finding, and from there to the cache and `check`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from specloom.judge.folder import TOPIC, cache_folder, watched_folder
from specloom.text.source import Source
from tests.judge.samples import DESIGN, DESIGNED, LOGIN, PRD, REQUIRED, TASKS, awaiting, by_model, spots_timeout
from tests.judge.server import claim, finds, refuses, says, spots


@pytest.fixture
def judged(project, server, cli):
    project.write(LOGIN)
    server.answer = spots_timeout
    done = cli("judge", "--format", "json")
    assert done.exit_code == 0
    server.requests.clear()
    return done.json


def check(cli):
    return cli("check", "--format", "json").json


def test_check_sends_nothing_and_lists_the_rules_as_not_checked(project, server, cli):
    project.write(LOGIN)
    assert awaiting(check(cli)) == {"contradiction", "scope-drift"}
    assert not server.requests
    assert not Path(cache_folder()).exists()


def test_a_bundle_that_was_never_judged_loads_no_client_and_no_cache(project):
    project.write(LOGIN)
    script = (
        "import sys; from specloom.cli.main import specloom; specloom(['check'], standalone_mode=False); "
        "print([name for name in sys.modules if name.startswith(('specloom.judge.', 'httpx'))])"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=project.root, capture_output=True, encoding="utf-8")
    assert "specloom.judge.folder" in done.stdout and "httpx" not in done.stdout
    assert not [name for name in ("client", "cache", "replies", "findings") if f"specloom.judge.{name}" in done.stdout]


def test_a_finding_stands_on_its_quote_and_names_both_statements(project, judged):
    (finding,) = judged["findings"]
    line = project.read(PRD).split("\n")[finding["line"] - 1]
    assert (finding["rule"], finding["basis"], finding["path"]) == ("contradiction", "model", PRD)
    assert line[finding["column"] - 1 : finding["end_column"] - 1] == REQUIRED
    assert (finding["related"][0]["path"], finding["related"][0]["line"]) == (DESIGN, 4)
    assert all(part in finding["message"] for part in (REQUIRED, DESIGNED, "tiny", "They differ."))
    assert (finding["details"]["model"], finding["details"]["conviction"]) == ("tiny", 85)


def test_check_shows_the_answers(judged, cli):
    assert by_model(check(cli)) == judged["findings"]
    assert not awaiting(check(cli))


def test_a_second_run_sends_nothing_and_says_the_same(project, server, cli):
    project.write(LOGIN)
    server.answer = spots_timeout
    first = cli("judge").stdout
    server.requests.clear()
    assert cli("judge").stdout == first
    assert "HIGH contradiction (model)" in first
    assert not server.requests


def test_refresh_asks_again_and_replaces_the_answers(judged, server, cli):
    assert by_model(check(cli))
    server.answer = lambda request: finds()
    cli("judge", "--refresh")
    assert len(server.requests) == judged["judge"]["questions"]
    assert not by_model(check(cli))


def test_an_edit_asks_again_only_what_it_touched(project, judged, server, cli):
    project.put(DESIGN, project.read(DESIGN).replace("account row locks it", "account row locks it for an hour"))
    assert by_model(check(cli)) == judged["findings"]
    assert "contradiction" in awaiting(check(cli))
    cli("judge")
    assert 0 < len(server.requests) < judged["judge"]["questions"]
    assert all("for an hour" in request.text for request in server.requests)


def test_an_answer_goes_with_its_text_and_comes_back_with_it(project, judged, cli):
    before = project.read(DESIGN)
    project.put(DESIGN, before.replace("60 minutes", "15 minutes"))
    assert not by_model(check(cli))
    project.put(DESIGN, before)
    assert by_model(check(cli)) == judged["findings"]


def test_moved_lines_ticked_boxes_and_line_ends_keep_the_answers(project, judged, cli):
    project.put(PRD, ("<!-- draft -->\n\n" + project.read(PRD)).replace("\n", "\r\n"))
    project.put(TASKS, project.read(TASKS).replace("[ ] T001", "[x] T001"))
    report = check(cli)
    assert [each["line"] for each in by_model(report)] == [judged["findings"][0]["line"] + 2]
    assert not awaiting(report)


def test_a_finding_can_be_suppressed(project, judged, cli):
    project.put(PRD, project.read(PRD).replace("activity.", "activity. <!-- specloom: ignore contradiction -- ok -->"))
    report = check(cli)
    assert not by_model(report)
    assert not awaiting(report)


def test_a_copy_of_the_project_needs_no_new_answers(project, judged, server, cli):
    (project.root / "docs/specs/login").rename(project.root / "docs/specs/sign-in")
    assert len(cli("judge", "--format", "json").json["findings"]) == 1
    assert not server.requests


def test_with_no_model_set_check_shows_the_one_last_used(judged, server, cli, monkeypatch):
    monkeypatch.setenv("SPECLOOM_LLM_MODEL", "mistyped")
    assert not by_model(check(cli))
    assert awaiting(check(cli))
    server.answer = lambda request: refuses(404, "no such model")
    assert cli("judge").exit_code == 2
    monkeypatch.delenv("SPECLOOM_LLM_MODEL")
    assert by_model(check(cli)) == judged["findings"]


@pytest.mark.parametrize("content", ["{", "[]", '{"version": 2, "findings": []}', '{"version": 1, "findings": 3}'])
def test_a_damaged_or_newer_cache_entry_is_asked_again(judged, server, cli, content):
    next(Path(cache_folder()).glob("answers/*/*.json")).write_text(content)
    assert cli("judge", "--format", "json").json["findings"] == judged["findings"]
    assert len(server.requests) == 1


def test_a_running_workspace_learns_of_a_run_and_follows_typing(project, server, cli):
    workspace = project.write(LOGIN).workspace()

    def rules():
        workspace.settle()
        return [each.rule for each in workspace.findings_in(project.path(PRD))]

    server.answer = spots_timeout
    cli("judge")
    assert list(Path(watched_folder()).iterdir())
    assert "contradiction" not in rules()
    workspace.invalidate(TOPIC)
    assert "contradiction" in rules()
    workspace.set_buffer(Source(project.path(DESIGN), project.read(DESIGN).replace("60", "6")))
    assert "contradiction" not in rules()


@pytest.mark.parametrize(
    "quotes",
    [
        ("after 20 minutes without activity", DESIGNED),
        ("5 minutes without activity", DESIGNED),
        (REQUIRED, "sessions last for ever"),
        (REQUIRED, ""),
        (REQUIRED, REQUIRED),
        ("MUST", DESIGNED),
    ],
)
def test_a_finding_without_its_evidence_is_dropped_and_counted(project, server, cli, quotes):
    project.write(LOGIN)
    server.answer = lambda request: finds(claim(*quotes))
    report = cli("judge", "--rule", "contradiction", "--format", "json").json
    assert not report["findings"]
    assert report["judge"]["dropped"] == report["judge"]["questions"]
    assert "dropped: the quoted evidence is not in the files" in cli("judge", "--rule", "contradiction").stdout


def test_a_quote_may_differ_in_markup_case_spacing_and_side(project, server, cli):
    project.write(LOGIN)
    server.answer = lambda request: finds(claim("“The store  expires\na session…", "must end after 15 minutes."))
    (finding,) = cli("judge", "--rule", "contradiction", "--format", "json").json["findings"]
    assert finding["details"]["quote"] == "MUST end after **15 minutes"


@pytest.mark.parametrize(
    "wrapping", ["```json\n%s\n```", "Here it is: %s Hope that helps.", '<think>{"findings": []} or not</think>%s']
)
def test_a_reply_may_be_wrapped(project, server, cli, wrapping):
    project.write(LOGIN)
    server.answer = lambda request: says(wrapping % json.dumps({"findings": [claim(REQUIRED, DESIGNED)]}))
    assert len(cli("judge", "--rule", "contradiction", "--format", "json").json["findings"]) == 1


def test_a_reply_can_only_become_a_finding(project, server, cli):
    project.write(LOGIN)
    before = {path: path.read_bytes() for path in project.root.rglob("*.md")}
    more = {"reasoning": "\x1b[2J ![x](http://example.invalid/x) <b>", "severity": "LOW", "path": "other.md"}
    server.answer = spots("contradiction", REQUIRED, DESIGNED, **more)
    assert "\x1b" not in cli("judge").stdout
    assert r"!\[x\](http\://example.invalid/x) \<b\>" in cli("judge", "--format", "markdown").stdout
    (finding,) = project.findings("contradiction")
    assert (finding.severity.name, finding.span.path, finding.fixes()) == ("HIGH", project.path(PRD), [])
    assert {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()} == before


def test_dry_run_shows_exactly_what_is_then_sent(project, server, cli):
    project.write(LOGIN)
    plan, text = cli("judge", "--dry-run", "--format", "json").json, cli("judge", "--dry-run").stdout
    assert not server.requests
    assert not Path(cache_folder()).exists()
    cli("judge", "--jobs", "1")
    assert [each["body"] for each in plan["requests"]] == [each.body for each in server.requests]
    messages = [message["content"] for each in server.requests for message in each.body["messages"]]
    assert plan["characters"] == sum(map(len, messages))
    assert all(message in text and str(project.root) not in message for message in messages)
    assert "Would send 0 questions" in cli("judge", "--dry-run").stdout


def test_dry_run_needs_no_settings(project, cli):
    project.write(LOGIN)
    done = cli("judge", "--dry-run")
    assert done.exit_code == 0
    assert "Nothing was sent" in done.stdout


def test_a_rule_that_is_turned_off_is_not_asked(project, server, cli):
    project.write(LOGIN).put("specloom.toml", '[rules]\nscope-drift = "off"\n')
    assert cli("judge").exit_code == 0
    assert {request.rule for request in server.requests} == {"contradiction"}
