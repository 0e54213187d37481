import pytest

from specloom.model.findings import Basis, Severity

PRD = """
    === docs/specs/login/prd.md
    # Login
    ## Requirements
    - Users can sign in with an email address and a password
    - Users can reset a forgotten password through a link
    - Administrators can export the audit trail as CSV
    {mark}
"""
TASKS = """
    === docs/specs/login/tasks.md
    - [ ] Build the sign-in form with email and password fields
    - [ ] Send a link that resets the password
"""
DESIGN = """
    === docs/specs/login/design.md
    # Design
    ### Decision: Sign-in
    The SessionService checks the email address and password.
    ### Decision: Password reset
    A signed link lets a user who forgot the password reset it.
"""


def test_a_requirement_that_no_task_resembles_is_approximate(project):
    (finding,) = project.check("uncovered-requirement", PRD.format(mark="%% Administrators can export") + TASKS)
    assert (finding.basis, finding.severity) == (Basis.APPROXIMATE, Severity.HIGH)
    project.fix("uncovered-requirement", "Add a task")


def test_a_task_in_other_words_covers_it(project):
    project.check("uncovered-requirement", PRD.format(mark="") + TASKS + "    - [ ] Write the CSV exporter")


def test_one_task_may_cover_everything(project):
    task = "    - [ ] Build sign-in by email, the password reset link and the audit export"
    project.check("uncovered-requirement", PRD.format(mark="") + "    === docs/specs/login/tasks.md\n" + task)


def test_a_requirement_that_the_design_does_not_address_is_approximate(project):
    project.check("undesigned-requirement", PRD.format(mark="%% Nothing in design.md") + DESIGN)
    project.fix("undesigned-requirement", "Add a decision")


def test_a_prohibition_needs_no_task(project):
    prd = PRD.replace("can export", "must not export").format(mark="")
    project.check("uncovered-requirement", prd + TASKS)


def test_tasks_in_another_language_are_not_checked(project):
    tasks = "    === docs/specs/login/tasks.md\n    - [ ] 实现登录表单\n    - [ ] 发送密码重置链接"
    project.check("uncovered-requirement", PRD.format(mark="") + tasks)
    assert "another language" in project.not_checked()["uncovered-requirement"]
    assert not project.findings("orphan-task")


def test_a_task_list_that_is_barely_begun_is_one_finding(project):
    topics = [
        "Print tickets",
        "Refund cards",
        "Call attendants",
        "Count coins",
        "Dim screens",
        "Scan passes",
        "Log faults",
    ]
    project.put("docs/specs/kiosk/prd.md", "## Requirements\n" + "".join(f"- {each}\n" for each in topics))
    project.put("docs/specs/kiosk/tasks.md", "- [ ] Print the ticket\n")
    (finding,) = project.findings("uncovered-requirement")
    assert "5 other requirements" in finding.message
    assert len(finding.related) == 5


SPEC_KIT = """
    === specs/001-kiosk/spec.md
    ### User Story 1 - Buy a ticket (Priority: P1)
    ## Requirements
    - **FR-001**: The kiosk MUST print a ticket after payment.
    - **FR-002**: The kiosk MUST refund a card within the grace period.
    {requirement}
    === specs/001-kiosk/tasks.md
    # Tasks
    ## Phase 1: Setup
    - [ ] T001 Choose a licence and a logo
    ## Phase 2: Tickets
    - [ ] T002 [US1] Print the ticket once payment clears
    - [ ] T003 Add a leaderboard with weekly badges
    {task}
    - [ ] T004 Update the changelog
"""


def test_spec_kit_gets_a_milder_finding_that_a_citation_clears(project):
    (finding,) = project.check("uncovered-requirement", SPEC_KIT.format(requirement="%% FR-002", task=""))
    assert (finding.basis, finding.severity) == (Basis.APPROXIMATE, Severity.MEDIUM)
    project.fix("uncovered-requirement", "Add a task")


def test_a_task_that_resembles_nothing_is_an_orphan_unless_it_is_a_chore(project):
    project.check("orphan-task", SPEC_KIT.format(requirement="", task="%% T003"))


def test_a_task_that_the_design_explains_is_no_orphan(project):
    plan = "    === specs/001-kiosk/plan.md\n    A weekly leaderboard awards badges."
    project.check("orphan-task", SPEC_KIT.format(requirement="", task="") + plan)


@pytest.mark.parametrize("name", ["BillingService", "the Billing Gateway", "the billing worker", "`billing_service`"])
def test_a_task_that_names_a_component_the_design_lacks(project, name):
    tasks = f"    - [ ] Call {name} from the SessionService\n    %% which design.md does not have"
    project.check("undesigned-component", PRD.format(mark="") + DESIGN + TASKS + tasks)


def test_a_component_may_be_spelt_another_way(project):
    project.check("undesigned-component", PRD.format(mark="") + DESIGN + TASKS + "    - [ ] Start the session service")


@pytest.mark.parametrize(
    "text", ["This meets the offline mode requirement.", "The PRD requires fingerprint unlock.", "Covers: dark theme"]
)
def test_a_design_that_names_a_requirement_the_prd_lacks(project, text):
    lines = f"    It meets the password reset requirement.\n\n    {text}\n    %% prd.md has no requirement like"
    project.check("unspecified-requirement", PRD.format(mark="") + DESIGN + lines)


def test_near_duplicates_are_reported_and_siblings_are_not(project):
    project.check(
        "similar-requirement",
        """
        === specs/001-kiosk/spec.md
        - **FR-001**: The kiosk MUST print a paper ticket after each payment.
        - **FR-002**: The kiosk MUST print a paper receipt after each payment.
        - **FR-003**: The kiosk MUST NOT print a paper ticket after each payment.
        - **FR-004**: After a payment, the kiosk shall print paper tickets.
        %%  ^^^^^^ FR-004 says nearly the same as FR-001
        - **FR-005**: When the link goes from down to up, the panel MUST add the kiosk to the active list.
        - **FR-006**: When the link goes from up to down, the panel MUST remove the kiosk from the active list.
        """,
    )


def test_a_bundle_too_large_to_compare_is_not_checked(project):
    project.put("specs/big/spec.md", "".join(f"- **FR-{n}**: Print form{n}.\n" for n in range(1, 503)))
    project.put("specs/big/tasks.md", "".join(f"- [ ] T{n:03} Print form{n}\n" for n in range(1, 503)))
    (analysis,) = project.analyses()
    assert not analysis.bundle.links
    assert any("too many to compare" in each.reason for each in analysis.not_checked)


def test_a_finished_feature_still_gets_a_hint_of_a_gap_by_its_words(project):
    (finding,) = project.check("uncovered-requirement", PRD.format(mark="%% export") + TASKS.replace("[ ]", "[x]"))
    assert finding.severity is Severity.LOW


def test_a_quoted_label_in_another_script_is_not_the_authors_language(project):
    prd = PRD.format(mark="%% Administrators can export")
    labels = TASKS.replace("fields", 'fields and a "Войти" button').replace("password\n", 'password, named "Сброс"\n')
    project.check("uncovered-requirement", prd + labels)


STRAY = "Award weekly leaderboard badges to gardeners"


@pytest.mark.parametrize(
    ("more", "mark", "expected"),
    [
        (f"- [ ] {STRAY}", " ", 1),
        (f"- [ ] {STRAY}", "x", 0),
        (f"- [ ]* {STRAY}", " ", 0),
        (f"## 2. Extras\n    - [ ] {STRAY}", " ", 1),
        (f"## 2. Extras (optional)\n    - [ ] {STRAY}", " ", 0),
        ("- [ ] Obtain proposal approval from management", " ", 0),
    ],
)
def test_where_no_task_cites_only_a_drafts_owed_work_can_be_an_orphan(project, more, mark, expected):
    project.write(PRD.format(mark="") + TASKS.replace("[ ]", f"[{mark}]", 1) + f"    {more}")
    assert len(project.findings("orphan-task")) == expected
