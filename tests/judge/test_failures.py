"""Everything that a server can do wrong."""

import logging
import signal
import subprocess
import sys
import threading
import time
from dataclasses import replace
from email.utils import formatdate
from pathlib import Path
from threading import Event

import pytest

from specloom import judging
from specloom.gates.base import GateRequest
from specloom.judge.folder import cache_folder
from specloom.model.findings import UserError
from specloom.workspace.targets import options_from_environment
from tests.judge.samples import DESIGNED, KEY, LOGIN, ON_DOCUMENTS, PRD, REQUIRED, awaiting, spots_timeout
from tests.judge.server import ChatServer, Reply, finds, refuses, says, spots

OTHERS = "abcd"


@pytest.fixture(autouse=True)
def login(project):
    project.write(LOGIN)


@pytest.fixture
def several(project):
    """More bundles, so that a run has several requests."""
    for name in OTHERS:
        project.write(LOGIN.replace("/login/", f"/more-{name}/").replace("monthly", f"yearly {name}"))


def cached():
    return [path.read_text() for path in Path(cache_folder()).glob("answers/*/*.json")]


def after(server, number, later):
    """Answers so many requests well."""
    return lambda request: finds() if len(server.requests) <= number else later(request)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("URL", "", "No language model is set up"),
        ("MODEL", "", "No model is chosen"),
        ("URL", "127.0.0.1/v1", "no http or https address"),
        ("API_KEY", f"{KEY}\nx", "line break"),
        ("TIMEOUT", "soon", "SPECLOOM_LLM_TIMEOUT"),
        pytest.param("JOBS", "9" * 400, "SPECLOOM_LLM_JOBS", id="endless"),
    ],
)
def test_bad_settings_send_nothing(server, cli, monkeypatch, name, value, message):
    monkeypatch.setenv(f"SPECLOOM_LLM_{name}", value)
    done = cli("judge")
    assert (done.exit_code, done.stdout, server.requests) == (2, "", [])
    assert message in done.stderr
    assert KEY not in done.stderr


def test_a_password_in_the_address_is_refused_unseen(server, cli, monkeypatch):
    monkeypatch.setenv("SPECLOOM_LLM_URL", server.url.replace("//", "//me:hunter2@"))
    done = cli("judge")
    assert (done.exit_code, server.requests) == (2, [])
    assert "hunter2" not in done.output


def test_the_repository_cannot_give_the_address(project, server, cli, monkeypatch):
    monkeypatch.delenv("SPECLOOM_LLM_URL")
    project.put(".env", f"SPECLOOM_LLM_URL={server.url}\n")
    project.put("specloom.toml", f'[llm]\nurl = "{server.url}"\n')
    assert cli("judge").exit_code == 2
    assert not server.requests


@pytest.mark.parametrize("ending", ["", "/v1/", "/v1/chat/completions"])
def test_the_address_may_be_given_in_several_forms(server, cli, monkeypatch, ending):
    monkeypatch.setenv("SPECLOOM_LLM_URL", server.url.removesuffix("/v1") + ending)
    assert cli("judge").exit_code == 0
    assert {request.path for request in server.requests} == {"/v1/chat/completions"}
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"


def test_a_name_that_is_no_spec_is_an_error(server, cli):
    done = cli("judge", "missing")
    assert done.exit_code == 2
    assert "No spec found for missing" in done.stderr


@pytest.mark.parametrize(
    ("reply", "message", "requests"),
    [
        (refuses(401, f"Incorrect key {KEY[:12]}***"), "refused the API key (401)", 1),
        (refuses(403), "refused the API key (403)", 1),
        (refuses(404, "model 'tiny' not found"), "model 'tiny' not found", 1),
        (refuses(429, "quota", Retry_After="3600"), "asks for a wait of 3600 s", 1),
        (refuses(500, f"crashed on Bearer {KEY}"), "answered 500 (crashed on Bearer [key]), 4 times", 12),
        (refuses(418, "teapot"), "answered 418 (teapot)", 3),
        (says("Hello"), "gave two bad replies", 6),
        (Reply(f"<html>{KEY}</html>"), "no chat completion", 3),
        (Reply({"choices": []}), "no chat completion", 3),
        (Reply("x" * 2_100_000), "The reply is larger than", 3),
        (replace(finds(), is_cut=True), "The connection broke", 12),
    ],
)
def test_a_failing_server_stops_the_run(several, server, cli, reply, message, requests):
    server.answer = lambda request: reply
    done = cli("judge", "--jobs", "1", "--format", "json")
    assert (done.exit_code, len(server.requests)) == (2, requests)
    assert message in done.stderr
    assert KEY[:12] not in done.output
    assert awaiting(done.json) == ON_DOCUMENTS
    assert not cached()


def test_a_dead_server(server, cli):
    server.close()
    done = cli("judge", "--format", "json")
    assert done.exit_code == 2
    assert f"Could not connect to {server.url}" in done.stderr
    assert awaiting(done.json) == ON_DOCUMENTS


def test_a_silent_server_times_out(server, cli):
    server.answer = server.hang
    done = cli("judge", "--timeout", "0.2", "--format", "json")
    assert done.exit_code == 2
    assert "timed out after 0.2 s" in done.stderr
    assert awaiting(done.json) == ON_DOCUMENTS


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (says('{"findings": [', "length"), "cut off"),
        (says('{"findings": []}', "length"), "cut off"),
        (says('{"findings": [{"rule": "x"'), "malformed"),
        (says("Looks fine to me."), "malformed"),
        (says(None), "malformed: it is empty"),
        (says('{"findings": "none"}'), "malformed"),
        (says('{"findings": [{"problem": "They differ"}]}'), "no quote"),
        (says('{"a":' * 50_000), "malformed"),
        (refuses(400, "This model's maximum context length is 512 tokens"), "prompt is too long"),
        (refuses(400, "request (900 tokens) exceeds the available context size (512 tokens)"), "prompt is too long"),
        (Reply("", 413), "prompt is too long"),
    ],
)
def test_a_failed_request_stays_not_checked_and_the_rest_are_kept(several, server, cli, reply, message):
    server.answer = lambda request: reply if "monthly" in request.text else spots_timeout(request)
    done = cli("judge", "--format", "json")
    (failure,) = done.json["judge"]["failures"]
    assert (done.exit_code, len(done.json["findings"])) == (0, len(OTHERS))
    assert message in failure["reason"]
    assert awaiting(cli("check", "--format", "json").json) == ON_DOCUMENTS
    server.requests.clear()
    server.answer = spots_timeout
    assert not awaiting(cli("judge", "--format", "json").json)
    assert ["monthly" in request.text for request in server.requests] == [True]


def test_a_run_with_no_answer_at_all_fails(server, cli):
    server.answer = lambda request: says("Hello")
    assert cli("judge").exit_code == 2


def test_answers_received_before_a_failure_are_kept(several, server, cli):
    server.answer = after(server, 2, lambda request: refuses(401))
    assert cli("judge", "--jobs", "1").exit_code == 2
    server.answer = spots_timeout
    assert cli("judge", "--format", "json").json["judge"]["cached"] == 2


@pytest.mark.parametrize("header", [lambda: "1", lambda: formatdate(time.time() + 2, usegmt=True)])
def test_retry_after_is_respected(server, cli, header):
    server.answer = lambda request: refuses(429, Retry_After=header()) if len(server.requests) == 1 else finds()
    assert not awaiting(cli("judge", "--format", "json").json)
    first, second = server.requests[:2]
    assert second.body == first.body
    assert second.time - first.time >= 0.95


@pytest.mark.parametrize("reply", [refuses(503, "loading"), replace(finds(), is_cut=True)])
def test_a_passing_fault_is_retried(server, cli, reply):
    server.answer = lambda request: reply if len(server.requests) <= 2 else finds()
    assert not awaiting(cli("judge", "--format", "json").json)


@pytest.mark.parametrize(
    ("is_refused", "refusal", "extra"),
    [
        (lambda body: "json_schema" in body.get("response_format", {}), refuses(400, "json_schema is unknown"), 1),
        (lambda body: "response_format" in body, refuses(500, "response_format is not supported"), 2),
        (lambda body: "response_format" in body, refuses(422, "Unexpected field"), 2),
        (lambda body: "maxLength" in str(body), refuses(400, "In response_format, maxLength is not permitted"), 1),
        (lambda body: "max_tokens" in body, refuses(400, "Use 'max_completion_tokens' instead"), 1),
        (lambda body: "temperature" in body, refuses(400, "'temperature' does not support 0"), 1),
        (lambda body: len(body["messages"]) > 1, refuses(400, "System role not supported"), 1),
    ],
)
def test_a_refused_field_is_left_out_from_then_on(several, server, cli, is_refused, refusal, extra):
    server.answer = lambda request: refusal if is_refused(request.body) else spots_timeout(request)
    report = cli("judge", "--format", "json").json
    assert len(report["findings"]) == 1 + len(OTHERS)
    assert len(server.requests) == report["judge"]["questions"] + extra


def test_a_redirect_is_not_followed(server, cli):
    other = ChatServer()
    server.answer = lambda request: refuses(307, Location=f"{other.url}/chat/completions?key={KEY}")
    done = cli("judge")
    other.close()
    assert (done.exit_code, other.requests) == (2, [])
    assert f"redirects to {other.url}" in done.stderr
    assert KEY not in done.output


def test_a_local_server_is_not_reached_through_a_proxy(server, cli, monkeypatch):
    proxy = ChatServer()
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HTTP_PROXY", "http_proxy"):
        monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
    done = cli("judge")
    proxy.close()
    assert (done.exit_code, proxy.requests) == (0, [])


def test_an_echoed_key_reaches_no_log_cache_or_message(server, cli, caplog):
    caplog.set_level(logging.DEBUG)
    echo = spots("contradiction", REQUIRED, DESIGNED, message=f"I was given {KEY}")
    server.answer = lambda request: replace(echo(request), headers={"X-Echo": KEY})
    said = cli("judge", "--dry-run", "--format", "json").output + cli("judge", "--format", "json").output
    assert "I was given [key]" in said
    assert KEY not in said + caplog.text + "".join(cached())


def test_no_more_requests_run_at_once_than_allowed(several, server, cli):
    server.answer = lambda request: time.sleep(0.1) or finds()
    cli("judge", "--jobs", "2")
    assert server.most_at_once == 2


def test_a_cache_that_cannot_be_written(project, server, cli, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", project.path(PRD))
    done = cli("judge")
    assert (done.exit_code, len(server.requests)) == (2, 1)
    assert "Could not save an answer" in done.stderr


def from_editor(project, **arguments):
    project.options = options_from_environment()
    request = GateRequest(project.path("docs"), project.path("."), surface="editor")
    return judging.judge(project.workspace(), request, **{"progress": lambda *_: None, "cancel": Event(), **arguments})


def test_the_editor_gets_progress_and_a_report(project, several, server):
    server.answer, steps = spots_timeout, []
    result = from_editor(project, progress=lambda *step: steps.append(step))
    assert steps == [(done, len(server.requests)) for done in range(len(server.requests) + 1)]
    assert "HIGH contradiction" in result.report
    assert not result.blocked


def test_the_editor_gets_an_error_that_names_the_cause(project, server):
    server.answer = lambda request: refuses(401)
    with pytest.raises(UserError, match="refused the API key"):
        from_editor(project)


def test_cancelling_drops_the_requests_in_flight_and_keeps_the_answers(project, several, server):
    cancel = threading.Event()
    server.answer = after(server, 1, lambda request: cancel.set() or server.hang())
    assert "Cancelled" in from_editor(project, cancel=cancel).report
    assert len(cached()) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="SIGINT cannot be sent to one process")
def test_an_interrupt_keeps_the_answers(project, several, server):
    waiting = threading.Event()
    server.answer = after(server, 1, lambda request: waiting.set() or server.hang())
    with subprocess.Popen(
        [sys.executable, "-m", "specloom", "judge"],
        cwd=project.root,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
    ) as process:
        assert waiting.wait(60)
        process.send_signal(signal.SIGINT)
        assert "Cancelled" in process.communicate(timeout=30)[0]
    assert (process.returncode, len(cached())) == (130, 1)


def test_a_refresh_that_gets_no_answer_fails_and_keeps_the_old_ones(server, cli):
    server.answer = spots_timeout
    cli("judge")
    server.answer = lambda request: says("Hello")
    done = cli("judge", "--refresh", "--format", "json")
    assert (done.exit_code, len(done.json["findings"])) == (2, 1)
