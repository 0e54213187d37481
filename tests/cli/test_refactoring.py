"""`rename`, `renumber` and `show`."""

import pytest

BUNDLES = """
    === specs/001-oven/spec.md
    ## Requirements
    - **FR-001**: The oven MUST preheat the stone
    - **FR-004**: The oven MUST vent steam
    === specs/001-oven/tasks.md
    - [x] T002 Preheat (FR-001)
    - [ ] T005 Vent (FR-004)
    === specs/001-oven/checklists/steam.md
    - [ ] Is FR-004 clear?
    === specs/002-mixer/spec.md
    ## Requirements
    - **FR-001**: The mixer MUST knead, unlike spec 001 FR-004
    === src/stone.py
    # FR-001
"""
SPEC, TASKS, CHECKLIST = (f"specs/001-oven/{name}.md" for name in ("spec", "tasks", "checklists/steam"))
MIXER = "specs/002-mixer/spec.md"


@pytest.fixture(autouse=True)
def bundles(project):
    project.write(BUNDLES).put(".git/HEAD", "")


def test_rename_writes_every_file_also_from_inside_the_bundle(project):
    before = {name: project.read(name) for name in (SPEC, TASKS, CHECKLIST, MIXER)}
    done = project.run("rename", "fr-4", "7", cwd="specs/001-oven")
    assert (done.returncode, "4 edits in 4 files" in done.stdout) == (0, True), done.stderr
    assert {name: project.read(name) for name in before} == {
        n: t.replace("FR-004", "FR-007") for n, t in before.items()
    }


def test_rename_lists_what_it_left(project):
    assert "src/stone.py:1: FR-001 may be of 002-mixer" in project.run("rename", "FR-001", "9", SPEC, "--diff").stderr
    report = project.json("rename", "FR-001", "FR-009", "specs/001-oven")
    assert (report["written"], report["files"]) == (True, [SPEC, TASKS])
    assert report["edits"][0] == {"file": SPEC, "line": 2, "column": 5, "old": "FR-001", "new": "FR-009"}
    assert [(each["file"], each["text"], each["edits"][0]["new"]) for each in report["left"]] == [
        ("src/stone.py", "FR-001", "FR-009")
    ]
    assert project.read("src/stone.py") == "# FR-001\n"


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["rename", "FR-001", "FR-009"], "defined in specs/001-oven and specs/002-mixer. Add the PATH"),
        (["show", "FR-001"], "Add the PATH"),
        (["show", "FR-404"], "FR-404 is not defined in"),
        (["show", ""], "is not defined in"),
        (["rename", "FR-004", "FR-001"], "FR-001 already exists"),
        (["rename", "FR-004", "FR-009", "nowhere"], "No spec found for nowhere"),
        (["renumber", "--series", "SC"], "There is no series SC. The bundles have FR requirements and T tasks"),
    ],
)
def test_what_cannot_be_done_says_why_and_writes_nothing(project, arguments, complaint):
    before = project.read(SPEC)
    done = project.run(*arguments)
    assert (done.returncode, project.read(SPEC)) == (2, before)
    assert complaint in done.stderr


def test_renumber_takes_every_series_or_one(project):
    before = project.read(TASKS)
    shown = project.run("renumber", "--diff").stdout
    assert shown.startswith("--- a/") and "+- [ ] T002 Vent (FR-002)" in shown
    assert project.json("renumber", "--diff")["written"] is False
    assert project.read(TASKS) == before
    project.run("renumber", "specs/001-oven", "--series", "tasks")
    assert project.read(TASKS) == "- [x] T001 Preheat (FR-001)\n- [ ] T002 Vent (FR-004)\n"
    project.run("renumber")
    assert project.read(CHECKLIST) == "- [ ] Is FR-002 clear?\n"
    assert project.run("renumber").stdout == "Nothing to change\n"


def test_show_gives_what_the_hover_does(project):
    shown = project.run("show", "FR-004").stdout
    assert all(each in shown for each in (f"{SPEC}:3", "MUST vent steam", "T005 Vent", f"{CHECKLIST}:1"))
    card = project.json("show", "T002")
    assert (card["state"], [(each["id"], each["basis"]) for each in card["traces_to"]]) == (
        "done",
        [("FR-001", "cited")],
    )


def test_a_number_that_a_task_and_a_requirement_share_needs_its_word(project):
    project.put(".kiro/specs/a/requirements.md", "### Requirement 1\n\n1. WHEN hot THEN it SHALL beep\n")
    project.put(".kiro/specs/a/tasks.md", "- [ ] 1. Beep\n  - _Requirements: 1.1_\n")
    assert "may mean Requirement 1 at" in project.run("show", "1").stderr
    assert project.json("show", "task 1")["kind"] == "task"
    assert project.json("show", "1", ".kiro/specs/a/requirements.md")["kind"] == "requirement-group"
