import pytest

TASKS = "specs/001-bus/tasks.md"


@pytest.fixture(autouse=True)
def spec(project):
    project.put("specs/001-bus/spec.md", "# Bus\n\n- **FR-001**: Sell tickets\n")


def test_the_clashes_of_one_phase_are_one_finding_with_one_fix(project):
    files = ["fare", "fare", "route", "route"]
    project.put(TASKS, "".join(f"- [ ] T00{n} [P] Create src/{name}.py\n" for n, name in enumerate(files, 1)))
    assert len(project.findings("parallel-conflict")) == 1
    project.fix("parallel-conflict", "Run")
    assert project.read(TASKS).count("[P]") == 2


@pytest.mark.parametrize(("marks", "expected"), [("   ", 1), ("xx ", 0), ("  x", 0)])
def test_order_matters_only_between_open_tasks(project, marks, expected):
    texts = ["Print tickets (depends on T003)", "Refund tickets (depends on T003)", "Price tickets"]
    project.put(TASKS, "".join(f"- [{marks[n]}] T00{n + 1} {text}\n" for n, text in enumerate(texts)))
    assert len(project.findings("task-order")) == expected


def test_a_finished_feature_has_no_clash_and_no_orphan(project):
    done = "".join(f"- [x] T{n:03} Sell tickets\n" for n in range(1, 30))
    left = "- [ ] T030 [P] Create src/fare.py\n- [ ] T031 [P] Create src/fare.py\n"
    left += "- [ ] T032 Award weekly leaderboard badges\n"
    for text, expected in ((left, True), (done + left, False)):
        project.put(TASKS, text)
        assert bool(project.findings("parallel-conflict")) is bool(project.findings("orphan-task")) is expected


@pytest.mark.parametrize(
    ("second", "how", "basis"),
    [
        ("Refund tickets (depends on T001)", "depends on it", "exact"),
        ("Refund tickets with the prices from T001", "builds on it", "approximate"),
        ("Add refunds to the same file", "writes the same file", "approximate"),
        ("Create NightFare extending BaseFare", "uses its BaseFare", "approximate"),
    ],
)
def test_a_parallel_task_that_needs_its_neighbour(project, second, how, basis):
    project.put(TASKS, f"- [ ] T001 [P] Create BaseFare in src/base_fare.py\n- [ ] T002 [P] {second}\n")
    (finding,) = project.findings("false-parallel")
    assert (finding.message, finding.basis) == (f"T002 is marked parallel with T001, but {how}", basis)
    assert finding.related[0].span.line == 0
    project.fix("false-parallel", "Remove")
    assert project.read(TASKS).endswith(f"- [ ] T002 {second}\n")


@pytest.mark.parametrize(
    "tasks",
    [
        "- [ ] T001 Price tickets\n- [ ] T002 [P] Refund (depends on T001)\n- [ ] T003 [P] Print (depends on T001)",
        "- [x] T001 [P] Price tickets\n- [ ] T002 [P] Refund (depends on T001)\n- [ ] T003 [P] Print",
        "- [ ] T001 [P] Price tickets\n\n## Later\n\n- [ ] T002 [P] Refund (depends on T001)",
        "- [ ] T001 [P] Price tickets\n- [ ] T002 Check prices\n- [ ] T003 [P] Refund (depends on T001)",
        "- [ ] T001 [P] Price tickets\n- [ ] T002 [P] Price passes, with the same pattern from T001",
        "- [ ] T001 [P] Price tickets\n- [ ] T002 [P] Price passes, but not in the same file",
        "- [ ] T001 [P] Price tickets\n- [ ] T002 [P] Refund (depends on T001; independent of T003)",
        "- [ ] T001 [P] Price tickets\n- [ ] T002 [P] Refund (no longer depends on T001)",
        "- [ ] T001 [P] Create BaseFare\n- [ ] T002 [P] Write tests using BaseFare",
    ],
)
def test_a_mark_that_holds(project, tasks):
    project.put(TASKS, tasks + "\n")
    assert not project.findings("false-parallel")


def test_like_tasks_that_take_their_file_from_the_task_above(project):
    tasks = (
        "- [ ] T001 Write `sell` command in src/cli.py\n- [ ] T002 [P] Write `void` command\n- [ ] T003 [P] Write {}\n"
    )
    project.put(TASKS, tasks.format("`list` command in src/listing.py"))
    assert not project.findings("false-parallel")
    project.put(TASKS, tasks.format("`list` command"))
    assert "src/cli.py" in project.findings("false-parallel")[0].message
    project.fix("false-parallel", "Remove")
    assert "[P]" not in project.read(TASKS)


@pytest.mark.parametrize(
    ("claim", "expected"), [("touch different files", 1), ("are independent", 0), ("do not touch different files", 0)]
)
def test_stories_that_are_said_to_be_apart_and_share_a_file(project, claim, expected):
    project.put("specs/001-bus/spec.md", "# Bus\n\n### User Story 1 - Tickets\n\n### User Story 2 - Refunds\n")
    tasks = "- [ ] T001 [US1] Update src/menu.py\n- [ ] T002 [US2] Update src/menu.py\n"
    project.put(TASKS, f"{tasks}\n## Notes\n\nUS1 and US2 {claim}.\n")
    assert [len(each.related) for each in project.findings("stories-share-file")] == [2] * expected


@pytest.mark.parametrize(
    ("first", "thing"),
    [
        ("Register `FareTable` at start-up", "FareTable"),
        ("Update src/fare_table.py with a logger", "src/fare_table.py"),
        ("Show the price (supplied by T002)", "a result"),
        ("Write tests using FareTable", None),
        ("Show the price without using FareTable", None),
        ("Leave room for FareTable", None),
    ],
)
def test_a_task_that_needs_what_a_later_phase_makes(project, first, thing):
    later = "- [ ] T002 Create FareTable in src/fare_table.py\n"
    project.put(TASKS, f"## Phase 1\n\n- [ ] T001 {first}\n\n## Phase 2\n\n{later}")
    expected = [f"T001 needs {thing} from T002, which comes later"] if thing else []
    assert [each.message for each in project.findings("used-before-made")] == expected


def test_a_class_that_is_there_already_may_be_used(project):
    project.put("src/fare_table.py", "")
    project.put(TASKS, "## A\n\n- [ ] T001 Use FareTable\n\n## B\n\n- [ ] T002 Create FareTable in src/fare_table.py\n")
    assert not project.findings("used-before-made")


@pytest.mark.parametrize(
    ("marked", "left"),
    [
        ("[P] [US1]", " [US1]"),
        ("[P][US1]", " [US1]"),
        ("**[P]**", ""),
        ("`[P]`", ""),
        ("(P)", ""),
        ("[US1][P]", " [US1]"),
    ],
)
def test_a_mark_goes_with_its_emphasis(project, marked, left):
    project.put(TASKS, f"- [ ] T001 [P] Price tickets\n- [ ] T002 {marked} Refund (depends on T001)\n")
    project.fix("false-parallel", "Remove")
    assert project.read(TASKS).endswith(f"T002{left} Refund (depends on T001)\n")
