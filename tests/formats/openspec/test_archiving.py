"""`check` against `openspec archive`, and `review` against `openspec validate`."""

import csv
import os

import pytest

from benchmarks.openspec_archive import REFUSALS, run_openspec
from specloom.formats.openspec.review.gate.validity import WHY_ERRORS_BLOCK, WHY_WARNINGS_BLOCK
from specloom.gates.base import GateRequest
from specloom.model import Severity
from specloom.service import run_gate
from specloom.text import paths
from specloom.workspace.workspace import Workspace
from tests.formats.openspec.archiving import (
    BASE,
    CASES,
    DONE,
    GLAZE,
    MERGE,
    META,
    MISREAD,
    NOT_CHECKED,
    RETIRE,
    RIVAL,
    SCHEMA,
    STRAY,
    VENT,
    added,
    removed,
)
from tests.formats.openspec.samples import CHANGE, DELTA, MAIN, main, marked, put_all, req, section

MEDIUM, LOW = Severity.MEDIUM, Severity.LOW


def case(project, name):
    return put_all(project, BASE | CASES[name].files)


def refusals(project):
    (analysis,) = [each for each in project.analyses() if each.bundle.path == project.path(CHANGE)]
    found = [each.rule for each in analysis.findings if each.rule in REFUSALS or each.details.get("refused")]
    return found or [NOT_CHECKED for each in analysis.not_checked if each.rule == MERGE]


def is_rejected_as_invalid(change, root, strict=False):
    result = run_gate("review", Workspace([root]), GateRequest(change, root, strict=strict))
    return any(each["rule"] in WHY_ERRORS_BLOCK | WHY_WARNINGS_BLOCK for each in result.extra["blockers"])


@pytest.mark.parametrize("name", CASES)
def test_a_refusal_is_one_finding_and_only_an_invalid_change_is_rejected(project, name):
    _, refusal, is_valid = CASES[name]
    assert refusals(case(project, name)) == ([refusal] if refusal else [])
    assert is_rejected_as_invalid(project.path(CHANGE), project.path(".")) != is_valid


@pytest.mark.skipif("SPECLOOM_OPENSPEC" not in os.environ, reason="SPECLOOM_OPENSPEC names no openspec program")
@pytest.mark.parametrize("name", CASES)
def test_openspec_does_what_the_case_says(project, name):
    program, root = os.environ["SPECLOOM_OPENSPEC"], case(project, name).root
    archived = run_openspec(program, root, "archive", "fire", "--yes")
    assert bool(archived.returncode) == bool(CASES[name].refusal), archived.stdout
    validated = run_openspec(program, root, "validate", "fire", "--type", "change")
    assert (validated.returncode == 0) == CASES[name].is_valid, validated.stderr


@pytest.mark.parametrize("strict", [False, True])
def test_review_rejects_the_changes_of_the_corpus_that_openspec_validate_does(corpus, strict):
    """The verdicts are those of `--strict`. Without it, a change is invalid if it has an error."""
    rows = csv.DictReader((corpus / "openspec-verdicts.tsv").read_text().splitlines(), delimiter="\t")
    ours, theirs = {}, {}
    for row in (each for each in rows if each["type"] == "change"):
        root = paths.normal(corpus / "openspec" / row["repository"])
        change = f"{root}/openspec/changes/{row['item']}"
        ours[change] = is_rejected_as_invalid(change, root, strict)
        theirs[change] = row["strict_verdict"] == "invalid" if strict else int(row["errors"]) > 0
    assert ours == theirs and set(theirs.values()) == {False, True}


@pytest.mark.parametrize("metadata", [None, SCHEMA, RETIRE.replace("true", "false")])
def test_the_fix_for_the_last_requirement_retires_the_capability(project, metadata):
    (finding,) = put_all(project, BASE | removed("Glaze") | {META: metadata}).findings(MERGE)
    assert (finding.severity, marked(project, finding)) == (MEDIUM, "Glaze")
    assert [each.span.path for each in finding.related] == [project.path(MAIN)]
    assert not project.fix(MERGE, "retire_capabilities").safe
    assert project.read(META) == RETIRE


def test_new_metadata_keeps_the_schema_of_the_project(project):
    put_all(project, BASE | removed("Glaze") | {"openspec/config.yaml": "schema: studio\n"}).fix(MERGE, "retire")
    assert project.read(META) == "schema: studio\nretire_capabilities: true\n"


def test_text_that_stops_a_retirement_is_shown_and_the_flag_is_not_offered(project):
    put_all(project, BASE | removed("Glaze") | {MAIN: main(GLAZE, "\nMind the flue.\n")})
    (finding,) = project.findings(MERGE)
    assert ([marked(project, each) for each in finding.related], finding.fixes()) == (["Mind the flue."], [])


@pytest.mark.parametrize(
    "files",
    [
        CASES["the last removed while another change adds"].files,
        CASES["finished before it is added"].files,
        CASES["added again with other text"].files | {RIVAL: removed("Glaze")[DELTA] + section("ADDED", VENT)},
    ],
)
def test_what_another_change_puts_right_is_a_hint(project, files):
    assert [(each.severity, each.fixes()) for each in put_all(project, BASE | files).findings(MERGE)] == [(LOW, [])]


@pytest.mark.parametrize("name", ["the last removed", "a note below", "a full-width colon"])
def test_a_refusal_fades_in_a_finished_change_that_was_left_behind(project, name):
    put_all(case(project, name), DONE).leave_behind()
    assert [each.severity for each in project.findings(CASES[name].refusal)] == [LOW]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("a note below", "logged\n**Notes**\nMind"),
        ("a heading between two", "logged\n### Requirement: Dry"),
        ("a heading above the scenarios", "heat.\n#### Scenario"),
        ("a second scenario too high", "\n#### Scenario: Cold"),
        ("a full-width colon", "### Requirement: Vent"),
        ("a full-width colon in a rename", "- TO: `### Requirement: Slip`"),
        ("an indented scenario", "\n#### Scenario: Hot"),
    ],
)
def test_a_heading_that_stops_the_archiving_has_a_fix(project, name, written):
    case(project, name).fix(CASES[name].refusal)
    assert written in project.read(DELTA) and refusals(project) == []


def test_a_heading_is_a_hint_unless_it_stops_the_archiving(project):
    assert [each.severity for each in case(project, "a note above").findings(STRAY)] == [LOW]
    assert [each.severity for each in case(project, "a note below").findings(STRAY)] == [MEDIUM]


def test_every_name_that_does_not_merge_is_in_one_finding(project):
    delta = added(req("Glaze", "It MUST shine."), req("vent"))[DELTA] + section("MODIFIED", req("Soak"))
    (finding,) = put_all(project, BASE | {MAIN: main(GLAZE, VENT), DELTA: delta}).findings(MERGE)
    assert [marked(project, each) for each in finding.unfolded()] == ["Glaze", "vent"]
    assert [marked(project, each) for each in project.findings("unknown-requirement")] == ["Soak"]


def test_a_misread_delta_with_a_plain_fault_gets_that_finding_first(project):
    put_all(project, BASE | added(req("Vent", "").replace(":", "：")))
    assert (refusals(project), project.findings(MISREAD)) == (["empty-requirement"], [])


@pytest.mark.parametrize(("name", "is_taken"), [("2026-01-02-fire", True), ("fire", False)])
def test_a_dated_change_cannot_be_archived_twice(project, name, is_taken):
    put_all(project, {f"openspec/changes/{each}/specs/kiln/spec.md": BASE[DELTA] for each in (name, f"archive/{name}")})
    assert ["already has a folder" in each.message for each in project.findings(MERGE)] == [True] * is_taken


def test_a_finished_change_that_was_partly_merged_by_hand_is_one_hint(project):
    delta = section("ADDED", req("Glaze", "It MUST shine."), VENT)
    flue = {MAIN.replace("kiln", "flue"): main(GLAZE), DELTA.replace("kiln", "flue"): delta}
    (finding,) = put_all(project, BASE | DONE | flue | {DELTA: delta}).findings(MERGE)
    assert (finding.severity, len(finding.folded), "--skip-specs" in finding.suggestion) == (LOW, 1, True)
