"""How a new task or decision is written, and where."""

import pytest

from specloom.model import Kind

STUB = "TODO describe the task"
SPEC = """
=== specs/001-ferry/spec.md
### User Story 1 - Board (Priority: P1)
### User Story 2 - Count (Priority: P2)
### User Story 3 - Sail (Priority: P3)
## Requirements
- **FR-001**: Scan each pass.
- **FR-002**: List the vehicles.
- **FR-003**: Refuse a used pass (US1).
### Weather (User Story 3)
- **FR-004**: Wait for the tide.
=== specs/001-ferry/tasks.md
"""
PHASES = """## Phase 1: User Story 1 - Board
- [x] T001 [P] [US1] Scan (FR-001)

**Checkpoint**: it boards

## Phase 2: User Story 2 - Count
### Work
- [ ] T002 [US2] Count
"""
KIRO = """
=== .kiro/specs/ferry/requirements.md
### Requirement 1: Boarding
1. Scan each pass
2. Refuse a used pass
### Requirement 2: Manifest
1. List the vehicles
### Requirement 3: Weather
1. Wait for the tide
2. Sound the horn
=== .kiro/specs/ferry/tasks.md
"""
CHANGE = """
=== openspec/changes/ferry/specs/quay/spec.md
## ADDED Requirements
### Requirement: Tides
The ferry SHALL wait.
=== openspec/changes/ferry/{name}.md
"""


def added(project, fixture, serving, kind=Kind.TASK):
    bundle = project.write(fixture).bundle()
    edit = bundle.style.add(kind, next(each for each in bundle.items if each.id == serving and each.kind is not kind))
    return "\n".join(bundle.outline(edit.span.path).source.edited([edit]).lines).rstrip()


@pytest.mark.parametrize(
    ("neighbour", "new"),
    [
        ("- [x] T001 [P] Scan (FR-001)", "- [ ] T002 {} (FR-002)"),
        ("* [X] **T001** [FR-001] Scan", "* [ ] **T002** [FR-002] {}"),
        ("- [ ] [T001] Scan — FR-001", "- [ ] [T002] {} — FR-002"),
        ("- [ ] **T001: Scan the pass** _(Refs: FR-001)_", "- [ ] **T002: {}** _(Refs: FR-002)_"),
        ("- [ ] T001 Scan\n    - implements: FR-001", "- [ ] T002 {}\n    - implements: FR-002"),
        ("- [ ] T001 Scan the\n  pass per FR-001", "- [ ] T002 {} per FR-002"),
        ("### T001: Scan\n\n**Covers**: FR-001", "\n### T002: {}\n\n**Covers**: FR-002"),
        ("| ID | Task | Needs |\n|-|-|-|\n| T001 | Scan | FR-001 |", "| T002 | {} | FR-002 |"),
    ],
)
def test_a_task_is_written_as_its_neighbour_is(project, neighbour, new):
    assert added(project, SPEC + neighbour, "FR-002") == f"{neighbour}\n{new.format(STUB)}"


def test_a_task_joins_the_phase_of_its_story_with_its_tag(project):
    assert f"(FR-001)\n- [ ] T003 [US1] {STUB} (FR-003)\n\n**Check" in added(project, SPEC + PHASES, "FR-003")


def test_a_task_has_no_tag_where_its_neighbours_have_none(project):
    untagged = PHASES.replace("[US1] ", "").replace("[US2] ", "")
    assert f"(FR-001)\n- [ ] T003 {STUB} (FR-003)\n" in added(project, SPEC + untagged, "FR-003")


def test_a_phase_without_tasks_gets_the_first(project):
    tasks = f"{PHASES}\n## Phase 3: User Story 3 - Sail\n\n## Phase 4: Polish\n- [ ] T003 Tidy"
    assert f"Sail\n\n- [ ] T004 [US3] {STUB} (FR-004)\n\n## Phase 4" in added(project, SPEC + tasks, "FR-004")


@pytest.mark.parametrize(("serving", "new"), [("FR-002", f"{STUB} (FR-002)"), ("US3", f"[US3] {STUB}")])
def test_a_task_without_a_phase_stays_out_of_other_stories(project, serving, new):
    text = added(project, f"{SPEC}{PHASES}\n## Dependencies\nNone.", serving)
    assert f"Count\n\n## Other tasks\n\n- [ ] T003 {new}\n\n## Dependencies" in text
    assert added(project, SPEC + text, serving).count("Other tasks") == 1
    assert added(project, f"{SPEC}{PHASES}## Phase 3: Polish\n- [ ] T003 Tidy", serving).endswith(
        f"y\n- [ ] T004 {new}"
    )


@pytest.mark.parametrize("indent", ["", "  "])
def test_a_criterion_joins_the_task_for_its_requirement_or_else_gets_its_own(project, indent):
    def part(number, text, cited):
        return f"{indent}- [ ] {number} {text}\n{indent}  - _Requisitos: {cited}_\n"

    tasks = f"- [ ] 1. Gate\n{part('1.1', 'Scan', '1.1')}- [ ] 2. Manifest\n{part('2.1', 'List', '2.1')}"
    assert f"1.1_\n{part('1.2', STUB, '1.2')}- [ ] 2. " in added(project, KIRO + tasks, "1.2")
    assert added(project, KIRO + tasks, "3").endswith(f"2.1_\n- [ ] 3. {STUB}\n  - _Requisitos: 3.1, 3.2_")


def test_a_numbered_group_is_not_given_unrelated_work(project):
    tasks = "## 1. Gate\n- [ ] 1.1 Scan\n## 2. Manual\n- [ ] 2.1 Print\n"
    new = f"{tasks}\n## 3. Other tasks\n\n- [ ] 3.1 {STUB}"
    assert added(project, KIRO + tasks, "1.2") == f"{new} (Requirements 1.2)"


def test_a_change_gets_its_own_group_with_the_fields_of_the_others(project):
    tasks = "## 1. Gate\n- [x] **1.1** Scan\n  - **Spec**: `quay/Tides`\n  - **Independent Test**: it opens\n"
    new = f"## 2. Other tasks\n\n- [ ] **2.1** {STUB}\n  - **Spec**: `quay/Tides`\n  - **Independent Test**:"
    assert added(project, CHANGE.format(name="tasks") + tasks, "Tides") == f"{tasks}\n{new}"


@pytest.mark.parametrize(
    ("last", "new"),
    [("### D1 — Camera", "\n### D2 — {}"), ("### Decision 4: Camera", "\n### Decision 5: {}"), ("1. Camera", "2. {}")],
)
def test_a_decision_of_a_change_is_numbered_as_the_others_are(project, last, new):
    text = added(project, f"{CHANGE.format(name='design')}## Decisions\n{last}", "Tides", Kind.DECISION)
    assert text.endswith(f"{last}\n" + new.format('TODO describe the decision for "Tides"'))
