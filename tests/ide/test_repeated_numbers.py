"""The first fix of a repeated number leaves it to the item that was being cited."""

import pytest

from specloom.ide.actions import quick_fixes
from specloom.ide.earlier import saved_and_committed
from tests.formats.openspec import samples
from tests.ide.specs import CRITERIA, KIRO, PLAN
from tests.ide.support import apply, text

SPEC, TASKS = "specs/001-oven/spec.md", "specs/001-oven/tasks.md"
OLD, NEW = "- **FR-002**: The oven MUST vent steam\n", "- **FR-002**: The oven MUST light its lamp\n"
TOP = "## Requirements\n- **FR-001**: The oven MUST preheat\n"


def with_first_fix(project, rule):
    workspace = project.workspace()
    (finding,) = project.findings(rule)
    fixes = quick_fixes(workspace, finding.span, lambda path: saved_and_committed(workspace, path))
    apply(workspace, next(each.fix for each in fixes if each.finding.rule == rule).edits)
    assert rule not in [each.rule for each in workspace.findings_in(finding.span.path)]
    return workspace


@pytest.mark.parametrize("lines", [NEW + OLD, OLD + NEW], ids=["above", "below"])
@pytest.mark.parametrize("evidence", ["commit", "wording"])
def test_the_inserted_item_gets_the_new_number(project, lines, evidence):
    project.put(SPEC, TOP + OLD)
    project.put(TASKS, f"- [ ] T001 {'Build it' if evidence == 'commit' else 'Vent the steam'} (FR-002)\n")
    if evidence == "commit":
        project.commit()
    project.put(SPEC, TOP + lines)
    workspace = with_first_fix(project, "duplicate-id")
    assert text(workspace, project.path(SPEC)) == TOP + lines.replace(NEW, NEW.replace("002", "003"))
    assert text(workspace, project.path(TASKS)) == project.read(TASKS)


def test_an_inserted_criterion_gets_the_new_number(project):
    project.write(KIRO).commit()
    before = project.read(CRITERIA)
    project.put(
        CRITERIA, before.replace("3. WHEN a firing ends", "3. WHEN full THEN it SHALL warn\n3. WHEN a firing ends")
    )
    after = text(with_first_fix(project, "duplicate-id"), project.path(CRITERIA))
    assert "4. WHEN full THEN it SHALL warn\n3. WHEN a firing ends" in after


def test_a_citation_of_a_part_that_only_the_moved_item_has_follows_it(project):
    def requirement(number, *criteria):
        listed = "".join(f"{n}. WHEN asked THEN it SHALL {each}\n" for n, each in enumerate(criteria, 1))
        return f"### Requirement {number}\n\n#### Acceptance Criteria\n\n{listed}\n"

    project.put(CRITERIA, "# Requirements\n\n" + requirement(1, "heat") + requirement(1, "cool", "vent"))
    project.put(PLAN, "- [ ] 1. Heat\n  - _Requirements: 1.1_\n- [ ] 2. Go on\n  - _Requirements: 1.2_\n")
    workspace = with_first_fix(project, "duplicate-id")
    assert text(workspace, project.path(PLAN)) == project.read(PLAN).replace("1.2", "2.2")


def test_an_inserted_openspec_task_gets_the_new_number(project):
    steps = "## 1. Work\n- [ ] 1.1 Log\n- [ ] 1.2 Print, depends on 1.1\n"
    files = {samples.DELTA: samples.section("ADDED", samples.req("Heat log")), samples.TASKS: steps}
    samples.put_all(project, files).commit()
    project.put(samples.TASKS, steps.replace("- [ ] 1.1", "- [ ] 1.1 Sweep\n- [ ] 1.1"))
    after = text(with_first_fix(project, "task-numbering"), project.path(samples.TASKS))
    assert after == steps.replace("- [ ] 1.1", "- [ ] 1.3 Sweep\n- [ ] 1.1")
