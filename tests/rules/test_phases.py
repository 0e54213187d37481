import pytest

TASKS = "specs/001-bus/tasks.md"
PHASES = """# Tasks

## Phase 1: Setup
- [ ] T001 Paint the depot

## Phase 2: User Story 1 - Tickets
- [ ] T002 [US1] Sell tickets

## Phase 3: User Story 2 - Refunds
- [ ] T003 [US2] Refund tickets

## Phase 4: Polish
- [ ] T004 Sweep the bus

## Order
"""


@pytest.fixture(autouse=True)
def spec(project):
    project.put("specs/001-bus/spec.md", "# Bus\n\n### User Story 1 - Tickets\n\n### User Story 2 - Refunds\n")


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("Tests are in Phase 5 (Polish).", "Tests are in Phase 4 (Polish)."),
        ("- **User Story 2 (Phase 2)**: waits", "- **User Story 2 (Phase 3)**: waits"),
        ("It needs Phases 0-1 (US1 + US2).", "It needs Phases 2–3 (US1 + US2)."),
        ("```\nPhase 1: US1 --> done\n```", "```\nPhase 2: US1 --> done\n```"),
    ],
)
def test_a_phase_under_another_number_is_corrected(project, wrong, right):
    project.put(TASKS, PHASES + wrong)
    (finding,) = project.findings("wrong-phase")
    assert "Phase" in finding.related[0].message
    project.fix("wrong-phase", "Use")
    assert project.read(TASKS) == PHASES + right


@pytest.mark.parametrize(
    "note",
    [
        "Phase 4 (Polish) is last.",
        "Phases 1-3 (US2) are the first release.",
        "Phase 2 (US3) has no phase to compare with.",
        "Do Phase 2 + Phase 3 (US1 + US2) first.",
        "| Starts after | Story |\n|---|---|\n| Phase 1 | US1 |",
        "- Phase 2: Setup must be complete first",
        "It is blocked by Phase 7 of the tram project.",
        "Night buses are for Phase 7.",
        "<!-- Phase 9 (Polish) -->",
    ],
)
def test_a_phase_that_is_right_or_unknown_is_left(project, note):
    project.put(TASKS, PHASES + note)
    assert not project.findings("wrong-phase")


def test_waiting_for_a_phase_that_no_document_has(project):
    project.put(TASKS, PHASES + "Release depends on Phase 6.\n")
    assert [each.message for each in project.findings("wrong-phase")] == ["There is no Phase 6: the last is Phase 4"]
    project.put("specs/001-bus/plan.md", "# Plan\n\n## Phase 6: Trial runs\n")
    assert not project.findings("wrong-phase")


def test_a_finished_feature_keeps_its_notes(project):
    project.put(TASKS, PHASES.replace("[ ]", "[x]") + "Tests are in Phase 5 (Polish).")
    assert not project.findings("wrong-phase")


def test_a_tag_outside_its_phase_is_one_finding(project):
    strays = "- [ ] T005 [P] [US1] Count refunds\n- [ ] T006 [US1] List refunds\n"
    others = "- [ ] T007 [US1] [US2] Log both\n- [ ] T008 Refund as US1 sells\n"
    project.put(TASKS, PHASES.replace("\n## Phase 4", f"{strays}{others}\n## Phase 4"))
    (finding,) = project.findings("story-outside-phase")
    assert finding.message == "T005 and T006 are tagged US1, in the phase of US2"
    project.fix("story-outside-phase", "Tag them US2")
    assert "T005 [P] [US2] Count" in project.read(TASKS)


def test_the_tasks_of_another_list_are_in_none_of_the_phases(project):
    project.put("specloom.toml", '[files]\ntasks = ["backlog.md"]\n')
    project.put(TASKS, PHASES)
    later = "- [ ] T005 [US1] Sell passes\n- [ ] T006 [US1] Sell maps\n"
    project.put("specs/001-bus/backlog.md", "# Later" + "\n" * 9 + later)  # On the lines of phase 3.
    assert not project.findings("story-outside-phase")


def test_a_note_with_the_words_of_another_task(project):
    tasks = "- [ ] T001 Paint the depot doors\n- [ ] T002 Print weekly timetable posters for each rural stop\n\n"
    project.put(TASKS, tasks + '```\nTask T001: "Print weekly timetable posters for each rural stop"\n```\n')
    project.fix("wrong-task", "Change to T002")
    project.put(TASKS, f"{tasks}Done T002, and paint the depot doors\n".replace("doors", "doors a deep bottle green"))
    assert not project.findings("wrong-task")
    for note in ("After T001, print", "T001-T002 print", "T002 will print"):
        project.put(TASKS, f"{tasks}{note} weekly timetable posters for each rural stop\n")
        assert not project.findings("wrong-task")


@pytest.mark.parametrize(
    ("part", "expected"), [("1D", ["Phase 4 is for US1d, which spec.md does not have"]), ("1b", [])]
)
def test_a_phase_for_a_part_of_a_story_that_nothing_defines(project, part, expected):
    project.put(TASKS, PHASES.replace("Phase 4: Polish", f"Phase 4: User Story {part} - Passes"))
    assert [each.message for each in project.findings("story-outside-phase")] == expected
