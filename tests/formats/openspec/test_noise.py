"""What an author meant to do, or has long moved on from, is not an error."""

import json

import pytest

from specloom.history import identity
from specloom.model import Severity
from tests.formats.openspec.samples import CHANGE, DELTA, MAIN, PURPOSE, TASKS, main, put_all, req, section

HIGH, MEDIUM, LOW = Severity.HIGH, Severity.MEDIUM, Severity.LOW
RIVAL = "openspec/changes/glow/specs/kiln/spec.md"
DONE, OPEN = "- [x] 1.1 Log the kiln's heat\n", "- [x] 1.1 Log the kiln's heat\n- [ ] 1.2 Log the door\n"
DOOR = "#### Scenario: Door opens\n- **WHEN** the door opens during a firing\n- **THEN** the alarm sounds\n"
LID = "#### Scenario: Lid opens\n- **WHEN** the lid opens during a firing\n- **THEN** the alarm blinks\n"
POWER = "#### Scenario: Power cut\n- **WHEN** mains supply fails\n- **THEN** a battery takes over\n"


def safety(*scenarios, name="Safety", body="The kiln SHALL be safe."):
    return req(name, body, scenarios=()) + "".join(scenarios)


def exact(project):
    return [(each.rule, each.severity) for each in project.findings() if each.basis == "exact"]


@pytest.mark.parametrize(
    ("before", "after", "severity", "verb"),
    [([DOOR], [LID], MEDIUM, "rewrites"), ([DOOR], [POWER], HIGH, "drops"), ([DOOR, POWER], [LID], HIGH, "drops")],
)
def test_a_rewritten_scenario_is_told_from_a_lost_one(project, before, after, severity, verb):
    put_all(project, {MAIN: main(safety(*before)), DELTA: section("MODIFIED", safety(*after))})
    (finding,) = project.findings("dropped-scenario")
    assert (finding.severity, verb in finding.message) == (severity, True)
    project.fix("dropped-scenario")
    assert exact(project) == []
    assert ("alarm sounds" in project.read(DELTA)) == (severity is HIGH)


def test_copies_that_differ_only_in_layout_do_not_overlap(project):
    copy = section("MODIFIED", safety(DOOR, LID))
    reflowed = copy.replace("**", "").replace("- ", "* ").replace("be safe", "be\nsafe")
    assert exact(put_all(project, {MAIN: main(safety(DOOR)), DELTA: copy, RIVAL: reflowed})) == []


def test_an_overlap_never_stands_beside_a_dropped_scenario(project):
    copies = {DELTA: section("MODIFIED", safety(POWER)), RIVAL: section("MODIFIED", safety(DOOR, LID))}
    put_all(project, {MAIN: main(safety(DOOR)), **copies})
    assert [each.span.path for each in project.findings("overlapping-change")] == [project.path(RIVAL)]
    project.put(RIVAL, section("MODIFIED", safety(POWER, body="It MUST be safe.")))
    assert exact(project) == [("dropped-scenario", HIGH)] * 2


@pytest.mark.parametrize(("tasks", "scenario", "severity"), [(DONE, DOOR, LOW), (DONE, LID, HIGH), (OPEN, DOOR, HIGH)])
def test_a_requirement_that_was_merged_by_hand_is_a_hint(project, tasks, scenario, severity):
    delta = section("MODIFIED", safety(scenario, name="Warning bell"))
    put_all(project, {MAIN: main(safety(POWER, DOOR)), DELTA: delta, TASKS: tasks})
    assert exact(project) == [("unknown-requirement", severity)]


def test_a_remark_after_a_name_is_offered_for_removal(project):
    put_all(project, {MAIN: main(safety(DOOR)), DELTA: section("MODIFIED", safety(LID, name="Safety (now stricter)"))})
    project.fix("unknown-requirement", '"Safety"')
    assert exact(project) == []


def leave_behind(project, monkeypatch):
    project.put("openspec/project.md", "# Kiln\n")
    for day in range(1, 13):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2020-01-{day:02}T00:00:00Z")
        project.commit()


@pytest.mark.parametrize(
    ("rule", "delta"),
    [
        ("empty-delta", "# Notes\nThe kiln SHALL log heat.\n"),
        ("empty-delta", "# Notes\n## Scenarios\nThe kiln logs heat.\n"),
        ("empty-delta", section("ADDED", req("Log").replace("Requirement: ", ""))),
        ("missing-keyword", section("ADDED", req("Log", "The kiln logs heat."))),
        ("requirement-without-scenario", section("ADDED", req("Log", scenarios=()))),
    ],
)
@pytest.mark.parametrize("tasks", [DONE, OPEN], ids=["finished", "unfinished"])
def test_a_fault_of_form_fades_only_in_a_finished_change(project, monkeypatch, rule, delta, tasks):
    leave_behind(put_all(project, {DELTA: delta, TASKS: tasks}), monkeypatch)
    assert [each.severity is LOW for each in project.findings(rule)] == [tasks == DONE]


def test_a_main_spec_and_a_lost_scenario_never_fade(project, monkeypatch):
    files = {MAIN: main(safety(DOOR, body="It is safe.")), DELTA: section("MODIFIED", safety(POWER)), TASKS: DONE}
    leave_behind(put_all(project, files), monkeypatch)
    assert sorted(exact(project)) == [("dropped-scenario", HIGH), ("missing-keyword", MEDIUM)]


@pytest.mark.parametrize(
    ("rule", "files"),
    [
        ("no-deltas", {f"{CHANGE}/proposal.md": "# Fire\n"}),
        ("placeholder-purpose", {MAIN: main(req("Log")).replace(PURPOSE, PURPOSE.replace("\n", "\nTBD: ", 1))}),
        ("dropped-scenario", {DELTA: section("MODIFIED", safety(LID)), MAIN: main(safety(DOOR))}),
    ],
)
def test_a_first_baseline_hides_a_reworded_finding(project, monkeypatch, rule, files):
    baseline = {"version": 1, "findings": {next(iter(files)): {rule: ["0123456789abcdef:1"]}}}
    put_all(project, {**files, ".specloom-baseline.json": json.dumps(baseline)})
    assert project.findings(rule) == []
    monkeypatch.delitem(identity.CHANGED_SINCE_BASELINE_1, rule)
    assert len(project.findings(rule)) == 1


@pytest.mark.parametrize(
    ("rule", "delta"),
    [
        ("empty-delta", "# Notes\nThe kiln logs heat.\n"),
        ("missing-keyword", section("ADDED", req("Log", "窑炉必须记录温度。"))),
    ],
)
def test_notes_and_another_languages_must_fade_in_an_unfinished_change_too(project, monkeypatch, rule, delta):
    put_all(project, {DELTA: delta, TASKS: OPEN})
    assert [each.severity > LOW for each in project.findings(rule)] == [True]
    leave_behind(project, monkeypatch)
    assert [each.severity for each in project.findings(rule)] == [LOW]


@pytest.mark.parametrize(
    ("sign", "severity"),
    [("README.md", LOW), ("openspec/project.md", HIGH), ("openspec/changes/archive/2020-01-01-glow/tasks.md", HIGH)],
)
def test_an_old_fault_of_form_is_a_hint_where_nothing_shows_that_openspec_is_run(project, sign, severity):
    put_all(project, {MAIN: main(req("Log", scenarios=())), sign: "# Kiln\n"})
    assert exact(project) == [("requirement-without-scenario", HIGH)]
    project.leave_behind()
    assert exact(project) == [("requirement-without-scenario", severity)]


def test_an_old_change_needs_no_delta_unless_it_is_what_remains_of_an_archived_one(project):
    put_all(project, {TASKS: DONE, "openspec/project.md": "# Kiln\n"})
    assert len(project.findings("no-deltas")) == 1
    project.leave_behind()
    assert project.findings("no-deltas") == []
    project.put("openspec/changes/archive/2020-01-01-fire/proposal.md", "# Fire\n")
    (finding,) = project.findings("no-deltas")
    assert (finding.severity, "archived as 2020-01-01-fire" in finding.suggestion) == (MEDIUM, True)


@pytest.mark.parametrize("is_first", [True, False])
def test_a_heading_that_is_written_twice_is_one_finding(project, is_first):
    blocks = ["### Requirement: Log\n\n", req("Log")]
    project.put(MAIN, main(*(blocks if is_first else reversed(blocks))))
    assert exact(project) == [("duplicate-requirement", HIGH)]
    project.fix("duplicate-requirement", "Remove the empty one")
    assert exact(project) == []
