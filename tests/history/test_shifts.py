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
