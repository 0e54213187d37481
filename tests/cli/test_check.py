import json
import shutil
from pathlib import Path

import pytest

from specloom.formats import all_rules
from specloom.workspace import batch

REPOSITORY = Path(__file__).parents[2]
PRD = "docs/specs/login/prd.md"
CLEAN = """
    === docs/specs/login/prd.md
    - FR-001: A member signs in.
    === docs/specs/login/design.md
    ### Decision-1: Sign a member in with a cookie
    Decision-1 covers: FR-001. **Option A**: a cookie, because it is simple. **Option B**: a token.
    === docs/specs/login/tasks.md
    - [x] Task #1 implements: Decision-1 (FR-001)
"""


def test_the_example_shows_its_planted_faults(project):
    shutil.copytree(REPOSITORY / "examples/docs", project.root / "docs")
    rules = {each["rule"] for each in project.json("check", "table-booking")["findings"]}
    assert rules == {
        "needs-clarification",
        "unknown-reference",
        "uncovered-requirement",
        "out-of-scope",
        "missing-alternatives",
    }


def test_json_has_the_documented_shape_counting_code_points_from_one(project):
    project.write(CLEAN).put("docs/specs/login/tasks.md", "- [x] Task #1 😀 FR-001 FR-002\n")
    report = project.json("check", cwd="docs")
    assert report["bundles"] == [
        {
            "path": "specs/login",
            "dialect": "prd",
            "linkage": "present",
            "coverage": 1.0,
            "coverage_of": "requirements",
            "stage": "done",
        }
    ]
    assert report["findings"] == [
        {
            "rule": "unknown-reference",
            "pass": "Inconsistency",
            "severity": "HIGH",
            "basis": "exact",
            "bundle": "specs/login",
            "path": "specs/login/tasks.md",
            "line": 1,
            "column": 24,
            "end_line": 1,
            "end_column": 30,
            "message": "FR-002 is not defined in prd.md",
            "suggestion": "Define it, or correct the ID",
        }
    ]


@pytest.mark.parametrize("argument", ["login", "docs/specs/login", PRD, "docs"])
def test_an_argument_is_a_slug_first_then_a_folder_or_file(project, argument):
    project.write(CLEAN).put("login/prd.md", "TBD\n")
    assert [each["path"] for each in project.json("check", argument)["bundles"]] == ["docs/specs/login"]


@pytest.mark.parametrize(("arguments", "looked"), [([], "the current folder"), (["nope"], "docs/specs/nope")])
def test_a_place_with_no_artifacts_says_where_we_looked(project, arguments, looked):
    (finding,) = project.json("check", *arguments)["findings"]
    assert (finding["rule"], finding["severity"]) == ("no-artifacts", "CRITICAL")
    assert looked in finding["message"]


@pytest.mark.parametrize(
    ("flags", "code"),
    [([], 0), (["--fail-on", "medium"], 1), (["--fail-on", "HIGH"], 0), (["--fail-on", "HIGH", "--strict"], 1)],
)
def test_only_exact_findings_fail_a_run_unless_it_is_strict(project, flags, code):
    project.write(CLEAN).put(PRD, "- FR-001: A member signs in. TBD\n\n## Out of scope\n\n- Passkey enrolment\n")
    project.put(
        "docs/specs/login/tasks.md", "- [ ] Task #1 implements: FR-001\n- [ ] Task #2: Build passkey enrolment\n"
    )
    assert project.run("check", *flags).returncode == code


def test_a_clean_bundle_ticks_five_passes_and_an_unwritten_document_does_not(project):
    report = project.write(CLEAN).run("check", "--format", "markdown").stdout
    assert report.count("| ✓ Pass |") == 5
    assert "Advice: the work is finished" in report
    (project.root / "docs/specs/login/tasks.md").unlink()
    assert "| Not checked | Coverage |" in project.run("check", "--format", "markdown").stdout


@pytest.mark.parametrize("output_format", ["text", "markdown"])
def test_reports_show_the_worst_thirty_findings(project, output_format):
    project.put(PRD, "- A member signs in\n\n" + "TBD\n\n" * 34 + "[NEEDS CLARIFICATION]\n")
    report = project.run("check", "--format", output_format).stdout
    assert report.index("needs-clarification") < report.index("placeholder")
    assert report.count("TBD is a placeholder") == 29
    for text in ["+5 more", "1 CRITICAL, 0 HIGH, 34 MEDIUM", "Linkage: absent", "go back and revise"]:
        assert text in report
    assert report.count("ID linkage absent") == 1
    assert project.run("check", "--format", output_format, "--all").stdout.count("TBD is a placeholder") == 34


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nexclud = []", "specloom.toml:2: exclud is not a known key. Did you mean exclude?"),
        ('[rules]\nplaceholdr = "off"', "Did you mean placeholder?"),
        ('[rules]\nplaceholder = "loud"', "placeholder cannot be 'loud'"),
        ("version = 2", "Upgrade specloom"),
        ("[rules", "specloom.toml:1: specloom.toml is not valid TOML"),
    ],
)
def test_a_bad_configuration_exits_2_with_one_message(project, text, message):
    project.write(CLEAN).put("specloom.toml", text)
    done = project.run("check")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_diff_writes_nothing_and_fix_applies_only_safe_fixes(project):
    before = "\ufeff- FR-001: See [it](Design.md) and FR-002. <!-- specloom: ignore placeholder -->\r\n"
    project.write(CLEAN).put(PRD, before)
    assert "+\ufeff- FR-001: See [it](design.md) and FR-002.\n" in project.run("check", "--diff").stdout
    assert project.read(PRD) == before
    assert [each["rule"] for each in project.json("check", "--fix")["findings"]] == ["unknown-reference"]
    assert project.read(PRD) == "\ufeff- FR-001: See [it](design.md) and FR-002.\r\n"


def test_hostile_text_stays_text(project):
    project.put(
        "docs/specs/a,b/prd.md", "[NEEDS CLARIFICATION: \x1b[2J] | <img src=x> ![a](http://h/i) 100%0A::error::x]\n"
    )
    reports = {name: project.run("check", "--format", name).stdout for name in ("text", "markdown", "github", "json")}
    assert not any("\x1b" in report for report in reports.values())
    assert r"\| \<img src=x\> !\[a\](http\://h/i)" in reports["markdown"]
    (annotation,) = [line for line in reports["github"].split("\n") if line.startswith("::")]
    assert annotation.startswith("::error file=docs/specs/a%2Cb/prd.md,line=1,")
    assert "100%250A" in annotation


def test_workers_give_the_results_of_one_process(project, monkeypatch):
    monkeypatch.setattr(batch.gc, "freeze", lambda: None)
    for number in range(30):
        project.put(f"docs/specs/f{number}/prd.md", f"- FR-001: TBD, see FR-{number:03}\n")
    workspace = project.workspace()
    expected = [(workspace.results[each].path, workspace.results[each].findings) for each in workspace.locations()]
    assert [(each.path, each.findings) for each in batch.check_all(workspace, workspace.locations())] == expected


def test_trace_lists_items_and_links(project):
    trace = project.write(CLEAN).json("trace")
    names = {item["key"]: item["id"] for item in trace["items"]}
    links = {(names[link["source"]], names[link["target"]]) for link in trace["links"]}
    assert links == {("Decision-1", "FR-001"), ("Task #1", "Decision-1"), ("Task #1", "FR-001")}
    assert [item["state"] for item in trace["items"]] == [None, None, "done"]
    assert "Task #1 [done]" in project.run("trace").stdout


def test_explain_documents_every_rule(project):
    for rule in project.json("explain")["rules"]:
        assert "## Why it matters" in rule["doc"], rule["rule"]
        assert "## Fix" in rule["doc"], rule["rule"]
    assert all_rules()["placeholder"].summary in project.run("explain", "placeholder").stdout
    unknown = project.run("explain", "placeholdr")
    assert unknown.returncode == 2
    assert "Did you mean placeholder?" in unknown.stderr


def test_a_baseline_hides_old_findings_wherever_they_move(project):
    project.put(PRD, "- [ ] Owner TBD\n- Date TBD\n")
    assert project.run("check", "--write-baseline", "--fail-on", "LOW").returncode == 0
    assert json.loads(project.read(".specloom-baseline.json"))["version"] == 2
    project.put(PRD, "# Login\n\n- Budget TBD\n* [x] Owner  TBD\n")
    report = project.json("check", "--baseline", cwd="docs/specs")
    assert ([each["line"] for each in report["findings"]], report["in_baseline"]) == ([3], 1)
    assert len(project.findings("placeholder")) == 1
    assert len(project.json("check", "--no-baseline")["findings"]) == 2


def test_a_named_baseline_must_exist_and_be_ours(project):
    project.put(PRD, "TBD\n")
    assert "does not exist" in project.run("check", "--baseline", "old.json").stderr
    project.run("check", "--write-baseline", "old.json")
    assert project.json("check", "--baseline", "old.json")["findings"] == []
    for text, cause in [("{", "not valid JSON"), ("[]", "not a specloom baseline"), ('{"version": 9}', "version 9")]:
        project.put("old.json", text)
        done = project.run("check", "--baseline", "old.json")
        assert done.returncode == 2
        assert cause in done.stderr


def test_sarif_fingerprints_survive_moved_lines(project):
    def fingerprints():
        (run,) = json.loads(project.run("check", "--format", "sarif").stdout)["runs"]
        return [each["partialFingerprints"]["specloom/v1"] for each in run["results"]]

    project.put(PRD, "TBD\n\nTBD\n")
    before = fingerprints()
    project.put(PRD, "# Login\n\nTBD\n\nText\n\nTBD\n")
    assert fingerprints() == before
    assert len(set(before)) == 2


def test_the_concise_form_has_a_line_for_each_finding_and_owns_up_to_the_rest(project):
    project.put("specs/kiln/spec.md", "- **FR-001**: It MUST log the heat, TBD.\n- **FR-002**: It MUST lock.\n")
    project.put("specs/kiln/tasks.md", "- [ ] T001 Log the heat (FR-001, FR-070)\n- [ ] T002 Lock (FR-002, FR-070)\n")
    done = project.run("check", "--format", "concise", "--fail-on", "HIGH")
    error, warning, unchecked, _, total = done.stdout.splitlines()
    assert done.returncode == 1
    assert error.startswith("specs/kiln/tasks.md:1:34: HIGH unknown-reference: FR-070 is not defined")
    assert ". See specs/kiln/tasks.md:2. Fix: " in error
    assert warning.startswith("specs/kiln/spec.md:1:37: MEDIUM placeholder: ")
    assert unchecked.startswith("Not checked: ")
    assert total.startswith("2 findings in 1 bundle")
