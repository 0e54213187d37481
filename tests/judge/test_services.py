"""How particular services answer, from their own documentation."""

import json
from dataclasses import replace

import pytest

from tests.judge.samples import ON_DOCUMENTS, awaiting, spots_timeout
from tests.judge.server import Reply, finds, refuses, says

CUT_OFF = says('{"findings": [', "length")
OUTPUT_LIMIT = refuses(400, "Could not finish the message because max_tokens or model output limit was reached.")


def limits(server):
    return [request.body["max_tokens"] for request in server.requests]


def with_usage(reply, **usage):
    return replace(reply, body=reply.body | {"usage": usage})


def first(server, reply):
    server.answer = lambda request: reply if len(server.requests) == 1 else spots_timeout(request)


@pytest.mark.parametrize("cut", [CUT_OFF, OUTPUT_LIMIT])
def test_the_limit_on_tokens_is_raised_for_a_model_that_thinks_at_length(server, carrier, cli, cut):
    server.answer = lambda request: cut if request.body["max_tokens"] < 25_000 else spots_timeout(request)
    assert (cli("judge").exit_code, limits(server)) == (0, [16_000, 32_000])
    assert server.requests[-1].body["response_format"]["type"] == "json_schema"


@pytest.mark.parametrize(("flags", "tried"), [((), [16_000, 32_000, 64_000]), (("--max-tokens", "500"), [500])])
def test_raising_it_ends_and_a_limit_of_the_users_stands(server, carrier, cli, flags, tried):
    server.answer = lambda request: CUT_OFF
    assert "Raise SPECLOOM_LLM_MAX_TOKENS" in cli("judge", *flags).stderr
    assert limits(server) == tried


def test_it_is_lowered_for_a_model_that_writes_less(server, carrier, cli):
    first(server, refuses(400, "max_tokens is too large: 16000. This model supports at most 8192 completion tokens"))
    assert (cli("judge").exit_code, limits(server)) == (0, [16_000, 8000])


def test_geminis_wait_is_read_from_the_body(server, carrier, cli):
    details = [{"@type": "google.rpc.QuotaFailure"}, {"@type": "google.rpc.RetryInfo", "retryDelay": "1s"}]
    first(server, Reply([{"error": {"code": 429, "message": "Quota exceeded", "details": details}}], 429))
    assert cli("judge").exit_code == 0
    assert server.requests[1].time - server.requests[0].time >= 0.95


@pytest.mark.parametrize(
    "body",
    [
        {"error": {"code": 502, "message": "Provider disconnected"}},
        {"choices": [{"message": {"content": "{"}, "finish_reason": "error", "error": {"code": 502, "message": "x"}}]},
    ],
)
def test_a_failure_that_comes_with_200_is_tried_again(server, carrier, cli, body):
    first(server, Reply(body))
    assert (cli("judge").exit_code, carrier.rules()) == (0, ["contradiction"])
    assert server.requests[0].body == server.requests[1].body


def test_a_providers_own_words_choose_the_fallback(server, carrier, cli):
    raw = json.dumps({"error": {"message": "'temperature' does not support 0"}})
    first(server, Reply({"error": {"code": 400, "message": "Provider returned error", "metadata": {"raw": raw}}}, 400))
    assert cli("judge").exit_code == 0
    assert set(server.requests[0].body) - set(server.requests[1].body) == {"temperature"}


@pytest.mark.parametrize(
    ("reply", "message", "stops"),
    [
        (Reply({"error": {"message": "Blocked", "metadata": {"reasons": ["violence"]}}}, 403), "violence", False),
        (Reply({"error": {"message": "Filtered", "code": "content_filter"}}, 400), "content filter", False),
        (says(None, "content_filter"), "content filter", False),
        (Reply({"choices": [{"message": {"content": None, "refusal": "I cannot"}}]}), "refused to answer", False),
        (refuses(400, "API key not valid. Please pass a valid API key."), "refused the API key (400)", True),
        (refuses(402, "Insufficient credits"), "no credit left", True),
    ],
)
def test_a_refusal_is_sent_once_and_named(server, carrier, cli, reply, message, stops):
    server.answer = lambda request: reply
    done = cli("judge", "--format", "json")
    assert (done.exit_code, len(server.requests), bool(done.json["judge"]["stopped"])) == (2, 1, stops)
    assert message in done.stderr


def test_an_answer_to_a_prompt_that_was_silently_cut_is_not_kept(server, carrier, cli):
    server.answer = lambda request: with_usage(finds(), prompt_tokens=256)
    assert "the server cut it to 256 tokens" in cli("judge").stderr
    assert awaiting(carrier.check()) == ON_DOCUMENTS
    server.answer = lambda request: with_usage(finds(), prompt_tokens=len(str(request.body["messages"])) // 5)
    assert cli("judge").exit_code == 0


@pytest.mark.parametrize(
    "too_long",
    [
        with_usage(finds(), prompt_tokens=8192),
        with_usage(CUT_OFF, prompt_tokens=8100, completion_tokens=92),
        refuses(400, "request (20750 tokens) exceeds the available context size (8192 tokens)"),
    ],
)
def test_a_bundle_is_split_to_the_context_that_the_server_tells_of(project, server, carrier, cli, too_long):
    notes = "".join(f"- Note {number} says very little about it all.\n" for number in range(1500))
    project.put("docs/specs/login/research.md", notes)
    server.answer = lambda request: too_long if len(request.text) > 25_000 else spots_timeout(request)
    done = cli("judge")
    assert (done.exit_code, carrier.rules(), awaiting(carrier.check())) == (0, ["contradiction"], set())
    assert "does not fit 8,1" in done.stdout


@pytest.mark.parametrize(("longest", "code"), [(12_000, 0), (0, 2)])
def test_parts_shrink_while_the_text_has_more_tokens_than_reckoned(project, server, carrier, cli, longest, code):
    project.put("docs/specs/login/research.md", "".join(f"- Note {number} says little.\n" for number in range(1500)))
    too_long = refuses(400, "request (9194 tokens) exceeds the available context size (8192 tokens)")
    server.answer = lambda request: too_long if len(request.text) > longest else spots_timeout(request)
    done = cli("judge", "--max-tokens", "500")
    assert (done.exit_code, awaiting(carrier.check())) == (code, ON_DOCUMENTS if code else set())
    assert ("too long" in done.stderr) == bool(code)
