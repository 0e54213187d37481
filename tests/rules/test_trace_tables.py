import pytest

RULE, DESIGN = "incomplete-trace-table", ".kiro/specs/bus/design.md"
GROUP = "### Requirement {}: Stops\n\n#### Acceptance Criteria\n\n" + "".join(
    f"{n}. THE bus SHALL stop\n" for n in (1, 2, 3)
)


@pytest.fixture(autouse=True)
def requirements(project):
    project.put(".kiro/specs/bus/requirements.md", "# Bus\n\n" + "\n".join(map(GROUP.format, (1, 2, 3))))


def table(*ids):
    return "# Design\n\n| Requirement | Part |\n|---|---|\n" + "".join(f"| {each} | Brake |\n" for each in ids)


def test_the_missing_row_is_added_in_its_place(project):
    project.put(DESIGN, table("1.1", "1.2", "1.3", "2.1", "2.3", "3.1-3.3"))
    (finding,) = project.findings(RULE)
    assert finding.message.endswith("has no row for Requirement 2.2")
    assert finding.related[0].span.path == project.path(DESIGN)
    project.fix(RULE, "Add a row")
    assert "| 2.1 | Brake |\n| 2.2 | TODO |\n| 2.3 |" in project.read(DESIGN)


def test_a_whole_group_is_one_gap(project):
    project.put(DESIGN, table("1.1", "1.2", "1.3", "2.1", "2.2", "2.3"))
    (finding,) = project.findings(RULE)
    assert finding.message.endswith("Requirement 3 (Stops)")
    project.fix(RULE, "Add a row")


@pytest.mark.parametrize(
    "design",
    [
        table("1.1", "1.2", "2.1", "3.1"),
        table("1.1", "1.2", "1.3", "2.1", "2.2", "2.3") + "\nRequirement 3 needs no design.\n",
    ],
)
def test_a_selection_or_an_explained_gap_is_no_fault(project, design):
    project.put(DESIGN, design)
    assert not project.findings(RULE)
