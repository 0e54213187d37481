"""Every box in a task list is a task, is a step of one, or is reported."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specloom.markdown import Outline
from specloom.model import Kind, State, Tag
from specloom.model.stage import Stage
from specloom.read.task_list import read_task_list
from specloom.text import Source

SPEC = "# Ferry\n\n### User Story 1 - Board\n\nGiven a pass, then board.\n\n- **FR-001**: The gate MUST scan a pass\n"


def bundle_of(project, tasks, folder="specs/001-ferry"):
    project.put(f"{folder}/spec.md", SPEC)
    project.put(f"{folder}/tasks.md", f"# Tasks\n\n{tasks}\n")
    return project.bundle()


def names(project, tasks):
    return [task.id if task.key else None for task in bundle_of(project, tasks).of_kind(Kind.TASK)]


@pytest.mark.parametrize(
    "ids",
    [
        ["US1-004", "US1-009", "GATE-001"],
        ["T1.2a", "T1.2b"],
        ["B-3", "B-4"],
        ["1a", "1b", "2a"],
        ["1", "2", "3"],
        ["CHK001", "CHK002"],
        ["P2.1", "P2.2", "P3.1"],
        ["P1-T01", "P1-T02", "P2-T01"],
    ],
)
@pytest.mark.parametrize("form", ["- [ ] {} Scan", "- [x] 🚢 **{}** Scan", "> - [ ] {} Scan", "[?] {} Scan"])
def test_the_shape_of_ids_is_learnt_from_the_file(project, ids, form):
    assert names(project, "\n".join(map(form.format, ids))) == ids
    assert not project.findings("unknown-reference") + project.findings("duplicate-id")


@pytest.mark.parametrize(
    ("tasks", "expected"),
    [
        ("- [ ] T001 Scan\n- [ ] Oil the gate\n  - [ ] Buy oil", ["T001", None, None]),
        ("- [ ] T001 Scan\n  - [ ] AC1 beeps\n  - [ ] AC2 opens", ["T001"]),
        ("**T001**: Scan\n\n- [x] Beep\n\n**T002**: Open\n\n- [ ] Swing", ["T001", "T002"]),
        ("- [ ] [US1] T001 Scan\n- [ ] [US1] [P] T002 Open", ["T001", "T002"]),
        ("- [ ] 1. S3 holds passes\n- [ ] 2. S3 holds logs", ["1", "2"]),
        ("- [ ] T001 Scan\n- [ ] SHA-256 the pass\n- [ ] 3 gates open", ["T001", None, None]),
        ("- [ ] S3 holds passes\n- [ ] EC2 runs the gate", [None, None]),
        ("| ID | Work | Done |\n|---|---|---|\n| G1 | Scan | [x] |\n| G2 | Open | [ ] |", ["G1", "G2"]),
        ("- Go slowly\n\n| Leg | Serves |\n|---|---|\n| L-1 Scan | FR-001 |\n| L-2 Open | FR-001 |", ["L-1", "L-2"]),
        ("| Task | Owner |\n|---|---|\n| Scan | Ana |", [None]),
        ("## Legend\n\n- [x] Done\n\n## Work\n\n- [ ] T001 Scan", ["T001"]),
    ],
)
def test_which_boxes_and_rows_are_tasks(project, tasks, expected):
    assert names(project, tasks) == expected
    assert not project.findings("duplicate-id") + project.findings("unread-checkbox")


def test_a_story_in_an_id_is_cited_and_the_id_can_be_needed(project):
    bundle = bundle_of(project, "- [ ] US1-001 Scan, depends on US1-002\n- [ ] US1-002 Open")
    assert {(each.source.id, each.target.id, each.prerequisite) for each in bundle.citations} == {
        ("US1-001", "US1", False),
        ("US1-002", "US1", False),
        ("US1-001", "US1-002", True),
    }


def test_variants_of_one_number_are_no_duplicates(project):
    bundle_of(project, "- [ ] T001-test Scan\n- [ ] T001-impl Scan\n- [ ] T002 Open\n- [ ] T002 Shut")
    assert [each.span.line for each in project.findings("duplicate-id")] == [5]


def test_marks_and_labels_give_the_state(project):
    tasks = "- [✔️] T001 Scan\n- [x] SKIP: T002 Open\n- [!] T003 Shut\n- [~] T004 Oil"
    states = [task.state for task in bundle_of(project, tasks, ".kiro/specs/ferry").of_kind(Kind.TASK)]
    assert states == [State.DONE, State.SKIPPED, State.PENDING, State.PENDING]


def test_a_checklist_is_chores_and_says_nothing_of_the_stage(project):
    bundle = bundle_of(
        project, "- [ ] T001 Scan a pass\n\n## Validation Checklist\n\n- [x] Zebras juggle purple lanterns"
    )
    assert Tag.CHORE in bundle.of_kind(Kind.TASK)[1].tags
    assert bundle.stage is Stage.DRAFTING
    assert not project.findings("orphan-task")


@pytest.mark.parametrize(("basis", "orphans"), [(" per Constitution II", 0), (" per plan: storage", 0), ("", 1)])
def test_the_plan_or_the_constitution_is_a_basis(project, basis, orphans):
    bundle_of(project, f"- [ ] T001 [US1] Scan a pass\n- [ ] T002 Teach zebras to juggle lanterns{basis}")
    assert len(project.findings("orphan-task")) == orphans


@pytest.mark.parametrize(
    ("remark", "state"),
    [
        ("(WIP)", State.IN_PROGRESS),
        ("(complete)", State.DONE),
        ("(completed last week)", State.DONE),
        ("(complete as of May)", State.DONE),
        ("(wipe the deck first)", State.PENDING),
        ("(completely new)", State.PENDING),
        ("(complete rewrite)", State.PENDING),
    ],
)
def test_a_remark_that_only_starts_like_a_state_is_none(project, remark, state):
    (task,) = bundle_of(project, f"### T001 Rebuild the gate {remark}").tasks
    assert task.item.state is state


def test_the_boxes_that_are_left_get_one_finding(project):
    bundle_of(project, "Put [x] on what is done.\n\nDeck: [ ] swept\n\nHull: [x] painted\n\n- [ ] T001 Scan")
    (finding,) = project.findings("unread-checkbox")
    assert (finding.span.line, [each.span.line for each in finding.related]) == (4, [6])


def test_each_task_list_gets_its_own_finding_on_boxes(project):
    project.put("specloom.toml", '[files]\ntasks = ["backlog.md"]\n')
    project.put("specs/001-ferry/spec.md", "# Ferry\n\n- **FR-001**: The gate MUST scan a pass\n")
    project.put("specs/001-ferry/tasks.md", "Deck: [ ] swept\n\n- [ ] T001 Scan\n")
    project.put("specs/001-ferry/backlog.md", "Hull: [ ] painted\n\n- [ ] T002 Open\n")
    assert [each.message.split()[-1] for each in project.findings("unread-checkbox")] == ["backlog.md", "tasks.md"]


BOX_LINES = st.builds(
    "{}[{}] {}Scan{}".format,
    st.sampled_from(["- ", "  - ", "      * ", "1. ", "> - ", "> > - ", "", "### ", "| ", "| Deck | ", "Deck: "]),
    st.sampled_from(" xX"),
    st.sampled_from(["", "T001 ", "T002 ", "1. ", "1.1 ", "US1-006 ", "B-3 ", "B-4 ", "1a ", "SKIP: T003 ", "FR-001 "]),
    st.sampled_from(["", " |"]),
)
OTHER_LINES = st.sampled_from(["", "Text", "## Phase", "## Summary", "### T001 Scan", "- Text", "| A | B |\n|---|---|"])


@settings(max_examples=400, deadline=None)
@given(st.lists(BOX_LINES | OTHER_LINES, max_size=12))
def test_no_box_is_dropped_in_silence(lines):
    outline = Outline(Source("/tasks.md", "\n".join(["# Tasks", "", *lines])))
    definitions, _, unread = read_task_list(outline, (), frozenset({"FR", "US"}))
    boxes = {number for number, line in enumerate(outline.source.lines) if re.search(r"\[[ xX]\]", line)}
    assert boxes <= set(definitions.owners) | {span.line for span in unread}
