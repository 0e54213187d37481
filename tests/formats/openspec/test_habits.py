"""One habit in one file is one finding, whose fix mends every place. A finished change gets no advice."""

import pytest

from specloom.model import Kind, Severity, Stage
from tests.formats.openspec.samples import (
    CHANGE,
    DELTA,
    MAIN,
    PROPOSAL,
    PURPOSE,
    TASKS,
    main,
    marked,
    put_all,
    req,
    section,
)

NAMES = ["Glaze", "Vent", "Dry"]
GLAZE, VENT, DRY = map(req, NAMES)
ALL = GLAZE + VENT + DRY
DONE = {TASKS: "- [x] 1.1 Glaze, vent and dry, and log the kiln's heat\n"}
RIVAL = "openspec/changes/cool/specs/kiln/spec.md"


def each_with(*arguments, **keywords):
    return "".join(req(name, *arguments, **keywords) for name in NAMES)


def scenarios_as(form):
    return ALL.replace("#### Scenario: Hot", form)


def shown(project):
    return [(each.rule, each.severity) for each in project.findings()]


NO_SCENARIO = "requirement-without-scenario"
HABITS = [
    ("delta-in-main-spec", {MAIN: PURPOSE + section("ADDED", GLAZE, VENT) + f"## Requirements\n{GLAZE}{DRY}"}),
    ("misplaced-requirement", {MAIN: main(GLAZE, "## Later\n", VENT, DRY)}),
    ("misplaced-requirement", {MAIN: main(GLAZE, "# Part two\n", VENT, DRY)}),
    ("misplaced-requirement", {MAIN: main("## Before\n", GLAZE, VENT, "## After\nSome words.\n", DRY)}),
    ("delta-in-main-spec", {MAIN: main(section("ADDED", GLAZE), section("MODIFIED", VENT), "## More\n", DRY)}),
    ("missing-requirements", {MAIN: "# Kiln\n" + section("ADDED", GLAZE) + section("MODIFIED", VENT, DRY)}),
    ("missing-requirements", {MAIN: PURPOSE + section("ADDED", GLAZE, VENT) + "## Notes\n### Soon\n" + DRY}),
    ("missing-requirements", {MAIN: PURPOSE + ALL.replace("### ", "## ")}),
    ("missing-requirements", {MAIN: main(ALL.replace("### ", "## "))}),
    (NO_SCENARIO, {MAIN: main(scenarios_as("### Scenario: Hot"))}),
    (NO_SCENARIO, {MAIN: main(scenarios_as("**Scenario:** Hot"))}),
    (NO_SCENARIO, {MAIN: main(scenarios_as("- **Scenario 1**: Hot"))}),
    (NO_SCENARIO, {MAIN: main(*(req(n).replace(f"### Requirement: {n}", f"**Requirement: {n}**") for n in NAMES))}),
    (NO_SCENARIO, {MAIN: main(each_with(scenarios=()))}),
    (NO_SCENARIO, {DELTA: section("ADDED", scenarios_as("### Scenario: Hot"))}),
    (NO_SCENARIO, {MAIN: main(ALL), DELTA: section("MODIFIED", scenarios_as("**Scenario: Hot**"))}),
    ("empty-requirement", {MAIN: main(each_with(""))}),
    ("missing-keyword", {MAIN: main(each_with("The kiln should log heat."))}),
    ("duplicate-requirement", {MAIN: main(ALL, ALL)}),
    ("empty-delta", {DELTA: section("ADDED", ALL.replace("Requirement: ", ""))}),
    ("empty-delta", {DELTA: section("ADDED", ALL.replace("### ", "#### "))}),
    ("empty-delta", {DELTA: section("ADDED", "## Firing\n", ALL)}),
    ("empty-delta", {MAIN: main(VENT), DELTA: f"## Requirements\n{GLAZE}{VENT}## More\n{DRY}"}),
    ("misplaced-requirement", {DELTA: section("ADDED", GLAZE, "## More\n", VENT, DRY)}),
    ("unknown-requirement", {DELTA: section("MODIFIED", ALL)}),
    ("unknown-requirement", {MAIN: main(VENT), DELTA: section("MODIFIED", ALL)}),
    (
        "unknown-requirement",
        {MAIN: main(*(req(name.lower(), scenarios=["Cold"]) for name in NAMES)), DELTA: section("MODIFIED", ALL)},
    ),
    ("dropped-scenario", {MAIN: main(each_with(scenarios=["Hot", "Cold"])), DELTA: section("MODIFIED", ALL)}),
    ("dropped-scenario", {MAIN: main(ALL), DELTA: section("MODIFIED", each_with(scenarios=()))}),
]


@pytest.mark.parametrize(("rule", "files"), HABITS, ids=[row[0] for row in HABITS])
def test_a_habit_is_one_finding_with_one_fix(project, rule, files):
    put_all(project, files)
    assert [each.rule for each in project.findings()] == [rule]
    project.fix(rule)
    assert {each.rule for each in project.findings()} <= {"placeholder", "placeholder-purpose"}
    edited = project.read(DELTA if DELTA in files else MAIN).lower()
    assert [edited.count(f"\n### requirement: {name.lower()}\n") for name in NAMES] == [1, 1, 1]


def test_the_heading_that_cuts_requirements_off_is_the_place(project):
    project.put(MAIN, main(GLAZE, "## Later\n", VENT, DRY))
    (finding,) = project.findings()
    assert (marked(project, finding), len(finding.related)) == ("## Later", 2)


def test_the_fix_does_not_revive_a_removed_requirement(project):
    project.put(MAIN, main(GLAZE, section("REMOVED", VENT), section("ADDED", DRY)))
    assert "delete" in project.fix("delta-in-main-spec").title
    assert [each.id for each in project.bundle().of_kind(Kind.REQUIREMENT)] == ["Glaze", "Dry"]
    assert shown(project) == []


@pytest.mark.parametrize("rest", ["## Deprecated\n" + VENT, section("MODIFIED", req("Glaze", "It MUST shine."))])
def test_no_fix_revives_a_requirement_or_defines_one_twice(project, rest):
    project.put(MAIN, main(GLAZE, rest))
    (finding,) = project.findings()
    assert finding.fixes() == []


def test_a_file_in_another_language_gets_one_warning(project):
    project.put(MAIN, main(each_with("El horno debe registrar el calor.")))
    assert shown(project) == [("missing-keyword", Severity.MEDIUM)]


def test_a_name_that_is_only_somewhat_alike_is_not_offered(project):
    delta = section("MODIFIED", req("Kiln door alarm", scenarios=["Open"]))
    put_all(project, {MAIN: main(req("Kiln heat alarm")), DELTA: delta})
    assert [fix.title for fix in project.findings("unknown-requirement")[0].fixes()] == ["Move under ADDED"]


def test_a_change_that_is_merged_already_is_one_finding(project):
    delta = section("ADDED", GLAZE) + section("MODIFIED", VENT, req("Soak"))
    put_all(project, {MAIN: main(GLAZE, req("Vent", scenarios=["Hot", "Cold"])), DELTA: delta, **DONE})
    (finding,) = [each for each in project.findings() if each.basis == "exact"]
    assert "--skip-specs" in finding.suggestion
    assert {finding.rule, *(each.rule for each in finding.folded)} == {"dropped-scenario", "unknown-requirement"}


def test_overlaps_are_one_finding_that_links_every_other_copy(project):
    deltas = {DELTA: section("MODIFIED", each_with("It MUST log.")), RIVAL: section("MODIFIED", each_with("It MUST."))}
    (finding,) = put_all(project, {MAIN: main(ALL), **deltas}).findings("overlapping-change")
    assert finding.span.path == project.path(RIVAL)
    assert [each.span.path for each in finding.related].count(project.path(DELTA)) == 3


@pytest.mark.parametrize("tasks", [None, "- [ ] 1.1 Log heat\n", "- [x] 1.1 Log heat\n"])
def test_having_no_delta_is_a_warning(project, tasks):
    put_all(project, {f"{CHANGE}/proposal.md": PROPOSAL, TASKS: tasks})
    assert shown(project) == [("no-deltas", Severity.MEDIUM)]


@pytest.mark.parametrize(
    ("mark", "rules"), [(" ", {"empty-scenario", "stray-heading", "task-numbering"}), ("x", set())]
)
def test_a_finished_change_gets_no_advice(project, mark, rules):
    tasks = f"## 1. Work\n- [{mark}] 2.1 Glaze and log the kiln's heat\n"
    put_all(project, {DELTA: section("ADDED", "### Notes\nHot.\n", GLAZE, "#### Scenario: Cold\n"), TASKS: tasks})
    assert {each.rule for each in project.findings()} == rules


def test_advice_on_length_and_sections_is_off_by_default(project):
    long = req("Glaze", "It SHALL " + "k" * 500)
    put_all(project, {MAIN: main(long), DELTA: section("ADDED", VENT), f"{CHANGE}/proposal.md": "# Fire\n"})
    assert shown(project) == []


def test_a_main_spec_is_done(project):
    project.put(MAIN, main(GLAZE))
    assert project.bundle().stage is Stage.DONE


def test_an_indented_heading_is_text(project):
    project.put(MAIN, main(GLAZE, "   ### Notes\nHot.\n", VENT))
    assert shown(project) == []


def test_the_configuration_may_use_aliases(project):
    config = "usual: &usual own\nloop: &loop [*loop]\nschema: *usual\n"
    files = {"openspec/config.yaml": config, "openspec/schemas/own/schema.yaml": "apply:\n  tracks: todo.md\n"}
    put_all(project, {**files, f"{CHANGE}/todo.md": "- [ ] 1.1 Dry\n"})
    assert not project.findings("invalid-openspec-config")
    assert len(project.bundle().tasks) == 1
