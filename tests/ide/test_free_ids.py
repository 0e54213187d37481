import pytest

from tests.formats.openspec import samples
from tests.ide.specs import CRITERIA, DESIGN, KILN, KIRO, PLAN, PRD, TASKS
from tests.ide.test_completion import offered

SPEC, STEPS = "specs/001-oven/spec.md", "specs/001-oven/tasks.md"
OVEN = f"""
=== {SPEC}
# Oven

### User Story 1 - Bake (Priority: P1)

## Requirements

- **FR-08**: It MUST vent steam
- **FR-09**: It MUST hold its heat
=== {STEPS}
- [x] T001 [US1] Fit the vent
- [ ] T002 [P] [US1] Fit the seal
"""


@pytest.mark.parametrize(
    ("fixture", "name", "typed", "first"),
    [
        (KILN, PRD, "- **FR-|", "FR-004"),
        (KILN, PRD, "- **FR-|**", "FR-004"),
        (KILN, PRD, "- **FR-00|", "FR-004"),
        (KILN, DESIGN, "\n### Decision-|", "Decision-2"),
        (KILN, TASKS, "- [ ] Task #|", "Task #4"),
        (KILN, TASKS, "- [ ] |", "Task #4"),
        (OVEN, SPEC, "- **FR-|", "FR-10"),
        (OVEN, SPEC, "- **SC-|", "SC-01"),
        (OVEN, SPEC, "\n### User Story |", "User Story 2"),
        (OVEN, STEPS, "- [ ] T|", "T003"),
        (KIRO, CRITERIA, "\n### Requirement |", "Requirement 3"),
        (KIRO, PLAN, "- [ ] |", "3"),
        (KIRO, PLAN, "- [ ] 2.|", "2.1"),
        (KIRO, PLAN, "- [ ] 1.|", "1.3"),
        (KILN, PRD, "\n1. **[Unwanted]** FR-004: It SHALL not smoke.\n2. **[Ubiquitous]** FR-|", "FR-005"),
        (KILN, PRD, "\n| ID | Requirement |\n|---|---|\n| REQ-UI-7 | It MUST glow |\n| REQ-|", "REQ-UI-8"),
    ],
)
def test_a_new_definition_gets_the_next_id_in_the_style_of_its_file(project, fixture, name, typed, first):
    assert offered(project.write(fixture), name, typed)[0] == first


@pytest.mark.parametrize(
    ("name", "text", "first"),
    [
        (SPEC, "- ~~**FR-10**: It MUST sing~~\n", "FR-11"),
        (SPEC, "<!-- - **FR-10**: It MUST sing -->\n", "FR-11"),
        (STEPS, "- [ ] T003 Tune it (FR-10)\n", "FR-11"),
        (STEPS, "- [ ] T003 Tune it (FR-09/10, FR-11)\n", "FR-12"),
        (STEPS, "- [ ] T003 Tune it (FR-90)\n", "FR-10"),
        ("specs/001-oven/checklists/song.md", "- [ ] Is FR-10 clear?\n", "FR-11"),
        ("specs/002-bell/spec.md", "- **FR-01**: It MUST ring, as 001-oven FR-10 asks\n", "FR-11"),
        ("specs/002-bell/spec.md", "- **FR-10**: It MUST ring\n", "FR-10"),
    ],
)
def test_a_number_that_is_struck_out_or_still_cited_is_passed_over(project, name, text, first):
    project.write(OVEN)
    project.put(name, (project.read(name) if name in (SPEC, STEPS) else "") + text)
    assert offered(project, SPEC, "- **FR-|")[0] == first


def test_citations_count_in_their_own_spelling(project):
    project.write(OVEN).write(KIRO)
    project.put(STEPS, project.read(STEPS) + "- [ ] T003 [US2] Fit the lamp\n")
    project.put(PLAN, project.read(PLAN) + "  - _Requirements: 3.1_\n")
    assert offered(project, SPEC, "\n### User Story |")[0] == "User Story 3"
    assert offered(project, CRITERIA, "\n### Requirement |")[0] == "Requirement 4"


def test_a_task_of_a_change_takes_the_number_of_its_group(project):
    project.put(samples.DELTA, samples.section("ADDED", samples.req("Slow cooling")))
    project.put(samples.TASKS, "## 1. Work\n- [ ] 1.1 Cool\n")
    assert offered(project, samples.TASKS, "- [ ] |") == ["1.2"]
    assert offered(project, samples.TASKS, "\n## 2. Checks\n- [ ] |") == ["2.1"]
    assert offered(project, samples.DELTA, "### Requirement |") == []


@pytest.mark.parametrize(
    ("name", "typed"), [(TASKS, "- FR-|"), (DESIGN, "\n- **FR-|"), (PRD, "\nIt goes with FR-|"), (PRD, "  - FR-|")]
)
def test_a_citation_gets_no_new_id(project, name, typed):
    assert set(offered(project.write(KILN), name, typed)) == {"FR-001", "FR-002", "FR-003"}


@pytest.mark.parametrize("typed", ["- [ ] T003|", "- [ ] T003 |", "- [ ] Test|"])
def test_the_list_closes_once_the_line_has_its_id_or_other_words(project, typed):
    assert offered(project.write(OVEN), STEPS, typed) == []


@pytest.mark.parametrize(
    ("dialect", "name", "typed", "first"),
    [
        ("prd", "docs/specs/oven/design.md", "\n### Decision-|", "Decision-1"),
        ("prd", "docs/specs/oven/tasks.md", "\n- [ ] T|", "Task #1"),
        ("speckit", STEPS, "\n- [ ] T|", "T001"),
        ("speckit", SPEC, "- **SC-|", "SC-002"),
    ],
)
def test_the_samples_in_a_skeleton_use_up_no_id(project, dialect, name, typed, first):
    project.json("new", "oven", "--dialect", dialect)
    assert offered(project, name, typed, asked=True)[0] == first
