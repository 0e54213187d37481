"""Each format has its own rule for a requirement without a task, and each is a gap."""

import shutil
from dataclasses import replace

import pytest

from specloom.model import Severity
from specloom.reports.trace_graph import trace_graph
from tests.conftest import REPOSITORY


@pytest.mark.parametrize(
    ("example", "rule"),
    [
        ("docs", "uncovered-requirement"),
        ("openspec-plans", "unplanned-requirement"),
        ("audit", "unbuilt-requirement"),
        ("loop-plan", "uncovered-clarification"),
    ],
)
def test_the_trace_shows_a_gap_for_each_format(project, example, rule):
    shutil.copytree(REPOSITORY / "examples" / example, project.root / example)
    nodes = [node for each in project.analyses() for node in trace_graph(each).nodes]
    lacking = [node for node in nodes if any(finding.rule == rule for finding in node.findings)]
    assert lacking
    assert all("no task" in node.gaps for node in lacking)


HIVE = """
    === docs/specs/hive/prd.md
    - FR-001: A keeper weighs a hive.
    - FR-002: A keeper marks the queen.
    - FR-003: The ledger exports honey yields as a spreadsheet.
    === docs/specs/hive/tasks.md
    - [ ] Task #1 implements: FR-001
    - [ ] Task #2: Export honey yields from the ledger as a spreadsheet
"""


def gaps_with(analysis, findings):
    return [node.item.id for node in trace_graph(replace(analysis, findings=findings)).nodes if node.gaps]


def test_a_finding_marks_the_gaps_that_it_stands_for(project):
    (analysis,) = project.write(HIVE).analyses()
    queen, yields = project.findings("uncovered-requirement")
    assert gaps_with(analysis, [replace(queen, folded=(yields,))]) == ["FR-002", "FR-003"]


def test_a_hint_to_cite_what_a_task_does_is_no_gap(project):
    (analysis,) = project.write(HIVE).analyses()
    hints = [replace(each, severity=Severity.LOW) for each in project.findings("uncovered-requirement")]
    assert gaps_with(analysis, hints) == ["FR-002"]
