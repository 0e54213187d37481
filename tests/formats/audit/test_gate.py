import re
from pathlib import Path

import pytest

from specloom.formats.audit.facts import FINDING_FIELDS
from specloom.gates.base import GateRequest
from specloom.model.findings import UserError
from specloom.service import run_gate
from specloom.text.source import Source
from specloom.workspace.writing import save
from tests.formats.audit.feature import BOUNDARIES, PLAN, REPORT, SPEC, built, micro_spec, replace_in, start_branch

MISSING = micro_spec("MS-02", "Create src/gone.py", claims="FR-002")
BANNED = "=== rota/design.md\n## Forbidden Dependencies\n- yaml\n- pickle\n"


@pytest.fixture(autouse=True)
def _built(project):
    built(project)


def audit(project, group="1", feature=None, **options):
    workspace, root = project.workspace(), project.path(".")
    result = run_gate(
        "audit", workspace, GateRequest(root, root, extra={"group": group, "feature": feature}, **options)
    )
    for source in result.writes:
        save(workspace, source)
    return result


def entries(result, *keys):
    return [tuple(each[key] for key in keys) for each in result.extra["audit_findings"]]


def test_a_clean_group_is_clear_and_no_full_pass(project):
    done = project.run("audit", 1)
    assert done.returncode == 0
    assert "**Open findings:** 0\n- **Conviction:** 100" in done.stdout
    assert "not a full A1 pass" in done.stdout
    assert "| FR-001: A shift has a nurse. | claimed by MS-01 | unverified |" in done.stdout
    assert "`unspecified-behaviour` (M4): needs specloom judge" in done.stdout
    assert "`unspecified-file` (M3): the project is not in a git repository" in done.stdout
    assert not (project.root / REPORT).exists()


def test_an_open_finding_in_json(project):
    project.commit()
    done = project.write(MISSING).run("audit", 1, "rota", "--format", "json")
    data = project.json("audit", "group-1", cwd="rota")
    assert (done.returncode, data["verdict"], data["open_findings"]) == (1, "OPEN", 1)
    assert [(each["rule"], each["path"]) for each in data["findings"]] == [
        ("unmet-file-operation", "micro-specs/MS-02.md")
    ]


def test_a_micro_spec_that_is_not_implemented_is_refused(project):
    done = project.write(micro_spec("MS-02", status="approved")).run("audit", 1, "--save")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Cannot audit — MS-02 is not implemented.\n" in done.stderr
    assert not (project.root / REPORT).exists()


@pytest.mark.parametrize("name", ["design.md", "spec.md"])
def test_a_missing_document_is_refused(project, name):
    (project.root / "rota" / name).unlink()
    with pytest.raises(UserError, match=f"Cannot audit — {name} is missing"):
        audit(project)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"group": "7"}, "group 7 has no micro specs. The groups in rota: 1"),
        ({"group": "one"}, '"one" is not the number of a group'),
        ({"feature": "roster"}, "no feature named roster. The features are rota"),
        ({"override": "in a hurry"}, "no override"),
    ],
)
def test_bad_arguments(project, arguments, cause):
    with pytest.raises(UserError, match=cause):
        audit(project, **arguments)


def test_an_unreadable_micro_spec_may_be_of_this_group(project):
    project.put("rota/micro-specs/MS-02.md", b"\xff\xff")
    with pytest.raises(UserError, match=r"MS-02\.md is not valid UTF-8"):
        audit(project)


def test_the_feature_is_the_one_with_that_group(project):
    other = SPEC + "=== rota/design.md\n# Design\n" + micro_spec("MS-01") + micro_spec("MS-02", group=2)
    project.write(other.replace("=== rota/", "=== specs/002-pay/"))
    assert "specs/002-pay" in audit(project, "2").report
    assert "specs/002-pay" in audit(project, "1", "pay").report
    with pytest.raises(UserError, match="more than one feature fits: rota and specs/002-pay"):
        audit(project)


def test_another_groups_faults_are_not_this_ones(project):
    project.write(micro_spec("MS-02", "Create src/gone.py", group=2, claims="FR-009"))
    assert audit(project).verdict == "CLEAR"
    assert entries(audit(project, "2"), "rule") == [("unmet-file-operation",), ("unknown-reference",)]


def test_a_caution_blocks_only_when_strict(project):
    project.write("=== rota/design.md\n### Decision 1: Storage\nUse `ShiftStore`.")
    lenient, strict = audit(project, save=True), audit(project, strict=True)
    assert entries(lenient, "conviction", "caution") == [(70, True)]
    assert (lenient.verdict, lenient.extra["conviction"], strict.verdict) == ("CLEAR", 70, "OPEN")
    assert [each.rule for each in project.findings()] == ["unreflected-decision"]


def test_an_ignore_comment_is_no_override(project):
    project.write(MISSING + "\n<!-- specloom: ignore-file unmet-file-operation -->")
    assert project.findings() == []
    assert audit(project).blocked


def test_uncommitted_work_is_extra(project):
    start_branch(project)
    project.write("=== src/web/page.py\nPAGE = 2\n=== src/core/shift.py\nNURSE = 2\n=== src/new.py\nA = 1")
    result = audit(project)
    assert entries(result, "file", "classification") == [("src/new.py", "N/A"), ("src/web/page.py", "N/A")]
    assert "| src/new.py (A1-001) | extra |" in result.report


def test_brownfield_keeps_to_the_table_and_blames_each_line(project):
    project.write(BANNED + "=== project-state.md\n**Mode:** Brownfield\n=== src/core/shift.py\nimport yaml")
    project.write(micro_spec("MS-02", "Modify src/web/page.py", group=2) + "=== src/web/page.py\nimport yaml")
    assert entries(audit(project), "classification") == [("N/A",)]
    start_branch(project)
    project.write("=== src/core/shift.py\nimport pickle\nimport yaml\n=== src/extra.py\nimport yaml")
    project.commit()
    project.put("src/core/shift.py", "import pickle\nimport yaml\nimport yaml.nodes\n")
    result = audit(project)
    assert entries(result, "file", "classification") == [
        ("src/core/shift.py:1", "Introduced"),
        ("src/core/shift.py:2", "Inherited"),
        ("src/core/shift.py:3", "Introduced"),
    ]
    assert [note.split()[0] for note in result.extra["notes"]] == ["src/extra.py"]


def test_a_saved_report_has_every_field_and_adds_no_finding(project):
    project.write(f"{SPEC}{PLAN}| MS-01 | 1 | FR-001, FR-003 |\n| MS-09 | 1 | |\n{BOUNDARIES}")
    project.write(micro_spec("MS-02", "Create src/__gone__.py", claims="FR-002, FR-077"))
    project.write("=== src/core/shift.py\nimport web.page")
    replace_in(project, "rota/spec.md", "has a nurse", "has TBD [NEEDS CLARIFICATION: a|b] ![x](x.png) <img>")
    before = project.findings()
    result = audit(project, save=True)
    saved = project.read(REPORT)
    assert len(result.extra["audit_findings"]) == 6
    assert all(saved.count(f"\n- **{name}:** ") >= 6 for name in FINDING_FIELDS)
    assert "**Format:** specloom-audit 1" in saved
    assert "| core must not import web. | src/core/shift.py:1 (A1-003) | drift |" in saved
    assert not re.search(r"(?<!\\)(<img|\[x)", saved)
    assert project.findings() == before
    audit(project, save=True)
    assert project.read(REPORT) == saved


@pytest.mark.parametrize(
    ("status", "verdict"),
    [("New Spec (MS_07)", "CLEAR"), ("Design Input", "CLEAR"), ("Fixed", "OPEN"), ("Won't fix", "OPEN")],
)
def test_statuses_on_a_rerun(project, status, verdict):
    audit(project.write(MISSING), save=True)
    replace_in(project, REPORT, "**Status:** Open", f"**Status:** {status}\n- **Note:** see [us](../spec.md)")
    project.put(REPORT, project.read(REPORT).replace("\n", "\r\n"))
    project.write(micro_spec("MS-02", "Modify src/web/page.py", "Create src/gone.py", claims="FR-002"))
    assert audit(project).verdict == audit(project, save=True).verdict == audit(project, save=True).verdict == verdict
    saved = project.read(REPORT)
    assert f"**Status:** {status if verdict == 'CLEAR' else 'Open'}\r\n" in saved
    assert saved.count("- **Note:** see [us](../spec.md)") == 1
    assert [each.rule for each in project.findings()] == ["unmet-file-operation"]


def test_a_closed_finding_closes_no_other_and_keeps_its_id(project):
    audit(project.write(MISSING), save=True)
    replace_in(project, REPORT, "**Status:** Open", "**Status:** New Spec")
    project.write(micro_spec("MS-02", "Create src/also.py", "Create src/gone.py"))
    assert entries(audit(project, save=True), "id", "status") == [("A1-002", "Open"), ("A1-001", "New Spec")]
    project.write("=== src/also.py\nA = 1\n=== src/gone.py\nA = 1")
    assert entries(audit(project, save=True), "id") == []


def test_a_persons_findings_are_kept_and_count(project):
    own = "### A1-007: Slow\n- **File:** `src/core/shift.py:1`\n- **Description:** See ![x](x.png).\n- **Status:** Open"
    same = "### A1-008: Gone\n**File:** `micro-specs/MS-02.md:9`\n**Description:** No `src/gone.py`.\nStatus: New Spec"
    project.write(f"{MISSING}=== {REPORT}\n# A1\n## Findings\n{own}\n{same}")
    assert "R1 at" in audit(project).report
    result = audit(project, save=True)
    assert entries(result, "id", "status") == [("A1-008", "New Spec"), ("A1-007", "Open")]
    assert result.blocked
    assert own in project.read(REPORT)
    assert "![x]" not in result.report


def test_a_saved_finding_with_an_endless_number_is_kept_and_not_counted_on_from(project):
    endless = "A1-" + "9" * 5000
    project.write(f"{MISSING}=== {REPORT}\n# A1\n## Findings\n### {endless}\n- **Status:** Open")
    assert entries(audit(project), "id") == [("A1-001",), (endless,)]


def test_a_newer_report_is_not_overwritten(project):
    project.put(REPORT, "# A1\n**Format:** specloom-audit 2\n")
    with pytest.raises(UserError, match="format 2"):
        audit(project, save=True)


def test_a3_is_flagged_until_a_clear_report_is_saved(project):
    project.write(MISSING + "=== rota/audits/group-1-a3.md\n# A3")
    assert entries(audit(project, save=True), "rule") == [("premature-audit",), ("unmet-file-operation",)]
    project.put("src/gone.py", "A = 1\n")
    assert entries(audit(project), "rule") == [("premature-audit",)]
    assert audit(project, save=True).verdict == audit(project).verdict == "CLEAR"
    assert project.findings() == []


def test_the_editor_audits_unsaved_text_from_any_file(project):
    workspace, code = project.write(BANNED).workspace(), project.path("src/core/shift.py")
    workspace.set_buffer(Source(code, "import yaml\n"))
    for target in (code, project.path("rota"), project.path("rota/micro-specs/MS-01.md")):
        assert run_gate(
            "audit", workspace, GateRequest(target, project.path("."), surface="editor", extra={"group": "1"})
        ).blocked


def test_the_example_says_what_its_readme_says(project):
    data = project.json("audit", 1, cwd=Path(__file__).parents[3] / "examples/audit")
    rules = {each["rule"] for each in data["findings"]} - {"unspecified-file"}  # That one depends on the checkout.
    assert rules == {
        "banned-dependency",
        "forbidden-import",
        "unbuilt-requirement",
        "unmet-file-operation",
        "unreflected-decision",
    }


@pytest.mark.parametrize(
    "design",
    [
        "## Boundaries\n- `core` must not import `web`.",
        "### Decision 1: Layers\n`src/core` must never import from `src/web`.",
        "## Forbidden Dependencies\n- `core` must not import `web`\n- `pandas`: use `csv`",
        "**Status:** Draft\n## Dependency Direction\n`core` must not import `web`.",
    ],
)
def test_a_boundary_needs_no_component_table(project, design):
    project.write(f"=== rota/design.md\n# Design\n{design}\n=== src/core/shift.py\nimport csv\nimport web.page")
    assert entries(audit(project), "rule", "file", "caution") == [("forbidden-import", "src/core/shift.py:2", False)]
