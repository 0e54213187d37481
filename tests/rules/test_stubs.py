"""What "Add a task" and "Add a decision" leave behind."""

import re
import shutil
from pathlib import Path

import pytest

from specloom.ide.annotations import lenses
from specloom.model import Severity, Stage, Tag

EXAMPLE = Path(__file__).parents[2] / "examples/docs/specs/table-booking"
PRD = """
=== docs/specs/ferry/prd.md
- **FR-001**: The gate shall scan each boarding pass.
- **FR-002**: The purser shall see a manifest of vehicles.
"""
TIDES = "\n### Requirement 3: Tides\n\n1. Tides SHALL delay the harbour pilot\n"
CITED = f"""{PRD}=== docs/specs/ferry/tasks.md
- [ ] Task #1 implements: FR-001 — Scan the boarding pass
"""
DESIGNED = f"""{PRD}=== docs/specs/ferry/design.md
### Decision-1: Scan with the camera

**Decision-1 covers**: FR-001

**Option A**: a camera. **Option B**: a laser. The camera wins because it is there.
"""
IN_WORDS = f"""{PRD}- **FR-003**: Tides shall delay departures.
=== docs/specs/ferry/tasks.md
- [ ] Scan each boarding pass at the gate
- [ ] Delay departures at low tide
"""
KIRO = """
=== .kiro/specs/ferry/requirements.md
### Requirement 1: Boarding
1. WHEN shown a pass THEN the gate SHALL open
### Requirement 2: Manifest
1. WHEN asked THEN the purser SHALL see a manifest of vehicles
=== .kiro/specs/ferry/tasks.md
- [ ] 1. Open the gate
  - _Requirements: 1.1_
"""
STORIES = """
=== specs/001-ferry/spec.md
# Ferry
### User Story 1 - Board (Priority: P1)
### User Story 2 - See a manifest of vehicles (Priority: P2)
=== specs/001-ferry/tasks.md
**Total tasks**: 1
## Phase 1: User Story 1 - Board
- [ ] T001 [US1] Open the gate
"""
CHANGE = """
=== openspec/changes/ferry/proposal.md
## Why
Queues at the quay are long, and the purser counts the cars by hand every morning.
## What Changes
- Boarding
=== openspec/changes/ferry/specs/quay/spec.md
## ADDED Requirements
### Requirement: Boarding pass
The gate SHALL scan each boarding pass.
#### Scenario: Valid
- **WHEN** a pass is shown
- **THEN** the gate opens
### Requirement: Vehicle manifest
The purser SHALL see a manifest of vehicles.
#### Scenario: Morning
- **WHEN** the purser asks
- **THEN** vehicles are listed
=== openspec/changes/ferry/tasks.md
## 1. Gate
- [ ] 1.1 Scan each boarding pass at the gate
"""
REVIEWED = f"""{CHANGE}  - **Spec**: `quay/Boarding pass`
  - **Verification**:
    - Run: `make check`
    - Expected: the gate opens
=== openspec/changes/ferry/design.md
## Decisions
### Decision 1: The gate scans each boarding pass with a camera
"""


def others(project, rule):
    return sorted((each.rule, each.message) for each in project.findings() if each.rule != rule)


def coverage(project):
    return [each.result().tallies for each in project.analyses()]


def write_stub(project, path, text):
    project.put(path, re.sub(r'TODO describe the \w+( for ".*")?', text, project.read(path)))


@pytest.mark.parametrize(
    ("fixture", "rule", "kind"),
    [
        (CITED, "uncovered-requirement", "task"),
        (IN_WORDS, "uncovered-requirement", "task"),
        (KIRO, "uncovered-requirement", "task"),
        (STORIES, "uncovered-story", "task"),
        (CHANGE, "uncovered-requirement", "task"),
        (REVIEWED, "unplanned-requirement", "task"),
        (DESIGNED, "undesigned-requirement", "decision"),
        (REVIEWED, "design-gap", "decision"),
    ],
    ids=["prd", "prd in words", "kiro", "spec kit", "openspec", "review", "prd design", "review design"],
)
def test_a_stub_covers_nothing_and_leaves_one_finding_until_it_is_written(project, fixture, rule, kind):
    (gap,) = project.write(fixture).findings(rule)
    before = others(project, rule), coverage(project)
    (edit,) = project.fix(rule, f"Add a {kind}").edits
    (left,) = project.findings(rule)
    assert (others(project, rule), coverage(project)) == before
    assert (left.severity, left.basis, left.item_line) == (gap.severity, gap.basis, gap.item_line)
    assert "TODO" in project.read(edit.span.path).split("\n")[left.span.line]
    assert left.suggestion.startswith(f"Write the {kind}")
    assert left.fixes() == []
    write_stub(project, edit.span.path, "Show the purser a manifest of vehicles")
    assert project.findings(rule) == []


def test_the_example_gets_a_task_in_its_own_style_and_no_unrelated_citation(project):
    shutil.copytree(EXAMPLE, project.root / "docs/specs/booking")
    assert [each.title for each in project.findings("uncovered-requirement")[0].fixes()] == ["Add a task for FR-006"]
    project.fix("uncovered-requirement")
    written = project.read("docs/specs/booking/tasks.md")
    assert written.endswith("- [ ] Task #7 implements: Decision-2 (FR-006) — TODO describe the task\n")


def test_the_lens_and_the_trace_count_a_task_only_once_it_is_written(project):
    def shown():
        lens = lenses(project.workspace(), project.path("docs/specs/ferry/prd.md"))[-1]
        return "no tasks" in lens.title, len(project.bundle().links), coverage(project)[0][0].share

    project.write(CITED).fix("uncovered-requirement", "Add a task")
    assert shown() == (True, 1, 0.5)
    write_stub(project, "docs/specs/ferry/tasks.md", "List the cars")
    assert shown() == (False, 2, 1.0)


def test_a_stub_does_not_get_a_plan_past_the_review(project):
    project.write(REVIEWED).fix("unplanned-requirement", "Add a task")
    done = project.run("review", "ferry")
    assert done.returncode == 1
    assert "has 1 blocker" in done.stdout and "is not written yet" in done.stdout and "50%" in done.stdout


def test_a_stub_does_not_reopen_a_finished_feature(project):
    project.write(CITED.replace("[ ]", "[x]")).fix("uncovered-requirement", "Add a task")
    assert project.bundle().stage is Stage.DONE
    assert [each.severity for each in project.findings()] == [Severity.LOW]


def test_a_stub_is_not_lost_in_a_summary(project):
    more = "".join(f"- **FR-00{number}**: Sound horn {number}.\n" for number in range(3, 6))
    project.write(CITED.replace(PRD, PRD + more))
    project.apply(project.fixes("uncovered-requirement")[0])
    summary, stub = project.findings("uncovered-requirement")
    assert summary.is_summary and "Task #2 is not written yet" in stub.message
    assert [each.title for each in summary.fixes()] == ["Add a task for FR-003"]


@pytest.mark.parametrize(
    ("text", "is_stub"),
    [
        ("TODO", True),
        ("[P] TBD", True),
        ("TODO: list the vehicles", False),
        ("List the vehicles (format TBD)", False),
        ("Manifest: TODO", False),
        ("Build the TODO list", False),
        ("TBD\n  - List the vehicles", False),
        ("List all the vehicles TODO describe the task", False),
    ],
)
def test_a_task_with_words_of_its_own_is_no_stub(project, text, is_stub):
    project.write(f"{CITED}- [ ] Task #2 implements: FR-002 — {text}")
    assert (Tag.STUB in project.bundle().tasks[-1].item.tags) == is_stub
    assert bool(project.findings("uncovered-requirement")) == is_stub


def test_a_stub_that_no_gap_waits_for_is_a_placeholder(project):
    project.write(CITED.replace("FR-001 —", "FR-001, FR-002 —") + "- [ ] Task #2 TODO describe the task (FR-002)")
    assert [each.rule for each in project.findings()] == ["placeholder"]


def test_the_advice_on_putting_a_story_off_works(project):
    (finding,) = project.write(STORIES).findings("uncovered-story")
    assert '"Deferred" heading' in finding.suggestion
    assert not project.write(STORIES.replace("### User Story 2", "## Deferred\n### User Story 2")).findings(
        "uncovered-story"
    )


def test_a_criterion_is_named_as_one_where_the_others_cite_written_ids(project):
    project.write(CITED)
    project.put("docs/specs/ferry/prd.md", f"{project.read('docs/specs/ferry/prd.md')}{TIDES}")
    project.fix("uncovered-requirement", "Add a task", index=1)
    assert "TODO describe the task (Requirements 3.1)" in project.read("docs/specs/ferry/tasks.md")


def test_no_task_is_offered_for_a_second_item_of_one_id(project):
    project.write(IN_WORDS)
    again = TIDES.replace("Tides", "Fog").replace("delay", "cancel")
    project.put("docs/specs/ferry/prd.md", f"{project.read('docs/specs/ferry/prd.md')}{TIDES}{again}")
    (second,) = [each for each in project.findings("uncovered-requirement") if "Fog" in each.message]
    assert second.fixes() == []
