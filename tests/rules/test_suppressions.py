import pytest

PRD = "docs/specs/a/prd.md"


def test_a_suppression_reaches_its_line_the_next_block_or_the_file(project):
    project.check(
        "placeholder",
        """
        === docs/specs/a/prd.md
        One TBD <!-- specloom: ignore placeholder -- waiting on legal -->
        and TBD
        %%  ^^^ TBD

        <!-- specloom: ignore placeholder -->
        - TBD
          - TBD
        - TBD
        %%
        === docs/specs/a/design.md
        TBD

        <!-- specloom: ignore-file placeholder -->
        """,
    )
    assert not project.findings("unused-suppression")


def test_one_that_matches_nothing_is_reported_and_safely_removed(project):
    project.put(PRD, "# A\n<!-- specloom: ignore placeholder -->\nText <!-- specloom: ignore placeholdr -->\n")
    assert [each.suggestion for each in project.findings("unused-suppression")] == [
        "Remove it",
        "Change it to placeholder",
    ]
    assert project.fix("unused-suppression").safe
    assert project.read(PRD).startswith("# A\nText")


@pytest.mark.parametrize(
    "text", ["TBD", "## Owner TBD", "| a | b |\n|---|---|\n| TBD | c |", "TBD `a span\nthat wraps`"]
)
def test_the_silencing_fix_works_anywhere(project, text):
    project.put(PRD, f"# A\n\n{text}\n")
    project.fix("placeholder", "Ignore")
    assert project.findings() == []
