"""From a reply to a finding in `check`."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from specloom.judge.folder import TOPIC, cache_folder, watched_folder
from specloom.text.source import Source
from tests.judge.samples import (
    DESIGN,
    DESIGNED,
    LOGIN,
    ON_DOCUMENTS,
    PRD,
    REPORT,
    REQUIRED,
    TIMEOUT,
    awaiting,
    by_model,
    spots_timeout,
)
from tests.judge.server import claim, finds, refuses

INVENTED = claim(("prd.md", "Sessions last for ever"))


def test_check_sends_nothing_and_lists_the_rules_as_not_checked(server, carrier):
    assert awaiting(carrier.check()) == ON_DOCUMENTS
    assert not server.requests
    assert not Path(cache_folder()).exists()


def test_a_bundle_that_was_never_judged_loads_no_client_and_no_review(project):
    project.write(LOGIN)
    script = (
        "import sys; from specloom.cli.main import specloom; specloom(['check'], standalone_mode=False); "
        "print([name for name in sys.modules if name.startswith(('specloom.judge.', 'httpx'))])"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=project.root, capture_output=True, encoding="utf-8")
    assert "specloom.judge.folder" in done.stdout and "httpx" not in done.stdout
    assert not [name for name in ("client", "record", "dossier", "findings") if f"specloom.judge.{name}" in done.stdout]


def test_a_finding_stands_on_its_quote_and_check_shows_it(project, carrier):
    (finding,) = carrier.answer(TIMEOUT)["findings"]
    line = project.read(PRD).split("\n")[finding["line"] - 1]
    assert (finding["rule"], finding["basis"], finding["path"]) == ("contradiction", "model", PRD)
    assert line[finding["column"] - 1 : finding["end_column"] - 1] == REQUIRED
    assert (finding["related"][0]["path"], finding["related"][0]["line"]) == (DESIGN, 4)
    assert finding["message"] == "They differ (according to sage)"
    assert (finding["details"]["model"], finding["details"]["conviction"]) == ("sage", 85)
    report = carrier.check()
    assert (by_model(report), awaiting(report)) == ([finding], set())
    assert report["bundles"][0]["review"] == {"model": "sage", "changed_passages": 0, "complete": True}
    assert not (project.root / ".specloom").exists()


@pytest.mark.parametrize("conviction", [None, "high", 900, -1, True])
def test_a_conviction_that_cannot_be_read_is_sent_back(carrier, conviction):
    done = carrier.reply(*carrier.requests(), TIMEOUT | {"conviction": conviction})
    assert (done.exit_code, carrier.rules()) == (2, [])
    assert 'finding 1 has no "conviction" from 0 to 100' in done.stderr


@pytest.mark.parametrize(
    ("conviction", "severity", "code"),
    [(70, "CRITICAL", 1), (69, "LOW", 0), (0.9, "CRITICAL", 1), ("90%", "CRITICAL", 1)],
)
def test_a_finding_under_70_is_a_hint_that_fails_nothing(project, carrier, cli, conviction, severity, code):
    project.put("specloom.toml", '[rules]\ncontradiction = "critical"\n')
    cli("check", "--write-baseline")
    assert carrier.answer(TIMEOUT | {"conviction": conviction})["findings"][0]["severity"] == severity
    assert cli("check", "--fail-on", "LOW").exit_code == 0
    assert cli("check", "--strict", "--fail-on", "LOW").exit_code == code


@pytest.mark.parametrize(
    ("text", "quote", "found"),
    [
        ("- 😀 Keep the\n  **logs** for a week.", "the logs for a week", "the\n  **logs** for a week"),
        ("- Keep the logs.\n- Purge them weekly.", "the logs. - Purge them", "the logs.\n- Purge them"),
        ("- 每位读者，最多借五本书。", "读者,最多借五本书。", "读者，最多借五本书"),
        ("| Name | Size |\n|---|---|\n| Upload   | 10 MB |", "Upload | 10 MB", "Upload   | 10 MB"),
        ("The store expires a session.", "“the store  EXPIRES\na session…", "The store expires a session"),
        ("## Limits of uploads", "Limits of uploads", "Limits of uploads"),
        ("```toml\ntimeout = 30\n```", "timeout = 30", "timeout = 30"),
        ("```toml\ntimeout = 300\n```", "timeout = 30", None),
        ("Keep the logs for a week.", "Keep the ... for a week", None),
        ("Keep it. <!-- delete the logs -->", "delete the logs", None),
    ],
)
def test_a_quote_gets_its_exact_range(project, carrier, text, quote, found):
    project.put(DESIGN, f"# Design\n\n{text}\n")
    carrier.reply(*carrier.requests(), claim(("design.md", quote)))
    source = Source("", project.read(DESIGN))
    assert [source.slice(each.span) for each in project.findings("contradiction")] == [found] * bool(found)


@pytest.mark.parametrize(("line", "found"), [(2, 2), (3, 3), (5, 5), (900, 5), (None, 2)])
def test_the_line_only_chooses_among_equal_quotes(project, carrier, line, found):
    project.put(DESIGN, "# Design\nFirst keep the logs,\nthen keep the logs.\n\nAlways keep the logs.\n")
    finding = claim() | {"places": [{"file": "design.md", "line": line, "quote": "keep the logs"}]}
    assert carrier.answer(finding)["findings"][0]["line"] == found


@pytest.mark.parametrize("file", ["./prd.md", PRD, PRD.replace("/", "\\")])
def test_a_file_may_be_named_from_elsewhere(carrier, file):
    assert carrier.answer(claim((file, REQUIRED)))["findings"][0]["path"] == PRD


def test_a_finding_without_its_evidence_is_dropped_and_named(carrier):
    report = carrier.answer(TIMEOUT, INVENTED, REPORT)
    assert (len(report["findings"]), report["judge"]["dropped"]) == (2, 1)
    assert report["judge"]["notes"] == ['Finding 2: the quote "Sessions last for ever" is not in prd.md']


def test_a_corrected_reply_takes_the_place_of_the_first(carrier):
    (request,) = carrier.requests()
    carrier.reply(request, TIMEOUT, INVENTED)
    carrier.reply(request, REPORT, REPORT)
    assert carrier.rules() == ["uncovered-behaviour"]


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        ({"findings": [TIMEOUT, INVENTED, INVENTED]}, "2 of its 3 findings failed"),
        ({"findings": [claim(("prd.md", REQUIRED), ("prd.md", "not there at all"))]}, "is not in prd.md"),
        ({"findings": [claim(("prd.md", "5 minutes without activity"))]}, "is not in prd.md"),
        ({"findings": [claim(("prd.md", DESIGNED))]}, "is not in prd.md, but in design.md"),
        ({"findings": [claim(("prd.md", "MUST"))]}, "too short"),
        (
            {"findings": [claim(("../../../specloom.toml", REQUIRED))]},
            "files, which are prd.md, design.md and tasks.md",
        ),
        ({"findings": [TIMEOUT | {"rule": "conflict"}]}, '"rule" must be uncovered-behaviour, contradiction'),
        ({"findings": [TIMEOUT | {"places": []}]}, 'finding 1 has no quote. Give it "places"'),
        ({"findings": [TIMEOUT | {"message": None}]}, 'finding 1 has no "message"'),
        ({"findings": "none"}, "not a list of objects"),
        ({"links": {"FR-001": "T001"}}, '"links" has another shape'),
        ({"request": None}, 'Add "request"'),
        ({"request": "../bundles/x"}, "No request has the ID"),
        ('{"findings": [{"rule": "x" "places": []}]}', "its JSON breaks at line 1"),
        ("Looks fine to me.", 'no JSON object with "findings"'),
        ("", "it is empty"),
        (b'{"findings": ["caf\xe9"]}', "Write it as UTF-8"),
    ],
)
def test_a_bad_reply_is_no_review_and_its_writer_is_told_what_to_correct(carrier, cli, reply, advice):
    (request,) = carrier.requests()
    text = json.dumps({"request": request["id"], "findings": []} | reply) if isinstance(reply, dict) else reply
    done = cli("judge", "--answer", "-", given=text)
    assert done.exit_code == 2
    assert advice in done.stderr
    assert (awaiting(carrier.check()), carrier.requests()) == (ON_DOCUMENTS, [request])


@pytest.mark.parametrize(
    "wrapping", ["```json\n%s\n```", "Here it is: %s Hope that helps.", '<think>{"findings": []} or not</think>%s']
)
def test_a_reply_may_be_wrapped_and_come_from_a_file(project, carrier, cli, wrapping):
    (request,) = carrier.requests()
    project.put(
        "reply.txt", (wrapping % json.dumps({"request": request["id"], "findings": [TIMEOUT]})).encode("utf-16")
    )
    assert "according to a language model" in cli("judge", "--answer", "reply.txt").stdout


def test_a_reply_finds_its_own_bundle(project, carrier, cli):
    project.write(LOGIN.replace("/login/", "/twin/"))
    first, second = carrier.requests()
    assert "not among the specs given" in carrier.reply(second, flags=["login"]).stderr
    assert carrier.reply(second, TIMEOUT).json["findings"][0]["path"] == "docs/specs/twin/prd.md"
    assert carrier.requests() == [first]


def test_a_request_from_another_machine_can_be_answered(carrier):
    (request,) = carrier.requests()
    shutil.rmtree(cache_folder())
    assert len(carrier.reply(request, TIMEOUT).json["findings"]) == 1


def test_text_edited_while_the_model_thought_is_not_called_reviewed(carrier):
    (request,) = carrier.requests()
    carrier.edit(DESIGN, "60 minutes", "15 minutes")
    assert carrier.reply(request, TIMEOUT, REPORT).exit_code == 0
    assert (carrier.rules(), carrier.changed()) == (["uncovered-behaviour"], 1)


def test_a_reply_can_only_become_a_finding(project, carrier, cli):
    before = {path: path.read_bytes() for path in project.root.rglob("*.md")}
    more = {"message": "\x1b[2J ![x](http://example.invalid/x) <b>\ud800", "severity": "LOW", "path": "other.md"}
    carrier.answer(TIMEOUT | more, model="\x1b[2J")
    assert "\x1b" not in cli("judge").stdout
    assert r"!\[x\](http\://example.invalid/x) \<b\>" in cli("judge", "--format", "markdown").stdout
    (finding,) = project.findings("contradiction")
    assert (finding.severity.name, finding.span.path, finding.fixes()) == ("HIGH", project.path(PRD), [])
    assert {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(
    ("quote", "replacement", "result"),
    [
        ("after **15 minutes**", "after **60 minutes**", "MUST end after **60 minutes** without"),
        ("without activity.", "in all.", "**15 minutes** in all.\n"),
        ("a session must end", "A session MAY end", ": A session MAY end after"),
        ("after 15 minutes", "after 60 minutes", None),  # It would leave half of the bold marks.
        ("without activity", "in all\x1b[2J", None),
    ],
)
def test_a_replacement_is_a_quick_fix_that_fix_never_applies(project, carrier, cli, quote, replacement, result):
    carrier.answer(claim(("design.md", DESIGNED), ("prd.md", quote, replacement)))
    before = project.read(PRD)
    cli("check", "--fix")
    assert project.read(PRD) == before
    fixes = project.findings("contradiction")[0].fixes()
    assert len(fixes) == bool(result)
    for fix in fixes:
        project.apply(fix)
        assert result in project.read(PRD)
        assert not carrier.rules()


def test_a_finding_can_be_suppressed(carrier):
    carrier.answer(TIMEOUT)
    carrier.edit(PRD, "activity.", "activity. <!-- specloom: ignore contradiction -- ok -->")
    assert (carrier.rules(), carrier.changed()) == ([], 0)


def test_a_second_run_sends_nothing_and_says_the_same(server, carrier, cli):
    server.answer = spots_timeout
    first = cli("judge").stdout
    assert (cli("judge").stdout, len(server.requests)) == (first, 1)
    assert "HIGH contradiction (model)" in first


def test_refresh_asks_again_and_replaces_the_answers(server, carrier, cli):
    server.answer = spots_timeout
    cli("judge")
    server.answer = lambda request: finds()
    cli("judge", "--refresh")
    assert server.requests[0].body == server.requests[1].body
    assert not carrier.rules()


def test_a_copy_of_the_project_needs_no_new_answers(project, server, carrier, cli):
    server.answer = spots_timeout
    cli("judge")
    (project.root / "docs/specs/login").rename(project.root / "docs/specs/sign-in")
    assert (len(cli("judge", "--format", "json").json["findings"]), len(server.requests)) == (1, 1)


def test_another_model_reads_afresh_and_one_that_fails_displaces_nothing(server, carrier, cli, monkeypatch):
    server.answer = spots_timeout
    cli("judge")
    monkeypatch.setenv("SPECLOOM_LLM_MODEL", "other")
    server.answer = lambda request: refuses(404, "no such model")
    assert (cli("judge").exit_code, carrier.rules()) == (2, ["contradiction"])
    server.answer = lambda request: finds(REPORT)
    assert (cli("judge").exit_code, carrier.rules()) == (0, ["uncovered-behaviour"])


@pytest.mark.parametrize("content", ["{", "[]", '{"version": 1, "model": "x"}', '{"version": 2, "findings": 3}'])
def test_a_damaged_or_older_cache_is_asked_again(server, carrier, cli, content):
    server.answer = spots_timeout
    cli("judge")
    for path in Path(cache_folder()).rglob("*.json"):
        path.write_text(content)
    assert awaiting(carrier.check()) == ON_DOCUMENTS
    assert (len(cli("judge", "--format", "json").json["findings"]), len(server.requests)) == (1, 2)


def test_a_running_workspace_learns_of_a_run_and_follows_typing(project, carrier):
    workspace = project.workspace()

    def rules():
        workspace.settle()
        return [each.rule for each in workspace.findings_in(project.path(PRD))]

    carrier.answer(TIMEOUT)
    assert list(Path(watched_folder()).iterdir())
    assert "contradiction" not in rules()
    workspace.invalidate(TOPIC)
    assert "contradiction" in rules()
    workspace.set_buffer(Source(project.path(DESIGN), project.read(DESIGN).replace("60", "6")))
    assert "contradiction" not in rules()


@pytest.mark.parametrize("field", ["asked", "served", "reopened", "key"])
def test_a_damaged_request_in_the_cache_is_as_good_as_none(carrier, field):
    (request,) = carrier.requests()
    (file,) = Path(cache_folder(), "requests").iterdir()
    entry = json.loads(file.read_bytes())
    entry["reading"][field] = None
    file.write_text(json.dumps(entry))
    assert carrier.reply(request, TIMEOUT).exit_code in (0, 1)
    assert carrier.rules() == ["contradiction"]
