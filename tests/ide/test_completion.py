import pytest

from specloom.ide.completion import suggestions
from specloom.text.source import Source
from tests.formats.openspec import samples
from tests.ide.specs import DESIGN, KILN, KIRO, PLAN, PRD, TASKS


def offered(project, name, typed, asked=False):
    """What is suggested at the last `|` of some text that is typed at a file's end."""
    workspace, path = project.workspace(), project.path(name)
    before, _, after = (project.read(name) + typed).rpartition("|")
    workspace.set_buffer(source := Source(path, before + after))
    at = source.span_of(len(before), len(before))
    return [each.text for each in suggestions(workspace, at, asked=asked)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("- [ ] 3. Alarm\n  - _Requirements: |_", ["2.2", "1.1", "1.2", "1.3", "2.1", "1", "2"]),
        ("- [ ] 3. Alarm\n  - _Requirements: 1.1, 2.|_", ["2.2", "2.1"]),
        ("- [ ] 3. Alarm\n  - _Requirements: 1.1,|_", [" 2.2", " 1.1", " 1.2", " 1.3", " 2.1", " 1", " 2"]),
        ("- [ ] 3. Alarm\n  - Depends on: |", ["1", "1.1", "1.2", "2"]),
        ("- [ ] 3. Wait 1.|", []),
        ("- [ ] 3. Sound the |", []),
        ("```\n_Requirements: |\n```", []),
    ],
)
def test_numbers_are_offered_only_after_a_label_and_uncovered_ones_first(project, typed, expected):
    assert offered(project.write(KIRO), PLAN, typed) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("- [ ] Task #4: See Decision-|", ["Decision-1"]),
        ("- [ ] Task #4: After Task #|", ["Task #1", "Task #2", "Task #3"]),
        ("- [ ] Task #4: A well-|", []),
        ("- [ ] Task #4: Edit `|`", ["docs/", "src/"]),
        ("- [ ] Task #4: Edit `x`|", []),
        ("- [ ] Task #4: Edit `src/l|", ["log.py"]),
        ("- [ ] Task #4: Edit ../|", []),
        ("\nSee [this](d|", ["design.md"]),
        ("\nProse about src/|", []),
    ],
)
def test_ids_and_paths(project, typed, expected):
    project.write(KILN + "=== .gitignore\nbuild/\n=== build/out.js\nx\n")
    assert offered(project, TASKS, typed) == expected


@pytest.mark.parametrize(
    "typed",
    [
        "\nThe alarm meets these requirements:|",
        "\nThe alarm meets these requirements: |",
        "\nWhat it does depends on:|",
        "- [ ] 3. Sound an alarm whose pitch depends on:|",
        "- [ ] 3. Sound an alarm whose pitch depends on: |",
        "- [ ] 3. Write a class that implements: |",
        "\n## Notes\n\n**Requirements:**|",
        "\n## Notes\n\n**Requirements:** |",
        "\n## Notes\n\n**Requirements**:|",
        "\n### Requirements: |",
        "- [ ] 3. Alarm\n  - Depends on:|",
        "- [ ] 3. Alarm\n  - Depends on: 1|",
        "- [ ] 3. Alarm\n  - Depends on: 1.|",
        "- [ ] 3. Alarm\n  - Depends on: 1.1,|",
        "- [ ] 3. Alarm\n  - Requirements: 2.|",
        "- [ ] 3. Alarm\n  - _Requirements: 1.1|",
        "- [ ] 3. Alarm\n  - _Requirements: 1.1,|",
        "- [ ] 3. Alarm\n  - _Requirements: 1.1_|",
        "- [ ] 3. Alarm\n  - Depends on:\n    - the bell\n- [ ] 4. Lamp\n  - Depends on: |",
        "- |",
    ],
)
def test_no_list_opens_by_itself_where_a_line_may_end(project, typed):
    assert offered(project.write(KIRO), PLAN, typed) == []


@pytest.mark.parametrize(
    "typed",
    [
        "\nThe ramp serves FR-001|",
        "\nThe ramp serves FR-01|",
        "\nThe ramp serves FR-010.|",
        "\nThis needs careful decision-|",
        "\nIt comes after Task #1|",
        "\nDecision-1 covers:|",
        "- [ ] Task #4 implements: FR-001,|",
        "- [ ] Task #4: Create src/|",
        "- [ ] Task #4: Rewrite src/log.|",
        "- [ ] Task #4: Rewrite src/log.py|",
        "- [ ] Task #4: Run `make\n  all`|",
        "- [ ] Task #4: Fence it with ```|",
    ],
)
def test_nor_after_a_whole_citation_or_path(project, typed):
    project.write(KILN)
    project.put(PRD, project.read(PRD) + "- **FR-010**: It MUST hum.\n- **FR-010.1**: It MUST hum softly.\n")
    project.put(TASKS, project.read(TASKS) + "- [ ] Task #10: Hum\n")
    assert offered(project, TASKS, typed) == []


@pytest.mark.parametrize(
    ("fixture", "name", "typed", "wanted"),
    [
        (KIRO, PLAN, "- [ ] 3. Alarm\n  - _Requirements:|", " 2.2"),
        (KIRO, PLAN, "- [ ] 3. Alarm\n  - _Requirements: |", "2.2"),
        (KIRO, PLAN, "- [ ] 3. Alarm\n  - _Requirements: 2.|", "2.2"),
        (KIRO, PLAN, "- [ ] 3. Alarm\n  - Depends on: 1.1, |", "1.2"),
        (KIRO, PLAN, "- [ ] 3. Sound the alarm. Depends on: |", "1.2"),
        (KIRO, PLAN, "\n## Checks\n\n**Validates: Requirements |", "2.2"),
        (KILN, TASKS, "- [ ] Task #4 implements:|", " Decision-1"),
        (KILN, TASKS, "- [ ] Task #4 implements: |", "Decision-1"),
        (KILN, TASKS, "- [ ] Task #4 implements: Decision-1 (|)", "FR-002"),
        (KILN, TASKS, "- [ ] Task #4: Hum\n  - **Depends on:** |", "Task #2"),
        (KILN, DESIGN, "\n### Decision-2: Hum\n\n**Decision-2 covers**: |", "FR-002"),
        (KILN, DESIGN, "\nIt serves FR-00|", "FR-002"),
    ],
)
def test_a_field_or_half_an_id_still_opens_a_list(project, fixture, name, typed, wanted):
    assert wanted in offered(project.write(fixture), name, typed)


def test_asking_works_in_prose_and_puts_a_whole_id_before_longer_ones(project):
    project.write(KIRO)
    assert offered(project, PLAN, "\nIt meets these requirements:|", asked=True)[0] == " 2.2"
    assert offered(project, PLAN, "- [ ] 3. Alarm\n  - _Requirements: 2|", asked=True) == ["2", "2.2", "2.1"]


@pytest.mark.parametrize("name", [TASKS, DESIGN])
@pytest.mark.parametrize("typed", ["`src/|", "`src/|`", "src/|"])
def test_after_a_folder_only_its_files_are_offered(project, name, typed):
    assert offered(project.write(KILN), name, f"- [ ] Task #4: Edit {typed}", asked=True) == ["log.py"]


def test_a_backtick_offers_files_before_ids_and_a_slash_may_join_ids(project):
    project.write(KILN)
    assert offered(project, TASKS, "- [ ] Task #4: Edit `|", asked=True)[:3] == ["docs/", "src/", "FR-001"]
    assert "FR-002" in offered(project, TASKS, "- [ ] Task #4: Meet FR-001/FR-|")


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        (samples.TASKS, "  - Spec:|"),
        (samples.TASKS, "  - **Spec:** `kiln/Slow cooling`,|"),
        (samples.TASKS, "  - Spec: kiln/Slow cooling|"),
        (samples.TASKS, "  - Spec: none, as it is a chore|"),
        (samples.TASKS, "- [ ] 1.2 Follow the Spec: |"),
        (samples.TASKS, "\n## Notes\n\n**Spec:** |"),
        (samples.DELTA, "### Requirement: Glaze|"),
    ],
)
def test_no_list_of_names_opens_where_a_line_may_end(project, name, typed):
    project.put(samples.MAIN, samples.main(samples.req("Glaze"), samples.req("Glaze mixing")))
    project.put(samples.DELTA, samples.section("ADDED", samples.req("Slow cooling")) + samples.section("MODIFIED"))
    project.put(samples.TASKS, "## 1. Work\n- [ ] 1.1 Cool\n")
    assert offered(project, name, typed) == []
    assert offered(project, name, typed, asked=True)


def test_spec_tags_and_the_names_of_the_main_spec(project):
    project.put(samples.MAIN, samples.main(samples.req("Glaze"), samples.req("Vent")))
    project.put(samples.DELTA, samples.section("ADDED", samples.req("Slow cooling")) + samples.section("MODIFIED"))
    project.put(samples.TASKS, "## 1. Work\n- [ ] 1.1 Cool\n")
    assert offered(project, samples.TASKS, "  - Spec: `ki|`") == ["kiln/Slow cooling"]
    assert offered(project, samples.DELTA, "### Requirement: |") == ["Glaze", "Vent"]
