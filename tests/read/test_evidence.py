"""What the reader declines to define or cite, beside the like case that it accepts."""

import pytest

from specloom.model import Kind, Stage

HOME = "specs/004-kiln"
SPEC = "# Kiln\n\n- **FR-001**: The kiln MUST log its heat\n- **FR-002**: The kiln MUST lock its door\n"
TASKS = "# Tasks\n\n- [ ] T001 Wire the probe\n- [ ] T002 Fit the latch\n- [ ] T003 Paint the door\n"
CRITERIA = "# Kiln\n\n### Requirement 1\n\n1. THE kiln SHALL heat\n2. THE kiln SHALL cool\n"


def put(project, spec=SPEC, tasks=TASKS, **others):
    for name, text in {"spec": spec, "tasks": tasks, **others}.items():
        project.put(f"{HOME}/{name}.md", text)
    return project.bundle()


def needs(bundle):
    return {(each.source.id, each.target.id) for each in bundle.citations if each.prerequisite and each.source}


def test_an_id_is_the_whole_token(project):
    tasks = "- [ ] 1. Heat\n- [ ] 1a. Vent\n  - [ ] 1a.1 Fan\n  - [ ] 1a.2 Flap\n    - _Depends: 1a.1, 2.1b_\n"
    bundle = put(project, CRITERIA, tasks + "- [ ] 2.1b Glaze\n  - _Requirements: 7a.1, 1.1a, 1.2_\n")
    assert [task.id for task in bundle.of_kind(Kind.TASK)] == ["1", "1a", "1a.1", "1a.2", "2.1b"]
    assert needs(bundle) == {("1a.2", "1a.1"), ("1a.2", "2.1b")}
    assert [each.id for each in bundle.citations if not each.prerequisite] == ["1.1", "1.2"]


@pytest.mark.parametrize(
    "note",
    [
        "T002 依赖 T001；T003 依赖 T002",
        "T002 依赖 T001，T003 依赖 T002",
        "T002 depends on T001; T003 depends on T002",
        "T002 は T001 に依存、T003 は T002 に依存する",
        "T002는 T001에 의존, T003은 T002에 의존",
    ],
)
def test_a_new_subject_ends_a_list_of_prerequisites(project, note):
    assert needs(put(project, tasks=f"{TASKS}\n## Order\n\n{note}\n")) == {("T002", "T001"), ("T003", "T002")}


def test_another_task_may_be_the_one_that_waits(project):
    assert not needs(put(project, tasks=TASKS.replace("probe", "probe, as T003 also depends on T002")))


@pytest.mark.parametrize(
    ("spec", "tasks", "count"),
    [
        (SPEC + "- **FR-002**: The kiln MUST beep\n", TASKS, 1),
        (SPEC + "\n## Sound\n\n- **FR-002**: A bell MUST ring\n- **FR-003**: A lamp MUST glow\n", TASKS, 1),
        (SPEC + "- FR-002 ↔ scenario 3\n", TASKS, 0),
        (SPEC + "- **FR-002-b**: The kiln MUST beep\n", TASKS, 0),
        ("# Kiln\n## Heat\n### Requirement 1: Rise\n## Cost\n### Requirement 1: Gas\n", TASKS, 0),
        ("# Kiln\n## Heat\n### Requirement 1: Rise\n### Requirement 1: Gas\n", TASKS, 1),
        (SPEC, TASKS + "\n## Phase 2\n\n- [ ] T003 Ring a bell\n- [ ] T004 Light a lamp\n", 1),
        (SPEC, TASKS + "\n## Left for Monday\n\n- [ ] T002 Ask about screws\n", 0),
        (SPEC, TASKS + "- [ ] T003 (continued) Second coat\n", 0),
        (SPEC, "- [ ] RS-232 reads\n- [ ] RS-485 reads\n- [ ] RS-232 writes\n", 0),
        (SPEC, "- [ ] 1. Heat\n- [ ] 2. Cool\n  - [ ] 1. Open\n  - [ ] 2. Wait\n", 0),
    ],
)
def test_only_a_peer_is_a_second_definition(project, spec, tasks, count):
    bundle = put(project, spec, tasks)
    assert len(project.findings("duplicate-id")) == count
    assert bundle.of_kind(Kind.TASK)


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("The door follows FR-009.", 1),
        ("As spec.md says, the door follows FR-009.", 1),
        ("See [the roadmap](../../roadmap.md), item FR-009.", 0),
        ("The 002 oven left its door (FR-009) alone.", 0),
        ("The door follows FR-009 of the oven feature.", 0),
        ("It is spec 002 FR-009.\n\nThe door follows FR-009.", 0),
        ("FR-008 and FR-009 were dropped.", 0),
        ("We gave up ~~FR-009~~.", 0),
        ("The next free number is T004.", 0),
        ("Later work is T004+ (glazes).", 0),
        ("- **NFR-1**: Answers at once\n- **NFR-2**: Is safe to repeat", 0),
    ],
)
def test_an_id_of_another_place_is_no_fault(project, line, count):
    put(project, research=f"# Research\n\n{line}\n")
    assert len(project.findings("unknown-reference")) == count


def test_a_glued_task_is_an_unread_box(project):
    put(project, tasks=TASKS + "- [ ] T004 Sweep up- [ ] T005 Lock up\n")
    assert len(project.findings("unread-checkbox")) == 1
    assert not project.findings("unknown-reference")


def test_headings_may_end_with_their_ids(project):
    bundle = put(project, "# Kiln\n### Heat (FR-1)\nIt rises.\n### Door（FR-2）\nIt locks.\n")
    assert [each.id for each in bundle.of_kind(Kind.REQUIREMENT)] == ["FR-1", "FR-2"]


@pytest.mark.parametrize(
    ("title", "left"),
    [
        ("User Story 1 & 3", ["US2"]),
        ("US1 + US3", ["US2"]),
        ("User Stories 1, 2 and 3 - Firing", []),
        ("User Story 1, 3 days", ["US2", "US3"]),
    ],
)
def test_a_phase_may_serve_several_stories(project, title, left):
    spec = "# Kiln\n" + "".join(f"### User Story {n} - Step\n" for n in (1, 2, 3))
    put(project, spec, f"# Tasks\n## Phase 1: {title}\n- [ ] T001 [US1] Wire the probe\n")
    found = [each for one in project.findings("uncovered-story") for each in (one, *one.folded)]
    assert sorted(each.message[:3] for each in found) == left


@pytest.mark.parametrize(
    ("names", "count"),
    [
        (["docs/kiln-PRD.md", "docs/kiln-tasks.md"], 1),
        (["tasks/prd-kiln.md", "tasks/tasks-prd-kiln.md"], 1),
        (["tasks/0002-prd-kiln.md", "tasks/tasks-0002-prd-kiln.md"], 1),
        (["docs/prd-template.md", "docs/tasks-template.md"], 0),
        (["docs/REVIEW-SPEC.md", "docs/REVIEW-PLAN.md"], 0),
        ([".tool/en/facets/x/sdd-requirements.md", ".tool/en/facets/x/sdd-tasks.md"], 0),
        (["openspec/notes/kiln/spec.md", "openspec/notes/kiln/tasks.md"], 0),
    ],
)
def test_which_pairs_are_features(project, names, count):
    for name, text in zip(names, (SPEC, TASKS), strict=True):
        project.put(name, text)
    assert [len(each.bundle.documents) for each in project.analyses()] == [2] * count


@pytest.mark.parametrize(
    ("folder", "is_archived"),
    [(".kiro/old/specs/a", True), ("specs/_archive/a", True), ("openspec/archive/a", True), ("specs/backup", False)],
)
def test_a_folder_above_a_feature_may_archive_it(project, folder, is_archived):
    project.put(f"{folder}/spec.md", SPEC)
    project.put(f"{folder}/tasks.md", TASKS + "- [ ] T004 Beep (FR-009)\n")
    assert project.bundle().is_archived is is_archived
    assert bool(project.findings()) is not is_archived


def test_the_tasks_of_a_change_may_be_headings(project):
    project.put("openspec/changes/kiln/tasks.md", "# Tasks\n### [x] Task 1.1 Wire the probe\n- Use the red lead\n")
    assert [task.id for task in project.bundle().of_kind(Kind.TASK)] == ["1.1"]
    assert project.bundle().stage is Stage.DONE
    assert not project.findings("tasks-without-checkboxes")


def test_headings_of_a_home_made_series_are_tasks_where_nothing_else_is(project):
    headed = "# Tasks\n### KLN-001: Probe\n- [ ] RS-232 reads\n### KLN-002: Latch\n- [ ] It shuts\n"
    assert [task.id for task in put(project, tasks=headed).of_kind(Kind.TASK)] == ["KLN-001", "KLN-002"]
    tasks = put(project, tasks=headed + "- [ ] T001 Paint\n").of_kind(Kind.TASK)
    assert [task.id for task in tasks if task.key] == ["T001"]
