"""Each rule fires alone on its fault, stays quiet on a near miss, and is cleared by each of its fixes."""

import pytest

from specloom.model.findings import Basis, Severity
from tests.formats.loop.plans import FORK, NAME, PLAN, SEQUENCE, STATE_NAME, in_task_1, in_task_2, rules, write

ROW_1 = "| 1 | Parse the timetable | main session | large | no | — | — |\n"
ROW_2 = "| 2 | Describe the columns | doc-writer | small | no | — | — |\n"
CLARIFICATION = "1. Which format? Comma-separated rows.\n"
FINDING = "1. Spreadsheets add a byte order mark.\n"
TEST_PLAN = "## Test plan\n### Test file inventory\n- `tests/test_timetable.py`\n"
ORCHESTRATION = PLAN[PLAN.index("## Orchestration") : PLAN.index("## Drift check")]
ARCHITECTURE = PLAN[PLAN.index("## Architecture") : PLAN.index("## Test plan")]
DRAWING = f"```\n{SEQUENCE}\n```\n"
PARALLEL = SEQUENCE, FORK


def after(old, new):
    return old, old + new


def code(line, language="python"):
    return in_task_1(f"```{language}\n{line}\n```")


FAULTS = [
    ("missing-cross-validation", "Task 1", [("Cross-vendor validation: a second model reads the diff\n", "")]),
    ("uncovered-clarification", "clarification 2", [after(CLARIFICATION, "2. Should it dim at night? Yes.\n")]),
    ("unused-research", "finding 2", [after(FINDING, "2. Servers rejected large uploads in a trial.\n")]),
    ("unused-research", "no reason", [after(FINDING, "2. Pandas is quick. Rejected.\n")]),
    (
        "unused-research",
        "(iteration 2)",
        [
            after(FINDING, "### iteration 2\n1. Pandas is quick.\n"),
            ("research finding 1", "research iteration 1, finding #1"),
        ],
    ),
    ("dangling-path", "src/stop.py", [in_task_1("Modify `src/stop.py`.")]),
    ("dangling-path", "lib/stops.py", [in_task_1("Files to change:\n- `lib/stops.py:10-20`")]),
    ("dangling-path", "lib/rows.py", [in_task_1("Create `src/a.py` with the helpers from `lib/rows.py`.")]),
    ("dangling-path", "NOTES.md", [("`README.md`", "`NOTES.md`")]),
    ("dangling-path", "before Task 2", [in_task_1("Update `docs/a.md`."), in_task_2("Create `docs/a.md`.")]),
    ("task-without-adr", "Task 2", [("`README.md`; see ADR-0004.", "`README.md`. <!-- ADR-0004 -->")]),
    ("unknown-adr", "ADR-0040", [("`README.md`; see ADR-0004", "`README.md`; see ADR-0040")]),
    ("unlisted-adr", "ADR-0004", [("| ADR-0004 | Use the csv module | proposed | Q1 |\n", "")]),
    ("unlisted-adr", "ADR-0004", [(ARCHITECTURE, "")]),
    ("unassigned-task", "no row", [(ROW_2, "")]),
    ("unassigned-task", "2 rows", [after(ROW_2, ROW_2)]),
    ("unassigned-task", "is missing", [(ORCHESTRATION, "")]),
    ("unknown-agent", "docs-writer", [("doc-writer", "docs-writer")]),
    ("unknown-agent", "No agent", [("doc-writer", "—")]),
    ("awaited-agent", "poet", [("doc-writer", "poet"), after(DRAWING, "### Missing tooling\n- `poet` — for verse\n")]),
    ("parallel-writers", "Task 2 runs in parallel with Task 1", [PARALLEL]),
    ("parallel-writers", "Task 1", [(DRAWING, "Parallel branches: tasks 1 and 2.\n")]),
    ("parallel-writers", "Task 1", [(DRAWING, "Tasks 1 and 2 run in parallel.\n")]),
    (
        "parallel-writers",
        "Task 1",
        [PARALLEL, ("## Drift", "### Worktree strategy\nNo `isolation: worktree`.\n## Drift")],
    ),
    ("unreadable-pipeline", "no arrows", [(SEQUENCE, "[Task 1] [Task 2]")]),
    ("stack-mismatch", "iOS", [("doc-writer | small | no | —", "swiftui-builder | small | no | android")]),
    ("stack-mismatch", "TypeScript", [("doc-writer", "swiftui-builder"), in_task_2("Create `web/app.tsx`.")]),
    (
        "missing-test-spec",
        "Test assertions",
        [("Test assertions: a blank row is skipped\n", "A blank row is skipped.\n")],
    ),
    ("missing-test-spec", "Task 2", [("TDD: skipped — docs-only\n", "Cross-vendor validation: none\n")]),
    ("unlisted-test-file", "tests/test_b.py", [("Test files: `", "Test files: `tests/test_b.py`, `")]),
    ("unlisted-test-file", "test_timetable.py", [(TEST_PLAN, "## Test plan\n### Frameworks\n- pytest\n")]),
    ("unused-test-file", "tests/test_b.py", [after(TEST_PLAN, "- tests/test_b.py\n")]),
    ("missing-test-plan", "Task 1", [(TEST_PLAN, "## Test plan\n_Filled in Phase 4_\n")]),
    ("unjustified-opt-out", "doc-only", [("docs-only", "doc-only")]),
    ("unjustified-opt-out", "no reason", [(" — docs-only", "")]),
    ("unknown-reference", "clarification 7", [in_task_2("As clarification 7 asks.")]),
    *(
        ("placeholder-code", line.strip(), [code(line)])
        for line in [
            "x = 1 # TODO",
            "raise Error('FIXME')",
            "key = XXX",
            "// implement the rest",
            "# Implement me",
            "key = '<your-key>'",
            "<todo>",
            "<placeholder>",
            "<fill-in here>",
            "    ...",
            "// ... existing code ...",
            "# the rest is unchanged...",
            "fun load() { ... }",
            "def load(): ...",
            "call(first, ...)",
            "rows = [...]",
        ]
    ),
]
NEAR_MISSES = [
    [after(CLARIFICATION, "2. What about blank rows? Skip them.\n")],
    [after(CLARIFICATION, "2. Rigor: tdd-only\n3. Is an export needed? No.\n4. Maps are out of scope.\n")],
    [after(CLARIFICATION, "2. Dim? Yes.\n3. Beep? Yes.\n"), ("per clarification 1", "per clarifications\n1–3")],
    [after(FINDING, "2. Pandas is quick. Considered and rejected because it is large.\n")],
    [after(FINDING, "2. Pandas is quick.\n\nFinding 2 is rejected: the device is too small.\n")],
    [after(FINDING, "2. Pandas is quick.\n"), in_task_2("Pandas was rejected because it is large.")],
    [after(FINDING, "2. Pandas is quick.\n### Rejected\n- #2: the device is too small\n")],
    [after(FINDING, "#### Sources\n1. A manual\n2. A blog\n")],
    [in_task_2("Update `src/timetable.py` and `src/stops.py`, then `timetable.py` again.")],
    [in_task_1("Modify `src/stops.py` and add `src/routes.py`. It uses `chart.js` and `~/.config/a.json`.")],
    [in_task_1("- Create:\n  - `src/a.py`\n  - `src/b.py`\n- Modify `src/stops.py`, `src/c.py` (new)\n")],
    [in_task_1("Implement the reader in `src/a.py`. Extract its look-up into `src/b.py`.")],
    [("1 — Parse", "1 — Add"), in_task_1("Files: `src/a.py`, `src/b.py`")],
    [("ADR-0004.\nTDD", "ADR 4.\nTDD")],
    [("doc-writer", "`doc-writer` (small) → Main session")],
    [("| 2 | Describe", "| — | Describe")],
    [after(ROW_2, "\n| Task | Writer | Writer model |\n|---|---|---|\n| 2 | ghost | small |\n")],
    [PARALLEL, ("doc-writer", "reviewer")],
    [PARALLEL, (ROW_2, ROW_2.replace("— |\n", "`isolation: worktree` |\n"))],
    [PARALLEL, (ROW_2, ROW_2.replace("— |\n", "depends on 1 |\n"))],
    [PARALLEL, ("## Drift", "### Worktree strategy\n- Task 1 and 2 both write → `isolation: worktree`.\n## Drift")],
    [(DRAWING, "Sequential chain. No parallel implementers.\n")],
    [(DRAWING, f"`{SEQUENCE}`\n")],
    [("doc-writer | small | no | —", "reviewer | small | no | android")],
    [("doc-writer | small | no | —", "swiftui-builder | small | no | ios")],
    [("Test assertions: a blank row is skipped", "Test behaviors:\n1. A blank row is skipped")],
    [("Test files: N/A (opted out)\n", "")],
    [("docs-only", "`docs-only` (prose)")],
    [("- `tests/test_timetable.py`", "- ./tests/test_timetable.py — covers src/timetable.py")],
    [("_Filled in Phase 6_", "- Placeholder code: DRIFT\n  TODO per clarification 9\n```\nTODO\n```")],
    [(SEQUENCE, "[Task 1] → ... → [Task 2]")],
    *(
        [code(line)]
        for line in [
            "merged = {...a, b: [...rest]}",
            "handler: Callable[..., tuple[int, ...]]",
            "print('Loading...')  # may take a while...",
            "view = <TodoList items={TODO_ITEMS} placeholder='a' />",
            "ctx := context.TODO(); append(a, b...)",
            "# implementation of the parser",
            "name: str = Field(...)",
            "class Reader(Protocol):\n    def read(self) -> str: ...",
            "corner = grid[..., 0]",
        ]
    ),
]


def test_the_plan_is_clean(project):
    assert rules(write(project)) == []
    assert set(project.not_checked().values()) <= {"needs specloom judge"}


@pytest.mark.parametrize(("rule", "text", "changes"), FAULTS)
def test_a_fault_gives_one_finding_that_each_fix_clears(project, rule, text, changes):
    (finding,) = write(project, *changes).findings()
    assert finding.rule == rule
    assert text in finding.message
    spoiled = project.read(NAME).replace("\n", "\r\n")
    for fix in project.fixes(rule):
        project.put(NAME, spoiled)
        project.apply(fix)
        assert rule not in rules(project), fix.title
        assert project.read(NAME).count("\n") == project.read(NAME).count("\r\n")


def test_a_clarification_is_not_cited_from_an_unrelated_task(project):
    (finding,) = write(project, after(CLARIFICATION, "2. Should it dim at night? Yes.\n")).findings()
    assert finding.fixes() == []


@pytest.mark.parametrize("changes", NEAR_MISSES, ids=lambda changes: changes[-1][1][-60:])
def test_a_near_miss_is_quiet(project, changes):
    assert [finding.message for finding in write(project, *changes).findings()] == []
    assert set(project.not_checked().values()) <= {"needs specloom judge"}


@pytest.mark.parametrize("key", ["goal", "must_haves"])
def test_a_null_goal_or_must_haves_is_exact(project, key):
    (finding,) = write(project, **{key: None}).findings()
    assert (finding.rule, finding.basis) == ("missing-goal", Basis.EXACT)
    assert key in finding.message


def test_a_must_have_is_addressed_in_words_or_by_number(project):
    truths = {"truths": ["Blank rows are skipped", "The screen dims at night"]}
    (finding,) = write(project, must_haves=truths).findings()
    assert (finding.rule, finding.basis) == ("uncovered-must-have", Basis.APPROXIMATE)
    assert "dims" in finding.message
    assert rules(write(project, in_task_2("Delivers must-have 2."), must_haves=truths)) == []


def test_a_path_that_the_task_may_create_is_only_a_caution(project):
    write(project, in_task_1("Modify `src/a.py`. The parser goes in `src/b.py`."))
    assert [each.basis for each in project.findings("dangling-path")] == [Basis.EXACT, Basis.APPROXIMATE]


def test_a_mistyped_path_is_corrected(project):
    write(project, in_task_2("Modify `src/timetabel.py`.")).fix("dangling-path", "Change to src/timetable.py")
    assert "timetabel" not in project.read(NAME)


def test_a_skipped_adr_needs_no_row(project):
    assert rules(write(project, adrs_created=[{"adr_id": "0009", "skipped": True}])) == []


def test_an_adr_may_be_known_from_its_file_alone(project):
    project.put(".claude/decisions/0040-tabs.md", "# Tabs\nstatus: accepted\n")
    assert rules(write(project, in_task_2("See ADR-0040."))) == []


def test_a_minimal_plan_needs_no_tests_and_no_table(project):
    changes = (ARCHITECTURE, ""), (TEST_PLAN, ""), ("docs-only", "lazy"), ("Test assertions: ", "")
    (finding,) = write(project, *changes, rigor="minimal").findings()
    assert (finding.rule, finding.severity, finding.details) == ("unlisted-adr", Severity.LOW, {"advisory": True})


@pytest.mark.parametrize(("rigor", "found"), [(None, []), ("strict", ["unknown-rigor"])])
def test_the_default_tier_is_tdd_only(project, rigor, found):
    assert rules(write(project, ("docs-only", "lazy"), rigor=rigor)) == ["unjustified-opt-out", *found]


def test_dependencies_give_the_order_where_nothing_is_drawn(project):
    third = "### Task 3 — Ship\nSee ADR-0004.\nTDD: skipped — config-only\n\n## Architecture"
    rows = ROW_2.replace("— |\n", "depends on 1 |\n") + "| 3 | Ship | main session | large | no | — | depends on 1 |\n"
    (finding,) = write(project, (DRAWING, ""), ("## Architecture", third), (ROW_2, rows)).findings()
    assert finding.message.startswith("Task 3 runs in parallel with Task 2,")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ((DRAWING, ""), "no pipeline drawing"),
        ((SEQUENCE, "[Start] → [Task 1]"), "when Task 2 runs"),
        ((SEQUENCE, "[Task 1] [Task 2]"), "has no arrows"),
    ],
)
def test_an_unknown_order_is_not_guessed(project, change, reason):
    assert "parallel-writers" not in rules(write(project, change))
    assert reason in project.not_checked()["parallel-writers"]


def test_rules_that_need_a_missing_file_are_not_checked(project, home):
    write(project, PARALLEL, ("doc-writer", "ghost"))
    (project.root / STATE_NAME).unlink()
    (home / ".claude/tools-inventory.json").unlink()
    assert rules(project) == []
    assert {
        "missing-goal",
        "uncovered-must-have",
        "unlisted-adr",
        "unknown-agent",
        "parallel-writers",
    } <= project.not_checked().keys()


def test_a_plan_with_no_tasks_yet_is_left_alone(project):
    tasks = PLAN[PLAN.index("### Task 1") : PLAN.index("## Drift")]
    assert rules(write(project, (tasks, "_Filled in Phase 4_\n\n"), current_phase="3", goal=None)) == []
