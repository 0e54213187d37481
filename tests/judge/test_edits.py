"""A review follows the text, and the next run asks only about what changed."""

import re

import pytest

from tests.judge.samples import DESIGN, DESIGNED, PRD, REPORT, REQUIRED, TASKS, TIMEOUT, awaiting, by_model
from tests.judge.server import claim

BOTH = ["contradiction", "uncovered-behaviour"]
LOCKING = claim(("prd.md", "five wrong passwords"), ("design.md", "A counter on the account row"))
LINKS = [{"requirement": "FR-003", "tasks": ["T003"]}]


@pytest.fixture
def reviewed(carrier):
    carrier.answer(TIMEOUT, REPORT)
    return carrier


def marked(carrier):
    (request,) = carrier.requests()
    return re.findall(r"^>\d+\|(.*)", request["prompt"], re.MULTILINE)


def test_unchanged_text_is_not_asked_about(reviewed, cli):
    done = cli("judge", "--request")
    assert (done.exit_code, done.stdout.strip(), reviewed.requests()) == (0, "", [])
    assert "reviewed)" in cli("check").stdout


def test_moved_lines_rewrapping_ticks_and_line_ends_change_nothing(project, reviewed):
    project.put(PRD, ("<!-- draft -->\n\n" + project.read(PRD)).replace("\n", "\r\n"))
    reviewed.edit(DESIGN, "a session after", "a session\nafter")
    reviewed.edit(TASKS, "[ ] T001", "[x] T001")
    report = reviewed.check()
    assert ([each["line"] for each in by_model(report)], awaiting(report)) == ([8, 10], set())


def test_a_finding_follows_its_quote_within_a_line_and_to_another_section(reviewed):
    column = by_model(reviewed.check())[0]["column"]
    reviewed.edit(PRD, "A session MUST", "Any idle session MUST")
    assert by_model(reviewed.check())[0]["column"] == column + 7
    reviewed.edit(DESIGN, f"The store {DESIGNED}.\n", "")
    reviewed.edit(DESIGN, "locks it.", f"locks it.\n\nThe store {DESIGNED}.")
    assert by_model(reviewed.check())[0]["related"][0]["line"] == 8


@pytest.mark.parametrize(("name", "old", "new"), [(DESIGN, "60", "15"), (PRD, "15", "115"), (PRD, "without", "of")])
def test_a_finding_goes_with_the_words_of_any_place_and_comes_back_with_them(project, reviewed, name, old, new):
    before = project.read(name)
    reviewed.edit(name, old, new)
    assert (reviewed.rules(), reviewed.changed()) == (["uncovered-behaviour"], 1)
    project.put(name, before)
    assert (reviewed.rules(), reviewed.changed()) == (BOTH, 0)


def test_a_finding_does_not_jump_to_the_same_words_elsewhere(project, carrier):
    carrier.edit(DESIGN, "locks it.", f"locks it.\n\nThe old store {DESIGNED}.")
    carrier.answer(TIMEOUT)
    carrier.edit(DESIGN, f"The store {DESIGNED}", "The store obeys FR-001")
    assert not carrier.rules()
    carrier.edit(DESIGN, "The old store", "The former store")
    assert not carrier.rules()


def test_the_changes_are_counted(reviewed, cli):
    reviewed.edit(DESIGN, "locks it", "locks it for an hour")
    reviewed.edit(PRD, "- Social sign-in\n", "- Social sign-in\n- Passkeys\n")
    reviewed.edit(TASKS, "- [ ] T002 Lock the account (FR-002)\n", "")
    assert "3 passages changed since the review" in cli("check").stdout
    assert "contradiction" in awaiting(reviewed.check())


def test_only_what_changed_is_asked_about_and_the_rest_keeps_its_verdict(reviewed):
    reviewed.edit(DESIGN, "locks it", "locks it after ten")
    assert marked(reviewed) == ["A counter on the account row locks it after ten."]
    assert "They differ" not in reviewed.requests()[0]["prompt"]
    unasked = claim(("tasks.md", "Continue with Google"), rule="scope-drift")
    report = reviewed.answer(LOCKING, unasked)
    assert report["judge"]["notes"] == ["1 finding left out: text that was not asked about keeps its verdict"]
    assert (reviewed.rules(), reviewed.requests()) == (["contradiction", *BOTH], [])


@pytest.mark.parametrize("again", [[], [TIMEOUT]])
def test_a_finding_whose_passage_changed_is_judged_again(reviewed, again):
    reviewed.edit(DESIGN, "The store", "For staff only, the store")
    assert re.search(r"if it still holds.*\n.*They differ", reviewed.requests()[0]["prompt"])
    reviewed.answer(*again)
    assert ("contradiction" in reviewed.rules()) == bool(again)


def test_new_text_elsewhere_can_settle_what_was_missing(reviewed):
    reviewed.edit(TASKS, "button\n", "button\n- [ ] T004 Mail the auditors each month\n")
    contradiction, uncovered = (each["details"]["id"] for each in by_model(reviewed.check()))
    assert f"ID {uncovered}" in reviewed.requests()[0]["prompt"]
    reviewed.answer(settled=[uncovered, contradiction])
    assert reviewed.rules() == ["contradiction"]


def test_reordered_tasks_are_a_change(carrier):
    carrier.answer(claim(("tasks.md", "Expire sessions"), ("tasks.md", "Lock the account"), rule="hidden-prerequisite"))
    first, second = "- [ ] T001 Expire sessions (FR-001)\n", "- [ ] T002 Lock the account (FR-002)\n"
    carrier.edit(TASKS, first + second, second + first)
    assert carrier.changed() == 1
    carrier.answer()
    assert (carrier.rules(), carrier.changed()) == ([], 0)


def test_text_under_another_heading_is_a_change(reviewed):
    reviewed.edit(PRD, "## Out of scope", "## In scope")
    assert marked(reviewed) == ["## In scope", "- Social sign-in"]


def test_a_requirement_whose_task_was_removed_is_asked_about(carrier):
    carrier.answer(links=LINKS)
    carrier.edit(TASKS, "- [ ] T003 Add a Continue with Google button\n", "")
    assert any("FR-003" in line for line in marked(carrier))
    carrier.answer(REPORT)
    assert (carrier.rules(), carrier.requests()) == (["uncovered-behaviour"], [])


def test_a_removed_file_is_asked_about_once(project, reviewed):
    (project.root / DESIGN).unlink()
    assert reviewed.changed() > 0
    reviewed.answer()
    assert (reviewed.rules(), reviewed.requests()) == (["uncovered-behaviour"], [])


def test_a_rule_that_has_become_due_reads_everything_in_the_same_request(project, carrier):
    tasks = project.read(TASKS)
    (project.root / TASKS).unlink()
    carrier.answer(TIMEOUT)
    project.put(TASKS, tasks)
    carrier.answer(REPORT, LOCKING)
    assert (carrier.rules(), carrier.requests()) == (BOTH, [])


def test_a_dismissal_outlives_edits_and_a_fresh_reading_in_other_words(reviewed, cli):
    assert cli("judge", "--dismiss", by_model(reviewed.check())[0]["details"]["id"]).exit_code == 0
    reviewed.edit(PRD, "A session MUST", "Any session MUST")
    assert reviewed.rules() == ["uncovered-behaviour"]
    reviewed.answer(TIMEOUT)
    (request,) = reviewed.requests("--refresh")
    assert re.search(r"Do not report them:\n(.*\n)*.*They differ", request["prompt"])
    reviewed.reply(request, claim(("design.md", "The store expires"), ("prd.md", "Any session MUST end")))
    assert not reviewed.rules()
    cli("judge", "--restore")
    assert by_model(reviewed.check())[0]["details"]["quote"] == REQUIRED


def test_an_unknown_finding_cannot_be_dismissed(reviewed, cli):
    done = cli("judge", "--dismiss", "0123abcd")
    assert (done.exit_code, reviewed.rules()) == (2, BOTH)
    assert "No finding of a model has the ID 0123abcd" in done.stderr


@pytest.mark.parametrize(("conviction", "was_open"), [(90, True), (40, False)])
def test_a_dismissal_does_not_swallow_another_fault_of_the_same_passages(carrier, cli, conviction, was_open):
    other = claim(("design.md", "The store"), ("prd.md", "A session MUST end")) | {"conviction": conviction}
    found = carrier.answer(other, *[TIMEOUT] * was_open)["findings"]
    cli("judge", "--dismiss", next(each["details"]["id"] for each in found if each["details"]["quote"] == "The store"))
    carrier.reply(*carrier.requests("--refresh"), TIMEOUT)
    assert [each["details"]["quote"] for each in by_model(carrier.check())] == [REQUIRED]


def test_a_corrected_reply_undoes_what_the_first_settled(reviewed):
    reviewed.edit(TASKS, "button\n", "button\n- [ ] T004 Mail the auditors each month\n")
    uncovered, (request,) = by_model(reviewed.check())[1]["details"]["id"], reviewed.requests()
    for settled, rules in [([uncovered], ["contradiction"]), ([uncovered], ["contradiction"]), ([], BOTH)]:
        reviewed.reply(request, settled=settled)
        assert reviewed.rules() == rules


def test_a_late_reply_says_so_and_does_not_displace_a_review_of_newer_text(carrier):
    (old,) = carrier.requests()
    carrier.edit(DESIGN, "locks it", "locks it for an hour")
    assert "the text has changed since its request" in carrier.reply(old, TIMEOUT).json["judge"]["notes"][0]
    assert not carrier.answer()["judge"]["notes"]
    done = carrier.reply(old)
    assert (done.exit_code, carrier.rules(), carrier.changed()) == (2, ["contradiction"], 0)
    assert "older text" in done.stderr


def test_a_reply_is_late_if_a_file_was_added_after_its_request(carrier):
    (old,) = carrier.requests()
    carrier.project.put(DESIGN.replace("design", "research"), "# Research\n\nThe auditors want a report each week.\n")
    (note,) = carrier.reply(old, TIMEOUT).json["judge"]["notes"]
    assert "the text has changed since its request" in note
    assert marked(carrier) == ["# Research", "The auditors want a report each week."]
