import pytest

from tests.formats.audit.feature import REPORT, built, replace_in

SOUND = """\
# A1 audit: group-1
**Mode:** brownfield
**Open findings:** 1
**Conviction:** 90
## Findings
### A1-001: The nurse is not checked
- **Severity:** High
- **Conviction:** 90
- **File:** `src/core/shift.py:1`
- **Requirement:** FR-001
- **Classification:** N/A
- **Description:** Any value passes, unlike in FR-099.
- **Reasoning Trace:**
  - Premise: a shift has a nurse.
  - Status: nothing checks it.
- **Suggested Fix:** Check it.
- **Status:** Open
## Document Updates
"""
EMPTY = "# A1 audit: group-1\n**Open findings:** 0\n**Conviction:** 100\n## Findings\nNone.\n"


@pytest.fixture(autouse=True)
def _saved(project):
    built(project).put(REPORT, SOUND)


def faults(project):
    return [(each.rule, each.message) for each in project.findings()]


@pytest.mark.parametrize("text", [SOUND, EMPTY, SOUND.replace("\n", "\r\n")])
def test_a_sound_report_is_quiet(project, text):
    project.put(REPORT, text)
    assert faults(project) == []


def test_a_finding_lacks_fields(project):
    replace_in(project, REPORT, "- **Classification:** N/A\n", "")
    replace_in(project, REPORT, " Check it.", "")
    assert faults(project) == [("incomplete-finding", "A1-001 lacks Classification and Suggested Fix")]


@pytest.mark.parametrize(("score", "bad"), [("101", 1), ("high", 1), ("0.9", 1), ("-5", 1), ("0", 0), ("100", 0)])
def test_conviction_is_a_whole_number_up_to_100(project, score, bad):
    replace_in(project, REPORT, "- **Conviction:** 90", f"- **Conviction:** {score}")
    assert [rule for rule, _ in faults(project)] == ["incomplete-finding"] * bad


@pytest.mark.parametrize(
    ("status", "closes"), [("Fixed", 1), ("new spec (MS-07)", 1), ("Design Input", 1), ("Later", 0)]
)
def test_the_open_count_follows_the_statuses(project, status, closes):
    replace_in(project, REPORT, "**Status:** Open", f"**Status:** {status}")
    assert [rule for rule, _ in faults(project)] == ["wrong-open-count"] * closes
    if closes:
        assert project.fix("wrong-open-count", "0").safe


@pytest.mark.parametrize(
    "status", ["Won't fix", "won’t fix: too old", "WONTFIX", "Out of scope", "Closed, out-of-scope"]
)
def test_a_dismissed_finding_stays_open(project, status):
    replace_in(project, REPORT, "**Status:** Open", f"**Status:** {status}")
    assert [rule for rule, _ in faults(project)] == ["dismissed-finding"]
    project.fix("dismissed-finding", "Open")
    assert project.read(REPORT) == SOUND


def test_no_findings_means_full_conviction(project):
    project.put(REPORT, EMPTY.replace("100", "85"))
    assert [rule for rule, _ in faults(project)] == ["wrong-conviction"]
    project.fix("wrong-conviction")


def test_a_finding_cites_an_undefined_requirement(project):
    replace_in(project, REPORT, "FR-001", "FR-042")
    assert faults(project) == [("unknown-reference", "FR-042 is not defined in spec.md")]


def test_a3_needs_an_a1_with_nothing_open(project):
    project.write("=== rota/audits/group-1-a3.md\n# A3\n=== rota/audits/group-2-a3.md\n# A3")
    missing = ("premature-audit", "group-2-a3.md exists, but group-2-a1.md is missing")
    assert faults(project) == [
        ("premature-audit", "group-1-a3.md exists, but group-1-a1.md has 1 open finding"),
        missing,
    ]
    project.put(REPORT, EMPTY)
    assert faults(project) == [missing]
