"""How far a refactoring reaches: what it rewrites, what it lists, and what it leaves alone."""

import pytest

from specloom.ide.earlier import saved_and_committed
from specloom.ide.rename import renamable, rename
from specloom.ide.renumber import renumbering
from specloom.model import UserError
from tests.formats.openspec import samples
from tests.ide.specs import CRITERIA, KIRO, PLAN
from tests.ide.support import apply, cursor, rename_at, renumber_at, text

OVEN = """
    === specs/001-oven/spec.md
    # Oven
    ### User Story 1 - Bake (Priority: P1)
    ### User Story 2 - Clean (Priority: P2)
    ## Requirements
    - **FR-001**: The oven MUST preheat the stone
    - **FR-002**: The oven MUST vent steam after baking
    - **FR-003**: The oven MUST chime when the timer ends
    ## Success Criteria
    - **SC-007**: Nine loaves in ten rise
    === specs/001-oven/tasks.md
    # Tasks
    - [ ] T001 [US1] Preheat the stone (FR-001)
    - [ ] T002 [US1] Vent the steam in src/vent.py (FR-002)
    - [ ] T003 [US2] Chime (FR-003)
"""
SPEC, TASKS, CHECKLIST = (f"specs/001-oven/{name}.md" for name in ("spec", "tasks", "checklists/steam"))
MIXER = "# Mixer\n\n- **FR-001**: It MUST knead\n- **FR-002**: It MUST weigh flour precisely\n"


def outcome(project, name, line, old="FR-002", new="FR-009", at=SPEC):
    """What a rename makes of some lines that are added to a file, and why they were listed, if they were."""
    before = project.read(name) if (project.root / name).exists() else ""
    project.put(name, before + line)
    workspace = project.workspace()
    done = rename(workspace, renamable(workspace, cursor(workspace, project.path(at), old)), new)
    apply(workspace, done.edits)
    reasons = [each.reason for each in done.doubts if each.span.path == project.path(name)]
    return "\n".join(text(workspace, project.path(name)).split("\n")[-line.count("\n") - 1 :]), reasons


@pytest.fixture
def oven(project):
    project.write(OVEN).put("specs/002-mixer/spec.md", MIXER)
    return project


@pytest.mark.parametrize(
    ("name", "line"),
    [
        (CHECKLIST, "- [x] CHK001 Is the steam's path clear? [Spec §FR-002]"),
        (TASKS, '\n```sh\nrun "vent test" --covers FR-002\n```'),
        (TASKS, '\nThe ticket says "see FR-002 first", `grep FR-002 src` finds it. <!-- FR-002 -->'),
        (TASKS, "\n    an indented example of FR-002, post-FR-002"),
        ("specs/001-oven/contracts/api.yaml", "description: vents (FR-002)"),
        ("docs/adr/0004-vent.md", "# Vent upwards\n\nFeature: 001-oven\n\n## Context\n\nFR-002 asks for it."),
        ("docs/notes.md", "## 002-mixer\n\nAll done.\n\n## 001-oven\n\nOnly FR-002 is open."),
        ("README.md", "See [FR-002](specs/001-oven/spec.md), and 002-mixer."),
        ("specs/002-mixer/checklists/a.md", "- [ ] As in spec 001 FR-002"),
        ("src/vent.py", "# specs/001-oven\n\n\n# Opens the flap (FR-002)"),
    ],
)
def test_what_is_certainly_ours_is_rewritten(oven, name, line):
    assert outcome(oven, name, line) == (line.replace("FR-002", "FR-009"), [])


@pytest.mark.parametrize(
    ("name", "line"),
    [
        (CHECKLIST, "- [ ] Agrees with 002-mixer FR-002, and with spec 014 FR-002"),
        (CHECKLIST, "Logged in notes/FR-002.md and at https://example.invalid/FR-002"),
        ("specs/002-mixer/checklists/a.md", "Follows 001-oven.\n\n- [ ] Is FR-002 clear?"),
        ("docs/notes.md", "## 001-oven\n\nAll done.\n\n## 002-mixer\n\nOnly FR-002 is open."),
        ("docs/style.md", "Number them FR-001, FR-002 and so on."),
        ("src/scale.py", "# 002-mixer\n# FR-002"),
        ("src/scale.py", "# FR-002: weigh the flour precisely"),
    ],
)
def test_what_is_someone_elses_is_neither_touched_nor_listed(oven, name, line):
    assert outcome(oven, name, line) == (line, [])


@pytest.mark.parametrize(
    ("name", "line", "reason"),
    [
        ("src/vent.py", "# FR-002", "may be of 002-mixer"),
        (CHECKLIST, "- [ ] As in 002-mixer, FR-002", "may be of 002-mixer"),
        (CHECKLIST, "- [ ] Like toaster-FR-002", "is part of a longer name"),
        ("docs/notes.md", "Both 001-oven and 002-mixer are late, and so is FR-002.", "may be of 002-mixer"),
        (CHECKLIST, "- [ ] Unlike the previous feature's FR-002", "may be of another document, or a former ID"),
        (
            CHECKLIST,
            "- **FR-002**: Suppliers deliver yeast weekly",
            "is in a file that seems to number a list of its own",
        ),
    ],
)
def test_what_is_doubtful_is_left_and_listed(oven, name, line, reason):
    assert outcome(oven, name, line) == (line, [reason])


def test_a_file_that_names_no_feature_is_listed_where_only_one_has_the_id(oven):
    found = outcome(oven, "docs/notes.md", "FR-003 is late.", "FR-003")
    assert found == ("FR-003 is late.", ["is in a file that does not name this feature"])


def test_a_comment_is_listed_where_an_archived_change_may_have_had_the_number(project):
    samples.put_all(project, CHANGED).put("openspec/changes/archive/2020-01-01-old/tasks.md", "- [x] 1.1 Paint\n")
    found = outcome(project, "src/paint.py", "# Task 1.1", "1.1", "1.7", at=samples.TASKS)
    assert found == ("# Task 1.1", ["is in a file that does not name this feature"])


def test_a_file_with_two_names_is_edited_once(oven):
    oven.put("AGENTS.md", "Mind 001-oven FR-002.")
    try:
        (oven.root / "NOTES.md").symlink_to("AGENTS.md")
    except OSError:
        pytest.skip("links cannot be made here")
    workspace = oven.workspace()
    done = rename(workspace, renamable(workspace, cursor(workspace, oven.path(SPEC), "FR-002")), "9")
    assert {each.span.path for each in done.edits} == {oven.path(name) for name in ("AGENTS.md", SPEC, TASKS)}


def test_a_part_that_is_numbered_with_a_dash_goes_with_its_whole(oven):
    oven.put(SPEC, oven.read(SPEC).replace("- **FR-003", "- **FR-002-1**: The flap MUST lock\n- **FR-003"))
    assert outcome(oven, CHECKLIST, "Is FR-002-1 clear?") == ("Is FR-009-1 clear?", [])


def test_a_mention_of_another_bundles_copy_of_the_item_is_listed(oven):
    oven.put("specs/002-mixer/spec.md", "- **FR-002**: The oven MUST vent steam after baking\n")
    line = "## 001-oven\n\nDone.\n\n## 002-mixer\n\nFR-002 is open."
    assert outcome(oven, "docs/notes.md", line) == (line, ["may be of 002-mixer"])


def test_renaming_one_of_two_items_with_an_id_is_not_refused_for_the_gap_that_shows(oven):
    oven.put(SPEC, oven.read(SPEC).replace("- **FR-003", "- **FR-002**: Lamps MUST glow\n- **FR-003"))
    workspace = oven.workspace()
    rename_at(workspace, oven.path(SPEC), "FR-002**: Lamps", "FR-009")
    assert "**FR-009**: Lamps" in text(workspace, oven.path(SPEC))
    assert text(workspace, oven.path(TASKS)) == oven.read(TASKS)


def test_the_start_of_a_range_that_cannot_be_read_is_listed(oven):
    found = outcome(oven, CHECKLIST, "Do T002 - T003K first", "T002", "T009", at=TASKS)
    assert found == ("Do T002 - T003K first", ["may be the end of a range"])


def test_an_id_of_a_coined_series_that_two_bundles_share_is_listed(oven):
    oven.put(SPEC, oven.read(SPEC).replace("- **FR-003", "- **FR-VENT-01**: The flap MUST lock\n- **FR-003"))
    oven.put("specs/002-mixer/spec.md", "- **FR-VENT-01**: Shutters MUST close\n")
    line = "## 001-oven\n\nDone.\n\n## 002-mixer\n\nFR-VENT-01 is open."
    assert outcome(oven, "docs/notes.md", line, "FR-VENT-01", "FR-VENT-02") == (line, ["may be of 002-mixer"])


def test_a_series_with_digits_in_its_name_is_found_in_other_files(oven):
    oven.put(SPEC, oven.read(SPEC).replace("- **FR-003", "- **FR-I18N-01**: It MUST speak Welsh\n- **FR-003"))
    line = "Of 001-oven, FR-I18N-01 is open."
    assert outcome(oven, "docs/notes.md", line, "FR-I18N-01", "FR-I18N-02") == (line.replace("N-01", "N-02"), [])


def test_a_file_that_cannot_be_read_is_listed(oven):
    oven.put(CHECKLIST, b"FR-002 \xff")
    workspace = oven.workspace()
    (doubt,) = rename(workspace, renamable(workspace, cursor(workspace, oven.path(SPEC), "FR-002")), "9").doubts
    assert (doubt.span.path, "not valid UTF-8" in doubt.reason) == (oven.path(CHECKLIST), True)


@pytest.mark.parametrize(
    ("name", "before", "old", "new", "after"),
    [
        (CHECKLIST, "FR-001..003 hold", "FR-002", "FR-009", "FR-001, FR-003, FR-009 hold"),
        ("src/vent.py", "# Red until T001-T003 are done", "T003", "T004", "# Red until T001-T004 are done"),
        (CHECKLIST, "First User Stories 1 & 2", "FR-002", "FR-009", "First User Stories 1 & 2"),
        (TASKS, "\nFirst User Stories 1 & 2", "US2", "US5", "\nFirst User Stories 1 & 5"),
        (
            CHECKLIST,
            "[x](../spec.md#user-story-2---clean-priority-p2)",
            "US2",
            "US5",
            "[x](../spec.md#user-story-5---clean-priority-p2)",
        ),
        ("tests/test_a.py", "def test_fr_003_chimes(): ...", "FR-003", "FR-012", "def test_fr_012_chimes(): ..."),
    ],
)
def test_ranges_lists_anchors_and_test_names_stay_true(oven, name, before, old, new, after):
    assert outcome(oven, name, before, old, new, at=TASKS) == (after, [])


@pytest.mark.parametrize("name", ["src/net.py", "specs/001-oven/plan.md", CHECKLIST])
def test_a_standards_control_is_not_a_success_criterion(oven, name):
    line = "# Filtered, as NIST 800-53 controls AC-4 and SC-7 ask. WCAG 2.1 AA (SC-007)"
    assert outcome(oven, name, line, "SC-007", "SC-002") == (line.replace("SC-007", "SC-002"), [])


@pytest.mark.parametrize(
    ("before", "after", "listed"),
    [
        ("PCI DSS Requirement 1.3 and Requirement 1.3 of PCI DSS.", None, 0),
        ("```\n// Validates: Requirements 1.1, 1.3\n```", "```\n// Validates: Requirements 7.1, 7.3\n```", 0),
        ("| Test | Requirements |\n|---|---|\n| cold | 1.3 |", "| Test | Requirements |\n|---|---|\n| cold | 7.3 |", 0),
        ("It takes 1.3 seconds on Lua 1.3.", None, 0),
        ("This follows from 1.3 too.", None, 1),
        ("_Requirements: 1 in full, 2 in part_", None, 1),
        ("| Requirements | 1.1, 2.1 |", "| Requirements | 7.1, 2.1 |", 0),
    ],
)
def test_numbered_criteria_in_another_file_of_the_folder(project, before, after, listed):
    name = CRITERIA.replace("requirements", "notes")
    found, reasons = outcome(project.write(KIRO), name, before, "1: Logging", "7", at=CRITERIA)
    assert (found, len(reasons)) == (after or before, listed)


def test_a_task_is_followed_in_lists_and_in_the_graph_of_waves(project):
    more = '\nDo tasks 1.1 and 1.2 first.\n\n```json\n{"waves": [{"tasks": ["1.1"]}, {"tasks": ["1.2"]}]}\n```\n'
    found = outcome(project.write(KIRO), PLAN, more, "1.2", "1.5", at=PLAN)
    assert found == (more.replace("1.2", "1.5"), [])


@pytest.mark.parametrize(("before", "word"), [("任务 1.1-1.3", "任务"), ("Tasks 1.1-1.3", "Task")])
def test_a_range_that_is_broken_up_keeps_its_word(project, before, word):
    samples.put_all(project, CHANGED).put(samples.TASKS, "## 1. Work\n- [ ] 1.1 A\n- [ ] 1.2 B\n- [ ] 1.3 C\n")
    found = outcome(project, samples.TASKS, f"\n{before}", "1.1", "1.7", at=samples.TASKS)
    assert found == (f"\n{word} 1.2, {word} 1.3, {word} 1.7", [])


def test_a_lone_product_name_is_no_series(project):
    design = CRITERIA.replace("requirements", "design")
    project.write(KIRO).put(design, "# Design\n\n- R2: Cloudflare R2 keeps the photos\n\nEach goes to R2.\n")
    workspace = project.workspace()
    assert renumbering(workspace, cursor(workspace, project.path(design), "R2")) is None


def test_a_product_keeps_its_name_beside_a_series_that_has_it(project):
    design = CRITERIA.replace("requirements", "design")
    risks = (
        "# Design\n\n- R2: The glaze runs\n- R3: The shelf cracks\n\nPhotos go to Cloudflare R2. R2 is cheap. See R3.\n"
    )
    project.write(KIRO).put(design, risks)
    workspace = project.workspace()
    done = renumbering(workspace, cursor(workspace, project.path(design), "R2")).make()
    apply(workspace, done.edits)
    assert text(workspace, project.path(design)) == risks.replace("- R2", "- R1").replace("R3", "R2")
    assert [(each.written, each.reason) for each in done.doubts] == [("R2", "is also the name of a product")]


def test_a_mention_that_a_renumbering_would_give_a_meaning_is_listed(oven):
    oven.put(SPEC, oven.read(SPEC).replace("FR-003", "FR-008"))
    oven.put(TASKS, oven.read(TASKS).replace("FR-003", "FR-008"))
    oven.put(CHECKLIST, "- [ ] Was FR-003 dropped?")
    workspace = oven.workspace()
    (doubt,) = renumbering(workspace, cursor(workspace, oven.path(SPEC), "FR-008")).make().doubts
    assert (doubt.span.path, doubt.edits) == (oven.path(CHECKLIST), ())


def test_a_repeated_number_is_settled_by_an_older_commit_or_else_listed(oven):
    def renumbered():
        workspace = oven.workspace()
        at = cursor(workspace, oven.path(SPEC), "FR-002")
        done = renumbering(workspace, at, lambda path: saved_and_committed(workspace, path)).make()
        apply(workspace, done.edits)
        return text(workspace, oven.path(TASKS)).split("\n")[2][-7:-1], [each.written for each in done.doubts]

    first = oven.read(SPEC)
    inserted = first.replace("- **FR-002", "- **FR-002**: The oven MUST light its lamp\n- **FR-002")
    oven.put(SPEC, inserted)
    assert renumbered() == ("FR-002", ["FR-002"])
    for version in (first, inserted, inserted + "\nMore.\n"):
        oven.put(SPEC, version)
        oven.commit()
    assert renumbered() == ("FR-003", [])


def test_renumbering_tasks_raises_no_finding(oven):
    steps = (
        "- [ ] T003 Preheat the stone (FR-001)\n- [ ] T001 Vent steam through the rear brass flap (FR-002) after T003\n"
    )
    oven.put(TASKS, f'{steps}\n## Example\n\n```\nTask: "T001 Vent steam through the rear brass flap"\n```\n')
    workspace = oven.workspace()
    before = [each.rule for each in workspace.findings_in(oven.path(TASKS))]
    renumber_at(workspace, oven.path(TASKS), "T003")
    assert 'Task: "T002 Vent' in text(workspace, oven.path(TASKS))
    assert [each.rule for each in workspace.findings_in(oven.path(TASKS))] == before


CHANGED = {
    samples.MAIN: samples.main(
        samples.req("Heat log", scenarios=("Too hot",)), samples.req("Door", scenarios=("Too hot",))
    ),
    samples.DELTA: samples.section("MODIFIED", samples.req("Heat log", "It SHALL log more.", ("Too hot",))),
    samples.TASKS: "## 1. Work\n- [ ] 1.1 Log more heat\n",
    f"{samples.CHANGE}/proposal.md": samples.PROPOSAL + '- Widen "Heat log"\n',
}


@pytest.mark.parametrize("start", [samples.MAIN, samples.DELTA])
@pytest.mark.parametrize("old", ["Too hot", "Heat log"])
def test_a_modified_copy_follows_its_original(project, start, old):
    workspace = samples.put_all(project, CHANGED).workspace()
    before = {location: [each.rule for each in result.findings] for location, result in workspace.results.items()}
    rename_at(workspace, project.path(start), old, "Glowing red")
    for name, was in CHANGED.items():
        assert text(workspace, project.path(name)) == was.replace(old, "Glowing red", 1)
    assert {
        location: [each.rule for each in result.findings] for location, result in workspace.results.items()
    } == before


@pytest.mark.parametrize("start", [samples.DELTA, "openspec/changes/cool/specs/kiln/spec.md"])
@pytest.mark.parametrize("old", ["Glaze log", "Too hot"])
@pytest.mark.parametrize("is_merged", [False, True])
def test_what_one_change_adds_is_renamed_wherever_it_is_restated(project, start, old, is_merged):
    added = samples.req("Glaze log", scenarios=("Too hot",))
    files = {
        samples.MAIN: samples.main(samples.req("Door"), added * is_merged),
        samples.DELTA: samples.section("ADDED", added),
        "openspec/changes/cool/specs/kiln/spec.md": samples.section("MODIFIED", added.replace("log heat", "log more")),
    }
    workspace = samples.put_all(project, files).workspace()
    rename_at(workspace, project.path(start), old, "Glowing red")
    for name, was in files.items():
        assert text(workspace, project.path(name)) == was.replace(old, "Glowing red")


def test_a_rename_that_would_raise_a_finding_is_refused(project):
    workspace = samples.put_all(project, CHANGED).workspace()
    with pytest.raises(UserError, match=r"would raise task-numbering at tasks\.md:2"):
        rename_at(workspace, project.path(samples.TASKS), "1.1", "4.1")
