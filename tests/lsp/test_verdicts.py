"""A verdict's places, underlines, saved files and advice, as any editor gets them."""

import re

import pytest
from pygls.exceptions import JsonRpcException

from tests.formats.arch.specs import ARROWS, SPEC, shop, spec
from tests.formats.audit.feature import BOUNDARIES, REPORT, built, start_branch
from tests.formats.openspec import plans as review
from tests.formats.openspec.samples import TASKS

PRICE, IMPORT = "src/shop/rules/price.py", "from shop.store import rows"
BAN = ARROWS + "\n\n`rules` must not import `store`."
PLAN = "plans/tide.md"
LOOP_PLAN = """\
# Tide — Loop Plan

**Loop skill:** loop-plan v1

## Drift check

Not run yet.

## Plan

### Task 1 — Read the tide table

Create `src/tide.py`.
"""
GONE = "1.1 Update `src/gone.py` to log heat"
FLAG = re.compile(r"(?<![\w-])--[a-z]")


def places(editor, answer):
    """Each place's words in the report, its file, and the text of its line."""
    lines, found = answer["report"].split("\n"), []
    for each in answer["places"]:
        words = lines[each["report_line"] - 1][each["report_column"] - 1 : each["report_end_column"] - 1]
        name = editor.name(each["uri"])
        found.append((words, name, editor.text(name).split("\n")[each["line"] - 1]))
    assert re.findall(r'<a href="#" data-place="(\d+)">', answer["html"]) == [str(n) for n in range(len(found))]
    return found


@pytest.fixture
def silenced(project):
    """A blocker that only the gate reports, since a comment hides it from a check."""
    review.plan(project, review.tasks("<!-- specloom: ignore absent-path -->\n", review.task(GONE)))
    return project


@pytest.fixture
def draft(project):
    """A forbidden import that only the gate reports, since the spec is a draft."""
    shop(project, spec(BAN, status="Draft"), rules__price=f"{IMPORT}\n")
    return project


async def test_a_review_names_its_lines_and_reads_as_on_the_command_line(silenced, launch):
    editor = await launch()
    answer = await editor.command("review", TASKS)
    assert (f"{TASKS}:2", TASKS, f"- [ ] {GONE}") in places(editor, answer)
    assert answer["report"] + "\n" == silenced.run("review", TASKS).stdout
    assert answer["saved"] == []


async def test_a_saved_drift_check_names_its_files_and_the_lines_as_they_are_after_it(project, launch):
    project.put(PLAN, LOOP_PLAN)
    editor = await launch()
    answer = await editor.command("drift", PLAN, save=True)
    assert [editor.name(each["uri"]) for each in answer["saved"]] == [PLAN, "plans/tide.state.json"]
    assert "### Task 1 — Read the tide table" in [line for _, _, line in places(editor, answer)]
    assert "\0" not in project.read(PLAN)


async def test_an_architecture_report_leads_to_the_code_and_to_the_rule(draft, launch):
    editor = await launch()
    found = places(editor, await editor.command("arch", PRICE, allowDraft=True))
    assert (f"`{PRICE}:1`", PRICE, IMPORT) in found
    assert (SPEC, "`rules` must not import `store`.") in [each[1:] for each in found]
    assert {name for _, name, _ in found} == {PRICE, SPEC}


async def test_an_audit_leads_from_its_tables_and_findings(project, launch):
    built(project).write(BOUNDARIES + "=== src/core/shift.py\nimport web.page")
    editor = await launch()
    await editor.command("audit", "rota/spec.md", group="1", save=True)
    answer = await editor.command("audit", "rota/spec.md", group="1")
    found = places(editor, answer)
    assert ("`src/core/shift.py:1`", "src/core/shift.py", "import web.page") in found
    assert ("FR-001: A shift has a nurse.", "rota/spec.md", "- **FR-001:** A shift has a nurse.") in found
    assert any(each[:2] == ("A1-001", REPORT) and "A1-001" in each[2] for each in found)
    cited = re.findall(r"[\w/]+\.(?:md|py):\d+", answer["report"])
    assert cited == [words.strip("`") for words, _, _ in found if re.search(r":\d+`?$", words)]


async def test_a_repositorys_text_makes_no_link(project, launch):
    title = "[a](other.md) <a data-place=0>b</a> ![c](d.png) <me@example.invalid> other.md:1"
    project.put("plans/other.md", "# Other\n")
    project.put(PLAN, LOOP_PLAN + f"\n```python\nraise NotImplementedError  # TODO ` {title}\n```\n")
    editor = await launch()
    answer = await editor.command("drift", PLAN, override=title)
    assert "&lt;a data-place=0&gt;" in answer["html"]
    assert set(re.findall(r"<(\w+)", answer["html"])) <= {"h2", "ul", "li", "p", "br", "code", "a"}
    assert answer["html"].count("<a ") == len(answer["places"])
    assert {name for _, name, _ in places(editor, answer)} == {PLAN}


async def test_what_only_the_gate_rejects_is_underlined_follows_edits_and_goes_when_mended(silenced, launch):
    editor = await launch()
    assert await editor.flagged(TASKS, "absent-path") == []
    await editor.command("review", TASKS)
    editor.open(TASKS)
    assert await editor.flagged(TASKS, "absent-path") == ["src/gone.py"]
    assert "The review gate rejects this" in editor.shown(TASKS, "absent-path")[0].message

    editor.replace(TASKS, "- [ ] 1.1", "\n\n- [ ] 1.1")
    assert await editor.flagged(TASKS, "absent-path") in ([], ["src/gone.py"])
    await editor.until(lambda: [each.range.start.line for each in editor.shown(TASKS, "absent-path")] == [3])

    editor.replace(TASKS, "src/gone.py", "src/kiln.py")
    assert await editor.flagged(TASKS, "absent-path") == []


async def test_it_goes_when_the_mend_is_in_another_file(silenced, launch):
    editor = await launch()
    await editor.command("review", TASKS)
    assert await editor.flagged(TASKS, "absent-path")
    silenced.put("src/gone.py", "")
    await editor.until(lambda: not editor.shown(TASKS, "absent-path"))


async def test_it_goes_with_an_override_and_a_saving_run_is_not_repeated(silenced, launch):
    editor = await launch()
    editor.open(TASKS)
    await editor.command("review", TASKS, save=True)
    saved = silenced.read(review.SAVED)
    editor.replace(TASKS, "src/gone.py", "src/lost.py")
    await editor.until(lambda: any("lost.py" in each.message for each in editor.shown(TASKS, "absent-path")))
    assert silenced.read(review.SAVED) == saved
    await editor.command("review", TASKS, override="It comes with the next merge")
    assert await editor.flagged(TASKS, "absent-path") == []


async def test_a_finding_that_a_check_has_too_is_underlined_once(project, launch):
    review.plan(project, review.tasks(review.task(GONE)))
    editor = await launch()
    await editor.command("review", TASKS)
    assert await editor.flagged(TASKS, "absent-path") == ["src/gone.py"]


async def test_a_rejected_import_goes_when_the_spec_allows_it_and_keeps_to_the_scope(draft, launch):
    editor = await launch(settings={"specloom": {"diagnostics": {"scope": "open"}}})
    await editor.command("arch", PRICE, allowDraft=True)
    assert await editor.flagged(PRICE, "forbidden-import") == []
    editor.open(SPEC)
    assert await editor.flagged(PRICE, "forbidden-import") == [IMPORT]
    editor.replace(SPEC, "`rules` must not import `store`.", "")
    assert await editor.flagged(PRICE, "forbidden-import") == []


async def test_an_uncommitted_file_that_an_audit_rejects_is_marked_until_it_is_removed(project, launch):
    start_branch(built(project))
    project.put(stray := "src/core/stray.py", "LEFT = 1\n")
    editor = await launch()
    assert not await editor.flagged(stray, "unspecified-file")
    await editor.command("audit", "rota/spec.md", group="1")
    assert await editor.flagged(stray, "unspecified-file")
    (project.root / stray).unlink()
    await editor.until(lambda: not editor.shown(stray))


@pytest.mark.parametrize(
    ("command", "name", "arguments", "advice"),
    [
        ("arch", PRICE, {}, "check the draft anyway"),
        ("review", TASKS, {"override": " "}, "Say why the plan may go ahead."),
        ("review", "openspec/changes/archive/2030-01-01-old/tasks.md", {}, "Open a change that is not archived"),
    ],
)
async def test_a_refusal_gives_no_flag(draft, silenced, launch, command, name, arguments, advice):
    silenced.put("openspec/changes/archive/2030-01-01-old/tasks.md", review.task())
    editor = await launch()
    with pytest.raises(JsonRpcException, match=advice) as refusal:
        await editor.command(command, name, **arguments)
    assert not FLAG.search(refusal.value.message)


async def test_an_editor_gets_every_blocker_and_the_saved_review_keeps_its_form(project, launch):
    review.plan(
        project, review.tasks(*(review.task(f"1.{n} Update `src/gone{n}.py` to log heat") for n in range(1, 6)))
    )
    editor = await launch()
    report = (await editor.command("review", TASKS, save=True))["report"]
    assert report.count("Why it blocks") == 5
    assert not FLAG.search(report)
    assert "These are the first 3; --format json lists all." in project.read(review.SAVED)


async def test_a_reason_names_the_setting_in_an_editor_and_the_flag_in_the_saved_plan(project, launch):
    table = "\n## Orchestration design\n\n| Task | Agent |\n|---|---|\n| Task 1 | tide-reader |\n"
    project.put(PLAN, LOOP_PLAN + table)
    editor = await launch(settings={"specloom": {"plan": {"inventory": project.path("none.json")}}})
    report = (await editor.command("drift", PLAN, save=True))["report"]
    assert "specloom.plan.inventory" in report
    assert not FLAG.search(report)
    assert "with --inventory" in project.read(PLAN)


async def test_a_diagnostic_gives_no_flag(project, launch):
    review.plan(project, {"specloom.toml": 'baseline = "known.json"\n', "known.json": "["})
    editor = await launch()
    await editor.settle()
    [found] = editor.shown("known.json")
    assert found.message.endswith("write it again from the command line")


async def test_a_missing_model_and_a_rule_that_was_not_checked_give_no_flag(draft, launch):
    editor = await launch()
    reasons = [each["reason"] for each in (await editor.command("check"))["not_checked"]]
    assert any("allows drafts" in each for each in reasons)
    with pytest.raises(JsonRpcException, match="No language model is set up") as refusal:
        await editor.command("judge", SPEC)
    assert not FLAG.search(" ".join([*reasons, refusal.value.message]))
