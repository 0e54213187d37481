"""Each format has its own rule for a requirement without a task, and each is a gap."""

import shutil

import pytest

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
