"""The same spec in other layouts and languages, and after a formatter or a merge."""

import pytest

from specloom.model import Kind, Tag
from specloom.read.ids import respell

CRITERIA = "# Ferry\n\n### {}\n\n#### Acceptance Criteria\n\n1. The gate SHALL scan\n1. The gate SHALL open\n"


def kiro(project, tasks, requirements=None, name="requirements.md"):
    project.put(f".kiro/specs/ferry/{name}", requirements or CRITERIA.format("Requirement 1"))
    project.put(".kiro/specs/ferry/tasks.md", f"# Tasks\n\n{tasks}\n")
    return project.bundle()


def cited(bundle):
    return [(each.id, bool(each.target)) for each in bundle.citations]


@pytest.mark.parametrize(
    "word", ["Exigence", "Anforderung", "Requisiti", "Требование", "Yêu cầu", "Persyaratan", "Gereksinim", "요건"]
)
def test_headings_and_labels_in_other_languages(project, word):
    bundle = kiro(project, f"- [ ] 1. Scan\n  - _{word} : 1.2, 1.3_", CRITERIA.format(f"{word} 1"))
    assert cited(bundle) == [("1.2", True), ("1.3", False)]


@pytest.mark.parametrize(
    "label", ["*Requirements: 1.2*", r"\_Requirements: 1.2\_", "__Requirements:__ 1.2", "__Requirements: 1.2__"]
)
def test_what_formatters_write(project, label):
    bundle = kiro(project, f"- \\[ \\]\\* 1\\. \\[P\\] Scan\n  - {label}", CRITERIA.format("Requirement 1: Gate ###"))
    (task,) = bundle.of_kind(Kind.TASK)
    assert (task.id, task.title, task.tags) == ("1", "Scan", {Tag.OPTIONAL, Tag.PARALLEL})
    assert bundle.of_kind(Kind.GROUP)[0].title == "Gate"
    assert cited(bundle) == [("1.2", True)]


def test_a_heading_may_have_only_its_number(project):
    requirements = CRITERIA.format("Requirement 1") + CRITERIA.format("2 Ramp: lowering").removeprefix("# Ferry")
    assert cited(kiro(project, "- [ ] 1. Lower\n  - _Requirements: 2.1_", requirements)) == [("2.1", True)]


@pytest.mark.parametrize("numbers", [("1.1", "2.1", "3.1"), ("1.", "1.", "1.")])
def test_a_bugfix_has_criteria_and_its_defect_needs_no_task(project, numbers):
    text = (
        "# Bugfix\n\n### Current Behavior\n\n{} WHEN wet THEN the gate jams\n\n### Expected Behavior\n\n"
        "{} WHEN wet THEN it SHALL open\n\n### Unchanged Behavior\n\n{} WHEN dry THEN it SHALL CONTINUE TO open\n"
    )
    bundle = kiro(project, "- [ ] 1. Seal\n  - _Requirements: 1.1, 2.1, 2.4_", text.format(*numbers), "bugfix.md")
    assert [item.id for item in bundle.live(Kind.REQUIREMENT)] == ["2.1", "3.1"]
    assert cited(bundle) == [("1.1", True), ("2.1", True), ("2.4", False)]


def test_a_copied_template_with_braces_is_blank(project):
    text = "# Requirements\n\n{{INTRODUCTION}}\n\n### Requirement 1: {{REQUIREMENT_AREA_1}}\n\n"
    kiro(project, "", text + "As a {{ROLE}}, I want {{CAPABILITY}}, so that {{BENEFIT}}\n\n{{REQUIREMENT_AREA_2}}\n")
    assert [each.rule for each in project.findings()] == ["unfilled-template"]


def test_a_merge_conflict_is_one_finding_and_an_example_none(project):
    conflict = "<<<<<<< HEAD\n- [ ] 1. Scan\n  - _Requirements: 1.7_\n=======\n- [ ] 1. Open\n>>>>>>> main\n"
    kiro(project, f"- [ ] 2. Shut\n  - _Requirements: 1.1, 1.2_\n{conflict}\n```\n{conflict}```")
    assert [(each.rule, each.span.line) for each in project.findings()] == [("merge-conflict", 4)]


@pytest.mark.parametrize("home", ["docs/specs/requirements.md", "SRS.md"])
def test_the_project_may_define_a_series(project, home):
    project.put(home, "# Harbour\n\n- **NFR-01**: It MUST float\n- **FR-002**: It MUST moor\n")
    project.check(
        "unknown-reference",
        """
        === specs/001-ferry/spec.md
        - **FR-001**: The gate MUST scan
        === specs/001-ferry/tasks.md
        - [ ] T001 Scan (FR-001b, NFR-01)
        - [ ] T002 Open (FR-002)
        %%               ^^^^^^ FR-002
        """,
    )


def test_a_half_keeps_its_letter_when_the_whole_is_renamed():
    assert respell("FR-001b", "FR-001", "FR-007") == "FR-007b"


def test_a_table_defines_what_headings_only_illustrate(project):
    scenarios = "# Ferry\n\n## Examples\n\n### FR-001 scan\n\n### FR-002 open\n\n## Rules\n\n| ID | Text |\n|---|---|\n"
    rows = "".join(f"| FR-00{number} | The gate MUST work |\n" for number in (1, 2, 3))
    assert cited(kiro(project, "- [ ] T001 Shut (FR-003)", scenarios + rows))[-1] == ("FR-003", True)


@pytest.mark.parametrize(
    ("folder", "is_bundle"),
    [
        ("specs/001-ferry/checklists", False),
        (".claude/commands/flow", False),
        (".github/prompts", False),
        (".kiro/settings/templates/specs", False),
        ("docs/templates", False),
        (".kiro/specs/templates", True),
        (".claude/specs/ferry", True),
        ("src/commands/specs/ferry", True),
    ],
)
def test_checklists_prompts_and_templates_are_no_bundles(project, folder, is_bundle):
    project.put(f"{folder}/requirements.md", "- FR-001: The gate MUST scan\n")
    project.put(f"{folder}/tasks.md", "- [ ] T001 Scan (FR-001)\n")
    assert bool(project.analyses()) == is_bundle
