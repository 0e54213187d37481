"""What a hover shows for a ticked task."""

import subprocess

from specloom.ide.cursor import mention_at
from specloom.ide.hover import card_of
from tests.formats.audit.feature import built
from tests.ide.support import cursor

TASKS = "specs/001-kiln/tasks.md"
KILN = f"""
=== specs/001-kiln/spec.md
## Requirements
- **FR-001**: The kiln MUST open its flap.
=== {TASKS}
- [x] T001 Create `FlapDriver` with `open_flap()` on `ServoKit` and TypeScript in src/vent.py and src/mail.py (FR-001)
- [x] T002 Write src/door.py, src/shelf.py and src/glaze.py, and delete src/old.py
- [ ] T003 Create `ShelfPlanner` in src/vent.py (FR-001)
=== src/vent.py
from servokit import ServoKit
class FlapDriver: ...  # FR-001
=== src/mail.py
=== far/tests/test_air.py
def test_flap(): ...  # FR-001
"""


def evidence(workspace, path, needle):
    card = card_of(workspace, mention_at(workspace, cursor(workspace, path, needle, 1)))
    return {note.label: [*(label for label, _ in note.places), *note.text.splitlines()] for note in card.notes}


def test_files_symbols_and_tests(project):
    workspace = project.write(KILN).workspace()
    assert evidence(workspace, project.path(TASKS), "T001") == {
        "Files": ["src/vent.py"],
        "Empty files": ["src/mail.py"],
        "Symbols": ["FlapDriver in src/vent.py:2"],
        "Symbols that are nowhere in the code": ["- `open_flap`"],
        "Symbols with no definition found": ["ServoKit, named in src/vent.py:1"],
        "Tests that cite its requirements": ["far/tests/test_air.py:1 (FR-001)"],
    }
    assert evidence(workspace, project.path(TASKS), "T003") == {}
    assert "FlapDriver in src/vent.py:2" in project.run("show", "T001").stdout


def test_files_that_are_not_there(project):
    project.put("src/door.py", "IS_SHUT = True\n")
    project.put("src/shelf.py", "HEIGHT = 3\n")
    project.write(KILN).commit()
    subprocess.run(["git", "mv", "src/door.py", "src/hatch.py"], cwd=project.root, check=True)
    (project.root / "src/shelf.py").unlink()
    project.commit()
    assert evidence(project.workspace(), project.path(TASKS), "T002") == {
        "Moved files": ["src/door.py → src/hatch.py"],
        "Missing files that git once held": ["- `src/shelf.py`"],
        "Missing files": ["- `src/glaze.py`"],
        "Removed, as it says": ["- `src/old.py`"],
    }


def test_an_editor_reads_only_near_files_of_a_large_project_and_says_so(project, monkeypatch):
    monkeypatch.setattr("specloom.ide.evidence._MOST_FILES", 3)
    project.put("far/air.py", "def open_flap(): ...\n")
    workspace = project.write(KILN).workspace()
    assert "open_flap in far/air.py:1" in evidence(workspace, project.path(TASKS), "T001")["Symbols"]
    workspace.disk.store.errands.are_put_off = True
    shown = evidence(workspace, project.path(TASKS), "T001")
    assert shown["Symbols that are not near its files"] == ["- `open_flap`"]
    assert shown["Tests near its work that cite its requirements"] == ["None."]


def test_a_format_with_its_own_reading_of_paths(project):
    shown = evidence(built(project).workspace(), project.path("rota/micro-specs/MS-01.md"), "MS-01")
    assert shown["Files"] == ["src/core/shift.py"]


def test_among_many_tests_an_editor_reads_those_that_name_the_feature(project, monkeypatch):
    monkeypatch.setattr("specloom.ide.evidence._MOST_TESTS", 1)
    project.put("far/tests/test_heat.py", "# Feature: 001-kiln\ndef test_heat(): ...  # FR-001\n")
    workspace = project.write(KILN).workspace()
    workspace.disk.store.errands.are_put_off = True
    shown = evidence(workspace, project.path(TASKS), "T001")
    assert shown["Tests near its work that cite its requirements"] == ["far/tests/test_heat.py:2 (FR-001)"]
