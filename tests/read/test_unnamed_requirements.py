import pytest

from specloom.model import Kind

SPEC = "specs/001-mill/spec.md"


def requirements(project, text):
    project.put(SPEC, text)
    return [each.title for each in project.bundle().of_kind(Kind.REQUIREMENT)]


def test_the_id_in_a_title_does_not_own_the_lists_below_it(project):
    text = "# SPEC-004: Mill\n\n## Requirements\n\n1. Grind the grain\n2. Sift the flour\n"
    assert requirements(project, text) == ["Grind the grain", "Sift the flour"]


@pytest.mark.parametrize(
    ("heading", "item", "counts"),
    [
        ("Timeline view", "The mill must show each batch", True),
        ("Timeline view", "Two weeks for the stones", False),
        ("Out of scope", "The mill must bake", False),
    ],
)
def test_a_heading_over_what_must_be_names_a_part_of_the_product(project, heading, item, counts):
    text = f"# Mill\n\n## Requirements\n\n- The mill must grind\n\n### {heading}\n\n- {item}\n"
    assert (item in requirements(project, text)) == counts
