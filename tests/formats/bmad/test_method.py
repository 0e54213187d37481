import pytest

from specloom.ide.annotations import hints
from specloom.model import Severity, Stage
from specloom.text import Span
from tests.formats.slips import change, found

PLANNING, BUILT = "_bmad-output/planning-artifacts", "_bmad-output/implementation-artifacts"
PRD, EPICS = f"{PLANNING}/prd.md", f"{PLANNING}/epics.md"
STORY, TRACKER = f"{BUILT}/1-1-next-sailing.md", f"{BUILT}/sprint-status.yaml"
FERRY = f"""
    === {PRD}
    ---
    editHistory: removed FR8
    ---
    # Ferry

    ## Functional Requirements

    - FR-1: A rider can see the next sailing.
    - FR-2: A rider can buy a ticket.
    - FR-3: A rider can book a cabin (post-MVP).
    - **NFR1:** The board loads within two seconds.
    === {EPICS}
    # Ferry - Epic Breakdown

    ## Requirements Inventory

    FR1: A rider can see the next sailing.
    FR2: A rider can buy a ticket.

    ### FR Coverage Map

    FR1: Epic 1 - Timetable
    FR2 → Epic 1 - Tickets

    ## Epic List

    ### Epic 1: Timetable

    ## Epic 1: Timetable

    ### Story 1.1: Next sailing

    ### Story 1.2: Buy a ticket
    === {TRACKER}
    story_location: {{project-root}}/stories
    development_status:
      epic-1: in-progress
      1-1-next-sailing: review  # since Monday
      1-2-buy-a-ticket: backlog
      1-9-added-later: won't do
      epic-1-retrospective: optional
    === {STORY}
    # Story 1.1: Next sailing

    Status: review

    ## Acceptance Criteria

    1. The next sailing is shown (FR1).
    2. A late one is marked.

    ## Tasks / Subtasks

    - [x] Task 1: Show the sailing (AC: #1, #2)
      - [ ] A step

    ## Dev Notes

    ## Status

    Done
"""


@pytest.fixture
def ferry(project):
    return project.write(FERRY)


def test_a_sound_product_is_quiet_and_traced(ferry):
    product, story = (each.bundle for each in ferry.analyses())
    assert (found(ferry), product.dialect, product.stage, product.tallies()[0].share) == ([], "bmad", Stage.BUILDING, 1)
    assert {(each.source.id, each.target.id) for each in product.links} == {("Epic 1", "FR-1"), ("Epic 1", "FR-2")}
    assert {(each.source.id, each.target.id) for each in story.links} == {
        ("AC1", "FR-1"),
        ("Task 1", "AC1"),
        ("Task 1", "AC2"),
    }


@pytest.mark.parametrize(
    ("name", "old", "new", "message", "fix"),
    [
        (EPICS, "FR2 → Epic 1 - Tickets", "", "No epic cites FR-2", None),
        (EPICS, "FR1: Epic 1", "FR9: Epic 1 - Refunds\nFR1: Epic 1", "FR9 is not defined in prd.md", "Define"),
        (EPICS, "\n### FR Cov", "FR4: A rider can cancel.\n\n### FR Cov", "FR4 is not defined in prd.md", "Define"),
        (STORY, "Status: review", "Status: in-progress", 'Story 1.1 is "in-progress" here, and "review" in', "story"),
        (TRACKER, ": review", ": done", 'Story 1.1 is "review" here, and "done" in sprint-status.yaml', "tracker"),
        (STORY, "#1, #2", "#1–#4", "AC4 is not defined in 1-1-next-sailing.md", None),
        (TRACKER, "epic-1: in-progress", "epic-1: done", "Epic 1 is done, and has 2 open stories: 1.1 and 1.2", ""),
        (TRACKER, "  1-2-buy-a-ticket: backlog\n", "", "Story 1.2 has no key in sprint-status.yaml", ""),
        (TRACKER, "  1-2-buy", "  # 1-2-buy", "Story 1.2 is commented out in sprint-status.yaml", ""),
    ],
)
def test_one_slip_gives_one_finding(ferry, name, old, new, message, fix):
    change(ferry, name, old, new)
    ((rule, text),) = found(ferry)
    assert message in text
    if fix is not None:
        ferry.fix(rule, fix)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (EPICS, "FR1: Epic 1 - Timetable\nFR2 → Epic 1 - Tickets", "| FR | Epic |\n|---|---|\n| FR1-FR2 | Epic 1 |"),
        (EPICS, "FR1: Epic 1 - Timetable\nFR2 → Epic 1 - Tickets", "```\nFR1 → Epic 1\nFR2 → Epic 1\n```"),
        (EPICS, "### Story 1.2:", "### Story 1.3: Cabins (deferred)\n\n### Story 1.2:"),
        (STORY, "Status: review", "**Status:** Ready for Review"),
        (EPICS, "\n### FR Cov", "NFR1: It loads within two seconds.\nNFR2: It is encrypted.\n\n### FR Cov"),
        (TRACKER, "  1-2-buy", "<<<<<<< HEAD\n  1-2-buy"),
        (STORY, "Status: review", "Status: waiting on legal"),
        (STORY, "(AC: #1, #2)", "(AC: 1-2)"),
        (STORY, "(AC: #1, #2)", "(AC1, AC2)"),
        (STORY, "(AC: #1, #2)", "(AC: all)"),
        (STORY, "(AC: #1, #2)", "(AC: tutti)"),
        (STORY, "(AC: #1, #2)", "(AC: shows the sailing)"),
        (STORY, "(AC: #1, #2)", "(AC: 1, 2, 30 seconds at most), as Story 1.2 AC 7 needs"),
        (
            STORY,
            "1. The next sailing is shown (FR1).\n2. A",
            "**AC1 — Next**\n\n1. One\n2. Two\n3. Three\n\n**AC2:** A",
        ),
        (STORY, "1. The next sailing is shown (FR1).\n2. A", "1. One\n1. A"),
    ],
)
def test_look_alikes_are_quiet(ferry, name, old, new):
    change(ferry, name, old, new)
    assert found(ferry) == []


@pytest.mark.parametrize(("number", "key"), [("1.0", "1-0"), ("1.0a", "1-0a"), ("1.0a", "01-00a"), ("1.10", "01-10")])
def test_a_story_is_tracked_whatever_zeros_its_key_has(ferry, number, key):
    change(ferry, EPICS, "### Story 1.1:", f"### Story {number}: Spike\n\n### Story 1.1:")
    change(ferry, TRACKER, "  1-1-next", f"  {key}-spike: done\n  1-1-next")
    assert found(ferry) == []


def test_an_epic_with_a_padded_key_has_its_stories(ferry):
    change(ferry, TRACKER, "epic-1: in-progress", "epic-01: done")
    assert found(ferry) == [("finished-too-early", "Epic 1 is done, and has 2 open stories: 1.1 and 1.2")]


def test_what_a_story_leaves_open_is_a_hint(ferry):
    change(ferry, STORY, "(AC: #1, #2)", "(AC: #1)\n- [ ] Task 2: Mark it")
    change(ferry, STORY, "Status: review", "Status: done")
    change(ferry, TRACKER, ": review", ": done")
    assert {(each.rule, each.severity) for each in ferry.findings()} == {
        ("finished-too-early", Severity.LOW),
        ("uncovered-requirement", Severity.LOW),
    }


def test_what_is_out_of_date_and_holds_nobody_up_is_no_error(ferry):
    change(ferry, EPICS, "\n### FR Coverage Map\n", "FR4: A rider can cancel.\n\n### FR Coverage Map\nFR4: Epic 1")
    ferry.put(TRACKER, "development_status:\n  epic-1: done\n  1-1-next-sailing: done\n")
    change(ferry, STORY, "Status: review", "Status: done\n\nIt wrote [the page](pages/board.md).")
    assert [(each.rule, each.severity) for each in ferry.findings()] == [
        ("unknown-reference", Severity.MEDIUM),
        ("untracked-story", Severity.LOW),
    ]


def test_a_group_whose_points_are_mapped_is_covered(ferry):
    ferry.put(PRD, "# Ferry\n\n### FR-1: Board\n\n| ID | Text |\n|---|---|\n| FR-1.1 | Next |\n| FR-1.2 | Late |\n")
    ferry.put(EPICS, "# Epics\n\n### FR Coverage Map\n\nFR-1.1: Epic 1\nFR-1.2: Epic 1\n\n## Epic 1: Timetable\n")
    assert found(ferry) == []


def test_a_later_round_has_ids_of_its_own(ferry):
    ferry.write(f"""
        === {PLANNING}/epics-night.md
        # Night - Epic Breakdown

        ## Requirements Inventory

        - FR1: The office closes the quay at midnight.
        - FR-GH18: Lamps come on.

        ### FR Coverage Map

        FR1: Epic 2
        FR-GH18: Epic 2

        ## Epic 2: Night

        ### Story 2.1: Close the quay (deferred)
        === {BUILT}/2-1-close-the-quay.md
        # Story 2.1: Close the quay

        It builds FR1.
    """)
    assert found(ferry) == []
    assert "later epics" in ferry.not_checked()["uncovered-requirement"]
    assert [each.title for each in ferry.analyses()[2].bundle.borrowed] == ["The office closes the quay at midnight."]


def test_two_products_each_have_their_own_epics_and_tracker(ferry):
    ferry.write(f"""
        === {PLANNING}/prd-desk.md
        # Desk

        - FR1: A clerk can print a manifest.
        === {PLANNING}/epics-desk.md
        ### FR Coverage Map

        FR1: Epic 1

        ## Epic 1: Papers

        ### Story 1.1: Print the manifest
        === {BUILT}/sprint-status-office.yaml
        development_status:
          1-1-print-the-manifest: done
        === {BUILT}/1-1-print-the-manifest.md
        # Story 1.1: Print the manifest

        Status: review
    """)
    assert [text for _, text in found(ferry)] == ['Story 1.1 is "review" here, and "done" in sprint-status-office.yaml']


@pytest.mark.parametrize(
    "name",
    [
        f"{PLANNING}/prd-validation-report.md",
        f"{BUILT}/1-1-next-sailing-validation.md",
        ".claude/commands/bmad/prd.md",
        "_bmad/bmm/workflows/create-prd/workflow-edit-prd.md",
    ],
)
def test_reports_and_the_methods_own_files_are_no_specs(ferry, name):
    ferry.put(name, "# Story 1.1 - Validation Report\n\n- FR1: TBD\n- FR1: TBD\n")
    assert (len(ferry.analyses()), found(ferry)) == (2, [])


def test_a_product_that_only_has_its_prd_is_not_ready(project):
    project.put(f"{PLANNING}/prds/prd-ferry-2026-03-01/prd.md", "# Ferry\n\n#### FR-1: Next sailing\n\nIt is shown.\n")
    assert "Advice: write the tasks that are missing" in project.run("check").stdout


def test_version_4(project):
    requirements = "## Requirements\n\n- FR1: A rider can see the next sailing.\n\n"
    epic = "## Epic 1 Timetable\n\n### Story 1.1 Next sailing\n"
    project.put("docs/prd.md", f"# Ferry\n\n{requirements}{epic}")
    project.put("docs/prd/requirements.md", requirements)
    project.put("docs/prd/epic-1-timetable.md", epic)
    story = "# Story 1.1: Next\n\n## Status\n\nDraft\n\n## Acceptance Criteria\n\n1. Shown\n\n## Tasks\n\n"
    project.put("docs/stories/1.1.story.md", story + "- [ ] **Task 1: Show it** (AC: 1, 2)\n")
    assert [each.bundle.dialect for each in project.analyses()] == ["bmad", "bmad"]
    assert [each.id for each in project.analyses()[0].bundle.items] == ["FR1", "Epic 1", "Story 1.1"]
    assert found(project) == [("unknown-reference", "AC2 is not defined in 1.1.story.md")]


def test_a_prd_with_stories_is_not_enough_for_bmad(project):
    project.put("docs/prd.md", "# Ferry\n\n- FR1: Sail.\n\n## Epic 1: Timetable\n\n### Story 1.1: Next sailing\n")
    assert project.bundle().dialect == "prd"


@pytest.mark.parametrize("name", [TRACKER, STORY])
def test_a_file_that_cannot_be_read_is_reported(ferry, name):
    ferry.put(name, b"development_status:\n  epic-1: \xff\n")
    assert [rule for rule, _ in found(ferry)] == ["unreadable-file"]


def test_a_tracker_of_another_shape_is_not_checked(ferry):
    ferry.put(TRACKER, "stories:\n  - id: 1.1\n")
    assert (found(ferry), "no entry was read" in ferry.not_checked()["untracked-story"]) == ([], True)


def test_rename_reaches_the_epics_and_the_stories(ferry):
    ferry.json("rename", "FR-1", "FR-7")
    assert ("(FR7)" in ferry.read(STORY), ferry.read(EPICS).count("FR7"), found(ferry)) == (True, 2, [])


def test_renaming_a_criterion_keeps_a_range_true(ferry):
    change(ferry, STORY, "marked.\n", "marked.\n3. It is read aloud.\n")
    change(ferry, STORY, "#1, #2", "1-3")
    ferry.json("rename", "AC2", "AC7")
    assert "(AC: 1, 3, 7)" in ferry.read(STORY)


def test_a_missing_criterion_can_be_defined(ferry):
    change(ferry, STORY, "#1, #2", "#1, #2, #3")
    ferry.fix("unknown-reference", "Define")
    assert "marked.\n3. TODO" in ferry.read(STORY)


@pytest.mark.parametrize(
    ("last", "after"),
    [
        ("review", ""),
        ("\n    status: review\n\n    notes: late", "\n\n  # Next\nnotes: none\n"),
    ],
)
def test_a_missing_key_goes_after_the_whole_entry_before_it(ferry, last, after):
    before = f"development_status:\n  epic-1: in-progress\n  1-1-next-sailing: {last}"
    ferry.put(TRACKER, before + after)
    ferry.fix("untracked-story")
    assert ferry.read(TRACKER) == f"{before}\n  1-2-buy-a-ticket: backlog{after}"


def test_the_first_key_of_an_epic_is_not_put_among_the_details_of_another(ferry):
    change(ferry, EPICS, "### Story 1.2: Buy", "## Epic 2: Tickets\n\n### Story 2.1: Buy")
    ferry.put(TRACKER, "development_status:\n  1-1-next-sailing:\n    status: review\n    notes: late\n")
    ferry.fix("untracked-story")
    assert ferry.read(TRACKER).endswith("    notes: late\n  2-1-buy-a-ticket: backlog\n")


@pytest.mark.parametrize(
    ("criterion", "hint"),
    [
        ("**Given** a delay, **when** the board is drawn, **then** the boat is red", "“boat is red”"),
        ("Given a delay\n   - When the board is drawn\n   - Then: it is red", "“it is red”"),
        ("Given a delay, then the board SHALL blink", "“blink”"),
        ("Sort, then draw", "“Sort, then draw”"),
    ],
)
def test_the_hint_for_a_scenario_is_its_outcome(ferry, criterion, hint):
    change(ferry, STORY, "A late one is marked.", criterion)
    assert hints(ferry.workspace(), Span(ferry.path(STORY), 0, 0, 99, 0))[-1].text == hint
