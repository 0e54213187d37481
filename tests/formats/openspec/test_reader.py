"""What is read from OpenSpec files, and the faults that users of similar tools have met."""

import csv

import pytest

from specloom.formats.openspec.facts import Change
from specloom.model.findings import Pass, Severity
from specloom.model.items import Kind, State, Tag
from specloom.text import paths
from specloom.workspace.workspace import Workspace
from tests.formats.openspec.samples import (
    ADVICE_ON,
    CHANGE,
    DELTA,
    MAIN,
    PROPOSAL,
    TASKS,
    main,
    marked,
    put_all,
    rename,
    req,
    section,
)

GLAZE = req("Glaze")


def bundle_at(project, path):
    return next(each.bundle for each in project.analyses() if each.bundle.path == project.path(path))


def ids(bundle, kind):
    return [item.id for item in bundle.of_kind(kind)]


def test_a_change_has_requirements_scenarios_decisions_tasks_and_scope(project):
    design = "## Goals / Non-Goals\n**Non-Goals:**\n- Gas kilns\n## Decisions\n### D1: Poll\nCheap.\n### 2. Use a CSV\n"
    tasks = "- [x] 1.1 [P] Poll\n  - [~] Wire it\n* [-] T-7 Drop\n1) [] 2.3a Dry, after task 1.1\n- [a](b.md)\n"
    files = {f"{CHANGE}/design.md": design, f"{CHANGE}/proposal.md": PROPOSAL, f"{CHANGE}/Tasks.md": tasks}
    bundle = put_all(project, {DELTA: section("ADDED", GLAZE), **files}).bundle()
    assert (bundle.dialect, bundle.path) == ("openspec", project.path(CHANGE))
    assert (ids(bundle, Kind.REQUIREMENT), ids(bundle, Kind.SCENARIO)) == (["Glaze"], ["Hot"])
    assert ids(bundle, Kind.DECISION) == ["D1", "Use a CSV"]
    poll, wire, drop, dry = bundle.of_kind(Kind.TASK)
    assert [each.state for each in (poll, wire, drop, dry)] == [
        State.DONE,
        State.IN_PROGRESS,
        State.SKIPPED,
        State.PENDING,
    ]
    assert (poll.title, wire.parent, drop.id, dry.id) == ("Poll", poll, "T-7", "2.3a")
    assert Tag.PARALLEL in poll.tags
    assert [link.target for link in bundle.links_from(dry) if link.target.kind is Kind.TASK] == [poll]
    assert [entry.value for entry in bundle.scope_in + bundle.scope_out] == ["Log heat", "Gas kilns"]


def test_deltas_cite_the_main_spec_and_show_their_difference(project):
    delta = section("MODIFIED", req("Glaze", "The kiln SHALL log smoke.")) + section("RENAMED", rename("Vent", "Flue"))
    bundle = bundle_at(put_all(project, {MAIN: main(GLAZE, req("Vent")), DELTA: delta}), CHANGE)
    home = project.path("openspec/specs/kiln")
    assert {(each.target.id, each.elsewhere) for each in bundle.citations} == {("Glaze", home), ("Vent", home)}
    assert set(bundle.borrowed.values()) == {home}
    (note,) = bundle.notes[bundle.items[0]]
    assert note.is_diff and "-The kiln SHALL log heat.\n+The kiln SHALL log smoke." in note.text


def test_a_custom_schema_names_the_task_file(project):
    files = {"openspec/config.yaml": "schema: own\n", "openspec/schemas/own/schema.yaml": "apply:\n  tracks: todo.md\n"}
    assert ids(put_all(project, {**files, f"{CHANGE}/todo.md": "- [ ] 1.1 Dry\n"}).bundle(), Kind.TASK) == ["1.1"]


def test_a_change_in_spec_kit_shapes_is_not_claimed(project):
    put_all(project, {f"{CHANGE}/spec.md": "- **FR-001**: It MUST log.\n", TASKS: "- [ ] T001 Log (FR-001)\n"})
    assert "openspec" not in [each.bundle.dialect for each in project.analyses()]


def test_an_edit_to_the_main_spec_rechecks_the_change(project):
    workspace = put_all(project, {MAIN: main(GLAZE), DELTA: section("MODIFIED", GLAZE)}).workspace()
    assert workspace.findings_in(project.path(DELTA)) == []
    project.put(MAIN, main(req("Glaze", scenarios=["Hot", "Cold"])))
    workspace.changed_on_disk([project.path(MAIN)])
    workspace.settle()
    assert [each.rule for each in workspace.findings_in(project.path(DELTA))] == ["dropped-scenario"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace(" ", "\xa0").encode(),
        lambda text: text.replace(":", "：").replace("- ", "+ ").encode(),
    ],
)
def test_files_as_people_save_them_give_the_same_findings(project, save):
    delta = section("MODIFIED", req("Glaze", scenarios=["Cold"])) + section("RENAMED", rename("Vent flap", "Flue"))
    proposal = "## Why\nPots crack.\n## What Changes\n"
    files = {MAIN: main(GLAZE, req("Vent flap")), DELTA: delta, f"{CHANGE}/proposal.md": proposal}
    clean = put_all(project, ADVICE_ON | files).findings()
    assert [each.rule for each in clean] == ["incomplete-proposal", "dropped-scenario"]
    assert put_all(project, {name: save(text) for name, text in files.items()}).findings() == clean


def test_a_bom_hides_no_heading_and_survives_a_fix(project):
    project.put(DELTA, section("ADDED", req("Glaze", "It shall log.")).replace("\n", "\r\n").encode("utf-8-sig"))
    before = project.read(DELTA)
    assert ids(project.bundle(), Kind.REQUIREMENT) == ["Glaze"]
    project.fix("missing-keyword")
    assert project.read(DELTA) == before.replace("shall", "SHALL")


def test_the_keyword_may_stand_on_a_later_line(project):
    body = "After each firing the kiln\nSHALL cool slowly."
    project.put(MAIN, main(req("Cool", body)))
    assert (project.findings(), project.bundle().items[0].text) == ([], body)


def test_chinese_requirements_are_indexed_with_one_warning_and_no_error(project):
    project.put(MAIN, main(req("温度", "窑炉必须记录温度。"), req("冷却", "窑炉必须缓慢冷却。")))
    assert ids(project.bundle(), Kind.REQUIREMENT) == ["温度", "冷却"]
    assert [each.severity for each in project.findings()] == [Severity.MEDIUM]


def test_nested_capabilities_are_distinct(project):
    put_all(project, {f"{CHANGE}/specs/{area}/kiln/spec.md": section("ADDED", GLAZE) for area in ("studio", "shop")})
    assert [delta.capability for delta in project.bundle().fact(Change).deltas] == ["shop/kiln", "studio/kiln"]
    assert not [each for each in project.findings() if each.severity > Severity.LOW]


def test_what_a_stray_delta_heading_cuts_off_is_still_an_item(project):
    project.put(MAIN, main(GLAZE, section("ADDED", req("Vent"))))
    assert [marked(project, each) for each in project.findings()] == ["## ADDED Requirements"]
    assert ids(project.bundle(), Kind.REQUIREMENT) == ["Glaze", "Vent"]


def test_a_change_to_an_absent_requirement_offers_the_nearest(project):
    put_all(project, {MAIN: main(req("Kiln Log")), DELTA: section("MODIFIED", req("Kiln Logs"))})
    assert [(each.rule, each.severity) for each in project.findings()] == [("unknown-requirement", Severity.HIGH)]
    project.fix("unknown-requirement", "Kiln Log")
    assert project.findings() == []


def test_a_change_may_build_on_what_another_adds(project):
    other = {"openspec/changes/logs/specs/kiln/spec.md": section("ADDED", req("Kiln Logs"))}
    put_all(project, {MAIN: main(req("Kiln Log")), DELTA: section("MODIFIED", req("Kiln Logs")), **other})
    assert project.findings() == []
    project.put(DELTA, section("RENAMED", rename("Kiln Logs", "Diary")) + section("MODIFIED", req("Diary")))
    assert project.findings() == []


def test_a_rename_of_an_absent_requirement_is_reported(project):
    project.put(DELTA, section("RENAMED", rename("Glaze", "Slip")) + section("MODIFIED", req("Slip")))
    assert [(each.rule, marked(project, each)) for each in project.findings()] == [("unknown-requirement", "Glaze")]


def test_two_changes_to_one_requirement_are_one_finding(project):
    a, b, old = (f"openspec/changes/{name}/specs/kiln/spec.md" for name in ("a", "b", "archive/2026-01-01-c"))
    put_all(project, {path: section("MODIFIED", req("Glaze", scenarios=["Hot", path])) for path in (a, b, old)})
    project.put(MAIN, main(GLAZE, req("Vent")))
    found = [
        (each.span.path, [one.span.path for one in each.related]) for each in project.findings("overlapping-change")
    ]
    assert found == [(project.path(a), [project.path(b)])]
    project.put(b, section("MODIFIED", req("Vent")))
    assert project.findings("overlapping-change") == []


def test_rename_lines_pair_with_their_neighbour(project):
    lines = "* FROM: `### Requirement: Glaze`\n" + rename("Vent", "Slip").replace("- ", "* ")
    put_all(project, {MAIN: main(GLAZE, req("Vent")), DELTA: section("RENAMED", lines)})
    assert [(each.rule, marked(project, each)) for each in project.findings()] == [("unpaired-rename", "Glaze")]


def test_an_empty_scenario_is_reported_with_its_requirement(project):
    project.put(MAIN, main(req("Cool", scenarios=()), "#### Scenario: Cold"))
    assert [each.message for each in project.findings()] == ['Scenario "Cold" of "Cool" is empty']


def test_structure_findings_agree_with_openspec_validate(corpus):
    rows = list(csv.DictReader((corpus / "openspec-verdicts.tsv").read_text().splitlines(), delimiter="\t"))
    verdicts = {}
    for repository in {row["repository"] for row in rows}:
        workspace = Workspace([paths.normal(corpus / "openspec" / repository)])
        workspace.discover()
        workspace.settle()
        for result in workspace.results.values():
            found = (each for each in result.findings if each.rule not in ("unmergeable-delta", "stray-heading"))
            fails = any(each.pass_ is Pass.STRUCTURE and each.severity >= Severity.MEDIUM for each in found)
            verdicts[result.path] = "invalid" if fails else "valid"
    folders = [corpus / "openspec" / row["repository"] / "openspec" / f"{row['type']}s" / row["item"] for row in rows]
    assert len(rows) == 100
    assert [verdicts.get(paths.normal(folder)) for folder in folders] == [row["strict_verdict"] for row in rows]
