import pytest

TASKS, PLAN = "specs/001-bus/tasks.md", "specs/001-bus/plan.md"
LIST = """# Tasks

## Phase 1: Setup
- [ ] T001 [P] Paint the depot
- [ ] T002 [P] Wash the bus

## Phase 2: User Story 1
- [ ] T003 [US1] Sell tickets

## Summary

"""


@pytest.fixture(autouse=True)
def spec(project):
    project.put("specs/001-bus/spec.md", "# Bus\n\n### User Story 1 - Tickets\n")


@pytest.mark.parametrize(
    ("summary", "right"),
    [
        ("**Total Tasks**: {}", 3),
        ("- Total: {} tasks", 3),
        ("Tasks marked [P]: {}", 2),
        ("| Measure | Value |\n|---|---|\n| **Total tasks** | {} |", 3),
        ("**Parallel Opportunities**: {} tasks marked [P]", 2),
    ],
)
def test_a_stated_count_is_corrected(project, summary, right):
    project.put(TASKS, LIST + summary.format(8))
    project.fix("wrong-count", "Correct")
    assert project.read(TASKS) == LIST + summary.format(right)


@pytest.mark.parametrize(
    ("part", "right"),
    [
        ("- Phase 1 (Setup): {} tasks", 2),
        ("- **User Story 1**: {} tasks (MVP)", 1),
        ("| Story | Tasks |\n|---|---|\n| US1 | {} (T003) |", 1),
        ("| Phase | Tasks |\n|---|---|\n| 1 | {} |", 2),
    ],
)
def test_a_part_is_corrected_only_with_the_total(project, part, right):
    project.put(TASKS, f"{LIST}Total: 3 tasks\n\n{part.format(8)}")
    assert not project.findings("wrong-count")
    project.put(TASKS, f"{LIST}Total: 9 tasks\n\n{part.format(8)}")
    project.fix("wrong-count", "Correct")
    assert project.read(TASKS) == f"{LIST}Total: 3 tasks\n\n{part.format(right)}"


def test_the_total_of_a_table_counts_its_own_rows(project):
    table = "| Phase | Tasks |\n|---|---|\n| 1 | {0} |\n| Total | {0} |\n"
    project.put(TASKS, LIST + table.format(5))
    project.fix("wrong-count", "Correct")
    assert project.read(TASKS) == LIST + table.format(2)


def test_a_total_that_is_broken_down_has_no_fix(project):
    project.put(TASKS, LIST + "Total: 10 tasks (2 parallel, 8 in turn)")
    assert [each.fixes() for each in project.findings("wrong-count")] == [[]]


def test_headings_above_boxes_are_not_counted(project):
    boxes = "".join(f"### Task {n}: Route\n- [ ] {n}.1 Draw it\n- [ ] {n}.2 Time it\n" for n in (1, 2))
    project.put(TASKS, f"# Tasks\n\nTotal tasks: 5\n\n{boxes}")
    assert [each.message for each in project.findings("wrong-count")] == ["This says 5 tasks, but the list has 4"]


def test_a_count_is_left_once_work_has_started(project):
    project.put(TASKS, LIST.replace("[ ] T001", "[x] T001") + "Total: 9 tasks")
    assert not project.findings("wrong-count")
    files = [f"src/route_{n}.py" for n in range(4)]
    project.put(TASKS, "".join(f"- [ ] T00{n} Create {name}\n" for n, name in enumerate(files)) + "\nTotal: 9 tasks")
    assert project.findings("wrong-count")
    for name in files:
        project.put(name, "")
    assert not project.findings("wrong-count")


def test_all_wrong_counts_are_one_finding_on_the_total(project):
    project.put(TASKS, LIST + "- Phase 1: 5 tasks\n- Phase 2: 1 task\n- Total: 6 tasks\n")
    (finding,) = project.findings("wrong-count")
    assert finding.message == "This says 6 tasks, but the list has 3"
    assert project.fix("wrong-count", "Correct").title == "Correct 2 counts"


@pytest.mark.parametrize(
    "summary",
    [
        "Total: 40 hours",
        "Total tasks: ~8",
        "Total tasks: 8-10",
        "Phase 1 + Phase 2: 8 tasks",
        "Phase 1: 8 parallel tasks",
        "Phase 7: 8 tasks",
        "### MVP\n\nTotal tasks: 2",
        "| Team | Tasks |\n|---|---|\n| Total | 8 |",
    ],
)
def test_another_quantity_is_no_count(project, summary):
    project.put(TASKS, LIST + summary)
    assert not project.findings("wrong-count")


@pytest.mark.parametrize("total", [2, 6, 8, 3])
def test_nested_tasks_may_be_counted_in_any_way(project, total):
    parts = "".join(f"- [ ] {n}. Route\n" + "".join(f"  - [ ] {n}.{m} Stop\n" for m in (1, 2, 3)) for n in (1, 2))
    project.put(TASKS, f"# Tasks\n\nTotal tasks: {total}\n\n{parts}")
    assert not project.findings("wrong-count")


@pytest.mark.parametrize(
    "sentence",
    ["Build {} kiosk pages — Fares, Routes, Lost property — first.", "It has {} zones (inner, outer and rural)."],
)
def test_a_list_that_is_one_short_of_its_number(project, sentence):
    project.put(PLAN, "# Plan\n\n" + sentence.format("four"))
    project.fix("miscounted-list", "Change to three")
    assert project.read(PLAN).endswith(sentence.format("three"))


@pytest.mark.parametrize(
    "sentence",
    [
        "Python 3 packages (gears, cogs, belts, chains).",
        "It has three zones (inner, outer, rural, in that order).",
        "At least four zones (inner, outer, rural).",
        "It has four zones (inner, outer, rural/coastal).",
        "It has four zones (e.g. inner, outer, rural).",
        "It has four zones (drawn by the council each year, priced by distance, shown on maps).",
        "It waits four minutes (rain, snow, fog).",
    ],
)
def test_a_list_that_may_stand_for_more(project, sentence):
    project.put(PLAN, f"# Plan\n\n{sentence}\n")
    assert not project.findings("miscounted-list")


def test_an_open_parent_of_ticked_subtasks(project):
    project.check(
        "unticked-parent",
        """
        === specs/001-bus/tasks.md
        - [ ] 1. Tickets
        %%    ^ Task 1 is open, but all its subtasks are ticked
          - [x] 1.1 Sell them
          - [x]* 1.2 Test them
        - [ ] 2. Refunds
          - [x] 2.1 Pay them
          - [ ]* 2.2 Test them
        - [ ] 3. Passes
          - Print the terms on the back
          - [x] 3.1 Sell them
        """,
    )
    project.fix("unticked-parent", "Tick")
    assert project.read(TASKS).startswith("- [x] 1. Tickets")
