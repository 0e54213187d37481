"""A document that is a symbolic link follows the file that it leads to."""

import os

import pytest

PRD, TASKS = "docs/specs/ferry/prd.md", "docs/specs/ferry/tasks.md"
TARGET, OTHER = "kept/list.md", "kept/other.md"
RIGHT = "- [ ] T001 Sell a ticket (FR-001)\n- [ ] T002 Refund a ticket (FR-002)\n"
WRONG = RIGHT + "- [ ] T003 Print a ticket (FR-009)\n"


def point(link, target):
    """In one step, as `ln -sfn` does."""
    (new := link.with_name("new")).symlink_to(target)
    os.replace(new, link)


@pytest.fixture
def ferry(project):
    project.put(PRD, "- **FR-001**: A passenger can buy a ticket.\n- **FR-002**: A passenger can return a ticket.\n")
    project.put(".gitignore", "kept/\n")  # So that only the link leads the server there.
    project.put(TARGET, RIGHT)
    project.put(OTHER, WRONG)
    (project.root / TASKS).symlink_to(f"../../../{TARGET}")
    return project


async def started(project, launch, root=None, **keywords):
    root = root or project.root
    editor = await launch(roots=[root.as_uri()], **keywords)
    editor.uris |= {name: (root / name).as_uri() for name in (PRD, TASKS, TARGET)}
    await editor.settle()
    return editor


async def test_a_change_to_the_target_on_disk_is_checked(ferry, launch):
    editor = await started(ferry, launch)
    ferry.put(TARGET, WRONG)
    await editor.until(lambda: editor.shown(TASKS, "unknown-reference"))
    (ferry.root / TARGET).unlink()
    await editor.until(lambda: not editor.shown(TASKS, "unknown-reference"))
    ferry.put(TARGET, WRONG)
    await editor.until(lambda: editor.shown(TASKS, "unknown-reference"))


@pytest.mark.parametrize("through_link", [False, True])
async def test_unsaved_text_of_the_target_is_checked_until_it_is_closed(ferry, launch, through_link):
    (door := ferry.root.parent / "door").symlink_to(ferry.root)
    editor = await started(ferry, launch, door if through_link else None)
    editor.open(TARGET)
    await editor.settle()
    editor.set_text(TARGET, WRONG)
    await editor.settle()
    assert [each.range.start.line for each in editor.shown(TASKS, "unknown-reference")] == [2]
    editor.close(TARGET)
    assert await editor.flagged(TASKS, "unknown-reference") == []


async def test_an_edit_goes_to_the_buffer_that_it_was_worked_out_on(ferry, launch):
    editor = await started(ferry, launch)
    editor.open(PRD)
    editor.open(TARGET, text := "# 🚢\n\n" + RIGHT.replace("Sell", "🎫 Sell"))
    editor.apply(await editor.ask("rename", PRD, "FR-001", new_name="FR-005"))
    assert editor.text(TARGET) == text.replace("FR-001", "FR-005")
    assert TASKS not in editor.texts


async def test_an_open_target_counts_as_an_open_file_of_the_bundle(ferry, launch):
    editor = await started(ferry, launch, settings={"specloom": {"diagnostics": {"scope": "open"}}})
    editor.open(TARGET, WRONG)
    await editor.until(lambda: editor.shown(TASKS, "unknown-reference"))


async def test_a_link_that_is_pointed_elsewhere_follows_its_new_target(ferry, launch):
    editor = await started(ferry, launch)
    point(ferry.root / TASKS, ferry.root / OTHER)
    await editor.until(lambda: editor.shown(TASKS, "unknown-reference"))
    ferry.put(OTHER, RIGHT)
    await editor.until(lambda: not editor.shown(TASKS, "unknown-reference"))


async def test_a_link_on_the_way_is_followed_but_not_out_of_the_workspace(ferry, launch):
    (outside := ferry.root.parent / "outside.md").write_text(WRONG)
    (middle := ferry.root / "current").symlink_to(TARGET)
    point(ferry.root / TASKS, middle)
    editor = await started(ferry, launch)
    point(middle, outside)
    await editor.until(lambda: editor.shown(TASKS, "unreadable-file"))
    editor.open("../outside.md")
    await editor.settle()
    assert [each.code for each in editor.shown(TASKS)] == ["unreadable-file"]
    point(middle, OTHER)
    await editor.until(lambda: editor.shown(TASKS, "unknown-reference"))


async def test_opening_the_target_sends_the_links_findings_again_after_its_own(ferry, launch):
    ferry.put(TARGET, WRONG)
    editor = await started(ferry, launch)
    editor.published.clear()
    editor.open(TARGET)
    await editor.settle()
    assert [editor.name(each.uri) for each in editor.published] == [TARGET, TASKS]
