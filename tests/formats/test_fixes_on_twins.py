"""A fix is not offered where a repeated name or number would keep it from working."""

import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
RENEWAL = "### Requirement: Online renewal\n"


def titles(project, rule, text):
    findings = project.findings(rule)
    return [[fix.title for fix in project.fixes(rule, i)] for i, each in enumerate(findings) if text in each.message]


def test_no_task_is_offered_for_the_second_requirement_of_one_name(project):
    shutil.copytree(EXAMPLES / "openspec-plans", project.root, dirs_exist_ok=True)
    delta = "openspec/changes/renew-loans/specs/loans/spec.md"
    project.put(delta, project.read(delta).replace(RENEWAL, RENEWAL * 2))
    assert titles(project, "unplanned-requirement", "Online renewal") == [["Ignore unplanned-requirement here"]]


@pytest.mark.parametrize(("second", "is_offered"), [("2.", True), ("1.", False)])
def test_a_criterion_is_defined_only_where_its_number_would_count(project, second, is_offered):
    shutil.copytree(EXAMPLES / "bmad", project.root, dirs_exist_ok=True)
    story = "_bmad-output/implementation-artifacts/1-1-next-sailing.md"
    project.put(story, project.read(story).replace("\n2. ", f"\n{second} "))
    (offered,) = titles(project, "unknown-reference", "AC5")
    assert any(title.startswith("Define") for title in offered) == is_offered
