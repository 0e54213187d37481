"""Changes that reach the server from outside the buffers."""

import shutil
import subprocess

from lsprotocol import types

from tests.ide.specs import KILN, PRD, TASKS
from tests.lsp.profiles import EDITORS

BROKEN = KILN.replace("(FR-002)", "(FR-020)")


def has(editor, name, code="unknown-reference"):
    return lambda: editor.shown(name, code)


def lacks(editor, name, code="unknown-reference"):
    return lambda: not editor.shown(name, code)


async def test_writes_new_folders_renames_and_deletions_are_noticed_with_no_help(project, launch):
    editor = await launch(EDITORS["neovim"])
    await editor.settle()
    project.write(BROKEN)
    await editor.until(has(editor, TASKS))
    project.write(KILN)
    await editor.until(lacks(editor, TASKS))
    shutil.rmtree(project.root / "docs")
    project.write(BROKEN)
    await editor.until(has(editor, TASKS))
    project.write(KILN)  # In a folder that took the place of a watched one.
    await editor.until(lacks(editor, TASKS))
    project.write(BROKEN)
    (project.root / "docs/specs/kiln").rename(project.root / "docs/specs/oven")
    moved = TASKS.replace("kiln", "oven")
    await editor.until(lambda: has(editor, moved)() and not editor.shown(TASKS))
    shutil.rmtree(project.root / "docs")
    await editor.until(lambda: not editor.shown(moved))


async def test_what_the_editor_reports_takes_effect_at_once(project, launch):
    project.write(KILN)
    editor = await launch()
    await editor.settle()
    project.write(BROKEN)
    change = types.FileEvent(editor.uri(TASKS), types.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([change]))
    assert await editor.flagged(TASKS, "unknown-reference") == ["FR-020"]


async def test_a_file_that_a_task_names_may_arrive_deep_in_new_folders(project, launch):
    project.write(KILN.replace("`src/log.py`", "`src/heat/store/sink.py`"))
    editor = await launch()
    assert await editor.flagged(TASKS, "missing-path") == ["src/heat/store/sink.py"]
    project.put("src/heat/store/sink.py", "")
    await editor.until(lacks(editor, TASKS, "missing-path"))


async def test_a_bundle_outside_every_root_is_checked_and_watched_while_open(project, launch):
    project.write(KILN)
    editor = await launch(roots=[])
    editor.open(TASKS)
    await editor.settle()
    project.put(PRD, project.read(PRD).replace("FR-002", "FR-008"))
    await editor.until(has(editor, TASKS))
    editor.close(TASKS)
    await editor.until(lambda: not editor.shown(TASKS) and not editor.shown(PRD))


async def test_a_commit_keeps_a_stale_link_and_since_narrows_it(project, launch):
    project.write(KILN).commit()
    project.put(PRD, project.read(PRD).replace("log its heat every minute", "send its humidity each hour"))
    editor = await launch()
    await editor.until(has(editor, TASKS, "stale-link"))
    assert "```diff" in await editor.hover(PRD, "FR-001")
    project.commit()
    await editor.until(lambda: any(" changed in " in each.message for each in editor.shown(TASKS, "stale-link")))
    settings = {"specloom": {"since": "main"}}
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))
    await editor.until(lacks(editor, TASKS, "stale-link"))


async def test_a_branch_switch_leaves_no_stale_diagnostic(project, launch):
    def write(fixture, numbers):
        for number in numbers:
            project.write(fixture.replace("specs/kiln", f"specs/kiln{number}"))

    def git(*arguments):
        subprocess.run(["git", *arguments], cwd=project.root, check=True, capture_output=True)

    def flagged():
        return {n for n in range(60) if editor.shown(TASKS.replace("kiln", f"kiln{n}"), "unknown-reference")}

    write(BROKEN, range(40))
    project.commit()
    git("switch", "-c", "other")
    shutil.rmtree(project.root / "docs")
    write(KILN, range(10, 40))
    write(BROKEN, range(40, 60))
    project.commit()
    editor = await launch()
    for branch, expected in [("other", range(40, 60)), ("main", range(40)), ("other", range(40, 60))]:
        git("switch", branch)
        await editor.until(lambda expected=expected: flagged() == set(expected))
    kinds = [each.value["kind"] for each in editor.progress]
    assert kinds[0] == "begin"
    await editor.until(lambda: editor.progress[-1].value["kind"] == "end")


async def test_workspace_folders_come_and_go(project, launch):
    project.write(BROKEN.replace("=== ", "=== two/") + "=== one/README.md\nHello\n")
    editor = await launch(roots=["one"])
    folder = [types.WorkspaceFolder(editor.uri("two"), "two")]
    assert await editor.flagged(f"two/{TASKS}", "unknown-reference") == []
    for event, expected in [((folder, []), ["FR-020"]), (([], folder), [])]:
        change = types.DidChangeWorkspaceFoldersParams(types.WorkspaceFoldersChangeEvent(*event))
        editor.client.workspace_did_change_workspace_folders(change)
        assert await editor.flagged(f"two/{TASKS}", "unknown-reference") == expected


async def test_settings_change_without_a_restart_and_a_bad_one_is_named(project, launch):
    project.write(KILN)
    editor = await launch(settings={"codeLens": False, "inlayHints": "yes"})
    assert not await editor.ask("codeLens", PRD)
    assert editor.messages == ["The setting specloom.inlayHints must be true or false, so its default is used."]
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams({"specloom": {}}))
    assert len(await editor.ask("codeLens", PRD)) == 3
    assert "lenses" in editor.refreshes


async def test_status_and_lenses_follow_a_ticked_box_in_another_file(project, launch):
    project.write(KILN)
    editor = await launch()
    editor.open(PRD)
    editor.open(TASKS)
    await editor.settle()
    before = len(editor.statuses)
    editor.replace(TASKS, "[ ] Task #2", "[x] Task #2")
    await editor.settle()
    assert [(each.bundles, each.indexing) for each in editor.statuses[before:]] == [(1, False)]
    assert editor.refreshes == ["lenses", "hints"]
