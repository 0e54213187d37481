from dataclasses import replace

import pytest

from specloom.formats import all_rules, rules_of

SPEC, TASKS = ".kiro/specs/kiln/requirements.md", ".kiro/specs/kiln/tasks.md"
PRD = """
    === docs/specs/kiln/prd.md
    - **FR-001**: The kiln MUST log its heat
    - **FR-002**: The door MUST lock within TBD seconds
    === docs/specs/kiln/tasks.md
    - [ ] T001 Log the heat (FR-001, FR-021)
"""


def accept(project):
    assert project.findings()
    assert project.run("check", "--write-baseline").returncode == 0
    assert project.findings() == []


def change(project, old, new):
    files = [each for each in project.root.rglob("*.md") if old in each.read_text()]
    assert files
    for file in files:
        file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize(("old", "new"), [("FR-002", "FR-007"), ("FR-001", "FR-003"), ("[ ] T001", "[x] T004")])
def test_a_finding_stays_accepted_when_ids_are_renumbered(project, old, new):
    accept(project.write(PRD))
    change(project, old, new)
    assert project.findings() == []


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [("FR-021", "FR-022", "unknown-reference"), ("door MUST lock", "fan MUST stop", "uncovered-requirement")],
)
def test_another_fault_in_the_same_place_is_new(project, old, new, rule):
    accept(project.write(PRD))
    change(project, old, new)
    assert len(project.findings(rule)) == 1


def test_headings_with_only_a_number_are_told_apart_by_what_follows(project):
    def requirements(*wishes):
        groups = (f"### Requirement {n}\n\nI want {wish}\n\n1. It SHALL {wish}\n" for n, wish in enumerate(wishes, 1))
        project.put(SPEC, "\n".join(groups))

    project.put(TASKS, "- [ ] 1. Heat it\n  - _Requirements: 1.1_\n")
    requirements("heat", "cool")
    accept(project)
    requirements("heat", "glaze", "cool")
    assert ["glaze" in each.message for each in project.findings()] == [True]


def test_a_finding_stays_accepted_when_its_rule_is_reworded(project, monkeypatch):
    accept(project.write(PRD))
    rule = all_rules()["unknown-reference"]
    reports = [replace(each, message="In other words") for each in rule.run(project.bundle())]
    reworded = {**rules_of(), rule.name: replace(rule, check=lambda: reports)}
    monkeypatch.setattr("specloom.workspace.analysis.rules_of", lambda _format: reworded)
    assert project.findings() == []
    (project.root / ".specloom-baseline.json").unlink()
    assert "In other words" in [each.message for each in project.findings()]


def test_a_finding_stays_accepted_when_another_id_on_its_line_is_defined(project):
    accept(project.write(PRD.replace("FR-021", "FR-021, FR-022")))
    change(project, "- **FR-002**", "- **FR-021**: It MUST hum\n- **FR-002**")
    assert project.findings() == []
