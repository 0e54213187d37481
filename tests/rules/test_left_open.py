import pytest

SPEC, PLAN, TASKS = (f"specs/001-bus/{name}.md" for name in ("spec", "plan", "tasks"))
OUTCOMES = """# Bus

- **SC-001**: A sale takes under 3 seconds
- **SC-002**: A refund takes under 9 seconds
- **SC-003**: {}
"""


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


@pytest.mark.parametrize(
    ("mention", "expected"),
    [
        ("US1 scenario 3", "US1 has no scenario 3: its last is 2"),
        ("US1/AC9", "US1 has no scenario 9: its last is 2"),
        ("US1/AC2 and US1/AC7", None),
        ("quickstart.md Step 4", "quickstart.md has no step 4: its last is 2"),
        ("Step 2-3 of `quickstart.md`", "quickstart.md has no step 3: its last is 2"),
        ("Constitution Principle IV", "The constitution has no principle IV: its last is II"),
        ("US1 scenario 2, quickstart.md Step 2 and Constitution Principle II", None),
        ("feature 007 US1 scenario 4", None),
        ("quickstart.md Scenario 4, research.md Step 9 and Article IV of the bylaws", None),
    ],
)
def test_a_part_that_is_not_there(project, mention, expected):
    scenarios = "1. **Given** a rider, **Then** sell\n2. **Given** a child, **Then** halve it\n"
    project.put(SPEC, f"# Bus\n\n### User Story 1 - Tickets\n\n{scenarios}\n## Criteria\n\n- **AC7**: It is fast.\n")
    project.put("specs/001-bus/quickstart.md", "# Start\n\n## Step 1: Board\n\n## Step 2: Pay\n")
    project.put(".specify/memory/constitution.md", "# Ours\n\n## Principles\n\n### I. Small\n\n### II. Kind\n")
    project.put(TASKS, f"- [ ] T001 Test it against {mention}\n")
    assert [each.message for each in project.findings("unknown-part")] == ([expected] if expected else [])
