"""A feature that the project has moved on from is history, whatever its boxes say."""

import pytest

from specloom.model import Severity

SPEC, TASKS = "specs/001-mill/spec.md", "specs/001-mill/tasks.md"
MILL = """- **FR-001**: The mill MUST grind [NEEDS CLARIFICATION: how fine?]
- **FR-002**: The mill MUST sift

See [the sieve](sieve.md).
"""


@pytest.fixture
def commits(project, monkeypatch):
    def commit(day, times=1):
        for hour in range(times):
            monkeypatch.setenv("GIT_COMMITTER_DATE", f"2020-01-{day:02}T{hour:02}:00:00Z")
            project.commit()

    return commit


def mill(project, commits, mark="x", day=5, times=10):
    project.put(SPEC, MILL)
    project.put(TASKS, f"- [{mark}] T001 Grind (FR-001)\n- [ ] T002 Sift (FR-002)\n")
    project.put("specs/001-mill/notes/sieve.md", "# Sieve\n")
    commits(1)
    commits(day, times)


def severities(project):
    return {each.rule: each.severity for each in project.findings()}


def test_its_findings_fade_but_a_slip_with_a_plain_fix_does_not(project, commits):
    mill(project, commits)
    assert severities(project) == {"needs-clarification": Severity.LOW, "broken-link": Severity.HIGH}
    assert project.json("check")["bundles"][0]["left_behind"] == "untouched for 4 days"
    assert "building, untouched for 4 days" in project.run("check").stdout


@pytest.mark.parametrize("history", [{"times": 9}, {"day": 3}, {"mark": " "}])
def test_a_few_commits_or_days_are_not_enough_and_a_draft_may_wait_longer(project, commits, history):
    mill(project, commits, **history)
    assert severities(project)["needs-clarification"] is Severity.CRITICAL


def test_an_edit_takes_it_up_again_and_so_does_the_commit(project, commits):
    mill(project, commits)
    project.put(TASKS, project.read(TASKS) + "\n")
    assert severities(project)["needs-clarification"] is Severity.CRITICAL
    commits(6)
    assert severities(project)["needs-clarification"] is Severity.CRITICAL


def test_a_configured_severity_never_fades(project, commits):
    project.put("specloom.toml", 'version = 1\n[rules]\nneeds-clarification = "critical"\n')
    mill(project, commits)
    assert severities(project)["needs-clarification"] is Severity.CRITICAL


@pytest.mark.parametrize(("code_day", "severity"), [(1, Severity.CRITICAL), (3, Severity.LOW)])
def test_open_tasks_whose_files_have_appeared_since_were_built_without_ticks(project, commits, code_day, severity):
    files = {f"src/part{number}.py": "pass\n" for number in range(8)}
    tasks = "".join(f"- [ ] T00{number} Create {name}\n" for number, name in enumerate(files, 1))
    for day, written in sorted({code_day: files, 2: {SPEC: MILL, TASKS: tasks}}.items()):
        for name, text in written.items():
            project.put(name, text)
        commits(day)
    assert severities(project)["needs-clarification"] is severity
    assert "ready to build" not in project.run("check").stdout


def test_what_one_rule_still_says_of_it_is_one_hint(project):
    project.put(SPEC, "- **FR-001**: The mill MUST grind [NEEDS CLARIFICATION: how fine?]\n")
    project.put("specs/001-mill/plan.md", "# Plan\n\nThe stones turn at [NEEDS CLARIFICATION: what speed?]\n")
    project.put(TASKS, "- [x] T001 Grind (FR-001)\n- [ ] T002 Sift (FR-001)\n")
    assert len(project.findings("needs-clarification")) == 2
    project.leave_behind()
    (finding,) = project.findings("needs-clarification")
    assert (finding.severity, len(finding.related)) == (Severity.LOW, 1)


def test_its_parallel_marks_and_its_slightest_links_no_longer_matter(project):
    project.put(SPEC, "- **FR-001**: The mill MUST grind, as [the guide](docs/guide.md) says\n")
    project.put("docs/guide.md", "# Guide\n")
    project.put(TASKS, "".join(f"- [ ] T00{n} [P] Create src/mill.py (FR-001)\n" for n in (1, 2)))
    assert severities(project) == {"parallel-conflict": Severity.MEDIUM, "broken-link": Severity.LOW}
    project.leave_behind()
    assert severities(project) == {}
