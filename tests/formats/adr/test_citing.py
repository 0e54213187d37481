"""A record as the rest of the project sees it."""

import subprocess

import pytest

from specloom.ide.completion import suggestions
from specloom.ide.cursor import mention_at
from specloom.ide.hover import card_of
from specloom.ide.hover_text import HoverText
from specloom.ide.navigation import references
from specloom.text import paths
from tests.ide.support import cursor

FERRY = """
    === docs/adr/0001-spreadsheet.md
    # ADR-0001: Use a spreadsheet

    **Status:** Superseded by [ADR-0002](0002-sqlite.md#adr-0002-use-sqlite)
    === docs/adr/0002-sqlite.md
    # ADR-0002: Use SQLite

    **Status:** Accepted

    ## Considered Options

    - SQLite
    - A lock

    ## Decision

    One file holds the timetable.
    === docs/adr/README.md
    - [0001](0001-spreadsheet.md)
    - [The database](./0002-sqlite.md)
    === specs/001-board/spec.md
    - **FR-001**: The board MUST read the timetable (ADR 2)
    === README.md
    See ADR-0001/0002, and billing-service ADR-0002.
    === src/board.py
    # One file, as ADR-0002 says.
    NAME = "ADR-0002"
    === deploy/values.yaml
    size: 1  # ADR-0002, in docs/adr/0002-sqlite.md
"""
SPEC = "specs/001-board/spec.md"


@pytest.fixture
def ferry(project):
    return project.write(FERRY)


@pytest.mark.parametrize(
    ("name", "needle"),
    [(SPEC, "ADR 2"), ("README.md", "0002"), ("src/board.py", "ADR-0002"), ("deploy/values.yaml", "ADR-0002")],
)
def test_hover_and_references_work_from_any_file(ferry, name, needle):
    workspace = ferry.workspace()
    mention = mention_at(workspace, cursor(workspace, ferry.path(name), needle))
    shown = HoverText(plain=True).of_card(card_of(workspace, mention))
    assert shown.index("Accepted") < shown.index("One file holds the timetable.") < shown.index("- A lock")
    found = [paths.relative(each.path, ferry.root) for each in references(workspace, mention, with_definition=False)]
    others = ["docs/adr/0001-spreadsheet.md", "docs/adr/README.md", SPEC]
    assert found == ["README.md", "deploy/values.yaml", *others, "src/board.py", "src/board.py"]


def test_another_repositorys_record_has_no_hover(ferry):
    workspace = ferry.workspace()
    assert mention_at(workspace, cursor(workspace, ferry.path("README.md"), "ADR-0002")) is None


def test_completion_offers_the_records_in_force(ferry):
    ferry.put(SPEC, "- **FR-001**: It MUST keep to ADR-\n")
    workspace = ferry.workspace()
    offered = suggestions(workspace, cursor(workspace, ferry.path(SPEC), "ADR-", 4), asked=False)
    assert [each.text for each in offered] == ["ADR-0002"]


@pytest.mark.parametrize(
    ("line", "is_reported"),
    [
        ("- [ ] T001 Read the sheet (ADR-0001)", True),
        ("- [ ] T001 Read [the sheet](../../docs/adr/0001-spreadsheet.md)", True),
        ("- [x] T001 Read the sheet (ADR-0001)", False),
        ("- [ ] T001 Move from ADR-0001 to ADR-0002", False),
        ("- [ ] T001 Remove what the superseded ADR-0001 left", False),
    ],
)
def test_open_work_that_relies_on_a_superseded_record(ferry, line, is_reported):
    ferry.put("specs/001-board/tasks.md", f"{line}\n- [ ] T002 Draw\n- [ ] T003 Print\n")
    expected = ["ADR-0001 is superseded by ADR-0002"] if is_reported else []
    assert [each.message for each in ferry.findings("superseded-record")] == expected


def test_a_design_with_records_of_its_own_means_those(ferry):
    ferry.put("specs/001-board/plan.md", "# Plan\n\n### ADR-1: Draw in SVG\n\nIt scales.\n\n## Notes\n\nSee ADR-1.\n")
    assert ferry.findings("superseded-record") == []


def test_rename_moves_the_file_and_rewrites_what_is_certain(ferry):
    report = ferry.json("rename", "ADR-2", "12")
    assert report["moves"] == [{"old": "docs/adr/0002-sqlite.md", "new": "docs/adr/0012-sqlite.md"}]
    assert not (ferry.root / "docs/adr/0002-sqlite.md").exists()
    assert ferry.read("docs/adr/0012-sqlite.md").startswith("# ADR-0012: Use SQLite")
    assert "[ADR-0012](0012-sqlite.md#adr-0012-use-sqlite)" in ferry.read("docs/adr/0001-spreadsheet.md")
    assert "[The database](./0012-sqlite.md)" in ferry.read("docs/adr/README.md")
    assert "(ADR 12)" in ferry.read(SPEC)
    assert ferry.read("README.md") == "See ADR-0001/0012, and billing-service ADR-0002.\n"
    assert ferry.read("src/board.py") == '# One file, as ADR-0012 says.\nNAME = "ADR-0002"\n'
    assert ferry.read("deploy/values.yaml") == "size: 1  # ADR-0012, in docs/adr/0012-sqlite.md\n"
    assert [each["reason"] for each in report["left"]] == ["may be of another repository", "is not in a comment"]
    assert ferry.findings() == []


def test_the_diff_of_a_rename_applies(ferry):
    ferry.put("docs/adr/0003-plain.md", "# A title with no number\n")
    ferry.commit()
    for old, new in (("ADR-2", "12"), ("ADR-3", "13")):
        patch = ferry.run("rename", old, new, "--diff").stdout
        subprocess.run(["git", "apply"], cwd=ferry.root, input=patch.encode(), check=True)
    assert {"0012-sqlite.md", "0013-plain.md"} < {each.name for each in (ferry.root / "docs/adr").iterdir()}
    assert ferry.findings("broken-link") == []


def test_renaming_one_of_two_with_a_number_leaves_the_bare_mentions(ferry):
    ferry.put("docs/adr/0002-queues.md", "# ADR-0002: Use queues\n\nStatus: Accepted\n")
    ferry.put("docs/notes.md", "[ADR-0002](adr/0002-queues.md) and [ADR-0002](adr/0002-sqlite.md)\n")
    report = ferry.json("rename", "ADR-0002", "ADR-0003", "docs/adr/0002-queues.md")
    assert ferry.read("docs/notes.md") == "[ADR-0003](adr/0003-queues.md) and [ADR-0002](adr/0002-sqlite.md)\n"
    assert "(ADR 2)" in ferry.read(SPEC)
    assert "may mean the other record of that number" in {each["reason"] for each in report["left"]}
    assert ferry.findings("duplicate-id") == []


def test_a_rename_leaves_another_logs_file_of_the_same_name(ferry):
    ferry.put("packages/desk/docs/adr/0002-sqlite.md", "# ADR-0002: Use SQLite\n")
    ferry.put("packages/desk/README.md", text := "ADR-0002 is [here](docs/adr/0002-sqlite.md).\n")
    ferry.json("rename", "ADR-2", "12", "docs/adr")
    assert ferry.read("packages/desk/README.md") == text


@pytest.mark.parametrize(
    ("new", "cause"), [("ADR-1", "0001-spreadsheet.md already has that number"), ("FR-7", "such as ADR-0042")]
)
def test_a_rename_that_cannot_be_right_changes_nothing(ferry, new, cause):
    done = ferry.run("rename", "ADR-2", new)
    assert (done.returncode, cause in done.stderr) == (2, True)
    assert "(ADR 2)" in ferry.read(SPEC)


def test_a_move_that_fails_takes_the_edits_back(ferry):
    ferry.put("specloom.toml", 'exclude = ["0012-sqlite.md"]\n')
    ferry.put("docs/adr/0012-sqlite.md", "Someone else's.\n")
    done = ferry.run("rename", "ADR-2", "12")
    assert (done.returncode, "0012-sqlite.md is in the way" in done.stderr) == (2, True)
    assert ("(ADR 2)" in ferry.read(SPEC), ferry.read("docs/adr/0012-sqlite.md")) == (True, "Someone else's.\n")


@pytest.mark.parametrize(
    "line",
    [
        "As in the Cosmos SDK ADR-0002.",
        "It is Backstage's ADR002.",
        "See [ADR 2][theirs].",
        "The branch feat/ADR-0002-pg has it.",
        "The desk has ADR-0002 for that.",
    ],
)
def test_a_rename_lists_what_may_be_anothers(ferry, line):
    ferry.put("packages/desk/docs/adr/0002-paper.md", "# Use paper\n")
    ferry.put("NOTES.md", line)
    left = ferry.json("rename", "ADR-2", "12", "docs/adr")["left"]
    assert (ferry.read("NOTES.md"), left[0]["file"]) == (line, "NOTES.md")


def test_a_rename_must_not_capture_another_logs_citation(ferry):
    ferry.put("packages/desk/docs/adr/0001-paper.md", "# Use paper\n")
    ferry.put("packages/desk/desk.py", "# The timetable is in one file: ADR-0002\n")
    done = ferry.run("rename", "ADR-1", "2", "packages/desk/docs/adr")
    assert "packages/desk/desk.py:1 cites that number in another log" in done.stderr


def test_a_rename_follows_bare_numbers_and_leaves_a_title_that_only_opens_with_one(ferry):
    ferry.put("docs/adr/0003-pages.md", "---\nid: 0003\n---\n# 404 pages are static\n")
    ferry.put("docs/adr/0004-more.md", "---\nsupersedes: [3]\n---\n# More\n")
    ferry.put("docs/adr/README.md", "| # | Title |\n|---|---|\n| 0003 | [Pages](0003-pages.md) |\n")
    ferry.json("rename", "ADR-3", "13")
    assert ferry.read("docs/adr/0013-pages.md") == "---\nid: 0013\n---\n# 404 pages are static\n"
    assert "[13]" in ferry.read("docs/adr/0004-more.md")
    assert "| 0013 | [Pages](0013-pages.md) |" in ferry.read("docs/adr/README.md")
