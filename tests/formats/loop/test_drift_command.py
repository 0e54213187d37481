import json
import re
import shutil
from pathlib import Path

import pytest

from specloom.formats import all_rules
from specloom.formats.loop.gate.report import CATEGORIES
from specloom.gates.base import GateRequest
from specloom.model.config import Options
from specloom.model.findings import Pass, UserError
from specloom.service import run_gate
from specloom.text import paths
from specloom.text.source import Source
from specloom.workspace.workspace import Workspace
from specloom.workspace.writing import save
from tests.formats.loop.plans import NAME, PLAN, STATE, STATE_NAME, in_task_1, write

REPOSITORY = Path(__file__).parents[3]
MISSING = in_task_1("Modify `src/gone.py`.")
UNSURE = "rows.\n", "rows.\n2. Should it dim at night? Yes.\n"
TODO = in_task_1("```\nrun()  # TODO\n```")


def drift(project, **request):
    workspace = Workspace([project.path(".")])
    result = run_gate("drift", workspace, GateRequest(project.path(NAME), project.path("."), **request))
    for source in result.writes:
        save(workspace, source)
    return result


def state(project):
    return json.loads(project.read(STATE_NAME))


def test_the_report_has_fifteen_lines_and_a_verdict(project):
    done = write(
        project, MISSING, UNSURE, ("a blank row is skipped", "a blank row is skipped\n```\n<your-key>\n```")
    ).run("drift", NAME)
    assert done.returncode == 1
    assert done.stdout == (
        "## Drift check report\n\n"
        "- Goal coverage: CLEAN\n"
        "- Cross-vendor validation per task: CLEAN\n"
        "- Requirement coverage: UNSURE (1)\n"
        "  clarification 2: Should it dim at night? Yes.\n"
        "- Research coverage: CLEAN\n"
        "- Scope drift: NOT CHECKED (needs specloom judge)\n"
        "- File-path consistency: DRIFT (1 dangling)\n"
        "  src/gone.py\n"
        "- Placeholder code: DRIFT (1 occurrences)\n"
        "  line 24: `<your-key>`\n"
        "- Unjustified decisions: NOT CHECKED (needs specloom judge)\n"
        "- ADR justification: CLEAN\n"
        "- ADR coverage: CLEAN\n"
        "- Assignability: CLEAN\n"
        "- Per-task test specification: CLEAN\n"
        "- Test plan coverage: CLEAN\n"
        "- TDD opt-out justification: CLEAN\n"
        "- Refactoring decision coverage: SKIPPED (rigor=tdd-only)\n\n"
        "Verdict: DRIFT\n"
    )


@pytest.mark.parametrize(("rigor", "skipped"), [("minimal", 4), ("tdd-only", 1), ("full", 0)])
def test_each_tier_skips_its_categories(project, rigor, skipped):
    assert drift(write(project, rigor=rigor)).report.count(f"SKIPPED (rigor={rigor})") == skipped


def test_unsure_decides_only_under_strict(project):
    write(project, UNSURE)
    assert (drift(project).verdict, drift(project, strict=True).verdict) == ("CLEAN", "DRIFT")


def test_a_note_never_decides(project):
    result = drift(write(project, in_task_1("See ADR-0090.")), strict=True)
    assert not result.blocked
    assert "line 19: ADR-0090 is not in" in result.report


def test_json_has_the_verdict_and_the_categories(project):
    data = write(project, MISSING).json("drift", NAME)
    assert (data["verdict"], data["blocked"], data["rigor"]) == ("DRIFT", True, "tdd-only")
    assert [(each["rule"], each["pass"], each["path"]) for each in data["findings"]] == [
        ("dangling-path", "Plan", NAME)
    ]
    assert [each["number"] for each in data["categories"] if each["status"] == "DRIFT"] == ["4"]
    assert project.read(STATE_NAME) == json.dumps(STATE, indent=2) + "\n"


def test_saving_changes_only_the_section_and_the_verdict(project):
    write(project, MISSING)
    plan = "\ufeff" + (project.read(NAME) + "\n## Appendix\nKept.\n").replace("\n", "\r\n")
    before = '{ "é": 1.10,\r\n\t"drift_check" : null, "goal": "g", "must_haves": {} }'
    project.put(NAME, plan)
    project.put(STATE_NAME, before)
    first = drift(project, save=True)
    saved = project.read(NAME)
    assert project.read(STATE_NAME) == before.replace("null", '"drift"')
    assert saved.startswith(plan.partition("_Filled in Phase 6_")[0])
    assert saved.endswith("Verdict: DRIFT\r\n\r\n## Appendix\r\nKept.\r\n")
    assert (drift(project, save=True).report, project.read(NAME)) == (first.report, saved)


@pytest.mark.parametrize("section", ["", "## Drift check\n## Drift check report\n- Old: CLEAN\n"])
def test_a_saved_report_gives_true_line_numbers(project, section):
    write(project, TODO, ("## Drift check\n_Filled in Phase 6_\n", ""), ("## Plan\n", f"{section}## Plan\n"))
    drift(project, save=True)
    saved = project.read(NAME)
    assert saved.split("\n")[int(re.search(r"line (\d+): `run", saved)[1]) - 1] == "run()  # TODO"
    assert (saved.count("Drift check report"), "Old" in saved) == (1, False)


def test_an_unclosed_fence_stops_a_save(project):
    with pytest.raises(UserError, match="never closed"):
        drift(write(project, ("_Filled in Phase 6_", "```\n## Appendix")), save=True)


def test_an_override_is_logged_and_covers_no_later_finding(project):
    write(project, MISSING, drift_check_overrides=[{"category": "theirs"}], extra={"kept": True})
    done = project.run("drift", NAME, "--override", "made by the build")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Verdict: DRIFT (overridden)")
    theirs, ours = state(project)["drift_check_overrides"]
    assert (theirs, state(project)["extra"]) == ({"category": "theirs"}, {"kept": True})
    assert (ours["category"], ours["justification"]) == ("File-path consistency", "made by the build")
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:]{8}Z", ours["timestamp"])
    assert "src/gone.py" in ours["findings"][0]["message"]
    project.put(NAME, project.read(NAME).replace("Show departures.", "Show\nthe\ndepartures."))
    assert not drift(project).blocked
    project.put(NAME, project.read(NAME).replace("`README.md`", "`docs/later.md`"))
    assert drift(project).blocked
    assert not drift(project, override="next week").blocked
    assert [len(each["findings"]) for each in state(project)["drift_check_overrides"][1:]] == [1, 1]


def test_an_override_of_nothing_is_not_logged(project):
    assert drift(write(project), override="in advance").writes == []


def test_a_state_made_for_saving_says_nothing_of_the_goal(project):
    (write(project, MISSING).root / STATE_NAME).unlink()
    drift(project, save=True, override="known")
    result = drift(project)
    assert not result.blocked
    assert "Goal coverage: NOT CHECKED" in result.report


@pytest.mark.parametrize("text", ['{\n "goal": "g",\n oops\n}', "\n\n[]"])
def test_a_malformed_state_is_named_with_its_line_and_never_overwritten(project, text):
    write(project, MISSING).put(STATE_NAME, text)
    before = project.read(NAME)
    assert re.search(r"Goal coverage: NOT CHECKED \(timetable.state.json .* line 3", drift(project).report)
    for flags in (["--save"], ["--override", "why"]):
        done = project.run("drift", NAME, *flags)
        assert (done.returncode, "line 3" in done.stderr) == (2, True)
    assert (project.read(STATE_NAME), project.read(NAME)) == (text, before)


def test_overrides_of_another_shape_are_not_replaced(project):
    with pytest.raises(UserError, match="not a list"):
        drift(write(project, MISSING, drift_check_overrides={"old": 1}), override="why")


@pytest.mark.parametrize("value", [7, "text", [[], None, {"adr_id": {}}], {"truths": {"a": 1}}])
def test_keys_of_any_shape_are_survived(project, value):
    write(project, **dict.fromkeys([*STATE, "project_decisions", "drift_check_overrides"], value))
    assert "Assignability: CLEAN" in drift(project).report


@pytest.fixture
def outside(project, home):
    write(project)
    for name in (NAME, STATE_NAME):
        shutil.move(project.root / name, home / ".claude" / name)
    return home / ".claude" / NAME


def test_a_plan_outside_the_project_is_about_the_current_folder(project, outside):
    assert project.run("drift", outside, "--save").returncode == 0
    assert "Verdict: CLEAN" in outside.read_text(encoding="utf-8")
    assert project.json("check", outside)["findings"] == []
    (project.root / "README.md").unlink()
    assert project.json("drift", "timetable")["verdict"] == "DRIFT"


def test_root_and_inventory_can_be_named(project, outside):
    assert "File-path consistency: NOT CHECKED" in project.run("drift", outside, cwd=outside.parent).stdout
    project.put("agents.json", '{"agents": []}')
    data = project.json("drift", outside, "--root", "..", "--inventory", "../agents.json", cwd="src")
    assert [each["rule"] for each in data["findings"]] == ["unknown-agent"]
    assert project.run("drift", outside, "--root", "nowhere").returncode == 2


def test_an_open_plan_follows_the_workspace_and_the_settings(project, outside, home):
    workspace, path = Workspace([project.path(".")]), paths.normal(outside)

    def found():
        workspace.settle()
        return [finding.rule for finding in workspace.findings_in(path)]

    workspace.set_buffer(Source(path, PLAN.replace(*MISSING)))
    assert found() == ["dangling-path"]
    project.put("src/gone.py", "")
    workspace.changed_on_disk([project.path("src/gone.py")])
    assert found() == []
    (home / "other").mkdir()
    workspace.set_options(Options(plan_root="~/other"))
    assert found() == ["dangling-path", "dangling-path"]


@pytest.mark.parametrize(("name", "cause"), [("README.md", "not a loop plan"), ("gone.md", "no such file")])
def test_what_is_no_plan_is_refused(project, name, cause):
    done = write(project).run("drift", name)
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_plan_with_no_tasks_does_not_pass(project):
    assert drift(write(project, text="# A — Loop Plan\n## Plan\n_Filled in Phase 4_\n", adrs_created=[])).blocked


def test_the_plans_text_stays_text(project):
    report = drift(write(project, ("rows.\n", "rows.\n2. <img src=x> [dim](https://example.org) \x1b[2J\n"))).report
    assert r"\<img src=x\> \[dim\]" in report
    assert "\x1b" not in report


@pytest.mark.parametrize(("name", "verdict"), [("next-departures", "CLEAN"), ("night-service", "DRIFT")])
def test_the_examples(project, name, verdict):
    arguments = f"plans/{name}.md", "--strict", "--inventory", "tools-inventory.json"
    assert project.json("drift", *arguments, cwd=REPOSITORY / "examples/loop-plan")["verdict"] == verdict


def test_the_manual_names_each_rule_and_category():
    manual = (REPOSITORY / "docs/formats/loop-plan.md").read_text(encoding="utf-8")
    names = [f"`{name}`" for name, rule in all_rules().items() if rule.pass_ is Pass.PLAN]
    assert [each for each in (*names, *(category.label for category in CATEGORIES)) if each not in manual] == []
    assert {name for category in CATEGORIES for name in category.rules} <= all_rules().keys()


@pytest.mark.parametrize("comment", ["ignore dangling-path -- later", "ignore-file dangling-path"])
def test_an_ignore_comment_quiets_check_and_only_an_override_opens_the_gate(project, comment):
    write(project, in_task_1(f"Modify `src/gone.py`. <!-- specloom: {comment} -->"))
    assert "dangling-path" not in [each["rule"] for each in project.json("check", NAME)["findings"]]
    result = drift(project)
    assert result.blocked
    assert "DRIFT (1 dangling)" in result.report
    assert [each.rule for each in result.results[0].findings] == ["dangling-path"]
    drift(project, override="agreed")
    assert not drift(project).blocked


def test_a_malformed_state_is_no_pass(project):
    write(project).put(STATE_NAME, '{\n"rigor": "full",,\n}')
    result, done = drift(project), project.run("drift", NAME)
    assert (result.verdict, result.blocked) == ("NOT CHECKED", True)
    assert done.returncode == 2
    assert done.stdout.endswith("Verdict: NOT CHECKED\n")
    assert "line 2" in done.stderr


def inventory_fixes(project, text):
    project.put(NAME, text)
    workspace = project.workspace()
    findings = workspace.analysis(workspace.location_of(project.path(NAME))).findings
    found = [each.fixes for each in findings if each.rule == "unlisted-test-file"]
    return [list(fixes() if callable(fixes) else fixes) for fixes in found]


def test_a_test_file_is_added_inside_a_bullet_that_labels_the_inventory(project):
    text = re.sub(r"### Test file inventory\s+.*", "- **Test file inventory:** none", PLAN)
    [[fix]] = inventory_fixes(write(project), text)
    assert inventory_fixes(project, Source(project.path(NAME), text).edited(fix.edits).text) == []


def test_no_fix_writes_into_a_code_block_that_is_never_closed(project):
    text = PLAN.partition("### Test file inventory")[0] + "```\nrun\n"
    assert inventory_fixes(write(project), text) == [[]]


@pytest.mark.parametrize(("phase", "verdict"), [("6", "DRIFT"), ("done", "CLEAN")])
def test_deleting_a_missing_file_drifts_until_the_plan_has_run(project, phase, verdict):
    assert drift(write(project, in_task_1("Delete `src/gone.py`."), current_phase=phase)).verdict == verdict
