"""One cause gives one finding, a finished feature is history, and much that does not fit is our doubt."""

import pytest

from specloom.model import Basis, Severity, Stage

REQUIREMENTS, TASKS = ".kiro/specs/mill/requirements.md", ".kiro/specs/mill/tasks.md"
MILL = """# Requirements

### Requirement 1: Grinding

1. WHEN grain arrives THEN the mill SHALL open the hopper
2. WHEN the hopper is empty THEN the mill SHALL halt the stones
3. WHEN a sack is full THEN the mill SHALL stamp its weight on a ticket

### Requirement 2: Weather

1. WHEN a gale blows THEN the mill SHALL furl the sails
2. WHEN frost comes THEN the mill SHALL drain the cistern
"""
STORIES = "".join(
    f"### User Story {number} - {title}\n\n1. **Given** a miller, **When** asked, **Then** it is done\n\n"
    for number, title in [(1, "Grind"), (2, "Sift"), (2, "Weigh"), (4, "Sell")]
)


def mill(project, *tasks, mark=" "):
    project.put(REQUIREMENTS, MILL)
    lines = (f"- [{mark}] {n}. {title}\n  - _Requirements: {cited}_\n" for n, (title, cited) in enumerate(tasks, 1))
    project.put(TASKS, "".join(lines))
    return project.findings()


def test_an_id_that_is_cited_often_is_one_finding_and_so_are_those_that_carry_on_from_it(project):
    (finding,) = mill(project, ("Grind", "1, 2"), ("Sell", "3.1, 3.2"), ("Bill", "3.1, 4.1"))
    assert (finding.rule, finding.span.line, len(finding.related)) == ("unknown-reference", 3, 3)


def test_two_slips_that_have_nothing_in_common_are_two_findings(project):
    assert len(mill(project, ("Grind", "1, 2"), ("Sell", "1.9"), ("Bill", "2.7"))) == 2


def test_a_typo_and_the_gap_that_it_leaves_are_one_finding_with_one_fix(project):
    (finding,) = mill(project, ("Grind", "1.1, 1.2, 2"), ("Stamp the weight on each sack", "1.8"))
    assert (finding.suggestion, [each.rule for each in finding.folded]) == (
        "Change it to 1.3",
        ["uncovered-requirement"],
    )
    project.fix("unknown-reference", "Change to 1.3")
    assert project.findings() == []


def test_a_near_id_is_not_offered_without_evidence(project):
    findings = mill(project, ("Grind", "1.1, 1.2, 2"), ("Oil the gears", "1.8"))
    assert [each.rule for each in findings] == ["uncovered-requirement", "unknown-reference"]
    assert not [fix for fix in project.fixes("unknown-reference") if fix.title.startswith("Change")]


def test_a_repeated_number_explains_the_citations_of_the_number_that_it_should_have(project):
    project.put("specs/001-mill/spec.md", STORIES)
    tasks = [f"- [ ] T00{n} [US{story}] Do step {n}\n" for n, story in enumerate((1, 2, 3, 3, 4), 1)]
    project.put("specs/001-mill/tasks.md", "".join(tasks))
    (finding,) = project.findings()
    assert (finding.rule, finding.suggestion, len(finding.folded)) == ("duplicate-id", "Change it to US3", 2)
    project.fix("duplicate-id", "Renumber")
    assert project.findings() == []


@pytest.mark.parametrize("task", ["2. Sell", "3. Bill"])
def test_an_ignore_comment_silences_its_own_place_of_a_cause(project, task):
    mill(project, ("Grind", "1, 2"), ("Sell", "3.1"), ("Bill", "3.1"))
    project.put(TASKS, project.read(TASKS).replace(task, f"{task}\n  <!-- specloom: ignore unknown-reference -->"))
    assert [(each.rule, each.related) for each in project.findings()] == [("unknown-reference", ())]


@pytest.mark.parametrize(("rule", "cited"), [("unknown-reference", "1, 2, 3.1"), ("uncovered-requirement", "1.1, 2.1")])
def test_the_fix_that_ignores_a_finding_covers_all_its_places(project, rule, cited):
    mill(project, ("Sell", cited), ("Bill", cited), mark="x")
    project.fix(rule, "Ignore")
    assert project.findings() == []


def test_a_task_that_does_the_work_uncited_gets_a_hint_with_the_fix(project):
    (hint,) = mill(project, ("Grind", "1.1, 1.2, 2"), ("Stamp each full sack's weight on a ticket", "1.2"))
    assert (hint.severity, hint.basis) == (Severity.LOW, Basis.EXACT)
    project.fix("uncovered-requirement", "Cite Requirement 1.3 from Task 2")
    assert project.findings() == []


def test_a_finished_feature_has_one_quiet_summary_and_keeps_its_real_breaks(project):
    summary, broken = mill(project, ("Grind", "1.1, 1.2"), ("Guard", "2.1, 7.7"), mark="x")
    assert (summary.severity, len(summary.folded)) == (Severity.LOW, 2)
    assert "Requirement 1.3 and Requirement 2.2" in summary.message
    assert (broken.rule, broken.severity) == ("unknown-reference", Severity.HIGH)


@pytest.mark.parametrize(
    ("boxes", "stage"),
    [
        (["[ ] 1. Grind"], Stage.DRAFTING),
        (["[-] 1. Grind"], Stage.BUILDING),
        (["[x] 1. Grind", "[x] 2. Sift", "[x] 3. Weigh", "[ ] 4. Sell"], Stage.BUILDING),
        (["[x] 1. Grind", "[x] 2. Sift", "[x] 3. Weigh", "[ ] 4. Checkpoint"], Stage.DONE),
        (["[x] 1. Grind", "[x] 2. Sift", "[x] 3. Weigh", "[ ] 4. Final validation\n  - [ ] 4.1 Taste"], Stage.DONE),
        (["[x] 1. Grind", "[ ]* 2. Sift", "[ ]* 3. Weigh"], Stage.DONE),
    ],
)
def test_the_stage_goes_by_the_work_that_is_still_owed(project, boxes, stage):
    project.put(REQUIREMENTS, MILL)
    project.put(TASKS, "".join(f"- {each}\n" for each in boxes))
    assert project.bundle().stage is stage


def test_a_design_that_has_only_just_been_started_is_one_finding(project):
    project.put("docs/specs/mill/prd.md", "".join(f"- FR-00{number}: Rule {number}\n" for number in range(1, 7)))
    project.put("docs/specs/mill/design.md", "### Decision-1: Stones\n\nDecision-1 covers: FR-001\n")
    (finding,) = project.findings("undesigned-requirement")
    assert finding.message.startswith("5 of the 6 requirements in prd.md are cited by no decision")


def test_many_dangling_citations_are_one_note_and_leave_coverage_unchecked(project):
    (note,) = mill(project, ("Grind", "1.1"), ("Sell", "5.1, 5.2, 7.1"), ("Bill", "9.1, 9.4"))
    assert (note.rule, note.severity, len(note.related)) == ("not-understood", Severity.LOW, 4)
    assert {"unknown-reference", "uncovered-requirement"} <= project.not_checked().keys()


def test_a_requirements_document_that_yields_nothing_is_one_note(project):
    project.put(REQUIREMENTS, "# Mill\n\n" + "The mill grinds what the farmers bring.\n\n" * 6)
    project.put(TASKS, "- [ ] 1. Grind\n  - _Requirements: 1.1, 1.2_\n")
    (note,) = project.findings()
    assert note.message.startswith("No requirement was recognised in requirements.md")
    assert "no requirement was recognised" in project.not_checked()["uncovered-requirement"]


def test_a_requirement_that_only_a_summary_table_still_names_gets_a_hint(project):
    mill(project, ("Grind", "1.1, 1.2, 2"))
    project.put(TASKS, project.read(TASKS) + "\n## Coverage\n\n| Requirement | Tasks |\n|---|---|\n| 1.3 | 1 |\n")
    (hint,) = project.findings()
    assert (hint.severity, hint.span.line, hint.related[0].span.line) == (Severity.LOW, 6, 7)


def test_a_criterion_whose_neighbours_are_all_built_is_only_a_hint(project):
    mill(project, ("Grind", "1.1, 1.2"), ("Guard", "2.1"), ("Sweep", "2.1"))
    project.put(TASKS, project.read(TASKS).replace("[ ]", "[x]", 1))
    assert [(each.subject.headline, each.severity) for each in project.findings("uncovered-requirement")] == [
        ("Requirement 1.3", Severity.LOW),
        ("Requirement 2.2", Severity.HIGH),
    ]


def test_a_task_that_is_only_named_is_a_hint_and_one_that_is_needed_is_an_error(project):
    project.put("specs/001-mill/spec.md", "- **FR-001**: Grind\n")
    project.put("specs/001-mill/tasks.md", "- [ ] T001 Grind (depends on T007)\n\n## Notes\n\nRun T001-T010 first.\n")
    assert [each.severity for each in project.findings("unknown-reference")] == [Severity.HIGH, Severity.LOW]


def test_links_to_files_that_all_stand_in_one_other_folder_are_one_finding(project):
    project.put("specs/001-mill/spec.md", "- **FR-001**: Grind, as in [one](stones.md) and [two](sails.md)\n")
    for name in ("stones", "sails"):
        project.put(f"specs/001-mill/notes/{name}.md", "# Notes\n")
    assert len(project.findings("broken-link")) == 1
    project.fix("broken-link", "Correct 2 links")
    assert project.findings("broken-link") == []


def test_a_criterion_that_the_design_describes_is_only_a_hint(project):
    project.put(".kiro/specs/mill/design.md", "# Design\n\nA full sack has its weight stamped on a ticket.\n")
    findings = mill(project, ("Grind", "1.1, 1.2"), ("Guard", "2.1"))
    assert [each.severity for each in findings] == [Severity.LOW, Severity.HIGH]


def test_citations_that_dangle_beside_definitions_that_are_mostly_uncited_are_a_doubt(project):
    groups = (f"### Requirement {n}\n\n" + "".join(f"{m}. It SHALL work\n" for m in range(1, 10)) for n in range(1, 4))
    project.put(REQUIREMENTS, "\n".join(groups))
    project.put(TASKS, f"- [ ] 1. Grind\n  - _Requirements: {', '.join(f'1.{n}' for n in range(1, 15))}_\n")
    assert [each.rule for each in project.findings()] == ["not-understood"]


@pytest.mark.parametrize(("untagged", "severity"), [(0, Severity.HIGH), (5, Severity.LOW)])
def test_a_story_may_be_served_by_the_many_tasks_that_name_none(project, untagged, severity):
    project.put("specs/001-mill/spec.md", "### User Story 1 - Grind\n### User Story 2 - Sift\n")
    others = "".join(f"- [ ] T01{number} Fit part {number}\n" for number in range(untagged))
    project.put("specs/001-mill/tasks.md", f"- [ ] T001 [US1] Turn the stones\n{others}")
    assert [each.severity for each in project.findings("uncovered-story")] == [severity]


def test_tasks_with_ids_of_their_own_do_not_promise_to_cite_a_prd(project):
    project.put("docs/mill/prd.md", "- FR-001: Grind the grain\n- FR-002: Sift the flour\n")
    project.put("docs/mill/tasks.md", "- [ ] TASK-001 Grind the grain\n- [ ] TASK-002 Sift the flour\n")
    assert project.findings() == []


def test_tasks_that_leave_many_criteria_uncited_cite_only_the_main_ones(project):
    criteria = "".join(
        f"{n}. It SHALL {verb}\n" for n, verb in enumerate(["grind", "sift", "weigh", "sell", "bill"], 1)
    )
    project.put(REQUIREMENTS, f"### Requirement 1\n\n{criteria}\n### Requirement 2\n\n{criteria}")
    project.put(TASKS, "- [ ] 1. Start\n  - _Requirements: 1.1-1.3, 2.1-2.3_\n")
    assert [each.severity for each in project.findings("uncovered-requirement")] == [Severity.LOW]


def test_a_new_requirement_opens_a_finished_feature_again(project):
    mill(project, ("Grind", "1"), ("Guard", "2.1, 2.2"), mark="x")
    project.commit()
    project.put(REQUIREMENTS, MILL + "3. WHEN a river floods THEN the mill SHALL lift its wheel\n")
    assert project.bundle().stage is Stage.BUILDING
    assert [(each.rule, each.severity) for each in project.findings()] == [("uncovered-requirement", Severity.HIGH)]
    project.commit()
    assert [each.severity for each in project.findings()] == [Severity.LOW]


def test_a_marker_that_the_last_open_task_waits_for_is_no_leftover(project):
    project.put("specs/001-mill/spec.md", "- **FR-001**: Grind\n- **FR-002**: Sift [NEEDS CLARIFICATION: how fine?]\n")
    done = "".join(f"- [x] T00{number} Grind (FR-001)\n" for number in range(1, 10))
    project.put("specs/001-mill/tasks.md", f"{done}- [ ] T010 Sift (FR-002)\n")
    assert project.bundle().stage is Stage.DONE
    assert [each.severity for each in project.findings("needs-clarification")] == [Severity.CRITICAL]


def test_a_task_with_the_words_of_a_prohibition_is_not_said_to_meet_it(project):
    project.put(
        "specs/001-mill/spec.md", "- FR-001: Sell flour\n- FR-002: Sift\n- FR-003: It MUST NOT sell damp flour\n"
    )
    project.put("specs/001-mill/tasks.md", "- [ ] T001 Sell flour, damp or dry (FR-001, FR-002)\n")
    (hint,) = project.findings("uncovered-requirement")
    assert hint.suggestion.startswith("Add a task")


def test_tasks_that_say_covers_are_held_to_every_citation(project):
    project.put("docs/mill/prd.md", "- FR-001: Grind the grain\n- FR-002: Sift the flour\n")
    project.put("docs/mill/tasks.md", "- [ ] T001 Grind, covers: FR-001\n- [ ] T002 Sift the flour\n")
    assert [each.severity for each in project.findings("uncovered-requirement")] == [Severity.HIGH]


@pytest.mark.parametrize(("uncited", "findings"), [(3, 3), (4, 1)])
def test_many_hints_on_uncited_criteria_are_one_habit(project, uncited, findings):
    grains = ["rye", "oats", "spelt", "barley", "millet", "maize", "wheat", "rice", "sorghum", "teff"]
    criteria = "".join(f"{n}. THE mill SHALL grind {grain}\n" for n, grain in enumerate(grains, 1))
    project.put(REQUIREMENTS, f"### Requirement 1: Grinding\n\n{criteria}")
    cited = ", ".join(f"1.{n}" for n in range(1, len(grains) - uncited + 1))
    project.put(TASKS, f"- [ ] 1. Let the mill grind {', '.join(grains)}\n  - _Requirements: {cited}_\n")
    found = project.findings("uncovered-requirement")
    assert [each.severity for each in found] == [Severity.LOW] * findings
    assert len({part.span for each in found for part in each.unfolded()}) == uncited
