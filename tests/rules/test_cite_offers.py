"""A citation is offered only from what plausibly does the work."""

import pytest

from specloom.ide.actions import citation_rewrites

FERRY = """
=== docs/specs/ferry/prd.md
- **FR-001**: The gate shall scan each boarding pass.
- **FR-002**: The purser shall see a printed manifest of vehicles before departure.
- **FR-003**: Tides shall delay sailings.
=== docs/specs/ferry/tasks.md
- [ ] T001 Scan the boarding pass of vehicles (FR-001, FR-003)
- [ ] T002 {task}
"""


@pytest.mark.parametrize(
    ("task", "is_offered"),
    [
        ("Print the purser's manifest of vehicles", True),
        ("Order a new cap and whistle for the purser", False),
        ("Write tests for the purser's printed manifest of vehicles", False),
        ("Verify the purser's printed manifest of vehicles", False),
    ],
)
def test_the_fix_the_advice_and_the_rewrite_agree(project, task, is_offered):
    (finding,) = project.write(FERRY.format(task=task)).findings("uncovered-requirement")
    cites = [each.title for each in finding.fixes() if each.title.startswith("Cite")]
    assert [each.startswith("Cite FR-002 from T002") for each in cites] == [True] * is_offered
    assert ("seems to do it" in finding.suggestion) == is_offered
    rewrites = citation_rewrites(project.workspace(), project.bundle().tasks[1].item.span)
    assert [each.title for each in rewrites] == ["Cite FR-002 in T002"] * is_offered
