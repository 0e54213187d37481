import pytest

from specloom.git import repository as git
from specloom.model.findings import Basis, Severity
from specloom.text.source import Source
from tests.history.specs import CRITERIA, PLAN, PRD, TASKS, edit

RULE = "stale-link"


def summary(project):
    return sorted((finding.message, finding.severity) for finding in project.findings(RULE))


def test_what_cites_a_reworded_requirement_is_stale(login):
    assert not login.findings(RULE)
    edit(login, PRD, "lock an account", "suspend an account")
    assert summary(login) == [("FR-001 has changed since HEAD, and Task #1, which is done, has not", Severity.MEDIUM)]
    (finding,) = login.findings(RULE)
    assert "FR-001 has changed since HEAD, and Decision-1 has not" in [each.message for each in finding.related]
    _, (note,) = next(each for each in login.bundle().notes.items() if each[0].id == "Task #1")
    assert note.is_diff
    assert [line[:23] for line in note.text.split("\n")] == ["- The system shall lock", "+ The system shall susp"]


def test_what_cites_a_reworded_decision_is_stale(login):
    edit(login, "docs/specs/login/design.md", "Redis", "Postgres")
    assert summary(login) == [("Decision-1 has changed since HEAD, and Task #2 has not", Severity.LOW)]


def test_rewording_the_task_clears_it_and_ticking_does_not(login):
    edit(login, PRD, "email the owner", "text the owner")
    edit(login, TASKS, "[ ] Task #3", "[x] Task #3")
    assert [severity for _, severity in summary(login)] == [Severity.MEDIUM]
    edit(login, TASKS, "send the email", "send the text")
    assert not login.findings(RULE)


def test_reflowing_restyling_and_renumbering_are_no_changes(login):
    edit(login, PRD, "lock an account after", "**lock** an account\n  after")
    for name in (PRD, TASKS):
        edit(login, name, "FR-002", "FR-007")
    edit(login, PRD, "\n", "\r\n")
    assert not login.findings(RULE)


def test_a_citation_made_after_the_edit_is_not_stale(login):
    edit(login, PRD, "email the owner", "text the owner")
    edit(login, TASKS, "implements: FR-001", "implements: FR-001, FR-002")
    assert ["Task #3" in message for message, _ in summary(login)] == [True]


def test_a_new_version_of_the_prd_is_compared_with_the_old(login):
    login.put("docs/specs/login/prd.v2.md", login.read(PRD).replace("email the owner", "text the owner"))
    assert ["Task #3" in message for message, _ in summary(login)] == [True]


def test_an_inferred_link_goes_stale_approximately(project):
    project.put("specs/001-a/spec.md", "- **FR-001**: Refund a card at once.\n- **FR-002**: Print tickets.\n")
    project.put("specs/001-a/tasks.md", "- [x] T001 Refund the card\n")
    project.commit()
    edit(project, "specs/001-a/spec.md", "at once", "overnight")
    assert [finding.basis for finding in project.findings(RULE)] == [Basis.APPROXIMATE]


@pytest.mark.parametrize(("cited", "repaired"), [("1.2, 1.3", "1.3, 1.4"), ("1.2-1.3", "1.3, 1.4"), ("1.2", "1.3")])
def test_a_shifted_citation_is_found_and_repaired(kiosk, cited, repaired):
    edit(kiosk, PLAN, "1.2, 1.3", cited)
    kiosk.commit()
    edit(kiosk, CRITERIA, "3. WHEN", "4. WHEN")
    edit(kiosk, CRITERIA, "2. WHEN", "2. WHEN a coin jams THEN the kiosk SHALL return it\n3. WHEN")
    (finding,) = kiosk.findings(RULE)
    assert "1.2 now means another item" in finding.message
    assert "which is now 1.3" in finding.message
    kiosk.fix(RULE)
    assert f"_Requirements: {repaired}_" in kiosk.read(PLAN)


def test_a_citation_of_a_removed_criterion_that_still_resolves(kiosk):
    edit(kiosk, CRITERIA, "1. WHEN paid THEN the kiosk SHALL print a ticket\n2.", "1.")
    edit(kiosk, CRITERIA, "3. WHEN", "2. WHEN")
    edit(kiosk, PLAN, "1.2, 1.3", "1.1, 1.2")
    (finding,) = kiosk.findings(RULE)
    assert finding.span.line == 1
    assert "has been removed" in finding.message


def test_a_shift_in_a_traceability_table(kiosk):
    kiosk.put(".kiro/specs/kiosk/design.md", "| Requirement | Part |\n|---|---|\n| 1.1 | Printer |\n")
    kiosk.commit()
    kiosk.put(CRITERIA, kiosk.read(CRITERIA).replace("1. WHEN", "1. WHEN lit THEN it SHALL glow\n1. WHEN"))
    for number in "23":
        edit(kiosk, CRITERIA, f"{number}. WHEN", "1. WHEN")
    kiosk.fix(RULE)
    assert "| 1.2 | Printer |" in kiosk.read(".kiro/specs/kiosk/design.md")


def test_without_git_it_is_not_checked(project):
    project.write(f"=== {PRD}\n- **FR-001**: Lock.\n=== {TASKS}\n- [ ] Task #1 implements: FR-001")
    assert project.not_checked()[RULE] == "the project is not in a git repository"
    assert project.run("check", "--since", "main").returncode == 0
    assert project.run("trace", "--since", "main").returncode == 2


def test_a_keystroke_starts_no_process(login, monkeypatch):
    workspace = login.workspace()
    monkeypatch.setattr(git, "_execute", lambda *_: pytest.fail("git ran"))
    for word in ("t", "te", "text"):
        workspace.set_buffer(Source(login.path(PRD), login.read(PRD).replace("email", word)))
        workspace.settle()
        assert RULE in [finding.rule for finding in workspace.findings_in(login.path(TASKS))]


def test_a_commit_keeps_the_findings_of_a_running_workspace(login):
    edit(login, PRD, "email", "text")
    workspace = login.workspace()
    login.commit()
    workspace.invalidate("git")
    workspace.settle()
    (finding,) = [each for each in workspace.findings_in(login.path(TASKS)) if each.rule == RULE]
    assert finding.message.startswith("FR-002 changed in ")


def test_since_names_an_earlier_commit(login):
    edit(login, PRD, "email", "text")
    login.commit()
    messages = [each["message"] for each in login.json("check", "--since", "HEAD~1")["findings"]]
    assert 'FR-002 has changed since HEAD~1, and Task #3 still says "email"' in messages


@pytest.mark.parametrize("command", ["check", "trace"])
@pytest.mark.parametrize("ref", ["nowhere", "--all"])
def test_an_unknown_revision_is_a_usage_error(login, command, ref):
    done = login.run(command, f"--since={ref}")
    assert (done.returncode, done.stdout) == (2, "")
    assert f"Could not compare with {ref}" in done.stderr


def test_trace_since_lists_all_that_a_change_touches(login):
    assert "No item has changed since HEAD" in login.run("trace", "--since", "HEAD").stdout
    edit(login, PRD, "lock an account", "suspend an account")
    changes = {item["id"]: item["change"] for item in login.json("trace", "--since", "HEAD")["items"]}
    assert changes == {"FR-001": "reworded", "Decision-1": None, "Task #1": None, "Task #2": None}
    text = login.run("trace", "--since", "HEAD").stdout
    assert "+ The system shall suspend" in text
    assert "      <- Task #2" in text


def test_trace_since_lists_what_was_removed(login):
    edit(login, PRD, "- **FR-002**: The system shall email the owner.\n", "")
    trace = login.json("trace", "--since", "HEAD")
    assert [[each["id"] for each in trace[key]] for key in ("removed", "items")] == [["FR-002"], ["Task #3"]]
