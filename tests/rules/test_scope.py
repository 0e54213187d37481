import pytest

from specloom.model.findings import Basis, Severity

PRD = """
    === docs/specs/notes/prd.md
    # Notes
    ## In scope
    - Writing and searching notes
    ## Out of scope
    - Exporting notes to PDF (a later release)
    - SMS or push notifications
    - Changing the ranking algorithm
    - Real-time collaboration
    - Dark mode
    - Indexing 9,000 attachments
    - Advanced spell checking
    - Offline editing, except of titles
    ## Requirements
    - **FR-001**: The app shall export notes as Markdown.
    - **FR-002**: The app shall order search results with the ranking algorithm.
"""


def with_task(text, mark=""):
    return f"{PRD}    === docs/specs/notes/tasks.md\n    - [ ] Task #1: {text}\n    {mark}"


@pytest.mark.parametrize(
    ("task", "entry"),
    [
        ("Add PDF export for a note (FR-001)", "Exporting notes to PDF"),
        ("Export notes to PDF without a watermark", "Exporting notes to PDF"),
        ("Send a push notification when a note is shared", "SMS or push"),
        ("Remind people by SMS", "SMS or push"),
        ("Rewrite the ranking algorithm", "Changing the ranking"),
        ("Let editors collaborate in real time", "Real-time"),
        ("Add a dark mode toggle", "Dark mode"),
    ],
)
def test_a_task_that_does_what_is_ruled_out(project, task, entry):
    (finding,) = project.check("out-of-scope", with_task(task, f"%% {entry}"))
    assert (finding.severity, finding.basis) == (Severity.CRITICAL, Basis.APPROXIMATE)
    assert finding.related[0].span.path.endswith("prd.md")
    assert not project.findings("beyond-scope")


@pytest.mark.parametrize(
    "task",
    [
        "Export notes as Markdown",
        "Export notes as Markdown (no PDF export)",
        "Export notes as Markdown; PDF export is out of scope",
        "Do not send SMS, email or push notifications",
        "Use Markdown instead of exporting to PDF",
        "Run the dark mode tests",
        "Remove the dark mode toggle",
        "Call the ranking algorithm from the search page",
    ],
)
def test_a_near_miss_is_no_drift(project, task):
    project.check("out-of-scope", with_task(task))
    assert "Remove" in task or not project.findings("beyond-scope")


def test_a_decision_drifts_by_its_choice_and_not_by_what_it_turns_down(project):
    project.check(
        "out-of-scope",
        f"""{PRD}    === docs/specs/notes/design.md
    ### Decision-1: Write Markdown files
    **Option A**: Markdown files.
    **Option B**: Export notes to PDF.
    #### Alternatives
    - A dark mode for the preview
    ### Decision-2: Reminders
    We send push notifications through a relay.
    %%^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ Decision-2
    """,
    )


@pytest.mark.parametrize(
    ("scope", "drifting", "denying"),
    [
        ("## 范围外\n- 短信通知", "实现短信通知", "不发送短信通知"),
        ("## 対象外\n- スクロール同期", "スクロールの同期を追加する", "スクロール同期は行わない"),
        (
            "## Fora de escopo\n- Pagamentos com cartão",
            "Aceitar o pagamento por cartão",
            "Não aceitar pagamento por cartão",
        ),
        ('<!--\nscope_out: "offline sync; billing"\n-->', "Sync notes while offline", "Never sync while offline"),
    ],
)
def test_other_languages_and_the_closing_comment(project, scope, drifting, denying):
    project.put("docs/specs/notes/prd.md", f"# Notes\n\n{scope}\n")
    project.put("docs/specs/notes/tasks.md", f"- [ ] {drifting}\n- [ ] {denying}\n")
    assert [finding.span.line for finding in project.findings("out-of-scope")] == [0]


def test_work_that_cites_nothing_and_fits_nothing_is_beyond_scope(project):
    project.check(
        "beyond-scope",
        f"""{PRD}    === docs/specs/notes/design.md
    ### Decision-1: Keep an inverted index in SQLite
    Decision-1 covers: FR-002
    ### Decision-2: Accept Bitcoin payments
    %%  ^^^^^^^^^^ fits nothing in the scope of prd.md
    === docs/specs/notes/tasks.md
    - [ ] Task #1: Add a leaderboard with weekly badges
    %%    ^^^^^^^ or in the design
    - [ ] Task #2: Build the SQLite inverted index
    - [ ] Task #3: Search the notes
    - [ ] Task #4 implements: scope_in — draw a mascot and a splash screen
    - [ ] Task #5 implements: FR-001 — choose fonts and margins
    - [ ] Task #6: Set up the CI pipeline
    """,
    )
    assert not project.findings("orphan-task")


def test_without_the_prd_drift_is_not_checked(project):
    project.write("=== docs/specs/notes/tasks.md\n- [ ] Task #1 implements: FR-001")
    assert "not written yet" in project.not_checked()["out-of-scope"]


def severities(project, rule, *tasks, mark=" "):
    project.write(PRD)
    project.put("docs/specs/notes/tasks.md", "".join(f"- [{mark}] Task #{n}: {t}\n" for n, t in enumerate(tasks, 1)))
    return [each.severity.name for each in project.findings(rule)]


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("Index 9000 attachments", ["CRITICAL"]),
        ("Index the attachments", ["LOW"]),
        ("Index 40 attachments", []),
        ("Add spell checking", []),
        ("Edit titles offline", []),
        ("Edit the body offline", ["LOW"]),
        ("Export to PDF", ["LOW"]),
        ("Document the dark mode", []),
        ("Pick colours in src/dark/mode.css", ["LOW"]),
        ("Draw icons, borders, shadows, menus, tabs and banners that suit a dark mode", []),
    ],
)
def test_only_a_close_match_is_critical(project, task, expected):
    assert severities(project, "out-of-scope", task) == expected


def test_one_entry_is_one_finding_and_words_that_many_tasks_share_are_weak(project):
    tasks = [f"Add a dark mode {part}" for part in ("toggle", "palette", "icon")]
    assert severities(project, "out-of-scope", *tasks[:2]) == ["CRITICAL"]
    assert severities(project, "out-of-scope", *tasks) == ["LOW"]


def test_a_finished_feature_gets_only_close_matches_and_quietly(project):
    assert severities(project, "out-of-scope", "Add a dark mode toggle", "Export to PDF", mark="x") == ["LOW"]
    assert severities(project, "beyond-scope", "Award weekly leaderboard badges", mark="x") == ["LOW"]


def test_many_strays_are_one_quiet_finding(project):
    tasks = ["Award weekly leaderboard badges", "Accept Bitcoin coupon payments", "Draw weather forecast maps"]
    assert severities(project, "beyond-scope", tasks[0]) == ["CRITICAL"]
    assert severities(project, "beyond-scope", *tasks) == ["LOW"]


def test_a_part_of_an_entry_counts_only_in_the_title(project):
    assert severities(project, "out-of-scope", "Search notes\n  - Export to PDF") == []
    assert severities(project, "out-of-scope", "Search notes\n  - Rank them\n  - Add a dark mode") == ["LOW"]


@pytest.mark.parametrize(
    "tasks",
    [
        "- [ ] Fix the reported vulnerabilities",
        "- [ ] Optimise thumbnail sprites",
        "**Exit checkpoints:**\n- [ ] Banners feel welcoming",
        "## Launch\n\n### The first morning\n\n- [ ] Greet early customers personally",
        "## Markdown export\n\n- [ ] Escape odd glyphs\n- [ ] Wrap wide tables\n- [ ] Inline small pictures",
    ],
)
def test_upkeep_gates_and_the_steps_of_a_named_part_are_no_strays(project, tasks):
    project.write(PRD)
    project.put("docs/specs/notes/tasks.md", f"# Tasks\n\n- [ ] Search the notes\n\n{tasks}\n")
    assert not project.findings("beyond-scope")


@pytest.mark.parametrize(("aside", "expected"), [("only 3 notebooks for now", 0), ("a later release", 1)])
def test_an_exclusion_that_allows_a_few_does_not_rule_out_the_thing(project, aside, expected):
    fixture = with_task("Show multiple notebooks in the sidebar")
    project.write(fixture.replace("Dark mode", f"Multiple notebooks ({aside})"))
    assert len(project.findings("out-of-scope")) == expected
