import pytest

SPEC = "specs/002-kiosk/spec.md"
TASKS = "specs/002-kiosk/tasks.md"
STORIES = """# Kiosk

### User Story 1 - Buy a ticket (Priority: P1)

1. **Given** a coin, **When** it drops, **Then** a ticket prints

### User Story 2 - Refund a ticket (Priority: P2)

1. **Given** a ticket, **When** it is returned, **Then** the coin drops

## Requirements

- **FR-001**: The kiosk MUST print a ticket
- **FR-001a**: The ticket MUST show the date
- **FR-002**: The kiosk MUST refund
- **FR-003**: The kiosk MUST count coins
- **SC-001**: Queues halve in a year.
"""


def rules(project):
    return [finding.rule for finding in project.findings() if finding.basis == "exact"]


def test_tracing_by_story_asks_nothing_of_requirements_or_outcomes(project):
    project.put(SPEC, STORIES)
    project.put(
        TASKS, "- [ ] T001 Set up\n- [x] **T002** [P] [US1/US2] Drive the printer (FR-001)\n- [P] means parallel\n"
    )
    bundle = project.bundle()
    assert (bundle.dialect, bundle.tallies()[0].share, rules(project)) == ("speckit", 1.0, [])
    assert [task.title for task in bundle.of_kind("task")] == ["Set up", "Drive the printer (FR-001)"]


def test_a_phase_heading_traces_its_untagged_tasks(project):
    project.put(SPEC, STORIES)
    project.put(TASKS, "# Tasks\n## Phase 3: User Story 1\n- [ ] T001 Print\n## Phase 4: User Story 2\n")
    assert [finding.span.line for finding in project.findings("uncovered-story")] == [6]


def test_a_range_may_end_nowhere_only_in_a_heading(project):
    project.check(
        "unknown-reference",
        """
        === specs/002-kiosk/spec.md
        ### Printing (FR-001 ~ 010)
        - **FR-001**: Print
        === specs/002-kiosk/tasks.md
        - [ ] T001 One
        - [ ] T003 Three

        Phase 1 is T001-T005, at tier T1.
        %%              ^^^^ T005 is not defined in tasks.md
        """,
    )


def test_ids_with_series_sub_numbers_and_words_are_each_one_id(project):
    written = ["FR-031-4", "FR-031-5", "FR-K1", "NFR-M-007", "NFR-Startup"]
    project.put(SPEC, "".join(f"- **{each}**: Rule number {n}\n" for n, each in enumerate(written)))
    project.put(TASKS, f"- [ ] T001 Do {', '.join(written)}\n")
    assert [link.target.id for link in project.bundle().links] == written
    assert rules(project) == []


def test_a_retired_id_is_reported_as_retired_and_needs_no_task(project):
    project.check(
        "retired-reference",
        """
        === specs/002-kiosk/spec.md
        - **FR-K5**: Print
        - ~~**FR-K6** / **FR-K7**~~: moved to the next feature
        - **SC-001** ~ **SC-003**: ~~Speed~~ → moved to the next feature
        - **FR-K8**: ~~Beep~~ Flash when the paper ends
        === specs/002-kiosk/tasks.md
        - [ ] T001 Print (FR-K5, FR-K7, FR-K8)
        %%                       ^^^^^ FR-K7 is retired
        - [ ] T002 Time it (SC-002)
        %%                  ^^^^^^ SC-002 is retired
        """,
    )
    assert set(rules(project)) == {"retired-reference"}


@pytest.mark.parametrize(
    "written", ["spec 001 FR-008", "feature 001's FR-008", "001 FR-008", "FR-008 of spec 001", "001-coins FR-008"]
)
def test_another_features_id_resolves_there(project, written):
    project.put("specs/001-coins/spec.md", "- **FR-008**: Accept coins\n")
    project.put(SPEC, STORIES + f"\nAs in {written}.\n")
    kiosk = project.analyses()[1]
    assert [each.target.span.path for each in kiosk.bundle.citations] == [project.path("specs/001-coins/spec.md")]
    project.put("specs/001-coins/spec.md", "- **FR-009**: Accept coins\n")
    assert [each.message for each in project.findings("unknown-reference")] == ["FR-008 is not defined in 001-coins"]


def test_a_feature_that_is_absent_or_unwritten_cannot_be_checked(project):
    project.put("specs/001-coins/spec.md", "")
    project.put(SPEC, STORIES + "\nAs in spec 001 FR-008 and spec 020b FR-D10.\n")
    assert not project.findings("unknown-reference")


def test_a_bare_id_of_a_strange_series_resolves_in_a_sibling_or_is_a_hint(project):
    project.put(SPEC, STORIES + "\nKeep to NFR-M-007.\n")
    assert [(each.severity.name, each.basis) for each in project.findings("unknown-reference")] == [
        ("LOW", "approximate")
    ]
    project.put("specs/001-coins/spec.md", "- **NFR-M-007**: Files stay short\n")
    assert not project.findings("unknown-reference")


def test_a_blank_template_gets_one_finding_and_defines_nothing(project):
    slots = "".join(f"- **FR-00{n}**: System MUST [specific capability]\n" for n in range(1, 6))
    project.put(SPEC, f"# Feature Specification: [FEATURE NAME]\n\n{slots}- **FR-006**: [NEEDS CLARIFICATION: how?]\n")
    project.put(TASKS, "- [ ] T001 [US1] Print\n")
    (finding,) = project.findings()
    assert (finding.rule, finding.span.line, finding.related[0].span.line) == ("unfilled-template", 0, 7)
    assert "blank template" in project.not_checked()["unknown-reference"]


def test_a_leftover_slot_is_milder_and_brackets_alone_are_text(project):
    project.put(SPEC, STORIES + "\nThe button says [action].\n\n```\nspecs/[###-feature]/\n```\n")
    assert rules(project) == []
    project.put(SPEC, STORIES + "\n**Created**: [DATE]\n")
    assert [each.severity.name for each in project.findings("unfilled-template")] == ["MEDIUM"]


def test_a_story_needs_a_scenario(project):
    project.put(
        SPEC, STORIES.replace("1. **Given** a coin, **When** it drops, **Then** a ticket prints", "Riders buy.")
    )
    assert [each.message for each in project.findings("missing-scenario")] == ["US1 has no acceptance scenario"]
    project.fix("missing-scenario", "Add")


def test_a_vague_word_needs_a_measure(project):
    project.check(
        "vague-requirement",
        """
        === specs/002-kiosk/spec.md
        - **FR-001**: Printing MUST be fast
        %%                             ^^^^ FR-001
        - **FR-002**: Refunds MUST be fast, under 2 seconds
        - **FR-003**: A jam MUST fail fast
        """,
    )


def test_order_and_cycles_of_stated_dependencies(project):
    project.check(
        "task-order",
        """
        === specs/002-kiosk/tasks.md
        - [ ] T001 Print (depends on T002)
        %%                           ^^^^ T001 depends on T002, which comes later
        - [ ] T002 Cut, before T003; it does not depend on T004
        - [ ] T003 Count (depends on T001, T004)
        - [ ] T004 Store

        T004 depends on T003.
        """,
    )
    assert [each.message for each in project.findings("task-cycle")] == [
        "These tasks depend on each other: T003 → T004 → T003"
    ]


def test_parallel_tasks_of_one_phase_may_not_write_one_file(project):
    project.check(
        "parallel-conflict",
        """
        === specs/002-kiosk/tasks.md
        ## Phase 1
        - [ ] T001 [P] Create the printer in src/printer.py
        - [ ] T002 [P] Add the cutter in `src/printer.py`
        %%                                ^^^^^^^^^^^^^^ T001 and T002
        - [ ] T003 Add the counter in src/printer.py
        - [ ] T004 [P] Write tests/test_printer.py for src/printer.py
        ## Phase 2
        - [ ] T005 [P] Update src/printer.py
        """,
    )
    project.fix("parallel-conflict", "Run them after")
    assert "- [ ] T002 Add the cutter" in project.read(TASKS)


def test_principles_are_items_that_features_cite(project):
    project.put(
        ".specify/memory/constitution.md",
        "# Rules\n## Core Principles\n### I. Test first\nAlways.\n## Governance\n### Votes\n",
    )
    project.put("specs/002-kiosk/plan.md", "# Plan\n\nThis follows Principle I.\n")
    assert [each.target.title for each in project.bundle().citations] == ["Test first"]
    assert [each["path"] for each in project.json("check")["bundles"]] == ["specs/002-kiosk"]


def test_side_documents_are_checked_and_checklists_are_not(project):
    project.put(SPEC, STORIES)
    project.put("specs/002-kiosk/research.md", "About FR-009.\n")
    project.put("specs/002-kiosk/checklists/requirements.md", "- [ ] About FR-008. TBD\n")
    assert [each.span.path for each in project.findings() if each.basis == "exact"] == [
        project.path("specs/002-kiosk/research.md")
    ]


@pytest.mark.parametrize(
    "heading", ["用户故事 2 - 退票", "사용자 스토리 2 - 환불", "História de Usuário 2 - Reembolso", "US-2: Refund"]
)
def test_translated_stories_resolve(project, heading):
    project.put(SPEC, f"# Kiosk\n\n### {heading}\n")
    project.put(TASKS, "- [ ] T001 [US2] Refund\n")
    assert project.bundle().tallies()[0].share == 1.0


def test_what_real_files_repeat_or_abbreviate_is_no_fault(project):
    session = "## Clarifications\n### Monday\n- FR-002: within a day\n\nUse [NEEDS CLARIFICATION: specific question].\n"
    project.put(SPEC, STORIES.replace("## Requirements", session + "## Requirements"))
    project.write(
        """
        === specs/002-kiosk/tasks.md
        # Tasks
        ## Phase 1
        - [ ] T001-T003 [US1] Draw the three screens
        - [ ] T004a [US2] Refund coins
        - [ ] T004b [US2] Refund notes
        ## Checklist
        - [x] T001 comes first, then T002 and T004
        """
    )
    assert rules(project) == []
