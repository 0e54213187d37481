"""The plugin in real Neovim, loaded from the repository's root as a plugin manager loads it."""

import json
import sys

import pytest

from tests.editors import command_model, neovim
from tests.editors.project import (
    CHANGE_TASKS,
    DESIGN,
    FILES,
    HOLDS_DESIGN,
    HOLDS_PRD,
    MICRO_SPEC,
    PLAN,
    PRD,
    SOURCE,
    TASKS,
    position,
)
from tests.editors.support import REPOSITORY, wait_for

# Headless Neovim has nobody to ask, so each prompt is recorded and given a prepared answer.
ANSWERS = """
vim.ui.select = function(items, options, choose)
  choose(vim.iter(items):find(function(item) return options.format_item(item):find(vim.g.answer, 1, true) end))
end
vim.ui.input = function(options, reply)
  vim.g.prompt = options.prompt
  reply(vim.g.answer)
end
vim.ui.open = function(path) vim.g.opened = path end
"""


@pytest.fixture
def nvim(project, tmp_path, env):
    with neovim.start(project, tmp_path, env, init=ANSWERS) as editor:
        yield editor


def answer(nvim, text):
    nvim.lua(f"vim.api.nvim_set_var('answer', {json.dumps(text)})")


def test_a_mistyped_id_is_underlined_and_a_quick_fix_mends_it(nvim):
    nvim.open(TASKS, at="FR-102")
    found = nvim.wait_diagnostic("unknown-reference")
    assert nvim.text().split("\n")[found["lnum"]].encode()[found["col"] : found["end_col"]] == b"FR-102"
    answer(nvim, "FR-012")
    nvim.keys("gra")
    nvim.wait_text("né, implements: Decision-1 (FR-012)")
    wait_for(lambda: not nvim.diagnostics("unknown-reference"), "the finding to clear")


def test_hover_shows_the_requirement_and_its_trace(nvim):
    nvim.open(TASKS, at="FR-011")
    nvim.keys("K")
    window = nvim.wait("vim.b.lsp_floating_preview")
    hover = nvim.text(nvim.lua(f"vim.api.nvim_win_get_buf({window})"))
    assert "borrow a book for three weeks" in hover
    assert "Decision-1" in hover


def test_rename_reaches_files_that_are_not_open(nvim):
    nvim.open(PRD, at="FR-011")
    answer(nvim, "FR-100")
    nvim.keys("grn")
    for path in (PRD, DESIGN, TASKS):
        assert nvim.wait_text("FR-100", path) + "\n" == FILES[path].replace("FR-011", "FR-100")


def test_completion_offers_the_uncovered_requirement_first(nvim):
    nvim.open(TASKS)
    nvim.keys("Go- [ ] Task #3 implements: Decision-1 (FR-<C-x><C-o>")
    nvim.wait("vim.fn.pumvisible() == 1")
    nvim.keys("<C-y>)<Esc>")
    nvim.wait_text("Task #3 implements: Decision-1 (FR-013)")


def test_check_fills_the_quickfix_list_with_byte_columns(nvim):
    nvim.open(PRD)
    nvim.keys(":Specloom check %<CR>")
    entries = nvim.quickfix()
    assert {entry["name"] for entry in entries} == {"prd.md", "tasks.md"}
    [number] = [index for index, entry in enumerate(entries, 1) if "[unknown-reference]" in entry["text"]]
    nvim.lua(f"vim.cmd('cc {number}')")
    assert nvim.lua("vim.fn.getline('.'):sub(vim.fn.col('.'))") == "FR-102)"


def test_check_without_a_path_covers_the_workspace(nvim):
    nvim.open(PRD)
    nvim.keys(":Specloom check<CR>")
    assert {"prd.md", "timetable.md"} <= {entry["name"] for entry in nvim.quickfix()}


def test_a_code_lens_is_shown_and_lists_the_places_that_it_counts(nvim):
    nvim.open(PRD, at="FR-011")
    nvim.wait_lens("1 decision")
    nvim.lua("vim.lsp.codelens.run()")
    assert [(entry["name"], entry["lnum"]) for entry in nvim.quickfix()] in (
        [("design.md", line), ("tasks.md", position(TASKS, "FR-011")[0])] for line in (3, 5)
    )


def test_trace_opens_as_text_and_as_a_page(nvim):
    nvim.open(PRD)
    nvim.keys(":Specloom trace<CR>")
    nvim.wait_text("FR-013", "specloom://trace")
    # From the report, a command still applies to the spec.
    nvim.keys(":Specloom trace --html<CR>")
    with open(nvim.wait("vim.g.opened"), encoding="utf-8") as page:
        html = page.read()
    assert "waive a late fee" in html
    assert "timetable" not in html


def test_a_rejected_review_passes_only_with_a_reason(nvim, project):
    nvim.open(CHANGE_TASKS)
    nvim.keys(":Specloom review<CR>")
    assert nvim.wait_text("1.2", "specloom://review").startswith("[REJECT]")
    answer(nvim, "Checked at the desk")
    nvim.keys(":Specloom override review<CR>")
    nvim.wait_message("overridden")
    assert "Why" in nvim.lua("vim.g.prompt")
    assert "Checked at the desk" in (project / CHANGE_TASKS).with_name("plan-review.md").read_text()


def test_a_drift_check_is_saved_only_once_the_plan_is(nvim, project):
    nvim.open(PLAN)
    nvim.keys("GoKeep it short.<Esc>:Specloom drift --save<CR>")
    nvim.wait_message("Write plans/timetable.md first")
    nvim.keys(":write<CR>:Specloom drift --save<CR>")
    nvim.wait_message("drift: DRIFT")
    assert "Keep it short." in nvim.wait_text("## Drift check", PLAN)
    assert "## Drift check" in (project / PLAN).read_text()


def test_an_audit_reports_what_was_not_built(nvim):
    nvim.open(MICRO_SPEC)
    nvim.keys(":Specloom audit 1<CR>")
    nvim.wait_text("export.py", "specloom://audit")


def test_judging_with_no_model_says_what_to_set(nvim):
    nvim.open(PRD)
    nvim.keys(":Specloom judge<CR>")
    nvim.wait_message("SPECLOOM_LLM_URL")


def test_the_judge_uses_the_settings_and_can_be_cancelled(project, tmp_path, env, model):
    llm = f"{{ url = '{model.url}', model = 'slow' }}"
    init = f"vim.lsp.config('specloom', {{ settings = {{ specloom = {{ llm = {llm} }} }} }})"
    with neovim.start(project, tmp_path, env | {"SPECLOOM_LLM_API_KEY": "sesame"}, init=init) as nvim:
        nvim.open(PRD)
        nvim.keys(":Specloom judge<CR>")
        assert wait_for(lambda: model.keys, nvim.messages)[0] == "Bearer sesame"
        nvim.keys(":Specloom cancel<CR>")
        nvim.wait_message("Cancelled")
        wait_for(model.hung_up.is_set, "the server to drop its question")


@pytest.fixture
def prompts(tmp_path):
    """The file that gains a line each time that the command is run."""
    return tmp_path / "prompts"


@pytest.fixture
def judged(project, tmp_path, env, prompts):
    """Neovim on a finding that came from a command."""
    words = ", ".join(json.dumps(str(word)) for word in (sys.executable, command_model.__file__, prompts))
    init = f"vim.lsp.config('specloom', {{ settings = {{ specloom = {{ llm = {{ command = {{ {words} }} }} }} }} }})"
    with neovim.start(project, tmp_path, env, init=ANSWERS + init) as nvim:
        nvim.open(HOLDS_DESIGN, at="three days")
        assert not prompts.exists()
        nvim.keys(":Specloom judge<CR>")
        nvim.wait_text("three days", "specloom://judge")
        nvim.keys("q")
        nvim.wait_diagnostic("contradiction")
        yield nvim


def test_a_finding_from_a_command_follows_edits_and_its_replacement_mends_it(judged, prompts):
    [found] = judged.diagnostics("contradiction")
    assert command_model.MESSAGE in found["message"]
    assert found["severity"] == judged.lua("vim.diagnostic.severity.WARN")
    judged.wait_lens("reviewed")

    judged.keys("ggo<CR>Holds wait on a shelf by the desk.<Esc>")
    wait_for(lambda: [each["lnum"] for each in judged.diagnostics("contradiction")] == [found["lnum"] + 2], "the move")
    judged.wait_lens("1 passage changed since the review")
    judged.keys("gg")
    judged.lua("vim.lsp.codelens.run()")
    assert [(entry["name"], entry["lnum"]) for entry in judged.quickfix()] == [("design.md", 3)]

    judged.keys(":cclose<CR>/three days<CR>")
    answer(judged, "after a week")
    judged.keys("gra")
    judged.wait_text("puts an unclaimed book back after a week.")
    wait_for(lambda: not judged.diagnostics("contradiction"), "the finding to go")
    assert len(prompts.read_text().splitlines()) == 1


def test_a_dismissed_finding_stays_away_from_a_fresh_review_that_is_saved(judged, project, prompts):
    judged.wait_lens("reviewed")
    judged.keys("gg")
    judged.lua("vim.lsp.codelens.run()")
    judged.wait_message("reviewed: no places to list")

    judged.open(HOLDS_DESIGN, at="three days")
    answer(judged, "Dismiss this finding")
    judged.keys("gra")
    wait_for(lambda: not judged.diagnostics("contradiction"), judged.messages)

    judged.keys(":Specloom judge --refresh --save<CR>")
    assert command_model.MESSAGE not in judged.wait_text(command_model.DOUBT, "specloom://judge")
    assert ["unclaimed book" in prompt for prompt in prompts.read_text().splitlines()] == [True, True]
    assert any(command_model.DOUBT in path.read_text() for path in (project / ".specloom").rglob("*.json"))
    judged.open(HOLDS_PRD)
    assert judged.wait_diagnostic(command_model.DOUBT_RULE)["severity"] == judged.lua("vim.diagnostic.severity.HINT")


def test_a_forbidden_import_is_underlined_before_it_is_saved(nvim):
    nvim.open(SOURCE)
    nvim.keys("Ofrom library.web import routes<Esc>")
    assert nvim.wait_diagnostic("forbidden-import")["lnum"] == 0
    nvim.keys(":Specloom arch<CR>")
    nvim.wait_message("arch: NON-CONFORMANT")


def test_a_project_without_specs_starts_no_server_for_its_code(tmp_path, env):
    (tmp_path / "plain").mkdir()
    with neovim.start(tmp_path / "plain", tmp_path, env) as nvim:
        nvim.lua("vim.cmd.edit('main.py')")
        nvim.open("notes.md")
        assert nvim.lua("#vim.lsp.get_clients({ bufnr = vim.fn.bufnr('main.py') })") == 0


def test_health_names_the_server_and_its_workspace(nvim, project):
    nvim.open(PRD)
    nvim.keys(":checkhealth specloom<CR>")
    report = nvim.wait_text("Log:")
    assert "OK specloom 0." in report
    assert f"Running in {project}" in report
    assert "ERROR" not in report


def test_health_says_how_to_install_a_missing_server_from_the_checkout(project, tmp_path, env):
    init = "vim.lsp.config('specloom', { cmd = { 'no-such-specloom', 'serve' } })"
    with neovim.start(project, tmp_path, env, plugin=REPOSITORY / "editors/nvim", init=init) as nvim:
        nvim.keys(":checkhealth specloom<CR>")
        assert f"uv tool install '{REPOSITORY}'" in nvim.wait_text("`no-such-specloom` was not found")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("chek", 'Unknown command "chek"'),
        ("review --force", 'review does not take "--force"'),
        ("judge this", 'judge does not take "this"'),
        ("check", "No server is running"),
    ],
)
def test_a_command_that_cannot_run_says_why(nvim, arguments, message):
    nvim.keys(f":Specloom {arguments}<CR>")
    nvim.wait_message(message)


def test_every_subcommand_completes_and_has_help(nvim):
    names = nvim.lua("vim.fn.getcompletion('Specloom ', 'cmdline')")
    assert nvim.lua("vim.fn.getcompletion('Specloom arch --a', 'cmdline')") == ["--allow-draft"]
    assert len(names) == 9
    for name in names:
        nvim.lua(f"vim.cmd.help(':Specloom-{name}')")
        assert f"*:Specloom-{name}*" in nvim.lua("vim.fn.getline('.')")


@pytest.mark.parametrize("leave", ["<Esc>", "<C-c>"])
def test_a_finding_raised_in_a_hidden_buffer_while_typing_is_drawn(nvim, leave):
    nvim.open("docs/specs/holds/tasks.md")
    tasks = nvim.lua("vim.api.nvim_get_current_buf()")
    nvim.open(HOLDS_PRD, at="FR-022")
    assert not nvim.underlined(tasks)
    nvim.keys("$F2s9")
    nvim.wait(f"#vim.diagnostic.get({tasks}) > 0")
    nvim.keys(f"{leave}:buffer {tasks}<CR>")
    wait_for(lambda: "FR-022" in nvim.underlined(tasks), "the underline")
