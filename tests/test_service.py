"""What a crash, an ignore comment, an exception and a rule that is off mean, which is the same under every gate."""

import json
import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner

from specloom.cli.main import specloom
from specloom.formats import FORMATS, rules_of
from specloom.rules.registry import Rule
from tests.conftest import REPOSITORY
from tests.formats.arch.specs import SPEC, shop, spec

VERDICTS = {
    "review": ("openspec-plans", "review overdue-reminders"),
    "drift": ("loop-plan", "drift plans/next-departures.md --inventory tools-inventory.json"),
    "arch": ("architecture", "arch"),
    "audit": ("audit", "audit 1"),
    "check": ("architecture", "check --fail-on HIGH"),
    "baseline": ("architecture", "check --write-baseline"),
}
BAN = "`rules` must not import `web`."


@pytest.fixture
def run(project, monkeypatch):
    """Runs the program in this process, on a copy of an example."""
    monkeypatch.chdir(project.root)

    def run(example, command):
        shutil.copytree(REPOSITORY / "examples" / example, project.root, dirs_exist_ok=True)
        return CliRunner().invoke(specloom, command.split())

    return run


def throw(*_):
    raise RuntimeError("planted")


def crash_one_rule(monkeypatch):
    def rules(each):
        return {**rules_of(each), "placeholder": replace(rules_of()["placeholder"], check=lambda: throw())}

    monkeypatch.setattr("specloom.workspace.analysis.rules_of", rules)


def crash_locating(monkeypatch):
    monkeypatch.setitem(FORMATS, "feature", replace(FORMATS["feature"], locate=throw))


CRASHES = {
    "every rule": lambda monkeypatch: monkeypatch.setattr(Rule, "condition", throw),
    "one rule": crash_one_rule,
    "the reader": lambda monkeypatch: monkeypatch.setattr("specloom.workspace.analysis.read_bundle", throw),
    "the baseline": lambda monkeypatch: monkeypatch.setattr("specloom.workspace.analysis.without_accepted", throw),
    "a step": lambda monkeypatch: monkeypatch.setattr("specloom.workspace.analysis.add_file_links", throw),
}


@pytest.mark.parametrize("crash", CRASHES)
@pytest.mark.parametrize("asked", VERDICTS)
def test_a_crash_gives_exit_2_wherever_a_verdict_is_asked_for(project, run, monkeypatch, asked, crash):
    CRASHES[crash](monkeypatch)
    done = run(*VERDICTS[asked])
    assert done.exit_code == 2
    assert "specloom failed with RuntimeError: planted" in done.stderr
    assert not (project.root / ".specloom-baseline.json").exists()


def test_a_crash_in_finding_the_bundles_or_in_the_gate_itself_gives_exit_2(run, monkeypatch):
    monkeypatch.setattr("specloom.formats.loop.gate.DriftGate.conclude", throw)
    assert run(*VERDICTS["drift"]).exit_code == 2
    crash_locating(monkeypatch)
    assert run(*VERDICTS["check"]).exit_code == 2


def test_without_a_bar_check_lists_the_crash_ticks_nothing_and_exits_0(run, monkeypatch):
    CRASHES["a step"](monkeypatch)
    done = run("architecture", "check --format markdown")
    assert (done.exit_code, "planted" in done.stdout, "✓" in done.stdout) == (0, True, False)
    assert "ready to build" not in done.stdout


@pytest.mark.parametrize(
    ("asked", "rule"),
    [
        ("review", "absent-path"),
        ("drift", "dangling-path"),
        ("arch", "import-cycle"),
        ("arch", "placeholder"),
        ("audit", "contradiction"),
        ("audit", "unmet-file-operation"),
    ],
)
def test_a_rule_that_is_turned_off_is_named(project, run, asked, rule):
    project.put("specloom.toml", f'[rules]\n{rule} = "off"\n')
    example, command = VERDICTS[asked]
    entries = json.loads(run(example, f"{command} --format json").stdout)["not_checked"]
    assert [each["reason"] for each in entries if each["rule"] == rule] == ["turned off in the configuration"]
    report = run(example, command).stdout
    assert any(rule in line and "turned off" in line for line in report.splitlines())
    ticks = {"import-cycle": "✓ Components form no cycle", "unmet-file-operation": "| it exists | match |"}
    assert ticks.get(rule, f"✓ {rule}") not in report


def test_an_ignore_comment_quiets_check_and_not_arch(project):
    shop(project, spec(BAN) + "\n<!-- specloom: ignore-file missing-component -->\n")
    shutil.rmtree(project.root / "src/shop/store")
    assert project.findings("missing-component") == []
    done = project.run("arch")
    assert done.returncode == 1
    assert "✓ Every documented component exists" not in done.stdout
    assert "silences `missing-component` in the editor, but not in this check" in done.stdout


def test_a_silenced_fault_of_the_document_counts_in_its_review(project, run):
    run("architecture", "arch")
    name = "docs/arch/library.arch.md"
    assert project.json("arch")["specs"][0]["review"] == "PASS"
    project.put(name, project.read(name) + "\nThe owner is TBD. <!-- specloom: ignore placeholder -->\n")
    assert project.json("arch")["specs"][0]["review"] == "FAIL"
    assert "silences `placeholder` in the editor" in project.run("arch").stdout


def test_a_rule_that_holds_only_with_an_exception_is_not_ticked(project):
    exception = "**Exception:** `rules` may depend on `web`."
    shop(project, spec(f"{BAN}\n\n{exception}"), rules__a="")
    assert f"✓ {BAN[:-1]}" in project.run("arch").stdout
    project.put("src/shop/rules/a.py", "import shop.web")
    done, line = project.run("arch"), project.read(SPEC).split("\n").index(exception) + 1
    assert done.returncode == 0
    assert f"✓ {BAN[:-1]}" not in done.stdout
    assert f"an exception is recorded at shop.arch.md:{line}" in done.stdout


def test_an_accepted_cycle_is_named(project):
    text = spec("The cycle between `web` and `rules` is accepted.")
    report = shop(project, text, rules__a="import shop.web", web__a="import shop.rules").run("arch").stdout
    assert "✓ Components form no cycle" not in report
    assert "Not checked: `import-cycle` (an exception is recorded at" in report


def test_an_audit_does_not_match_a_boundary_that_has_an_exception(project, run):
    run("audit", "audit 1")
    design = "specs/rota-export/design.md"
    lines = project.read(design).split("\n")
    at = next(number for number, line in enumerate(lines) if "must not import" in line)
    project.put(
        design, "\n".join([*lines[: at + 1], "", "**Exception:** `export` may depend on `cli`.", *lines[at + 1 :]])
    )
    rows = [row for row in project.json("audit", 1)["design_consistency"] if "exception" in row["evidence"]]
    assert [row["result"] for row in rows] == ["unverified"]


def test_check_does_not_tick_a_pass_whose_findings_are_hidden(project):
    project.put("specs/kiln/spec.md", "- **FR-001**: It cools in TBD <!-- specloom: ignore placeholder -->\n")
    report = project.run("check", "--format", "markdown").stdout
    assert ("| Accepted | Ambiguity |" in report, "| ✓ Pass | Ambiguity |" in report) == (True, False)


def test_a_rule_whose_parameter_names_no_fact_is_an_error_and_not_idle():
    with pytest.raises(TypeError, match="needs a class as its annotation"):
        _ = replace(rules_of()["placeholder"], check=lambda bundle: ()).needs
