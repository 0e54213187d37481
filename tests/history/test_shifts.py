"""A list that was renumbered with no help from the editor."""

import pytest

from tests.history.specs import CRITERIA, PLAN, PRD, TASKS, edit, reword

RULE = "stale-link"
JAM = "WHEN a coin jams THEN the kiosk SHALL return it"


def insert(project, line=JAM):
    edit(project, CRITERIA, "3. WHEN", "4. WHEN")
    edit(project, CRITERIA, "2. WHEN", f"2. {line}\n3. WHEN")


@pytest.mark.parametrize("commits", [0, 1, 3])
def test_the_new_criterion_is_the_uncovered_one_and_fix_moves_the_citations(kiosk, commits):
    insert(kiosk)
    for _ in range(commits):
        kiosk.commit()
    (gap,) = kiosk.findings("uncovered-requirement")
    assert "1.2" in gap.message
    before = kiosk.read(PLAN)
    assert kiosk.run("check", "--fix").returncode == 0
    assert kiosk.read(PLAN) == before.replace("1.2, 1.3", "1.3, 1.4")
    for _ in range(2):
        assert not kiosk.findings(RULE)
        assert kiosk.findings("uncovered-requirement") == [gap]
        kiosk.commit()


def test_one_insertion_is_one_finding_and_two_are_followed(kiosk):
    kiosk.put(PLAN, kiosk.read(PLAN) + "- [ ] 3. Save power\n  - _Requirements: 1.3_\n")
    kiosk.commit()
    insert(kiosk)
    kiosk.commit()
    assert len(kiosk.findings(RULE)) == 1
    lines = kiosk.read(CRITERIA).split("\n")
    lines.insert(1, "1. WHEN lit THEN the kiosk SHALL greet")
    kiosk.put(CRITERIA, "\n".join(f"{n}.{each[2:]}" if n and each else each for n, each in enumerate(lines)))
    kiosk.commit()
    kiosk.run("check", "--fix")
    assert [each.strip(" -_")[14:] for each in kiosk.read(PLAN).split("\n")[1::2]] == ["1.2", "1.4, 1.5", "1.5"]


def test_a_range_stays_one_where_its_members_stay_together(kiosk):
    reword(kiosk, "1.2, 1.3", "1.1-1.3", PLAN)
    kiosk.put(CRITERIA, kiosk.read(CRITERIA).replace("3. W", "4. W").replace("2. W", "3. W"))
    edit(kiosk, CRITERIA, "1. WHEN paid", f"1. {JAM}\n2. WHEN paid")
    kiosk.run("check", "--fix")
    assert "1.2-1.4" in kiosk.read(PLAN)


def test_citations_that_were_updated_too_are_quiet(kiosk):
    insert(kiosk)
    kiosk.commit()
    reword(kiosk, "1.2, 1.3", "1.3, 1.4", PLAN)
    assert not kiosk.findings(RULE)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (PLAN, "1.2, 1.3", "1.1, 1.2, 1.3"),
        (CRITERIA, "call an attendant", "call an attendant, ring a bell and show the way to the next one"),
    ],
)
def test_fix_leaves_what_is_not_certain(kiosk, name, old, new):
    insert(kiosk)
    edit(kiosk, name, old, new)
    before = kiosk.read(PLAN)
    kiosk.run("check", "--fix")
    assert kiosk.read(PLAN) == before
    assert any("now means another item" in each.message for each in kiosk.findings(RULE))


def test_fix_leaves_a_citation_that_a_comment_ignores(kiosk):
    kiosk.put(PLAN, kiosk.read(PLAN) + "- [ ] 3. Rest\n  - _Requirements: 1.3_ <!-- specloom: ignore stale-link -->\n")
    kiosk.commit()
    insert(kiosk)
    kiosk.run("check", "--fix")
    assert "1.3, 1.4" in kiosk.read(PLAN)
    assert "1.3_ <!--" in kiosk.read(PLAN)


@pytest.mark.parametrize("is_rewritten_later", [False, True])
def test_a_task_that_is_about_the_new_criterion_has_not_shifted(kiosk, is_rewritten_later):
    def rewrite():
        edit(kiosk, PLAN, "1.2, 1.3", "1.2")
        reword(kiosk, "Look after the machine", "Return a coin that jams", PLAN)

    if not is_rewritten_later:
        rewrite()
    insert(kiosk)
    kiosk.commit()
    if is_rewritten_later:
        rewrite()
    assert not kiosk.findings(RULE)


def test_each_citation_keeps_its_spelling(login):
    reword(login, "implements: FR-002", "implements: FR 2", TASKS)
    edit(login, PRD, "- **FR-002**", "- **FR-002**: The system shall log each attempt.\n- **FR-003**")
    login.run("check", "--fix")
    assert "implements: FR 3 —" in login.read(TASKS)


def test_an_item_that_was_gone_for_a_commit_is_known_again(kiosk):
    text = kiosk.read(CRITERIA)
    kiosk.put(CRITERIA, "# Requirements\n")
    kiosk.commit()
    kiosk.put(CRITERIA, text)
    kiosk.commit()
    assert not kiosk.findings(RULE)


def test_a_citation_that_a_deletion_left_dangling_is_followed(kiosk):
    reword(kiosk, "1.2, 1.3", "1.3", PLAN)
    reword(kiosk, "2. WHEN paper is out THEN the kiosk SHALL call an attendant\n3.", "2.", CRITERIA)
    assert [each.suggestion for each in kiosk.findings("unknown-reference")] == ["Change it to 1.2"]
    kiosk.run("check", "--fix")
    assert "_Requirements: 1.2_" in kiosk.read(PLAN)


def test_a_number_used_twice_is_no_shift_and_is_left_to_renumber(kiosk):
    edit(kiosk, CRITERIA, "2. WHEN", f"2. {JAM}\n2. WHEN")
    assert not kiosk.findings(RULE)
    kiosk.run("check", "--fix")
    done = kiosk.run("renumber")
    assert done.returncode == 0, done.stderr
    assert "_Requirements: 1.3, 1.4_" in kiosk.read(PLAN)
    assert not kiosk.findings(RULE)


@pytest.mark.parametrize("names", [("FR-002", "FR-007"), ("Task #3", "Task #9")])
def test_a_rename_does_not_take_up_a_feature_that_was_left_behind(login, names):
    login.put(PRD, login.read(PRD) + "- **FR-003**: The system shall export an audit trail.\n")
    login.put(TASKS, login.read(TASKS) + "\nFR-001..003 are the first release.\n")
    login.leave_behind()
    before = [(each.rule, each.severity) for each in login.findings()]
    assert login.bundle().left_behind
    assert login.run("rename", *names).returncode == 0
    assert [(each.rule, each.severity) for each in login.findings()] == before
    edit(login, TASKS, "send the", "queue the")
    assert not login.bundle().left_behind


@pytest.mark.parametrize("names", [("Seat holds", "Reservations"), ("A hold lapses", "Time runs out")])
def test_renaming_in_openspec_raises_nothing(project, names):
    body = "### Requirement: Seat holds\nThe ferry SHALL hold a seat{}.\n\n"
    body += "#### Scenario: A hold lapses\n- **WHEN** x\n- **THEN** y\n"
    project.put("openspec/specs/ferry/spec.md", "# Ferry\n\n## Requirements\n\n" + body.format(""))
    project.put("openspec/changes/day/specs/ferry/spec.md", "## MODIFIED Requirements\n\n" + body.format(" for a day"))
    project.put("openspec/changes/day/tasks.md", "## 1. Work\n\n- [x] 1.1 Let seat holds lapse after a day\n")
    project.commit()
    before = sorted(each.rule for each in project.findings())
    done = project.run("rename", *names, "openspec/specs/ferry")
    assert done.returncode == 0, done.stderr
    for _ in range(2):
        assert sorted(each.rule for each in project.findings()) == before
        project.commit()


def test_a_task_that_gains_words_keeps_what_its_citations_meant(kiosk):
    insert(kiosk)
    kiosk.commit()
    reword(kiosk, "the machine\n", "the machine and oil it\n  - Done on site, with spare parts from the depot\n", PLAN)
    kiosk.run("check", "--fix")
    assert "1.3, 1.4" in kiosk.read(PLAN)


def test_a_rename_is_refused_until_the_shifted_citations_are_settled(kiosk):
    insert(kiosk)
    kiosk.commit()
    done = kiosk.run("rename", "1.2", "1.9")
    assert (done.returncode, "1.2, 1.3" in kiosk.read(PLAN)) == (2, True)
    assert "tasks.md:4 was written before its list was renumbered" in done.stderr
    kiosk.run("check", "--fix")
    assert kiosk.run("rename", "1.2", "1.9").returncode == 0
    assert "1.3, 1.4" in kiosk.read(PLAN)


def test_a_deleted_criterion_is_not_mistaken_for_its_neighbour(kiosk):
    reword(kiosk, "1.2, 1.3", "1.2", PLAN)
    reword(kiosk, "Look after the machine", "Print a ticket when paid", PLAN)
    edit(kiosk, CRITERIA, "2. WHEN paper is out THEN the kiosk SHALL call an attendant\n", "")
    assert [each.suggestion for each in kiosk.findings("unknown-reference")] == ["Define it, or correct the ID"]


def test_renumber_lists_a_citation_that_may_be_about_the_inserted_criterion(kiosk):
    edit(kiosk, CRITERIA, "2. WHEN", f"2. {JAM}\n2. WHEN")
    kiosk.put(PLAN, kiosk.read(PLAN) + "- [ ] 3. Return a coin that jams\n  - _Requirements: 1.2_\n")
    assert [each["line"] for each in kiosk.json("renumber")["left"]] == [6]
