"""Each Structure rule: a case that fires, a near miss, and its fix."""

import pytest

from specloom.model.findings import Pass, Severity
from tests.formats.openspec.samples import (
    ADVICE_ON,
    CHANGE,
    DELTA,
    MAIN,
    PROPOSAL,
    PURPOSE,
    TASKS,
    main,
    marked,
    put_all,
    rename,
    req,
    section,
)

HIGH, MEDIUM, LOW = Severity.HIGH, Severity.MEDIUM, Severity.LOW
META, PLAN = f"{CHANGE}/.openspec.yaml", f"{CHANGE}/proposal.md"
GLAZE, VENT = req("Glaze"), req("Vent")
VALID = {MAIN: main(GLAZE), PLAN: PROPOSAL, DELTA: section("ADDED", VENT), TASKS: "## 1. Work\n- [ ] 1.1 Vent\n"}
SKIP = "schema: spec-driven\nskip_specs: true\n"
STUB = "Kilns. TBD - created by archiving change fire. Update Purpose after archive."
RENAMED = section("RENAMED", rename("Glaze", "Slip"))


def purpose(text):
    return {MAIN: f"# Kiln\n## Purpose\n{text}\n## Requirements\n{GLAZE}"}


def delta(*sections):
    return {DELTA: "".join(sections)}


# Rule, severity, the files that differ from VALID, the text underlined, and whether there is a fix.
FAULTS = [
    ("missing-purpose", HIGH, {MAIN: f"# Kiln\n## Requirements\n{GLAZE}"}, "# Kiln", True),
    ("missing-purpose", HIGH, purpose(""), "## Purpose", True),
    ("missing-requirements", HIGH, {MAIN: main()}, "## Requirements", False),
    ("missing-requirements", HIGH, {MAIN: PURPOSE + section("ADDED", GLAZE)}, "## ADDED Requirements", True),
    ("requirement-without-scenario", HIGH, {MAIN: main(GLAZE, "### Notes\nHot.\n")}, "Notes", False),
    ("requirement-without-scenario", HIGH, delta(section("ADDED", req("Vent", scenarios=()))), "Vent", True),
    (
        "requirement-without-scenario",
        HIGH,
        {MAIN: main(req("Glaze", scenarios=()), "#### Scenario: Cold")},
        "Cold",
        True,
    ),
    (
        "requirement-without-scenario",
        HIGH,
        {MAIN: main(GLAZE.replace("#### Scenario: Hot", "**Scenario: Hot**"))},
        "Glaze",
        True,
    ),
    ("empty-scenario", LOW, {MAIN: main(GLAZE, "#### Scenario: Cold\n")}, "Cold", True),
    ("delta-in-main-spec", HIGH, {MAIN: main(GLAZE, section("ADDED", req("Dry")))}, "## ADDED Requirements", True),
    ("misplaced-requirement", HIGH, {MAIN: main(GLAZE, "## Notes\n", req("Dry"))}, "Dry", True),
    ("misplaced-requirement", MEDIUM, delta(req("Dry"), section("ADDED", VENT)), "Dry", True),
    ("duplicate-requirement", HIGH, {MAIN: main(GLAZE, GLAZE)}, "Glaze", True),
    (
        "duplicate-requirement",
        HIGH,
        delta(section("ADDED", VENT), section("added", req("Vent", "It MUST."))),
        "Vent",
        False,
    ),
    ("duplicate-requirement", HIGH, delta(RENAMED, rename("Glaze", "Coat")), "Glaze", False),
    ("placeholder-purpose", MEDIUM, purpose("TBD later"), "TBD later", False),
    ("placeholder-purpose", MEDIUM, purpose("todo: write"), "todo: write", False),
    ("placeholder-purpose", MEDIUM, purpose(STUB), STUB, False),
    ("placeholder-purpose", MEDIUM, purpose("TBD - " + "k" * 50), "TBD - " + "k" * 50, True),
    ("placeholder-purpose", MEDIUM, purpose("k" * 50 + STUB), "k" * 50 + STUB, True),
    ("short-purpose", LOW, purpose("k" * 49), "k" * 49, False),
    ("long-requirement", LOW, {MAIN: main(req("Glaze", "It SHALL " + "k" * 492))}, "Glaze", False),
    ("empty-requirement", HIGH, delta(section("ADDED", req("It SHALL vent", ""))), "It SHALL vent", True),
    ("missing-keyword", MEDIUM, {MAIN: main(req("Glaze", "The kiln shall log heat."))}, "Glaze", True),
    ("missing-keyword", MEDIUM, {MAIN: main(req("Glaze", "Logs MUSTARD.\n```\nSHALL\n```"))}, "Glaze", False),
    ("no-deltas", MEDIUM, {DELTA: None}, "## Why", False),
    ("empty-delta", HIGH, delta("## Requirements\n", VENT), "## Requirements", True),
    ("empty-delta", HIGH, delta(section("ADDED")), "## ADDED Requirements", False),
    ("misplaced-delta", HIGH, {DELTA: None, f"{CHANGE}/specs/spec.md": "# Kiln\n"}, "# Kiln", False),
    ("misplaced-delta", HIGH, {f"{CHANGE}/specs/kiln.md": section("ADDED", VENT)}, "## ADDED Requirements", False),
    ("invalid-skip-specs", HIGH, {META: SKIP}, "skip_specs: true", True),
    ("invalid-skip-specs", HIGH, {DELTA: None, META: "skip_specs: true\n"}, "skip_specs: true", False),
    ("invalid-skip-specs", HIGH, {DELTA: None, META: SKIP + "goal: [\n"}, "skip_specs: true", False),
    (
        "conflicting-delta",
        HIGH,
        delta(section("MODIFIED", GLAZE), section("REMOVED", "### Requirement: Glaze\n")),
        "Glaze",
        True,
    ),
    ("conflicting-delta", HIGH, delta(RENAMED, section("MODIFIED", GLAZE)), "Glaze", True),
    ("conflicting-delta", HIGH, delta(RENAMED, section("ADDED", req("Slip"))), "Slip", False),
    ("conflicting-delta", HIGH, delta(RENAMED, section("REMOVED", "- `### Requirement: glaze`\n")), "glaze", False),
    ("unpaired-rename", HIGH, delta(RENAMED, "TO: ### Requirement: Coat\n"), "Coat", True),
    ("dropped-scenario", MEDIUM, delta(section("MODIFIED", req("Glaze", scenarios=["Cold"]))), "Glaze", True),
    ("dropped-scenario", MEDIUM, delta(RENAMED, section("MODIFIED", req("Slip", scenarios=["Cold"]))), "Slip", True),
    (
        "dropped-scenario",
        HIGH,
        {MAIN: main(req("Glaze", scenarios=["Hot", "Hot"])), **delta(section("MODIFIED", GLAZE))},
        "Glaze",
        True,
    ),
    ("stray-heading", LOW, delta(section("ADDED", "### Notes\n", VENT)), "Notes", False),
    ("stray-heading", LOW, delta(section("ADDED", VENT, req("Dry").replace("Requirement: ", ""))), "Dry", True),
    ("unmergeable-delta", MEDIUM, delta(section("ADDED", req("Glaze", "It MUST shine."))), "Glaze", False),
    ("unmergeable-delta", MEDIUM, delta(section("REMOVED", "### Requirement: glaze\n"), VALID[DELTA]), "glaze", True),
    ("unmergeable-delta", MEDIUM, {MAIN: main(GLAZE, req("Slip")), **delta(RENAMED)}, "Slip", False),
    ("nested-change", HIGH, {"openspec/changes/studio/mobile/dry/proposal.md": PROPOSAL}, "", False),
    ("tasks-without-checkboxes", MEDIUM, {TASKS: "- Vent\n- [a](b.md)\n"}, "Vent", True),
    ("task-numbering", LOW, {TASKS: "## 1. Work\n- [ ] 1.1 Vent\n- [x] 1.1 Dry\n"}, "1.1", True),
    ("task-numbering", LOW, {TASKS: "## 1. Work\n- [ ] 1.1 Vent\n  1. [ ] 2.1a Dry\n"}, "2.1a", True),
    ("incomplete-proposal", LOW, {PLAN: PROPOSAL.partition("## What")[0]}, "## Why", True),
    ("incomplete-proposal", LOW, {PLAN: "## Why\nPots crack.\n## What Changes\n"}, "## Why", False),
    ("incomplete-proposal", LOW, delta(section("ADDED", *(req(f"Vent {n}") for n in range(11)))), "## Why", False),
]

NEAR_MISSES = [
    {},
    {DELTA: None, META: SKIP},
    purpose("k" * 50),
    purpose("Todo lists of the studio are kept beside each firing, for every potter."),
    {MAIN: main(req("Glaze", "It SHALL " + "k" * 491))},
    {MAIN: main(GLAZE, req("glaze"))},
    {MAIN: main(GLAZE, "```\n## ADDED Requirements\n### Requirement: Glaze\n```\n")},
    {MAIN: main(GLAZE, "A rule follows\n---\n", req("Dry"))},
    {MAIN: main(req("Glaze", "**Owner**: it MUST be Ann"))},
    {MAIN: main(GLAZE.replace("Scenario: Hot", "Any title"))},
    {MAIN: main(req("Glaze", scenarios=()), "#### Scenario: Code\n```\nfire()\n```\n")},
    delta(section("ADDED", GLAZE)),
    delta(section("ADDED", VENT.replace("Requirement: Vent", "requirement:Vent ###"))),
    delta(section("ADDED", *(req(f"Vent {n}") for n in range(10)))),
    delta(section("REMOVED", "### Requirement: Long gone\n")),
    delta(section("RENAMED", rename("Old glaze", "Glaze"))),
    delta(RENAMED, section("MODIFIED", req("Slip", scenarios=["Cold", "Hot"]))),
    {f"{CHANGE}/specs/kiln/notes.md": "# Notes\n", META: "schema: spec-driven\nskip_specs: false\n"},
    {TASKS: "## Phase 1\n- [ ] 2.1 Vent\n- [ ] 2.1 Dry\n- plain\n"},
    {TASKS: "## 1. Work\n- [ ] 2.1 Vent\n", META: "schema: own\n"},
    {"openspec/changes/archive/2026-01-01-old/tasks.md": "- [ ] 1.1 Vent\n", "openspec/specs/.old/spec.md": "x"},
]


def structure(project):
    return [finding for finding in project.findings() if finding.pass_ is Pass.STRUCTURE]


@pytest.mark.parametrize(("rule", "severity", "files", "text", "fixable"), FAULTS, ids=[row[0] for row in FAULTS])
def test_a_fault_gives_one_finding(project, rule, severity, files, text, fixable):
    put_all(project, ADVICE_ON | (files if files.keys() == {MAIN} else VALID | files))
    assert [(each.rule, each.severity, marked(project, each)) for each in structure(project)] == [
        (rule, severity, text)
    ]
    if fixable:
        project.fix(rule)
        assert not project.findings(rule)


@pytest.mark.parametrize("files", NEAR_MISSES)
def test_a_near_miss_gives_none(project, files):
    assert structure(put_all(project, ADVICE_ON | VALID | files)) == []


@pytest.mark.parametrize("metadata", [None, "schema: spec-driven\n", "schema: spec-driven\nskip_specs: false\n"])
def test_a_change_without_deltas_can_be_marked_as_meant(project, metadata):
    put_all(project, VALID | {DELTA: None, META: metadata})
    project.apply(project.fixes("no-deltas")[0])
    assert project.read(META) == SKIP


def test_unfinished_archives_are_reported_only_on_request(project):
    project.put("openspec/changes/archive/2026-01-01-old/tasks.md", "- [x] 1.1 Vent\n- [~] 1.2 Dry\n")
    project.put("openspec/changes/archive/2026-01-02-done/tasks.md", "- [x] 1.1 Vent\n")
    assert [(each.bundle.documents, each.findings) for each in project.analyses()] == [([], [])] * 2
    project.put("specloom.toml", "[rules]\nunfinished-archive = true\n")
    assert [marked(project, each) for each in project.findings()] == ["1.2"]


def test_shared_rules_do_not_repeat_a_structure_fault(project):
    broken = f"# Kiln\n## Purpose\nTBD\n## Requirements\n{GLAZE}{req('Glaze', scenarios=())}"
    put_all(project, VALID | {MAIN: broken, TASKS: "## 1. Work\n- [ ] 1.1 Vent\n- [ ] 1.1 Dry\n"})
    assert {finding.pass_ for finding in project.findings()} == {Pass.STRUCTURE}


def test_an_unreadable_main_spec_is_not_taken_for_an_empty_one(project):
    put_all(project, VALID | {MAIN: b"\xff\xff\xff", DELTA: section("MODIFIED", GLAZE), TASKS: None})
    assert [finding.rule for finding in project.findings()] == ["unreadable-file"]
    assert "could not be read" in project.not_checked()["unknown-requirement"]


def test_a_malformed_main_spec_is_one_finding_and_leaves_the_merge_unchecked(project):
    put_all(project, VALID | {MAIN: main(GLAZE, GLAZE)})
    assert [each.rule for each in structure(project)] == ["duplicate-requirement"]
    assert "malformed" in project.not_checked()["unmergeable-delta"]


def test_metadata_that_cannot_be_decoded_is_reported_and_not_taken_for_absent(project):
    put_all(project, VALID | {DELTA: None})
    project.put(META, (SKIP + "goal: café\n").encode("latin-1"))
    (finding,) = project.findings("unreadable-file")
    assert finding.message == ".openspec.yaml is not valid UTF-8 (byte 0xE9 on line 3)"
    assert project.findings("no-deltas") == []
