import pytest

RULE = "conflicting-value"


def linked(project, requirement, task):
    project.put("docs/specs/login/prd.md", f"- **FR-001**: {requirement}\n")
    project.put("docs/specs/login/tasks.md", f"- [ ] Task #1: {task} (FR-001)\n")
    return project.findings(RULE)


@pytest.mark.parametrize(
    ("requirement", "task"),
    [
        ("Lock the account after 5 attempts.", "Lock after 3 attempts"),
        ("Lock the account after five failed login attempts.", "Add a lockout at 3 failed attempts"),
        ("The search responds in 200 ms.", "Make search respond in 0.5 s"),
        ("The search responds in under 200 ms.", "Keep the search under 0.5 s"),
        ("A password has at least 12 characters.", "Require a password of 8 characters"),
        ("Uploads of up to 10 MB are accepted.", "Limit uploads to a maximum of 5 MB"),
        ("Sessions expire after 30 minutes.", "Set a 1-hour session expiry"),
        ("Retry 3 times, and time out after 10 s.", "Retry 3 times and time out after 20 s"),
        ("The search responds in 200 ms.", "Make search respond in 200 s"),
        ("Charge a fee of $5.", "Set the fee to $7"),
        ("登录失败5次后锁定账户", "失败3次后锁定账户"),
        ("セッションは30分で失効する", "セッションを1時間で失効させる"),
        ("A sessão deve expirar em 30 minutos.", "Expirar a sessão em 1,5 horas"),
    ],
)
def test_a_conflict_is_found_and_either_side_can_give_way(project, requirement, task):
    for side in ("Task #1", "FR-001"):
        (finding,) = linked(project, requirement, task)
        assert finding.related[0].span.path.endswith("prd.md")
        project.fix(RULE, f"Change {side}")


@pytest.mark.parametrize(
    ("requirement", "task"),
    [
        ("The search responds in under 200 ms.", "Make the search respond in 150 ms"),
        ("The search responds in 200 ms.", "Make the search respond in 0.2 s"),
        ("A password has at least 12 characters.", "Generate a password of 16 characters"),
        ("Keep logs for 1 month.", "Keep logs for 30 days"),
        ("Uploads of up to 1 GB are accepted.", "Accept uploads of up to 1,000 MB"),
        ("Uploads of up to 10 MB are accepted.", "Test an upload of 11 MB"),
        ("Lock the account after 5 attempts.", "Lock the account for 15 minutes"),
        ("Sessions expire after 30 minutes.", "Expire sessions after 30 minutes, and warn the session at 25 minutes"),
        ("Sessions expire after 30 minutes.", "Poll the printer every 5 seconds"),
        ("Sessions expire after 30 minutes.", "Expire sessions (estimate: 2 hours)"),
        ("Publish a build in 3 minutes.", "Allow 72 hours to unpublish a build"),
        ("The map loads in under 3 seconds.", "Cache the map for 20 seconds"),
        ("The agent stays at <70% CPU.", "Keep the agent at <2% CPU"),
        ("The agent uses under 40% CPU.", "Keep the agent under 60% memory"),
        ("The p50 search latency is under 100 ms.", "Keep the p99 search latency under 400 ms"),
        ("The map shows a banner for 3 seconds.", "Zoom the map over 5 seconds"),
        ("Allow 5 login attempts.", "Allow 3 delivery attempts"),
        ("Show 20 results.", "Show the results of Phase 2 tasks"),
        ("The search responds in under 200 ms.", "Make the cold search respond in 900 ms"),
        ("The search responds in under 4.9 s.", "Make the search respond in under 5 s"),
        ("Show the sidebar on screens of 900px+.", "Show the sidebar on screens of 1300px"),
        ("Show the sidebar on screens of 900px and wider.", "Show the sidebar on screens of 1300px"),
        ("Hold a seat for 5-15 minutes, or hold a seat 30 minutes for members.", "Hold a seat for 10 minutes"),
        ("Delete the 7 files of the old importer.", "Delete the 2 test files of the old importer"),
        ("A bad form never gives 500 errors.", "Give a bad form 422 errors"),
        ("Ship the three stock themes.", "Ship 4 themes: ours and the 3 stock ones"),
        ("Captions have a font size of at least 14px.", "Set the font size to 10px if needed"),
        ("Refresh at least every 30 seconds.", "Refresh every 10 seconds"),
    ],
)
def test_numbers_that_agree_or_are_about_other_things(project, requirement, task):
    assert not linked(project, requirement, task)


def test_the_finding_covers_the_value_and_the_fix_keeps_the_unit(project):
    project.check(
        RULE,
        """
        === .kiro/specs/search/requirements.md
        ### Requirement 1: Speed
        1. WHEN asked THEN the search SHALL answer within 200 ms
        === .kiro/specs/search/tasks.md
        - [ ] 1. Tune the index
          - Make the   search
            answer in **0.5 s**
        %%              ^^^^^ Task 1 says 0.5 s, but Requirement 1.1 says within 200 ms
          - _Requirements: 1.1_
        """,
    )
    project.fix(RULE, "Change Task 1 to 0.2 s")
    assert "answer in **0.2 s**" in project.read(".kiro/specs/search/tasks.md")


def test_an_inferred_link_is_enough(project):
    project.check(
        RULE,
        """
        === specs/001-login/spec.md
        - **FR-001**: The system MUST lock an account after 5 failed attempts.
        - **FR-002**: The system MUST email a receipt.
        === specs/001-login/tasks.md
        - [ ] T001 Lock the account after 3 failed attempts in src/auth.py
        %%                                ^^^^^^^^^^^^^^^^^ FR-001 says 5 failed attempts
        """,
    )


@pytest.mark.parametrize(
    ("requirement", "task"),
    [
        ("The guest token expires after 20 minutes.", "Expire the staff token after 60 minutes"),
        ("The map search responds in under 200 ms.", "Make the cold map search respond in 900 ms"),
    ],
)
def test_a_loose_match_is_low_and_changes_no_number(project, requirement, task):
    (finding,) = linked(project, requirement, task)
    assert (finding.severity.name, finding.fixes()) == ("LOW", [])


def test_a_number_that_another_requirement_gives_is_no_conflict(project):
    assert linked(project, "Invitations expire after 7 days.", "Expire draft invitations after 2 days")
    both = "Invitations expire after 7 days.\n- **FR-002**: Draft invitations expire after 2 days."
    assert not linked(project, both, "Expire draft invitations after 2 days")


@pytest.mark.parametrize(("mark", "severity"), [(" ", "HIGH"), ("x", "LOW")])
def test_a_finished_feature_is_history(project, mark, severity):
    project.put("docs/specs/login/prd.md", "- **FR-001**: Lock the account after 5 attempts.\n")
    project.put("docs/specs/login/tasks.md", f"- [{mark}] Task #1: Lock after 3 attempts (FR-001)\n")
    assert [each.severity.name for each in project.findings(RULE)] == [severity]
