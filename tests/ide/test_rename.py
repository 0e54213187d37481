import pytest

from specloom.ide.rename import renamable
from specloom.ide.renumber import renumbering
from specloom.model.findings import UserError
from specloom.text.source import Source
from tests.formats.openspec import samples
from tests.ide.specs import CRITERIA, KILN, KIRO, PLAN, PRD, TASKS
from tests.ide.support import cursor, graph, rename_at, renumber_at, text

SPEC, STEPS = "specs/001-kiln/spec.md", "specs/001-kiln/tasks.md"


def speckit(project, cites, numbers=(1, 2, 3, 4, 5)):
    requirements = "".join(f"- **FR-{number:03}**: The kiln MUST do thing {number}.\n" for number in numbers)
    project.put(SPEC, f"# Kiln\n\n### User Story 1 - Fire (Priority: P1)\n\n## Requirements\n\n{requirements}")
    project.put(STEPS, f"# Tasks\n\n- [ ] T001 [US1] Build it ({cites})\n")
    return project.workspace()


def cited(project, workspace):
    return text(workspace, project.path(STEPS)).partition("(")[2].removesuffix(")\n")


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("FR-002, FR 2, FR-0021", "FR-002", "FR-012", "FR-012, FR 12, FR-0021"),
        ("FR-002", "FR-002", "7", "FR-007"),
        ("FR-002/003/004", "FR-003", "FR-009", "FR-002/009/004"),
        ("FR-002/003", "FR-002", "NFR-001", "NFR-001/FR-003"),
        ("FR-001..FR-005", "FR-005", "FR-006", "FR-001..FR-006"),
        ("FR-001..005", "FR-002", "FR-009", "FR-001, FR-003..FR-005, FR-009"),
        ("FR-001–FR-004", "FR-001", "FR-008", "FR-002–FR-004, FR-008"),
        ("FR-001 to FR-002", "FR-002", "FR-009", "FR-001, FR-009"),
    ],
)
def test_rename_keeps_spellings_lists_and_ranges_true(project, before, old, new, after):
    workspace = speckit(project, before)
    links = graph(workspace)
    rename_at(workspace, project.path(SPEC), old, new)
    assert cited(project, workspace) == after
    assert graph(workspace) == links


def test_an_item_that_moves_into_a_range_does_not_join_it(project):
    workspace = speckit(project, "FR-001..FR-005", numbers=(1, 2, 3, 5, 9))
    rename_at(workspace, project.path(SPEC), "FR-009", "FR-004")
    assert cited(project, workspace) == "FR-001..FR-003, FR-005"


def test_a_range_that_ends_on_an_unused_number_keeps_its_items(project):
    project.put("specs/001-kiln/plan.md", "# Plan\n\n## Heat (FR-001 ~ 009)\n")
    workspace = speckit(project, "FR-001")
    rename_at(workspace, project.path(SPEC), "FR-005", "FR-020")
    assert "## Heat (FR-001..FR-004, FR-020)" in text(workspace, project.path("specs/001-kiln/plan.md"))


def test_a_range_is_not_broken_up_at_a_lettered_task(project):
    steps = "".join(f"- [ ] T00{each} Dig\n" for each in ("1", "2", "2a", "3", "4"))
    project.put(STEPS, f"{steps}\nFirst T001-T004.\n")
    workspace = project.workspace()
    rename_at(workspace, project.path(STEPS), "T001", "T009")
    assert "First T002-T004, T009." in text(workspace, project.path(STEPS))


def test_longer_ids_are_left_alone(project):
    project.put(STEPS, "- [ ] T100 Dig\n- [ ] T1000 Fill (depends on T100)\n- [ ] T1001 Rest (depends on T1000)\n")
    workspace = project.workspace()
    rename_at(workspace, project.path(STEPS), "T100", "T200")
    assert text(workspace, project.path(STEPS)) == project.read(STEPS).replace("T100 ", "T200 ").replace(
        "T100)", "T200)"
    )


@pytest.mark.parametrize(
    ("new", "complaint"),
    [
        ("FR-003", "FR-003 already exists, at spec.md:9"),
        ("FR-3", "already exists"),
        ("a b", "would not be read"),
        (" ", "new name"),
    ],
)
def test_a_clash_or_a_bad_name_is_refused(project, new, complaint):
    with pytest.raises(UserError, match=complaint):
        rename_at(speckit(project, "FR-002"), project.path(SPEC), "FR-002", new)


def test_a_dangling_citation_and_plain_text_cannot_be_renamed(project):
    workspace = speckit(project, "FR-077")
    assert renamable(workspace, cursor(workspace, project.path(STEPS), "Build")) is None
    with pytest.raises(UserError, match="FR-077 is not defined"):
        renamable(workspace, cursor(workspace, project.path(STEPS), "FR-077"))


@pytest.mark.parametrize("answer", ["US4", "User Story 4", "4"])
def test_a_story_keeps_both_of_its_spellings(project, answer):
    workspace = speckit(project, "FR-001")
    rename_at(workspace, project.path(STEPS), "US1", answer)
    assert "### User Story 4 - Fire" in text(workspace, project.path(SPEC))
    assert "[US4]" in text(workspace, project.path(STEPS))


@pytest.mark.parametrize("start", [SPEC, "specs/002-glaze/spec.md"])
def test_another_features_reference_follows_and_its_own_id_does_not(project, start):
    other = "specs/002-glaze/spec.md"
    project.put(other, "# Glaze\n\nIt needs spec 001 FR-002.\n\n- **FR-002**: The glaze MUST shine.\n")
    workspace = speckit(project, "FR-002")
    rename_at(workspace, project.path(start), "FR-002", "FR-020")
    assert text(workspace, project.path(other)) == project.read(other).replace("001 FR-002", "001 FR-020")
    assert cited(project, workspace) == "FR-020"


def test_a_link_to_a_renamed_heading_and_a_comment_in_code_follow(project):
    project.write(KILN.replace("# Tasks", "# Tasks\n\nSee [why](design.md#decision-1-keep-the-heat-log-in-sqlite)."))
    project.put("src/log.py", "# FR-001: once a minute\nNAME = 'FR-001'\n")
    workspace = project.workspace()
    rename_at(workspace, project.path(TASKS), "Decision-1", "Decision-4")
    rename_at(workspace, project.path(PRD), "FR-001", "FR-010")
    assert "(design.md#decision-4-keep-the-heat-log-in-sqlite)" in text(workspace, project.path(TASKS))
    assert text(workspace, project.path("src/log.py")) == "# FR-010: once a minute\nNAME = 'FR-001'\n"


def test_renaming_a_kiro_requirement_renames_its_criteria_but_no_task(project):
    workspace = project.write(KIRO).workspace()
    rename_at(workspace, project.path(CRITERIA), "1: Logging", "7")
    expected = project.read(PLAN).replace(": 1.1, 1.3", ": 7.1, 7.3").replace("1.1-1.3", "7.1-7.3")
    assert text(workspace, project.path(PLAN)) == expected
    assert text(workspace, project.path(CRITERIA)) == project.read(CRITERIA).replace("Requirement 1", "Requirement 7")


def test_a_kiro_criterion_is_renamed_within_its_list(project):
    workspace = project.write(KIRO).workspace()
    with pytest.raises(UserError, match=r"must be 2\.N"):
        rename_at(workspace, project.path(PLAN), "2.1", "1.9")
    rename_at(workspace, project.path(PLAN), "1.3", "1.5")
    assert "\n5. WHEN a firing ends" in text(workspace, project.path(CRITERIA))
    assert "1.1, 1.5_" in text(workspace, project.path(PLAN))


def test_renumbering_closes_gaps(project):
    workspace = speckit(project, "FR-002..FR-009, FR-005/012", numbers=(2, 5, 9, 12))
    renumber_at(workspace, project.path(SPEC), "thing 5")
    assert cited(project, workspace) == "FR-001..FR-003, FR-002/004"
    assert renumbering(workspace, cursor(workspace, project.path(SPEC), "thing 5")) is None


def test_renumbering_keeps_lettered_tasks_beside_their_number(project):
    project.put(STEPS, "- [ ] T002 Dig\n- [ ] T005 Fill\n- [ ] T005a Tamp\n- [ ] T009 Rest (depends on T005a)\n")
    workspace = project.workspace()
    renumber_at(workspace, project.path(STEPS), "Dig")
    expected = "- [ ] T001 Dig\n- [ ] T002 Fill\n- [ ] T002a Tamp\n- [ ] T003 Rest (depends on T002a)\n"
    assert text(workspace, project.path(STEPS)) == expected


def test_renumbering_never_reuses_a_number_that_a_dangling_citation_names(project):
    workspace = speckit(project, "FR-002, FR-005", numbers=(1, 5))
    renumber_at(workspace, project.path(SPEC), "FR-005")
    assert cited(project, workspace) == "FR-002, FR-003"


NEW = "WHEN the log is full THEN the kiln SHALL warn\n"


@pytest.mark.parametrize("history", ["saved", "committed"])
@pytest.mark.parametrize(
    ("number", "above", "tail"),
    [
        (3, "3. WHEN a firing ends", "1.1, 1.4_|1.1, 1.2, 1.4_"),
        (2, "3. WHEN a firing ends", "1.1, 1.4_|1.1, 1.2, 1.4_"),
        (9, "2. WHEN a minute", "1.1, 1.4_|1.1, 1.3, 1.4_"),
        (1, "3. WHEN a firing ends", "1.1, 1.4_|1.1, 1.2, 1.4_"),
        (1, "1. WHEN a firing starts", "1.2, 1.4_|1.2-1.4_"),
    ],
)
def test_citations_keep_their_criterion_after_one_is_inserted(project, history, number, above, tail):
    project.write(KIRO)
    inserted = project.read(CRITERIA).replace(above, f"{number}. {NEW}{above}")
    if history == "committed":
        project.commit()
        project.put(CRITERIA, inserted)
    workspace = project.workspace()
    workspace.set_buffer(Source(project.path(CRITERIA), inserted))
    renumber_at(workspace, project.path(CRITERIA), NEW)
    listed, ranged = tail.split("|")
    assert text(workspace, project.path(PLAN)) == project.read(PLAN).replace("1.1, 1.3_", listed).replace(
        "1.1-1.3_", ranged
    )
    numbers = [line[0] for line in text(workspace, project.path(CRITERIA)).split("\n") if "WHEN" in line]
    assert numbers == list("123412")


def test_with_no_history_a_repeated_number_means_its_first_criterion(project):
    project.write(KIRO.replace("3. WHEN a firing ends", f"2. {NEW}3. WHEN a firing ends"))
    workspace = project.workspace()
    links = graph(workspace)
    renumber_at(workspace, project.path(CRITERIA), NEW)
    assert graph(workspace) == links


def test_subtasks_follow_their_task(project):
    project.write(KIRO.replace("] 1. ", "] 3. ").replace("] 1.1", "] 3.2").replace("] 1.2", "] 3.5"))
    workspace = project.workspace()
    renumber_at(workspace, project.path(PLAN), "Build the log")
    assert text(workspace, project.path(PLAN)) == project.write(KIRO).read(PLAN)


@pytest.mark.parametrize("start", [samples.MAIN, samples.DELTA, samples.TASKS])
def test_an_openspec_requirement_is_renamed_in_the_main_spec_every_change_and_the_tags(project, start):
    files = {
        samples.MAIN: samples.main(samples.req("Heat log"), samples.req("Heat log export")),
        samples.DELTA: samples.section("MODIFIED", samples.req("Heat log")),
        samples.TASKS: "## 1. Work\n- [ ] 1.1 Log\n  - Spec: `kiln/Heat log`\n",
        "openspec/changes/other/specs/kiln/spec.md": samples.section("RENAMED", samples.rename("Heat log", "Diary")),
    }
    workspace = samples.put_all(project, files).workspace()
    with pytest.raises(UserError, match="already exists"):
        rename_at(workspace, project.path(start), "Heat log", "Heat log export")
    rename_at(workspace, project.path(start), "Heat log", "Firing record")
    for name, before in files.items():
        assert text(workspace, project.path(name)) == before.replace("Heat log", "Firing record", 1)
