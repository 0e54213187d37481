"""Many repeated IDs in one file have one cause."""

import pytest

from specloom.model import Severity

TASKS = "specs/001-mill/tasks.md"


def mill(project, ids, more=""):
    project.put("specs/001-mill/spec.md", "- **FR-001**: The mill MUST grind\n")
    project.put(TASKS, "".join(f"- [x] {each} Grind sack {n} (FR-001)\n" for n, each in enumerate(ids)) + more)
    return project


@pytest.mark.parametrize(("repeats", "findings"), [(5, 5), (6, 1)])
def test_more_than_five_repeats_are_one_finding(project, repeats, findings):
    found = mill(project, ["T001"] * (repeats + 1)).findings("duplicate-id")
    assert (len(found), sum(len(list(each.unfolded())) for each in found)) == (findings, repeats)


def test_a_repeat_points_at_the_first_that_is_spelt_alike(project):
    found = mill(project, ["T001", "T01", "T01"]).findings("duplicate-id")
    assert [each.related[0].span.line for each in found] == [0, 1]


def test_it_explains_the_citations_that_dangle_and_fades_with_them(project):
    order = "\n## Dependencies\n\n" + "".join(f"- T01{n} depends on T02{n}\n" for n in range(4))
    (finding,) = mill(project, ["T001", *["T00"] * 7], order).findings()
    assert (finding.rule, finding.severity) == ("duplicate-id", Severity.HIGH)
    assert "not-understood" in {each.rule for each in finding.folded}
    project.leave_behind()
    assert [each.severity for each in project.findings()] == [Severity.LOW]
