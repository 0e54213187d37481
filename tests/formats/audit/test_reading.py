import pytest

from specloom.formats.audit.facts import Action, Audit, Mode
from specloom.model.items import State
from specloom.text.source import Source
from tests.formats.audit.feature import PLAN, SPEC, built, micro_spec


def audit_of(project):
    return project.bundle().fact(Audit)


def test_a_built_feature_is_quiet(project):
    assert built(project).findings() == []
    assert project.bundle().dialect == "audit"


def test_design_beside_spec_is_not_enough(project):
    project.write(SPEC + "=== rota/design.md\n# Design")
    assert project.bundle().dialect != "audit"
    project.put("specloom.toml", '[audit]\nfeatures = ["rota"]')
    assert project.bundle().dialect == "audit"


def test_a_saved_report_makes_a_feature(project):
    assert project.write(SPEC + "=== rota/audits/group-1-a1.md\n# A1").bundle().dialect == "audit"


def test_a_tasks_file_beside_micro_specs_makes_no_second_bundle(project):
    built(project).write("=== rota/tasks.md\n- [ ] T001 Build it (FR-009)\n=== rota/plan.md\n# Plan")
    assert [each.rule for each in project.findings()] == ["unknown-reference"]
    assert project.bundle().dialect == "audit"


def test_readme_and_template_are_no_micro_specs(project):
    built(project).write("=== rota/micro-specs/README.md\n# About\n=== rota/micro-specs/_template.md\n# [Title]")
    assert [spec.id for spec in audit_of(project).specs] == ["MS-01"]


@pytest.mark.parametrize(
    "header",
    [
        '---\ngroup: "2" # later\nstatus: Done\nrequirements:\n  - "FR-001"\n  - FR-002\n---\n# Work',
        "---\ngroup: 2\nstatus: complete\nrequirements:\n- FR-001\n- FR-002\n---\n# Work",
        "# Work\n**Group:** 2\n**Status:** ✅ Implemented (today)\n**Requirements:** `FR-001`, FR-002",
        "# Work\n- **Group**: Group 2\n- **Status**: `implemented`\n- **Requirements**:\n  - FR-001\n  - FR-002",
        "# Work\n**Group:** 2 | **Status:** Implemented | **Requirements:** FR-001..002",
        "# Work\n| Field | Value |\n|---|---|\n| Group | 2 |\n| Status | Done |\n| Requirements | FR-001, FR-002 |",
        "# Work\n**Group:** 2\n**Status:** Done\n\n**Requirements:**\n\n- FR-001\n- FR-002\n\n## Notes\nNot FR-003.",
        "# Work\n**Group:** 2\n**Status:** Done\n## Requirements\n- FR-001: the nurse\n- FR-002\n## Notes\nNot FR-003.",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_fields_in_any_shape(project, header, line_end):
    built(project).put("rota/micro-specs/MS-02.md", header.replace("\n", line_end))
    spec = audit_of(project).specs[-1]
    assert (spec.id, spec.group, spec.item.state) == ("MS-02", 2, State.DONE)
    assert [item.id for item in spec.claims] == ["FR-001", "FR-002"]


def test_operations_in_any_shape(project):
    built(project).write("""
        === rota/micro-specs/MS-02.md
        **Group:** 1
        ## 4. Expected Outputs
        | Description | FILE | Operation |
        |---|---|---|
        | a | src/a.py (new) | **CREATE** |
        | b | `src/b.py`, `src/c.py` (see `Thing.run`) | Update |
        | c | [src/d.py](../../src/d.py) | Remove |
        | d | `src/e.py` → `src/f.py` | Rename |
        | e | — | Modify |
        ## Other
        | Action | Path |
        |---|---|
        | Create | `src/no.py` |
    """)
    assert [(each.action, each.written) for each in audit_of(project).specs[-1].paths] == [
        (Action.CREATE, "src/a.py"),
        (Action.MODIFY, "src/b.py"),
        (Action.MODIFY, "src/c.py"),
        (Action.DELETE, "src/d.py"),
        (Action.DELETE, "src/e.py"),
        (Action.CREATE, "src/f.py"),
    ]


@pytest.mark.parametrize("cell", ["MS-01", "`ms-1`", "[MS-01](micro-specs/MS-01.md)", "MS-01: Shifts", "MS-01.md"])
def test_a_plan_names_a_micro_spec_in_any_shape(project, cell):
    built(project).write(f"{SPEC}{PLAN}| {cell} | 1 | FR-001 |")
    assert project.findings() == []
    assert audit_of(project).plan[0].spec.id == "MS-01"


def test_mode_comes_from_configuration_then_spec_then_state(project):
    assert audit_of(built(project)).mode is Mode.GREENFIELD
    project.put(".genesis/project-state.md", "# State\n- **Mode:** Brownfield")
    assert audit_of(project).mode is Mode.BROWNFIELD
    project.write(SPEC + "\n**Mode:** offline")
    assert audit_of(project).mode is Mode.BROWNFIELD
    project.write(SPEC + "\nMode: Lowfield")
    assert audit_of(project).mode is Mode.LOWFIELD
    project.put("specloom.toml", '[audit]\nmode = "greenfield"')
    assert audit_of(project).mode is Mode.GREENFIELD


@pytest.mark.parametrize(
    ("bullet", "names"),
    [
        ("`moment`: use `dayjs`", ["moment"]),
        ("**lodash** — too large", ["lodash"]),
        ("requests, urllib3 and httpx (no network)", ["requests", "urllib3", "httpx"]),
        ("`moment`, which is unmaintained", ["moment"]),
        ("Do not use `@scope/pkg` or `github.com/lib/pq`.", ["@scope/pkg", "github.com/lib/pq"]),
        ("Any ORM", [""]),
        ("`django<4`", [""]),
        ("`core` must not import `web`", []),
        ("`requests` in `core`", []),
        ("~~`moment`~~", []),
        ("None.", []),
    ],
)
def test_bans(project, bullet, names):
    built(project).put("rota/design.md", f"# Design\n## Forbidden Dependencies\n- {bullet}\n")
    assert [ban.name for ban in audit_of(project).bans] == names


def test_micro_specs_link_to_what_they_claim_and_hover_tells_the_state(project):
    bundle = built(project).write(micro_spec("MS-02", status="draft", claims="FR-002, AC-001")).bundle()
    second = bundle.fact(Audit).specs[1].item
    assert [link.target.id for link in bundle.links_from(second)] == ["FR-002", "AC-001"]
    assert ("Group 1", "still being built; the audit waits for MS-02") in [note[:2] for note in bundle.notes[second]]
    assert bundle.tallies()[0].share == 0.75


def test_half_typed_text_is_read(project):
    text = (
        micro_spec("MS-02", "Create src/a.py", claims="FR-002").partition("\n")[2]
        + "**Status:**\n## Findings\n### A1-001: x\n- **Status:** won't fix\n## Forbidden Dependencies\n- `a`, b\n"
        + PLAN
        + "| MS-01 | 2 | FR-001 |\n"
    )
    workspace = built(project).write("=== rota/audits/group-1-a1.md\n# A1").workspace()
    (location,) = workspace.locations()
    for end in range(0, len(text), 2):
        for name in ("micro-specs/MS-02.md", "audits/group-1-a1.md", "design.md", "spec.md"):
            workspace.set_buffer(Source(project.path(f"rota/{name}"), text[:end]))
        analysis = workspace.analysis(location)
        assert not [each for each in analysis.not_checked if "specloom failed" in each.reason], text[:end]
        for finding in analysis.findings:
            finding.fixes()


def test_the_body_of_a_micro_spec_does_not_name_it_and_its_criteria_are_claims(project):
    built(project).write("""
        === rota/micro-specs/MS-02.md
        # Work
        **Group:** 1
        ## Data
        - **id**: the nurse's number
        - status: on leave or at work

        | Requirement | Test |
        |---|---|
        ## Acceptance Criteria
        - [ ] AC-001: It exports a header.
        - [ ] AC-002: A criterion of its own.
    """)
    spec = audit_of(project).specs[-1]
    assert (spec.id, list(spec.fields), [item.id for item in spec.claims]) == ("MS-02", ["group"], ["AC-001"])
    assert project.findings() == []
