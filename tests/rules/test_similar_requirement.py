import pytest

CRITERION = "WHEN a rider pays THEN the kiosk SHALL print a paper ticket"


@pytest.mark.parametrize(("between", "twins"), [("2. ", 1), ("\n### Requirement 2: Platform\n\n1. ", 0)])
def test_a_twin_stands_in_the_same_group(project, between, twins):
    text = f"### Requirement 1: Hall\n\n1. {CRITERION}\n{between}{CRITERION}\n"
    project.put(".kiro/specs/kiosk/requirements.md", text)
    assert len(project.findings("similar-requirement")) == twins


@pytest.mark.parametrize(
    ("first", "second", "twins"), [("FR-001: ", "FR-002: ", 1), ("", "", 0), ("FR-001: THEN ", "FR-002: THEN ", 0)]
)
def test_twins_have_ids_and_are_no_steps_of_a_scenario(project, first, second, twins):
    text = "the kiosk SHALL print a paper ticket"
    project.put("docs/specs/kiosk/prd.md", f"# Kiosk\n\n## Requirements\n\n- {first}{text}\n- {second}{text}\n")
    assert len(project.findings("similar-requirement")) == twins


@pytest.mark.parametrize(
    ("second", "twins"),
    [("convert entered kilometres to displayed miles", 0), ("convert the entered miles to displayed kilometres", 1)],
)
def test_the_same_words_in_another_order_say_something_else(project, second, twins):
    first = "convert entered miles to displayed kilometres"
    text = f"### Requirement 1: Hall\n\n1. THE kiosk SHALL {first}\n2. THE kiosk SHALL {second}\n"
    project.put(".kiro/specs/kiosk/requirements.md", text)
    assert len(project.findings("similar-requirement")) == twins
