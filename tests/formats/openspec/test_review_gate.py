"""The verdict, the saved review and overrides."""

import hashlib
import shutil
from pathlib import Path

import pytest
import yaml

from specloom.gates.base import GateRequest
from specloom.model.findings import UserError
from specloom.service import run_gate
from specloom.text import paths
from specloom.text.source import Source
from specloom.workspace.workspace import Workspace
from tests.formats.openspec.plans import (
    CHECKLIST,
    CONFIG,
    DESIGN,
    FLUE,
    HEAT_LOG,
    PLAN,
    SAVED,
    SCOPE,
    config,
    design,
    markers,
    plan,
    task,
    tasks,
)
from tests.formats.openspec.samples import CHANGE, DELTA, MAIN, PROPOSAL, TASKS, main, req, section

EXAMPLE = Path(__file__).parents[3] / "examples" / "openspec-plans"
UNCOVERED = {DELTA: section("ADDED", HEAT_LOG, FLUE)}
INVALID = {DELTA: section("ADDED", req("Heat log", scenarios=()))}
BROKEN = task("1.1 Update `src/log.py`")


def review(project, target=CHANGE, verify=False, **options):
    request = GateRequest(project.path(target), project.path("."), extra={"verify": verify}, **options)
    result = run_gate("review", Workspace([project.path(".")]), request)
    for source in result.writes:
        project.put(source.path, source.to_bytes())
    assert result.report.startswith(f"[{result.verdict}]\n") and result.blocked == (result.verdict == "REJECT")
    return result


def state(project, target=CHANGE):
    return review(project, target, verify=True).extra["saved_review"]["state"]


def front_matter(project):
    return yaml.safe_load(project.read(SAVED).split("---\n")[1])


def sha(project, name):
    return hashlib.sha256((project.root / name).read_bytes()).hexdigest()


def test_the_examples_pass_and_fail_on_the_command_line(project):
    shutil.copytree(EXAMPLE, project.root, dirs_exist_ok=True)
    passing = project.run("review", "overdue-reminders", "--strict")
    assert (passing.returncode, passing.stdout[:7]) == (0, "[OKAY]\n")
    failing = project.run("review", "openspec/changes/renew-loans")
    assert (failing.returncode, failing.stdout[:9]) == (1, "[REJECT]\n")
    data = project.json("review", "renew-loans", cwd="src")
    assert [each["rule"] for each in data["blockers"]] == [
        "absent-path",
        "unplanned-requirement",
        "missing-verification",
    ]
    assert (data["verdict"], data["bundles"][0]["coverage"]) == ("REJECT", 0.5)
    mistyped = project.run("review", "renew-loan")
    assert mistyped.returncode == 2 and "Did you mean renew-loans?" in mistyped.stderr
    assert not list(project.root.rglob("plan-review.md"))


def test_a_rejection_shows_three_blockers_of_different_kinds(project):
    paths_gone = [task(f"1.{n} Update `src/gone{n}.py`") for n in range(4)]
    result = review(plan(project, UNCOVERED | tasks(*paths_gone)))
    assert len(result.extra["blockers"]) == 5
    assert result.report.count("Why it blocks") == result.report.count("Smallest fix") == 3
    assert "Flue damper" in result.report and "\n4. " not in result.report


def test_coverage_is_reported_unless_switched_off(project):
    names = [f"Rule {n}" for n in range(10)]
    files = {DELTA: section("ADDED", *map(req, names))} | tasks(task(spec=", ".join(f"kiln/{n}" for n in names[:8])))
    assert "Coverage: 80% (8 of 10 requirements)" in review(plan(project, files)).report
    assert (
        "Coverage"
        not in review(plan(project, files | config("consistency", "require_coverage_percentage", "false"))).report
    )


def test_having_no_tags_is_no_failure_and_guesses_block_only_when_strict(project):
    plan(project, UNCOVERED | tasks(task(spec="")))
    assert [review(project, strict=strict).verdict for strict in (False, True)] == ["OKAY", "REJECT"]


def test_code_before_its_test_blocks_only_when_strict(project):
    plan(project, config("tasks", "tdd", "true") | tasks(task(), task("1.2 Create `tests/test_kiln.py`")))
    assert [review(project, strict=strict).verdict for strict in (False, True)] == ["OKAY", "REJECT"]


def test_a_task_for_a_non_goal_is_a_caution(project):
    files = {PLAN: SCOPE + "### Out of Scope\n- Gas burner control\n"}
    plan(project, files | tasks(task(), task("1.2 Add gas burner control in `src/kiln.py`")))
    result = review(project)
    assert result.verdict == "OKAY" and "out-of-scope" in result.report
    assert review(project, strict=True).verdict == "REJECT"


def test_the_accelerated_pipeline_needs_no_delta_or_design(project):
    result = review(plan(project, {DELTA: None} | design("") | {DESIGN: None} | tasks(task(spec="proposal/Scope"))))
    assert (result.verdict, result.extra["pipeline"]) == ("OKAY", "accelerated")
    assert "Coverage: N/A" in result.report and "Cautions" not in result.report


@pytest.mark.parametrize(("number", "verdict"), [(3, "OKAY"), (4, "REJECT")])
def test_three_markers_pass_and_four_do_not(project, number, verdict):
    assert review(plan(project, markers(number))).verdict == verdict


@pytest.mark.parametrize(
    ("files", "key", "rule"),
    [
        (UNCOVERED, "consistency.enforce_block", "unplanned-requirement"),
        (design(""), "constitution.enforce_check", "unaddressed-principle"),
        ({CHECKLIST: "- [ ] Testable\n"}, "requirements_quality.enforce_block", "open-checklist"),
    ],
)
def test_a_disabled_gate_reports_and_does_not_block(project, files, key, rule):
    assert review(plan(project, files)).verdict == "REJECT"
    result = review(plan(project, files | config(*key.split("."), "false")))
    assert result.verdict == "OKAY" and rule in result.report and key in result.report


@pytest.mark.parametrize("text", ["rules:\n  tasks:\n    tdd: a: b\n", "rules:\n  tasks:\n    tdd: maybe\n"])
def test_a_malformed_config_stops_the_review_with_its_line(project, text):
    with pytest.raises(UserError, match=r"openspec/config\.yaml:3"):
        review(plan(project, {CONFIG: text}))
    assert [(each.rule, each.span.line) for each in project.findings()] == [("invalid-openspec-config", 2)]


def test_an_unreadable_file_is_never_approved(project):
    assert [each["rule"] for each in review(plan(project, {TASKS: b"\xff\xff\xff"})).extra["blockers"]] == [
        "unreadable-file"
    ]


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("src/kiln.py", "not part of a change"),
        ("openspec/changes/archive/2026-01-01-old/tasks.md", "archived"),
        ("openspec/changes/kit/spec.md", "Spec Kit"),
    ],
)
def test_what_cannot_be_reviewed_is_refused(project, target, cause):
    with pytest.raises(UserError, match=cause):
        review(plan(project, {target: "- **FR-001**: It MUST log.\n"}), target)


def test_unsaved_text_is_what_gets_reviewed(project):
    workspace = plan(project).workspace()
    workspace.set_buffer(Source(project.path(TASKS), BROKEN))
    assert run_gate("review", workspace, GateRequest(project.path(TASKS), project.path("."))).verdict == "REJECT"


def test_a_saved_review_has_the_digests_of_the_raw_bytes(project):
    review(plan(project, {TASKS: task().replace("\n", "\r\n").encode("utf-8-sig")}), save=True)
    saved = front_matter(project)
    assert (saved["status"], saved["persistence_mode"], saved["override"]["occurred"]) == ("[OKAY]", "openspec", False)
    expected = {name: f"sha256:{sha(project, name)}" for name in (PLAN, DELTA, TASKS)}
    assert {each["path"]: each["sha256"] for each in saved["reviewed_artifacts"]} == expected


def test_ticking_is_progress_and_an_edit_makes_the_review_stale(project):
    done = task("1.0 Edit `src/kiln.py`", box="x")
    assert state(plan(project, tasks(done, task()))) == "missing"
    review(project, save=True)
    project.put(TASKS, done + task(box="x"))
    assert (state(project), project.findings("stale-review")) == ("fresh", [])
    assert "ticked boxes" in review(project, verify=True).report
    project.put(TASKS, done + task(box="x").replace("all pass", "most pass"))
    assert state(project) == "stale"
    assert ["tasks.md has been edited" in each.message for each in project.findings("stale-review")] == [True]


def test_a_new_or_deleted_file_makes_the_review_stale(project):
    review(plan(project), save=True)
    project.put(DESIGN, "Keep a heat log.\n")
    assert state(project) == "stale"
    review(project, save=True)
    (project.root / DESIGN).unlink()
    assert state(project) == "stale"


def test_a_review_still_verifies_after_archiving(project):
    review(plan(project), save=True)
    shutil.move(project.root / CHANGE, project.root / "openspec/changes/archive/2026-01-01-fire")
    assert state(project, "openspec/changes/archive/2026-01-01-fire") == "fresh"


def test_a_rejected_review_does_not_verify(project):
    review(plan(project, tasks(BROKEN)), save=True)
    assert state(project) == "rejected"
    assert project.run("review", "fire", "--verify").returncode == 1


@pytest.mark.parametrize(
    ("status", "row"), [("[OKAY]", "- `{}`: `{}`\n"), ("- **Status**: `[OKAY]`", "| {} | sha256:{} |\n")]
)
def test_a_review_without_front_matter_is_read_and_its_text_kept(project, status, row):
    plan(project)
    rows = "".join(
        row.format(name.removeprefix(f"{CHANGE}/"), sha(project, name).upper()) for name in (PLAN, DELTA, TASKS)
    )
    project.put(SAVED, f"# Review\n{status}\nMind the flue.\n## Freshness Manifest\n{rows}")
    project.put(TASKS, task(box="x"))
    assert state(project) == "fresh"
    project.put(PLAN, "Other.\n")
    assert state(project) == "stale"
    review(project, save=True)
    assert state(project) == "fresh" and "Mind the flue." in project.read(SAVED)


@pytest.mark.parametrize("text", ["---\nstatus: a: b\n---\n", "---\nstatus: x\n", "---\nschema: other/v2\n---\n"])
def test_a_malformed_review_is_unreadable_and_never_overwritten(project, text):
    assert state(plan(project, {SAVED: text})) == "unreadable"
    with pytest.raises(UserError, match=r"plan-review\.md:[12] "):
        review(project, save=True)
    assert project.read(SAVED) == text and project.findings("stale-review")


def test_saving_again_keeps_unknown_keys_and_notes(project):
    review(plan(project), save=True)
    text = project.read(SAVED).replace("override:\n", "ticket: 1.10\noverride:\n  by: Ann\n")
    project.put(SAVED, text.replace("  required: true\n", "  required: true\n  pages: 2\n", 1) + "\nMind the flue.\n")
    review(project, save=True)
    saved, text = front_matter(project), project.read(SAVED)
    assert (saved["override"]["by"], saved["reviewed_artifacts"][0]["pages"]) == ("Ann", 2)
    assert "ticket: 1.10\n" in text and text.count("Mind the flue.") == text.count("has no blocker") == 1


def test_an_override_is_logged_and_covers_no_later_finding(project):
    with pytest.raises(UserError, match="reason is empty"):
        review(plan(project, tasks(BROKEN)), override=" ")
    assert review(project, override="It lands today").verdict == "OKAY"
    logged = front_matter(project)["override"]
    assert (logged["occurred"], logged["context"], logged["surface"]) == (True, "It lands today", "cli")
    assert logged["at"] and [each["rule"] for each in logged["log"][0]["findings"]] == ["absent-path"]
    assert state(project) == "fresh"
    project.put(TASKS, "# Tasks\n\n" + BROKEN)
    assert review(project).verdict == "OKAY"
    project.put(TASKS, BROKEN + task("1.2 Update `src/flue.py`"))
    assert ["src/flue.py" in each["message"] for each in review(project, save=True).extra["blockers"]] == [True]
    assert state(project) == "rejected"
    review(project, override="That too")
    assert [each["context"] for each in front_matter(project)["override"]["log"]] == ["It lands today", "That too"]


def test_an_override_with_nothing_to_accept_writes_nothing(project):
    assert not review(plan(project), override="Just in case").writes


def test_every_open_change_of_the_corpus_gets_a_verdict(corpus):
    changes = [
        each for each in corpus.glob("openspec/*/openspec/changes/*") if each.is_dir() and each.name != "archive"
    ]
    assert changes
    for change in changes:
        root = paths.normal(change.parents[2])
        result = run_gate("review", Workspace([root]), GateRequest(paths.normal(change), root))
        assert result.report.startswith(f"[{result.verdict}]") and result.report.count("Why it blocks") <= 3


def test_an_ignore_comment_does_not_open_the_gate(project):
    plan(project, UNCOVERED)
    (blocker,) = [each for each in review(project).results[0].findings if each.severity.name == "CRITICAL"]
    project.fix(blocker.rule, "Ignore")
    assert review(project).blocked


def test_a_blocker_that_is_folded_into_another_finding_still_blocks(project):
    plan(project, tasks(f"<<<<<<< HEAD\n{BROKEN}\n=======\n>>>>>>> other"))
    assert [each.rule for each in project.findings()] == ["merge-conflict"]
    assert "absent-path" in {each.rule for each in review(project).results[0].findings}
    assert review(project).blocked


def blockers(project, **options):
    return [each["rule"] for each in review(project, **options).extra["blockers"]]


def test_a_change_that_openspec_validate_rejects_is_rejected(project):
    result = review(plan(project, INVALID | {MAIN: main(FLUE)}))
    assert [each["rule"] for each in result.extra["blockers"]] == ["requirement-without-scenario"]
    assert "Why it blocks: openspec validate rejects the change" in result.report


def test_a_fault_of_the_main_spec_or_of_the_merge_does_not_block(project):
    result = review(plan(project, {MAIN: main(req("Heat log", "It MUST glow.", scenarios=()))}), strict=True)
    assert result.verdict == "OKAY" and "MEDIUM unmergeable-delta" in result.report


@pytest.mark.parametrize(
    ("rule", "files"),
    [
        ("missing-keyword", {DELTA: section("ADDED", req("Heat log", "The kiln logs heat."))}),
        ("misplaced-requirement", {DELTA: FLUE + section("ADDED", HEAT_LOG)}),
        ("task-numbering", tasks("## 2. Work\n", task())),
        ("task-numbering", tasks("## 2. Work\n", task(box="x"))),
        ("no-deltas", {DELTA: None} | tasks(task(spec="proposal/Scope"))),
    ],
)
def test_a_warning_of_openspec_and_an_accelerated_change_block_only_when_strict(project, rule, files):
    assert (blockers(plan(project, files)), blockers(project, strict=True)) == ([], [rule])


def test_a_plain_change_needs_a_delta_or_skip_specs(project):
    proposal = PROPOSAL + "## Success Criteria\n- The kiln logs heat\n"
    assert blockers(plan(project, {DELTA: None, PLAN: proposal} | tasks(task(spec="")))) == ["no-deltas"]
    project.fix("no-deltas")
    assert blockers(project) == []


def test_an_invalid_change_is_rejected_though_ignored_lowered_or_left_behind(project):
    plan(project, INVALID | tasks(task(box="x"))).fix("requirement-without-scenario", "Ignore")
    project.put("specloom.toml", '[rules]\nrequirement-without-scenario = "LOW"\n')
    project.leave_behind()
    assert blockers(project) == ["requirement-without-scenario"]


def test_a_rule_of_validity_that_is_turned_off_is_named(project):
    result = review(plan(project, INVALID | {"specloom.toml": "[rules]\nrequirement-without-scenario = false\n"}))
    assert result.verdict == "OKAY" and "requirement-without-scenario: turned off" in result.report


def test_an_override_covers_one_invalid_requirement_and_not_the_next(project):
    assert review(plan(project, INVALID), override="Scenarios follow").verdict == "OKAY"
    project.put(DELTA, section("ADDED", req("Lid", scenarios=()), req("Heat log", scenarios=())))
    project.put(TASKS, task(spec="`kiln/Heat log`, `kiln/Lid`"))
    assert [each["message"] for each in review(project).extra["blockers"]] == ['"Lid" has no scenario']
