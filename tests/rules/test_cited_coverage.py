from specloom.model.findings import Basis

PRD = """
    === docs/specs/login/prd.md
    - **FR-001**: The system shall lock an account after repeated failed logins.
    - **FR-002**: The system shall email the owner when an account is locked.
"""
KIRO = """
    === .kiro/specs/kiosk/requirements.md
    ### Requirement 1: Tickets
    1. WHEN paid THEN the kiosk SHALL print a ticket
    2. WHEN paper is out THEN the kiosk SHALL call an attendant
    {one}
    ### Requirement 2: Refunds
    {two}
    1. WHEN asked THEN the kiosk SHALL refund the card
    2. WHEN refunded THEN the kiosk SHALL void the barcode
    === .kiro/specs/kiosk/tasks.md
    - [ ] 1. Print the ticket
      - _Requirements: {cited}_
    - [ ] 2.1 Refund the card and void the barcode
"""


def kiro(cited, one="", two=""):
    return KIRO.format(cited=cited, one=one, two=two)


def test_a_requirement_that_no_task_cites_is_reported_even_if_a_task_resembles_it(project):
    (finding,) = project.check(
        "uncovered-requirement",
        f"""{PRD}    %%  ^^^^^^ No task in tasks.md cites FR-002
    === docs/specs/login/tasks.md
    - [ ] Task #1 implements: FR-001 lock the account
    - [ ] Task #2: Email the owner of a locked account
    """,
    )
    assert finding.basis is Basis.EXACT
    assert project.fix("uncovered-requirement").title.startswith("Cite FR-002 from Task #2")
    assert "locked account (FR-002)" in project.read("docs/specs/login/tasks.md")


def test_a_wholly_uncited_group_is_one_finding_on_its_heading(project):
    marks = {
        "one": "%% No task in tasks.md cites Requirement 1.2",
        "two": "%%              ^ criteria 2.1 to 2.2",
    }
    project.check("uncovered-requirement", kiro("1.1", **marks))
    project.fix("uncovered-requirement", "Cite Requirement 2 from Task 2.1", index=1)
    assert "_Requirements: 2.1, 2.2_" in project.read(".kiro/specs/kiosk/tasks.md")


def test_citing_a_group_covers_its_criteria(project):
    project.check("uncovered-requirement", kiro("1, 2"))


def test_retired_and_deferred_requirements_and_outcomes_need_no_task(project):
    project.check(
        "uncovered-requirement",
        """
        === docs/specs/login/prd.md
        # Login
        - **FR-001**: Lock the account.
        - ~~**FR-002**~~: Moved to the next feature.
        - **SC-001**: Support calls halve.
        ## Deferred
        - **FR-003**: Sign in with a passkey.
        === docs/specs/login/tasks.md
        - [ ] Task #1 implements: FR-001
        """,
    )


def test_unwritten_documents_are_not_checked(project):
    project.check("uncovered-requirement", PRD)
    reasons = project.not_checked()
    assert "tasks document is not written" in reasons["uncovered-requirement"]
    assert "design document is not written" in reasons["undesigned-requirement"]


def test_unreadable_tasks_are_not_checked(project):
    project.write(PRD).put("docs/specs/login/tasks.md", b"- [ ] Task #1 \xff\xfe\xfa")
    assert not project.findings("uncovered-requirement")
    assert "could not be read" in project.not_checked()["uncovered-requirement"]


def test_a_requirement_that_the_design_never_cites_has_both_fixes(project):
    fixture = f"""{PRD}    %%  ^^^^^^ design.md never cites FR-002
    === docs/specs/login/design.md
    ### Decision-1: Count failed logins
    Decision-1 covers: FR-001
    ### Decision-2: Queue the email to the owner
    """
    for title in ("Cite FR-002 from Decision-2", "Add a decision"):
        project.check("undesigned-requirement", fixture)
        project.fix("undesigned-requirement", title)


def test_a_kiro_design_need_not_cite_anything(project):
    project.check(
        "undesigned-requirement", kiro("1, 2") + "    === .kiro/specs/kiosk/design.md\n    # Design\n    A box."
    )


def test_a_story_with_no_tagged_task_is_reported(project):
    project.check(
        "uncovered-story",
        """
        === specs/001-kiosk/spec.md
        ### User Story 1 - Buy a ticket (Priority: P1)
        ### User Story 2 - Refund a ticket (Priority: P2)
        %% US2 (Refund a ticket
        ### User Story 3 - Call for help (Priority: P3)
        === specs/001-kiosk/tasks.md
        - [ ] T001 [US1/US3] Build the front panel
        """,
    )
    project.fix("uncovered-story", "Add a task")
    assert "- [ ] T002 [US2]" in project.read("specs/001-kiosk/tasks.md")
