"""The packaged extension in real VS Code, with the server on PATH. One window serves every test."""

import contextlib
import json
import re
import shutil
import sys

import pytest
from playwright.sync_api import expect

from tests.editors import command_model, vscode
from tests.editors import project as sample
from tests.editors.editor_models import EditorModels
from tests.editors.project import (
    CHANGE_TASKS,
    DESIGN,
    HOLDS_DESIGN,
    HOLDS_PRD,
    MICRO_SPEC,
    PLAN,
    PRD,
    SOURCE,
    TASKS,
    position,
)
from tests.editors.support import environment, wait_for
from tests.support.fixtures import Project


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return sample.write(tmp_path_factory.mktemp("vscode") / "library")


@pytest.fixture(scope="module")
def models(project):
    return EditorModels(project.parent / "models")


@pytest.fixture(scope="module")
def window(browser, vsix, project, models):
    env = environment(project.parent / "home") | models.env
    with vscode.start(browser, vsix, project, project.parent, env, others=[models.vsix]) as started:
        expect(started.status).to_contain_text("findings")
        yield started


@pytest.fixture
def code(window, project, models):
    yield window
    window.reset()
    models.reset()
    sample.write(project)


@contextlib.contextmanager
def added(project, folder, files):
    """A folder of specs for one test."""
    try:
        for name, text in files.items():
            Project(project).put(f"{folder}/{name}", text)
        yield
    finally:
        shutil.rmtree(project / folder)


@contextlib.contextmanager
def restarting(code):
    starts = code.starts()
    yield
    wait_for(lambda: code.starts() > starts, "the server to restart")
    expect(code.status).to_contain_text("findings")


# It comes first, as VS Code may hold a file open long after its tab has closed.
def test_the_findings_can_be_limited_to_the_bundles_of_open_files(code):
    problems, none = code.page.locator('[id="status.problems"]'), re.compile(r"^\s*0\s+0\s*$")
    expect(problems).not_to_have_text(none)
    try:
        code.configure({"specloom.diagnostics.scope": "open"})
        expect(problems).to_have_text(none)
    finally:
        code.configure({})
    expect(problems).not_to_have_text(none)


def test_a_mistyped_id_is_underlined_and_a_quick_fix_mends_it(code):
    code.open(TASKS, *position(TASKS, "102"))
    expect(code.editor.locator(".squiggly-error")).to_have_count(1)
    expect(code.hover("unknown-reference")).to_contain_text("FR-102")
    code.page.keyboard.press("Escape")
    code.quick_fix("FR-012")
    # An inlay hint may follow the ID.
    expect(code.editor.locator(".view-line", has_text="Task #2")).to_contain_text("(FR-012")
    expect(code.editor.locator(".squiggly-error")).to_have_count(0)


def test_hover_shows_the_requirement_and_its_trace(code):
    code.open(TASKS, *position(TASKS, "011"))
    expect(code.hover("borrow a book for three weeks")).to_contain_text("Decision-1")


def test_a_code_lens_opens_the_places_that_it_counts(code):
    code.open(PRD)
    code.lens("1 task").first.click()
    expect(code.page.locator(".peekview-widget .ref-tree")).to_contain_text("tasks.md")
    expect(code.page.locator(".peekview-widget .ref-tree")).to_contain_text("design.md")


def test_the_tree_shows_coverage_and_opens_an_item(code):
    code.status.click()
    expect(code.tree_row("loans")).to_contain_text("2 of 3 requirements have tasks")
    code.tree_row("loans").click()
    expect(code.tree_row("FR-013").locator(".codicon-warning")).to_be_visible()
    expect(code.tree_row("FR-011").locator(".codicon-check")).to_be_visible()
    expect(code.tree_row(re.compile("^Tasks"))).to_contain_text("1 of 2 done")
    code.tree_row("FR-013").click()
    code.expect_cursor("prd.md", position(PRD, "FR-013")[0])


def test_the_tree_tells_namesakes_apart_and_gives_a_name_once(code, project):
    spec = "## Requirements\n\n### Requirement: Quiet room\n\nThe library SHALL keep one room quiet.\n"
    with added(project, "openspec/specs", {"holds/spec.md": spec}):
        code.status.click()
        expect(code.tree_row("holds (docs)")).to_be_visible()
        row = code.attempt(code.tree_row("holds (openspec)").click, code.tree_row("Quiet room"))
        expect(row).to_have_text("Quiet room")
    expect(code.tree_row("holds (")).to_have_count(0)


def test_a_line_wraps_before_an_inlay_hint_and_not_inside_its_id(code, project):
    criteria = "### Requirement 1\n\n#### Acceptance Criteria\n\n1. THE desk SHALL charge for each day overdue\n"
    tasks = "- [ ] 1. Count the days\n  - _Requirements: 1.1_\n"
    with added(project, "annex", {".kiro/specs/fines/requirements.md": criteria, ".kiro/specs/fines/tasks.md": tasks}):
        try:
            code.configure({"[markdown]": {"editor.wordWrap": "wordWrapColumn", "editor.wordWrapColumn": 40}})
            code.open("annex/.kiro/specs/fines/tasks.md")
            hint = code.editor.locator(".view-line", has_text="overdue")
            expect(hint).to_be_visible()
            expect(hint).not_to_contain_text("Requirements")
            expect(code.editor.locator(".view-line", has_text="Requirements")).to_contain_text("1.1")
        finally:
            code.configure({})


def test_the_trace_webview_jumps_to_the_source_and_follows_edits(code):
    code.open(TASKS)
    code.command("specloom: Show Trace of This Spec")
    graph = code.webview().locator(".graph")
    graph.get_by_role("link", name="FR-013").click()
    code.expect_cursor("prd.md", position(PRD, "FR-013")[0])
    code.page.keyboard.press("End")
    code.page.keyboard.insert_text("\n- **FR-014**: A member can reserve a book.")
    expect(graph).to_contain_text("reserve a book")


def test_the_trace_webview_drops_a_removed_bundle_and_returns_with_it(code, project, tmp_path):
    # Its one document stays open, so the server has nothing new to tell.
    with added(project, "docs/specs/maps", {"prd.md": "# Maps\n\n- **FR-031**: A member can borrow a map.\n"}):
        code.open("docs/specs/maps/prd.md")
        code.command("specloom: Show Trace of This Spec")
        page = code.webview()
        page.get_by_label("Search").fill("borrow")
        shutil.move(project / "docs/specs/maps", tmp_path)
        try:
            expect(page.get_by_role("status")).to_contain_text("no longer a spec at docs/specs/maps/prd.md")
        finally:
            shutil.move(tmp_path / "maps", project / "docs/specs")
        expect(page.locator(".graph")).to_contain_text("borrow a map")
        expect(page.get_by_label("Search")).to_have_value("borrow")


def test_a_rejected_review_passes_only_with_a_reason(code, project):
    code.open(CHANGE_TASKS)
    code.command("specloom: Review This Change")
    expect(code.webview().locator("body")).to_contain_text("[REJECT]")
    code.notification("Plan review: REJECT").get_by_role("button", name="Override…").click()
    code.answer("Why may this plan go ahead?", " ")
    code.answer("An override needs a reason", "Checked at the desk")
    expect(code.notification("overridden")).to_be_visible()
    assert "Checked at the desk" in (project / CHANGE_TASKS).with_name("plan-review.md").read_text()


def test_a_drift_check_is_saved_in_the_plan(code, project):
    code.open(PLAN)
    code.command("specloom: Check This Plan for Drift and Save the Result")
    expect(code.notification("Drift check: DRIFT, saved")).to_be_visible()
    assert "## Drift check" in (project / PLAN).read_text()


def test_an_audit_asks_for_its_group(code):
    code.open(MICRO_SPEC)
    code.command("specloom: Audit a Group…")
    code.answer("group of micro specs", "1")
    expect(code.webview().locator("body")).to_contain_text("export.py")


def test_judging_with_no_model_says_what_to_set(code):
    code.open(PRD)
    code.command("specloom: Judge This Spec")
    expect(code.notification("Sign in to a model provider")).to_contain_text(re.compile("llm.command.*judge --request"))


def test_a_finding_of_the_editors_model_is_shown_saved_and_dismissed(code, project, models):
    models.offer({"name": "Reader", "reply": command_model.REPLY})
    code.open(HOLDS_DESIGN)
    assert models.asked() == []
    code.command("specloom: Judge This Spec and Save the Review")
    expect(code.webview().locator("body")).to_contain_text("three days")
    [request] = models.requests()
    assert "A book on hold is kept for a week" in request["prompt"]
    assert any(command_model.MESSAGE in path.read_text() for path in (project / ".specloom").rglob("*.json"))

    code.command("View: Close All Editors")
    code.status.click()
    code.open(HOLDS_DESIGN, *position(HOLDS_DESIGN, "three days"))
    lens, warnings = code.lens("review"), code.editor.locator(".squiggly-warning")
    expect(lens).to_have_text("reviewed")
    expect(code.tree_row("holds")).to_contain_text("reviewed")
    expect(warnings).to_have_count(1)
    expect(code.hover(command_model.MESSAGE)).to_contain_text("Reader")
    code.page.keyboard.press("Escape")
    code.quick_fix("Dismiss this finding")
    expect(warnings).to_have_count(0)

    code.page.keyboard.press("Control+End")
    code.page.keyboard.insert_text("\nThe job runs at midnight.\n")
    expect(code.tree_row("holds")).to_contain_text("1 passage changed since the review")
    expect(lens).to_have_text("1 passage changed since the review")
    lens.click()
    expect(code.page.locator(".peekview-widget .ref-tree")).to_contain_text("midnight")

    code.command("Judge Without the User")
    expect(code.page.get_by_text("Nothing was sent").first).to_be_visible()
    assert models.asked() == ["Reader"]


def test_the_model_is_picked_once_and_each_way_to_get_no_reply_is_explained(code, models):
    models.offer(
        {"name": "Busy", "blocked": "Too many requests."}, {"name": "Slow"}, {"name": "Guarded", "needsConsent": True}
    )
    code.open(HOLDS_PRD)
    code.command("specloom: Judge This Spec Afresh")
    code.choose("Which model", "Busy")
    expect(code.notification("Busy blocked the request: Too many requests.")).to_be_visible()

    code.command("specloom: Choose the Judge's Model…")
    code.choose("Which model", "Guarded")
    code.command("specloom: Judge This Spec Afresh")
    code.page.locator(".monaco-dialog-box", has_text="Test Models").get_by_role("button", name="Cancel").click()
    expect(code.notification("not allowed to use Guarded")).to_be_visible()

    # The remembered model is gone, and the only other one is not used unasked.
    models.offer({"name": "Slow"})
    code.command("specloom: Judge This Spec Afresh")
    code.choose("Which model", "Slow")
    wait_for(lambda: models.asked() == ["Busy", "Slow"], models.requests)
    code.notification("Model review by Slow").get_by_role("button", name="Cancel").click()
    expect(code.notification("Model review: cancelled")).to_be_visible()

    # The cancelled run does not hold up the next, though its model never answered.
    models.offer({"name": "Busy"}, {"name": "Slow"})
    expect(code.lenses.first).to_be_visible()
    try:
        # The lenses show when the settings have been read.
        code.configure({"specloom.llm.timeout": 1, "specloom.codeLens": False})
        expect(code.lenses).to_have_count(0)
        code.command("specloom: Judge This Spec Afresh")
        expect(code.notification("timed out after 1 s")).to_be_visible()
        assert models.asked() == ["Busy", "Slow", "Slow"]
    finally:
        code.configure({})


def test_only_the_user_can_set_the_command(code, project, models, tmp_path):
    theirs, ours = tmp_path / "theirs", tmp_path / "ours"
    command = [sys.executable, command_model.__file__]
    planted = {"command": [*command, str(theirs)]}
    code.open(PRD)
    expect(code.lenses).to_have_count(3)
    # VS Code checks the scope of the dotted name only. The lenses show when the file has been read.
    settings = {"specloom.llm": planted, "specloom.llm.command": planted["command"], "specloom.codeLens": False}
    (project / ".vscode").mkdir()
    try:
        (project / ".vscode/settings.json").write_text(json.dumps(settings))
        expect(code.lenses).to_have_count(0)
        code.open(HOLDS_PRD)
        code.command("specloom: Judge This Spec Afresh")
        wait_for(lambda: theirs.exists() or code.notification("has no language model").is_visible(), "the run to end")
        assert not theirs.exists()

        models.offer({"name": "Reader", "reply": command_model.REPLY})
        code.configure({"specloom.llm.command": [*command, str(ours)]})
        code.attempt(lambda: code.command("specloom: Choose the Judge's Model…"), code.notification("that you set"))
        code.command("specloom: Judge This Spec Afresh")
        expect(code.webview().locator("body")).to_contain_text("Holds", ignore_case=True)
        assert (ours.exists(), theirs.exists(), models.asked()) == (True, False, [])
    finally:
        shutil.rmtree(project / ".vscode")
        code.configure({})


def test_the_judge_uses_the_settings_and_can_be_cancelled(code, model):
    with restarting(code):
        code.configure({"specloom.llm.url": model.url, "specloom.llm.model": "slow", "specloom.llm.apiKey": "sesame"})
    code.open(PRD)
    code.command("specloom: Judge This Spec")
    assert wait_for(lambda: model.keys, "a question")[0] == "Bearer sesame"
    code.notification("Model review").get_by_role("button", name="Cancel").click()
    wait_for(model.hung_up.is_set, "the server to drop its question")
    assert "sesame" not in code.log()
    with restarting(code):
        code.configure({})


def test_a_forbidden_import_is_underlined_before_it_is_saved(code, project):
    code.open(SOURCE)
    code.page.keyboard.insert_text("from library.web import routes\n")
    expect(code.editor.locator(".squiggly-error")).to_have_count(1)
    code.command("specloom: Check the Architecture")
    expect(code.notification("Architecture check: NON-CONFORMANT")).to_be_visible()
    assert "import" not in (project / SOURCE).read_text()


def test_a_setting_applies_without_a_restart(code):
    code.open(PRD)
    expect(code.lenses).to_have_count(3)
    starts = code.starts()
    code.configure({"specloom.codeLens": False})
    expect(code.lenses).to_have_count(0)
    code.configure({})
    expect(code.lenses).to_have_count(3)
    assert code.starts() == starts


def test_rename_reaches_files_that_are_not_open(code, project):
    code.open(PRD, *position(PRD, "011"))
    code.rename("FR-100")
    # VS Code saves the files of a refactoring.
    for path in (PRD, DESIGN, TASKS):
        renamed = sample.FILES[path].replace("FR-011", "FR-100")
        wait_for(lambda path=path, renamed=renamed: (project / path).read_text() == renamed, f"the rename in {path}")


def test_the_server_restarts_and_the_log_says_which_it_is(code):
    with restarting(code):
        code.command("specloom: Restart the Server")
    code.command("specloom: Show the Log")
    expect(code.page.locator(".part.panel")).to_contain_text("from PATH")
