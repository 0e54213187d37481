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
