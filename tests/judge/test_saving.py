"""A review that is saved in the project, for colleagues and CI."""

import difflib
import json
import shutil
from itertools import count

import pytest

from tests.conftest import REPOSITORY
from tests.judge.conftest import Carrier
from tests.judge.samples import DESIGN, ON_DOCUMENTS, PRD, REPORT, TIMEOUT, awaiting, by_model

SAVED = ".specloom/reviews/docs--specs--login.json"


@pytest.fixture
def become(monkeypatch, tmp_path_factory):
    """Goes over to someone's own cache, or to a new one."""
    folder, fresh = tmp_path_factory.mktemp("people"), count()
    return lambda name=None: monkeypatch.setenv("XDG_CACHE_HOME", str(folder / str(name or next(fresh))))


@pytest.fixture
def saved(carrier, become):
    become("author")
    report = carrier.answer(TIMEOUT, links=[{"requirement": "FR-003", "tasks": ["T003"]}], flags=["--save"])
    become("colleague")
    return report


def test_a_colleague_sees_the_findings_and_links_with_no_model(project, carrier, saved, cli):
    report = carrier.check()
    assert (by_model(report), awaiting(report), carrier.requests()) == (saved["findings"], set(), [])
    assert "by the model" in cli("trace").stdout
    assert cli("judge").exit_code == 0
    assert json.loads(project.read(SAVED))["version"] == 1
    assert str(project.root) not in project.read(SAVED)
    assert "five wrong passwords" not in project.read(SAVED)


def test_a_review_can_be_saved_later_and_saving_again_changes_nothing(project, carrier, cli):
    assert cli("judge", "--save").exit_code == 2
    carrier.answer(TIMEOUT)
    assert f"Saved {SAVED}" in cli("judge", "--save").stderr
    before = project.read(SAVED)
    project.put(PRD, "\n\n" + project.read(PRD))
    cli("judge", "--save")
    assert project.read(SAVED) == before


def test_a_colleague_carries_it_on_and_the_file_changes_little(project, carrier, saved, become):
    before = project.read(SAVED)
    carrier.edit(DESIGN, "locks it", "locks it for an hour")
    carrier.answer(flags=["--save"])
    steps = difflib.ndiff(before.splitlines(), project.read(SAVED).splitlines())
    assert 0 < sum(line.startswith("+") for line in steps) <= 2
    become("author")
    assert (carrier.rules(), carrier.changed()) == (["contradiction"], 0)


def test_of_two_reviews_of_the_same_text_the_later_counts(carrier, saved, become, cli):
    carrier.reply(*carrier.requests("--refresh"), REPORT)
    assert carrier.rules() == ["uncovered-behaviour"]
    become("author")
    assert carrier.rules() == ["contradiction"]
    become("colleague")
    cli("judge", "--save")
    become("author")
    assert carrier.rules() == ["uncovered-behaviour"]


def test_a_dismissal_goes_into_the_saved_review(carrier, saved, become, cli):
    cli("judge", "--dismiss", saved["findings"][0]["details"]["id"])
    become("author")
    assert not carrier.rules()
    cli("judge", "--restore")
    become()
    assert carrier.rules() == ["contradiction"]


def test_a_running_workspace_sees_the_file_come_and_go(project, carrier, saved):
    text = project.read(SAVED)
    shutil.rmtree(project.root / ".specloom")
    workspace = project.workspace()

    def is_shown():
        workspace.changed_on_disk([project.path(SAVED)])
        workspace.settle()
        return "contradiction" in [each.rule for each in workspace.findings_in(project.path(PRD))]

    project.put(SAVED, text)
    assert is_shown()
    (project.root / SAVED).unlink()
    assert not is_shown()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<<<<<<< ours\n{}", "is not valid JSON at line 1"),
        ("[" * 100_000, "is not a specloom review"),
        ('{"version": 1}', "is not a specloom review"),
        ('{"version": 2}', "has version 2"),
        (b"\xff\xff", "is not UTF-8"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_used_is_named_and_checks_nothing(project, carrier, content, cause):
    project.put(SAVED, content)
    reasons = {each["rule"]: each["reason"] for each in carrier.check()["not_checked"]}
    assert all(f"{SAVED} {cause}" in reasons[rule] for rule in ON_DOCUMENTS)


@pytest.mark.parametrize("key", ["model", "findings", "dismissed", "links", "answers", "read"])
@pytest.mark.parametrize("value", [None, 3, "text", [None], [{"rules": 1}], {"a": 1}, {"a": [{"places": [1]}]}])
def test_no_shape_of_the_file_breaks_a_check(project, carrier, saved, key, value):
    project.put(SAVED, json.dumps(json.loads(project.read(SAVED)) | {key: value}))
    assert "specloom failed" not in str(carrier.check()["not_checked"])


def test_a_newer_file_is_not_written_over(project, carrier):
    project.put(SAVED, '{"version": 2}')
    done = carrier.reply(*carrier.requests(), TIMEOUT, flags=["--save"])
    assert (done.exit_code, project.read(SAVED), carrier.rules()) == (2, '{"version": 2}', ["contradiction"])
    assert "Upgrade specloom" in done.stderr


@pytest.mark.parametrize(
    "change",
    [
        {"places": [{"file": "../../../notes.txt", "quote": "a private note"}]},
        {"places": [{"file": "prd.md", "quote": "words that are not there"}]},
        {"rule": "unknown-reference"},
    ],
)
def test_the_file_can_claim_only_what_a_reply_could(project, carrier, saved, change):
    project.put("notes.txt", "a private note\n")
    before, data = carrier.check()["findings"], json.loads(project.read(SAVED))
    project.put(SAVED, json.dumps(data | {"findings": [data["findings"][0] | change]}))
    assert carrier.check()["findings"] == [each for each in before if each["basis"] != "model"]


def test_a_link_out_of_the_workspace_is_neither_read_nor_written(project, carrier, saved, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "kept"
    shutil.move(project.root / ".specloom", outside)
    (project.root / ".specloom").symlink_to(outside)
    before = (project.root / SAVED).read_bytes()
    assert not carrier.rules()
    assert carrier.reply(*carrier.requests(), REPORT, flags=["--save"]).exit_code == 2
    assert (project.root / SAVED).read_bytes() == before


def test_the_example_has_a_review_that_is_up_to_date(project, cli):
    shutil.copytree(REPOSITORY / "examples/review", project.root, dirs_exist_ok=True)
    report = cli("check", "001-locker-pickup", "--format", "json").json
    assert len(by_model(report)) >= 3
    assert (awaiting(report), Carrier(project, cli).requests("001-locker-pickup")) == (set(), [])


def test_a_colleagues_restore_reaches_whoever_dismissed(project, carrier, saved, become, cli):
    become("author")
    cli("judge", "--dismiss", saved["findings"][0]["details"]["id"])
    assert not carrier.rules()
    become("colleague")
    cli("judge", "--restore")
    become("author")
    cli("judge", "--save")
    assert (carrier.rules(), json.loads(project.read(SAVED))["dismissed"]) == (["contradiction"], [])


def test_with_no_model_a_conflicted_file_is_named_with_its_remedy(project, carrier, cli):
    project.put(SAVED, "<<<<<<< ours\n{}")
    done = cli("judge", "--save")
    assert done.exit_code == 2
    assert f"{SAVED} is not valid JSON at line 1; after a merge, take either side" in done.stderr


def test_the_file_can_be_renamed_with_its_bundle(project, carrier, saved):
    (project.root / "docs/specs/login").rename(project.root / "docs/specs/sign-in")
    (project.root / SAVED).rename(project.root / SAVED.replace("login", "sign-in"))
    assert (carrier.rules(), carrier.changed()) == (["contradiction"], 0)


def test_a_damaged_file_is_not_saved_over(project, carrier):
    project.put(SAVED, damaged := '<<<<<<< ours\n{"dismissed": ["0a1b2c3d"]}')
    done = carrier.reply(*carrier.requests(), TIMEOUT, flags=["--save"])
    assert (done.exit_code, project.read(SAVED)) == (2, damaged)
    assert "is not valid JSON at line 1" in done.stderr
    assert carrier.rules() == ["contradiction"]
