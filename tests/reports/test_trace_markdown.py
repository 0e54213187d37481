import shutil

import pytest
from markdown_it import MarkdownIt

from tests.cli.branches import KILN, PRD, TASKS, branch, edit, git


def comment(project):
    done = project.run("trace", "--since", "main", "--format", "markdown")
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_comment_says_what_changed_what_that_touches_and_what_is_new_or_mended(project):
    edit(branch(project), PRD, "24 hours", "6 hours")
    edit(project, PRD, "See [", "- FR-003: The kiln beeps.\n\nSee [")
    edit(project, PRD, " Who may open it is TBD.", "")
    text = comment(project)
    assert "Items: 2 reworded, 1 added." in text
    assert (
        "  ```diff\n  - The kiln logs its heat every 24 hours.\n  + The kiln logs its heat every 6 hours.\n  ```\n"
        "  Touches `Task #1` (done, unchanged)\n"
    ) in text
    assert "- Added `FR-003` The kiln beeps." in text
    new, mended = text.split("#### New findings")[1].split("#### Mended")
    assert "(stale-link)" in new
    assert "(uncovered-requirement)" in new
    assert f"`{PRD}:4`" in mended
    assert "(placeholder)" in mended


def test_with_no_change_it_counts_the_old_findings(project):
    assert comment(branch(project)).endswith("No item has changed. Findings: 0 new, 0 mended, 1 old and not shown.\n")


def test_hiding_a_finding_does_not_mend_it(project):
    edit(branch(project), PRD, "is TBD.", "is TBD. <!-- specloom: ignore placeholder -->")
    assert "0 mended" in comment(project)
    git(project, "restore", ".")
    project.put("specloom.toml", '[rules]\nplaceholder = "off"\n')
    assert "0 mended" in comment(project)


def test_a_bundle_that_moved_or_went_is_named(project):
    project.put("docs/specs/glaze/prd.md", "- FR-001: The colour is TBD.\n")
    git(branch(project), "mv", "docs/specs/kiln", "docs/specs/oven")
    shutil.rmtree(project.root / "docs/specs/glaze")
    text = comment(project)
    assert "Moved: `docs/specs/kiln` → `docs/specs/oven`." in text
    assert "Removed: `docs/specs/glaze`." in text
    assert "0 new, 0 mended" in text
    assert "added" not in text


def test_a_branch_that_mends_an_unreadable_document_still_gets_its_comment(project):
    text = project.write(KILN).read(PRD)
    project.put(PRD, b"\x80" + text.encode())
    project.commit()
    project.put(PRD, text)
    report = comment(project)
    assert "Its items could not be compared: " in report
    assert "No item has changed" not in report
    assert "(unreadable-file)" in report.split("#### Mended")[1]


def test_a_large_change_gives_a_short_comment(project):
    def write(hours):
        for bundle in range(8):
            lines = (
                f"- FR-{each:03}: Kiln {each} rests {hours} hours, {'窯 and ' * 90}so on.\n" for each in range(1, 40)
            )
            project.put(f"docs/specs/f{bundle}/prd.md", "".join(lines))
            project.put(f"docs/specs/f{bundle}/tasks.md", f"- [x] T001 Rest (FR-001..FR-039, FR-{hours}00)\n")

    write(4)
    branch(project)
    write(6)
    text = comment(project)
    assert "312 reworded" in text
    assert "And 3 more bundles" in text
    assert text.count("\n") < 150
    assert len(text.encode()) < 65_536


def test_spec_text_stays_text(project):
    hostile = "@ann #12 www.a.example <b>b</b> [c](http://d.example) ``` e@f.example :tada:"
    edit(branch(project, KILN), PRD, "The kiln logs", hostile)
    edit(project, TASKS, "Lock the door", "Lock the door [NEEDS CLARIFICATION: @bob <i> `x`@y #7]")
    for text in (comment(project), project.run("trace", "--format", "markdown").stdout):
        assert "@ann" in text
        blocks = MarkdownIt().parse(text)
        tokens = [*blocks, *(child for each in blocks for child in each.children or ())]
        assert not {each.type for each in tokens} & {"html_inline", "html_block", "link_open", "image"}
        prose = "".join(each.content for each in tokens if each.type == "text")
        assert not [each for each in ("@", "#", "www.", "://", ":tada:") if each in prose]


def test_without_since_it_lists_what_serves_each_requirement(project):
    edit(project.write(KILN), PRD, "See [", "- FR-003: The kiln beeps.\n\nSee [")
    text = project.run("trace", "--format", "markdown").stdout
    assert "- `FR-001` The kiln logs its heat every 24 hours.\n  - ← `Task #1` (done)\n" in text
    assert "- `FR-003` The kiln beeps. — **no task**" in text


@pytest.mark.parametrize("output_format", ["text", "markdown"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements.md", "## Requirements\n\n- FR-001: Heat.\n- FR-002: Cool.\n\n## Deferred\n\n- FR-003: Beep.\n"),
        (
            "bugfix.md",
            "### Current Behavior (Defect)\n\n1.1 WHEN it is hot THEN the system stops\n\n"
            "### Expected Behavior (Correct)\n\n2.1 WHEN it is hot THEN the system SHALL cool\n\n"
            "2.2 WHEN it is cold THEN the system SHALL heat\n",
        ),
    ],
)
def test_only_what_is_to_be_built_is_said_to_have_no_task(project, output_format, name, text):
    cited = "2.1" if name == "bugfix.md" else "FR-001"
    project.put(f"specs/kiln/{name}", f"# Kiln\n\n{text}")
    project.put("specs/kiln/tasks.md", f"# Tasks\n\n- [ ] 1. Do it\n  - _Requirements: {cited}_\n")
    assert project.run("trace", "--format", output_format).stdout.count("no task") == 1
