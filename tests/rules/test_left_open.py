import pytest

SPEC, PLAN, TASKS = (f"specs/001-bus/{name}.md" for name in ("spec", "plan", "tasks"))
QUESTIONS = "# Bus\n\n### Edge Cases\n\n- What if it rains?\n- What if the bus is full?\n- What if the card fails?"
OUTCOMES = """# Bus

- **SC-001**: A sale takes under 3 seconds
- **SC-002**: A refund takes under 9 seconds
- **SC-003**: {}
"""
CHECKS = "- [ ] T001 Time a sale (SC-001)\n- [ ] T002 Time a refund (SC-002)\n"


@pytest.mark.parametrize(("ending", "expected"), [("", 1), (" The driver takes cash.", 0), ("\n  - Take cash", 0)])
def test_edge_cases_that_are_only_questions(project, ending, expected):
    project.put(SPEC, QUESTIONS + ending + "\n")
    assert [len(each.related) for each in project.findings("unanswered-edge-cases")] == [3] * expected


@pytest.mark.parametrize(("samples", "expected"), [(2, 1), (1, 0)])
def test_sample_layouts_in_a_fence(project, samples, expected):
    project.put(SPEC, "# Bus\n\n- **FR-001**: Sell tickets\n")
    project.put(PLAN, "# Plan\n\n## Layout\n\n```text\n" + "# [REMOVE IF UNUSED] A layout\nsrc/\n" * samples + "```\n")
    assert len(project.findings("template-remnant")) == expected


def test_a_vague_success_criterion(project):
    project.put(SPEC, OUTCOMES.format("Buying a pass is intuitive"))
    assert [each.message for each in project.findings("vague-requirement")] == [
        'SC-003 says "intuitive" and gives no measure'
    ]


def test_a_criterion_that_no_task_checks(project):
    project.put(SPEC, OUTCOMES.format("The kiosk serves 40 riders at once"))
    project.put(TASKS, CHECKS + "- [ ] T003 Go through SC-001 to SC-003\n")
    assert [each.message for each in project.findings("unverified-outcome")] == ["No task in tasks.md checks SC-003"]
    project.fix("unverified-outcome", "Add a task")


@pytest.mark.parametrize(
    ("outcome", "tasks"),
    [
        ("The kiosk serves 40 riders at once", CHECKS + "- [ ] T003 Load the kiosk with 40 riders\n"),
        ("The kiosk serves 40 riders at once", "- [ ] T001 Sell tickets\n"),
        ("90% of users are satisfied", CHECKS),
        ("Tickets are printed", CHECKS),
    ],
)
def test_a_criterion_that_is_checked_or_cannot_be(project, outcome, tasks):
    project.put(SPEC, OUTCOMES.format(outcome))
    project.put(TASKS, tasks)
    assert not project.findings("unverified-outcome")


@pytest.mark.parametrize(
    ("mention", "expected"),
    [
        ("US1 scenario 3", "US1 has no scenario 3: its last is 2"),
        ("quickstart.md Step 4", "quickstart.md has no step 4: its last is 2"),
        ("Step 2-3 of `quickstart.md`", "quickstart.md has no step 3: its last is 2"),
        ("Constitution Principle IV", "The constitution has no principle IV: its last is II"),
        ("US1 scenario 2, quickstart.md Step 2 and Constitution Principle II", None),
        ("quickstart.md Scenario 4, research.md Step 9 and Article IV of the bylaws", None),
    ],
)
def test_a_part_that_is_not_there(project, mention, expected):
    scenarios = "1. **Given** a rider, **Then** sell\n2. **Given** a child, **Then** halve it\n"
    project.put(SPEC, f"# Bus\n\n### User Story 1 - Tickets\n\n{scenarios}")
    project.put("specs/001-bus/quickstart.md", "# Start\n\n## Step 1: Board\n\n## Step 2: Pay\n")
    project.put(".specify/memory/constitution.md", "# Ours\n\n## Principles\n\n### I. Small\n\n### II. Kind\n")
    project.put(TASKS, f"- [ ] T001 Test it against {mention}\n")
    assert [each.message for each in project.findings("unknown-part")] == ([expected] if expected else [])
