from specloom.ide.cursor import mention_at
from specloom.ide.hover import card_of
from tests.formats.loop.plans import NAME, in_task_2, write
from tests.ide.support import cursor, rename_at, text


def test_hover_describes_what_a_plan_cites(project):
    workspace, path = write(project).workspace(), project.path(NAME)

    def hover(needle):
        found = card_of(workspace, mention_at(workspace, cursor(workspace, path, needle, 1)))
        return found.item.title, {note.label: note.text for note in found.notes}

    assert hover("clarification 1") == ("Which format? Comma-separated rows.", {})
    assert hover("research finding 1") == ("Spreadsheets add a byte order mark.", {})
    assert hover("ADR-0004") == ("Use the csv module", {"Status": "proposed"})
    assert hover("doc-writer") == ("Writes the manual.", {"Tools": "Read, Edit", "Model": "small"})
    assert hover(" 2]") == ("Describe the columns", {"Agent": "doc-writer"})


def test_renaming_a_task_keeps_its_row_and_its_place_in_the_drawing(project):
    workspace, path = write(project, in_task_2("Depends on Task 1.")).workspace(), project.path(NAME)
    rename_at(workspace, path, "1 — Parse", "7")
    for wanted in ("### Task 7 —", "Depends on Task 7.", "| 7 | Parse", "[Task 7] →", "clarification 1"):
        assert wanted in text(workspace, path)
    assert workspace.findings_in(path) == []
