"""Tracing and defining that is done in other than the template's way."""

import pytest

from specloom.matching.support import differ_in_language
from specloom.model import Kind

STORIES = """# Kiln
### User Story 1 - Heat
### User Story 2 - Vent
**IDs**: US-AIR-01

1. **AC-AIR-01** — Given smoke, when it thickens, then the flue opens.
"""
CRITERIA = "### Requirement 1\n#### Acceptance Criteria\n1. It SHALL heat\n2. It SHALL cool\n"


@pytest.mark.parametrize(
    ("rest", "is_served"),
    [
        ("- [ ] T002 [US-AIR-01] Fit the damper", True),
        ("- [ ] T002 Fit the damper (AC-AIR-01)", True),
        ("- [ ] T002 Fit the damper\n\n## Notes\nUS1 comes first. US2 is met by T002.", True),
        ("- [ ] T002 Fit the damper\n\n## Notes\nUS2 can start after T002.", False),
        ("- [ ] T002 [US-GAS-01] Fit the damper", False),
    ],
)
def test_a_story_is_served_without_its_tag(project, rest, is_served):
    project.put("specs/001-kiln/spec.md", STORIES)
    project.put("specs/001-kiln/tasks.md", f"# Tasks\n- [ ] T001 [US1] Wire the coil\n{rest}\n")
    assert bool(project.findings("uncovered-story")) != is_served


@pytest.mark.parametrize(
    ("label", "dangles"), [("US2-5", False), ("US2/5", False), ("US2-S5", False), ("US2-US5", True)]
)
def test_a_scenario_label_is_no_story(project, label, dangles):
    project.put("specs/001-kiln/spec.md", STORIES)
    project.put("specs/001-kiln/plan.md", f"# Plan\n- [ ] **{label}**: the flue shuts\n")
    assert bool(project.findings("unknown-reference")) == dangles


def test_criteria_count_on_under_later_subheadings(project):
    later = "#### Faults\n3. It SHALL ring\n#### Steps\n1. Load\n2. Shut\n3. Light\n4. Wait\n"
    project.put(".kiro/specs/kiln/requirements.md", CRITERIA + later)
    assert [each.id for each in project.bundle().of_kind(Kind.REQUIREMENT)] == ["1.1", "1.2", "1.3"]


@pytest.mark.parametrize(
    ("title", "is_gap"),
    [("## Deferred requirements", False), ("**対象外**", False), ("## Deferred tasks", True), ("## Order", True)],
)
def test_a_list_of_excused_requirements_cites_them(project, title, is_gap):
    project.put(".kiro/specs/kiln/requirements.md", CRITERIA)
    tasks = f"# Plan\n- [ ] 1. Wire the coil\n  - _Requirements: 1.1_\n\n{title}\n\n- **1.2**: next spring\n"
    project.put(".kiro/specs/kiln/tasks.md", tasks)
    assert bool(project.findings("uncovered-requirement")) == is_gap


def test_questions_are_no_requirements(project):
    text = "# Kiln\n## Talk\n- Q: Fire glass? → A: No.\n- The kiln heats evenly\n## Clarifications\n- Gas is out\n"
    project.put("specs/001-kiln/spec.md", text)
    assert [each.title for each in project.bundle().of_kind(Kind.REQUIREMENT)] == ["The kiln heats evenly"]


@pytest.mark.parametrize(
    ("line", "repeats"),
    [("T001~T002: the hardware", False), ("T002: 風門（見上方）", False), ("T002 Paint the door", True)],
)
def test_a_recap_is_no_second_definition(project, line, repeats):
    tasks = f"## Build\n- [x] T001 Wire the coil\n- [x] T002 Fit the damper\n## Later\n- [x] {line}\n- [ ] T003 Fire\n"
    project.put("specs/001-kiln/tasks.md", tasks)
    assert bool(project.findings("duplicate-id")) == repeats


def test_a_feature_without_the_series_is_not_held_to_it(project):
    project.put("specs/001-kiln/spec.md", "- **FR-A1**: It MUST heat.\n")
    project.put("specs/002-vent/spec.md", "- **FR-B1**: It MUST vent.\n\nSee spec 001 FR-C1. Also spec 001 FR-A7.\n")
    assert [each.message.split()[0] for each in project.findings("unknown-reference")] == ["FR-A7"]


@pytest.mark.parametrize(
    ("text", "differs"),
    [("Печь нагревается", True), ("Ο φούρνος καίει", True), ("เตาเผาร้อน", True), ("Poll the kiln in 5 μs", False)],
)
def test_any_other_script_is_another_language(text, differs):
    assert differ_in_language([text], ["Heat the kiln"]) == differs


@pytest.mark.parametrize(
    ("names", "bundles"),
    [
        (["notes/kiln-prd.md", "notes/prd-vent.md"], [1, 1]),
        (["documentation/prd-kiln.md", "documentation/kiln-design.md", "tasks/tasks-prd-kiln.md"], [3]),
        (["docs/kiln-prd.md", "specs/kiln-prd.md", "tasks/kiln-tasks.md"], [1, 2]),
        (["docs/write-prd.md", "docs/prd-gap-analysis.md", "docs/prd-template.md"], []),
    ],
)
def test_a_file_named_as_a_prd_is_a_bundle(project, names, bundles):
    for name in names:
        project.put(name, "# Kiln\n\nIt heats.\n")
    assert sorted(len(each.bundle.documents) for each in project.analyses()) == bundles


@pytest.mark.parametrize(
    ("text", "is_placeholder"),
    [
        ("| Field | Default |\n|---|---|\n| phase | TODO |", False),
        ("| Field | Default |\n|---|---|\n| phase | TBD |", True),
        ("- [ ] **TODO**: measure the draught in the flue", False),
        ("- [ ] T001 TODO", True),
        ("- [x] T001 Stub the vent (its curve TBD next year)", False),
        ("- [ ] T001 Stub the vent with a curve TBD next year", True),
        ("- [x] T001 Stub the vent with a curve TBD", True),
        ("The coil works. The vent is still TODO.", False),
    ],
)
def test_a_marker_that_stands_for_no_missing_text(project, text, is_placeholder):
    project.put("specs/001-kiln/tasks.md", f"# Tasks\n\n{text}\n")
    assert bool(project.findings("placeholder")) == is_placeholder
