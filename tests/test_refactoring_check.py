"""The benchmark's own judge of refactorings can fail."""

import pytest

from benchmarks.refactoring_check import Feature, Renumbered, number_faults

NOTES = "/r/specs/001-oven/notes.md"
BEFORE = "FR-001..FR-003 hold for 2 days, unlike NIST FR-2. See FR-002."


def faults(after, listed=()):
    feature = Feature({NOTES: [BEFORE]}, {NOTES: BEFORE}, "/r", "/r/specs/001-oven", (), ())
    before, now = ({((number,), ""): item for item, number in enumerate(each)} for each in ((1, 2, 3), (1, 9, 3)))
    change = Renumbered("FR-", "requirement", before, now, (), may_adopt=True)
    return {each.kind for each in number_faults(feature, change, {NOTES: [after]}, listed)}


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("FR-001, FR-003, FR-009 hold for 2 days, unlike NIST FR-2. See FR-009.", set()),
        ("FR-001..FR-003 hold for 2 days, unlike NIST FR-2. See FR-009.", {"left behind"}),
        ("FR-001, FR-003, FR-009 hold for 2 days, unlike NIST FR-2. See FR-008.", {"meaning changed"}),
        ("FR-001, FR-003, FR-009 hold for 2 days, unlike NIST FR-9. See FR-009.", {"another's ID changed"}),
        ("FR-001, FR-003, FR-009 hold for 9 days, unlike NIST FR-2. See FR-009.", {"another number changed"}),
        (
            "FR-001, FR-003, FR-009 last for 2 days, unlike NIST FR-2. See FR-009.",
            {"other text changed", "left behind"},
        ),
    ],
)
def test_each_kind_of_fault_is_seen(after, expected):
    assert faults(after) == expected


def test_a_place_that_was_listed_may_stay():
    assert faults(BEFORE, listed=[(NOTES, 0)]) == set()
