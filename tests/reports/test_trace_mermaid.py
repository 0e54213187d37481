import re

from specloom.reports.trace_mermaid import MOST_CHARACTERS


def diagram(project):
    done = project.run("trace", "--format", "mermaid")
    assert done.returncode == 0, done.stderr
    return done.stdout


def arrows(text):
    """Each link as (label, arrow, label), by the first line of its ends."""
    labels = dict(re.findall(r'^\s+(b\d+_\d+)\W+?"(.*?)(?:<br>|")', text, re.MULTILINE))
    return {(labels[a], arrow, labels[b]) for a, arrow, b in re.findall(r"(\w+) (-->|-\.->) (\w+)", text)}


def test_it_draws_the_chain_once_and_marks_gaps_and_states(project):
    project.write("""
        === docs/specs/login/prd.md
        - **FR-001**: Lock the account.
        - **FR-002**: Mail the owner.
        === docs/specs/login/design.md
        ### Decision-1: Count failures
        Decision-1 covers: FR-001, FR-002
        === docs/specs/login/tasks.md
        - [x] Task #1 implements: Decision-1 (FR-001)
    """)
    text = diagram(project)
    assert text.startswith(
        'flowchart LR\n  subgraph b0["docs/specs/login (prd, done, 1 of 2 requirements have tasks)"]'
    )
    assert arrows(text) == {
        ("FR-001", "-->", "Decision-1"),
        ("FR-002 (no task)", "-->", "Decision-1"),
        ("Decision-1", "-->", "Task #35;1 (done)"),
    }
    assert '"FR-002 (no task)<br>Mail the owner."]:::gap' in text


def test_an_inferred_link_is_dotted(project):
    project.write("""
        === docs/specs/fees/prd.md
        ## Requirements
        - A librarian can waive a late fee for a member.
        - The catalogue exports every title as a spreadsheet.
        === docs/specs/fees/tasks.md
        - [ ] Let a librarian waive the late fee of a member
        - [ ] Export the catalogue titles to a spreadsheet
    """)
    assert [arrow for _, arrow, _ in arrows(diagram(project))] == ["-.->", "-.->"]


def test_hostile_text_cannot_leave_its_label(project):
    project.put("docs/specs/x/prd.md", '- **FR-001**: `"] click b0 href "x" <img> %%{init}%% $$`\n')
    [line] = [line for line in diagram(project).split("\n") if "FR-001" in line]
    assert re.fullmatch(r' +b0_0\["FR-001<br>[\w #;]+click b0 href[\w #;]+"\]', line)
    assert "#36;#36;" not in line


def test_a_trace_too_large_for_mermaid_shows_its_gaps_and_says_what_is_left_out(project):
    project.put("docs/specs/x/prd.md", "\n".join(f"- **FR-{n:03}**: Keep rule {n}." for n in range(1, 601)))
    project.put("docs/specs/x/tasks.md", "\n".join(f"- [ ] Task #{n} implements: FR-{n:03}" for n in range(1, 600)))
    text = diagram(project)
    assert len(text) < MOST_CHARACTERS
    assert "FR-600 (no task)" in text
    assert "1198 items with no gap, left out for size" in text
