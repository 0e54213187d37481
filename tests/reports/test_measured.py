"""A report says what was measured, and leads with what needs doing."""

from dataclasses import replace

import click
import pytest

from specloom.model import Related, Severity
from specloom.model.coverage import Tally, Unit
from specloom.reports.advice import advice
from specloom.reports.check_text import check_text
from specloom.reports.coverage import coverage_text

STORIES = """
    === specs/001-ferry/spec.md
    # Feature Specification: Ferry
    ### User Story 1 - Book a crossing (Priority: P1)
    1. **Given** a seat, **When** it is booked, **Then** a ticket is sent
    ## Requirements
    - **FR-001**: System MUST print tide tables
    - **FR-002**: System MUST weigh each lorry at the ramp
    - **FR-003**: System MUST sound a foghorn
    === specs/001-ferry/tasks.md
    - [ ] T001 [US1] Sell a seat
    - [ ] T002 [US1] Weigh each lorry at the ramp

    ## Notes

    FR-003 is for the harbour master.
"""


def feature(project, name, boxes="  ", extra=""):
    project.put(f"docs/specs/{name}/prd.md", f"- FR-001: A member signs in.\n{extra}")
    tasks = [f"- [{box}] Task #{number} implements: FR-001\n" for number, box in enumerate(boxes, 1)]
    project.put(f"docs/specs/{name}/tasks.md", "".join(tasks))
    return project


def results(project):
    return [each.result() for each in project.analyses()]


def text(project, checked, show_all=False):
    return click.unstyle(check_text(checked, project.path("docs/specs"), project.workspace().read, show_all))


def test_where_stories_carry_the_trace_both_units_are_named(project):
    (bundle,) = project.write(STORIES).json("check")["bundles"]
    assert (bundle["coverage"], bundle["coverage_of"], bundle["stage"]) == (1.0, "stories", "drafting")
    for command in (["check"], ["check", "--format", "markdown"], ["trace"], ["trace", "--suggest", "2"]):
        assert "1 of 1 story has tasks, 0 of 3 requirements +1 inferred" in project.run(*command).stdout


def test_a_mention_outside_any_task_is_no_coverage(project):
    feature(project, "login", extra="- FR-002: A kiosk locks itself.\n")
    project.put("docs/specs/login/tasks.md", "- [ ] Task #1 implements: FR-001\n\n## Notes\n\nFR-002 is hard.\n")
    (result,) = results(project)
    assert (result.coverage, result.coverage_of) == (0.5, "requirements")


def test_what_was_not_measured_has_no_unit(project):
    (bundle,) = feature(project, "login", boxes="").json("check")["bundles"]
    assert (bundle["coverage"], bundle["coverage_of"]) == (None, None)


def test_a_stated_share_names_its_unit_and_is_not_rounded_up_to_all():
    assert coverage_text([Tally(Unit.REQUIREMENTS, 0.998)]) == "requirements with tasks: 99%"


@pytest.mark.parametrize(
    ("boxes", "step"),
    [("", "write the tasks"), ("  ", "ready to build"), ("x ", "carry on building"), ("xx", "the work is finished")],
)
def test_advice_fits_the_stage(project, boxes, step):
    assert advice(results(feature(project, "login", boxes))).startswith(step)


def test_advice_says_what_it_does_not_cover(project):
    (result,) = results(project.write(STORIES))
    assert "Meaning was not reviewed" in advice([result])
    assert advice([replace(result, not_checked=())]) == "ready to build."


def test_findings_lead_and_the_other_bundles_share_a_line(project):
    for number in range(8):
        feature(project, f"a{number}")
    feature(project, "b", extra="\nTBD\n")
    feature(project, "z", extra="\n[NEEDS CLARIFICATION: who?]\n")
    lines = text(project, results(project)).splitlines()
    assert [line[0] for line in lines if "(prd, " in line] == ["z", "b"]
    assert "No findings in what was checked, in 8 bundles: a0, a1, a2 and 5 more" in lines
    assert sum("needs specloom judge" in line for line in lines) == 1
    assert text(project, results(project), show_all=True).count("(prd, ") == 10


def test_many_hints_and_related_places_are_counted(project):
    (result,) = results(feature(project, "login", extra="\nTBD\n"))
    (found,) = result.findings
    lead = replace(found, related=tuple(Related(found.span, f"Also {number}") for number in range(9)))
    crowded = [replace(result, findings=(lead, *[replace(found, severity=Severity.LOW)] * 14))]
    short, full = text(project, crowded), text(project, crowded, show_all=True)
    assert (short.count("LOW placeholder"), short.count("fix:"), short.count("Also")) == (10, 1, 3)
    assert "+6 more places" in short
    assert "+4 more LOW: 4 placeholder" in short
    assert (full.count("LOW placeholder"), full.count("Also")) == (14, 9)
