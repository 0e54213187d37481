"""A gate that the editor runs must not undo a save."""

import pytest
from pygls.exceptions import JsonRpcException

from tests.formats.openspec import plans as review
from tests.formats.openspec import samples as openspec
from tests.lsp.profiles import PLAIN


async def test_an_editor_that_takes_no_edits_has_its_file_written_only_while_the_disk_agrees(project, launch):
    review.plan(project)
    editor = await launch(PLAIN)
    await editor.command("review", openspec.TASKS, save=True)
    editor.open(review.SAVED)
    editor.open(openspec.TASKS)
    editor.replace(openspec.TASKS, "src/kiln.py", "src/gone.py")
    await editor.command("review", openspec.TASKS, save=True)
    assert "gone.py" in project.read(review.SAVED)
    project.put(review.SAVED, theirs := project.read(review.SAVED) + "\nTheir remark.\n")
    with pytest.raises(JsonRpcException, match="differs from the disk"):
        await editor.command("review", openspec.TASKS, save=True)
    assert project.read(review.SAVED) == theirs
