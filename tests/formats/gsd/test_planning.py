import pytest

from specloom.model import Severity, Stage
from tests.formats.slips import change, found

REQUIREMENTS, ROADMAP = ".planning/REQUIREMENTS.md", ".planning/ROADMAP.md"
FERRY = """
    === .planning/REQUIREMENTS.md
    # Requirements: Ferry

    ## v1 Requirements

    - [x] **SAIL-01**: A rider can see the next sailing
    - [ ] **A11Y-01**: A blind rider can hear the board

    ## v2 Requirements

    - **FARE-01**: A rider can buy a season ticket

    ## Traceability

    | Requirement | Owner | Phase | Status |
    |---|---|---|---|
    | SAIL-01 | Ann | Phase 1 | Complete (P01) |
    | A11Y-01 | Ann | Phase 2 | Pending |
    === .planning/ROADMAP.md
    # Roadmap: Ferry

    - [x] **Phase 1: Timetable** - Riders see sailings
    - [ ] **Phase 2: Voice** - Riders hear them

    ### Phase 1: Timetable
    **Depends on**: Nothing
    **Requirements**: SAIL-01

    ### Phase 2: Voice
    **Depends on**: Phase 1
    **Requirements:** [A11Y-01]
    **Plans**: TBD
"""


@pytest.fixture
def ferry(project):
    return project.write(FERRY)


def plan(project, number, folder="phases/02-voice", **fields):
    fields = {"plan": number[3:], "wave": 1, "depends_on": "[]", "files_modified": "[]"} | fields
    lines = "".join(f"{key}: {value}\n" for key, value in fields.items())
    project.put(f".planning/{folder}/{number}-PLAN.md", f"---\n{lines}---\n\n<objective>\nSpeak.\n</objective>\n")


def test_a_sound_milestone_is_quiet_and_traced(ferry):
    plan(ferry, "02-01", requirements="\n  - A11Y-01")
    bundle = ferry.bundle()
    assert (bundle.dialect, bundle.stage, bundle.tallies()[0].share, found(ferry)) == ("gsd", Stage.BUILDING, 1, [])
    links = {(each.source.id, each.target.id) for each in bundle.links}
    assert links >= {("Phase 1", "SAIL-01"), ("Phase 2", "Phase 1"), ("Plan 02-01", "A11Y-01")}


def test_an_undefined_id_and_the_gap_beside_it_are_two_findings(ferry):
    change(ferry, REQUIREMENTS, "- [ ] **A11Y", "- [ ] **SAIL-02**: A rider can see delays\n- [ ] **A11Y")
    change(ferry, ROADMAP, "[A11Y-01]", "A11Y-01, SAIL-07")
    assert found(ferry) == [
        ("uncovered-requirement", "No phase cites SAIL-02"),
        ("unknown-reference", "SAIL-07 is not defined in REQUIREMENTS.md"),
    ]
    assert all(each.is_error for each in ferry.findings())


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (REQUIREMENTS, "| A11Y-01", "| SAIL-09 | Ann | Phase 2 | Pending |\n| A11Y-01", "SAIL-09 is not defined"),
        (ROADMAP, "**Depends on**: Phase 1", "**Depends on**: Phases 1 and 5", "Phase 5 is not defined"),
        (ROADMAP, "**Depends on**: Nothing", "**Depends on**: Phase 2", "depend on each other"),
        (REQUIREMENTS, "Phase 2 |", "Phase 1 |", "The table puts A11Y-01 in Phase 1, and the roadmap in Phase 2"),
        (REQUIREMENTS, "Complete (P01)", "Pending", "SAIL-01 is Pending here, and ticked on line 5"),
        (REQUIREMENTS, "| Pending", "| Validated", "A11Y-01 is Validated here, and open on line 6"),
        (REQUIREMENTS, "| A11Y-01 | Ann | Phase 2 | Pending |", "", "has no row for A11Y-01"),
        (ROADMAP, "- [ ] **Phase 2", "- [x] **Phase 2", "Phase 2 is done, and has 1 open requirement: A11Y-01"),
    ],
)
def test_one_slip_gives_one_finding(ferry, name, old, new, message):
    change(ferry, name, old, new)
    ((rule, text),) = found(ferry)
    assert message in text
    if rule not in ("unknown-reference", "task-cycle"):
        ferry.fix(rule)
        assert found(ferry) == []


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (ROADMAP, "[A11Y-01]", "TBD"),
        (ROADMAP, "[A11Y-01]", "None, as it only tidies up after SAIL-09"),
        (ROADMAP, "[A11Y-01]", "A11Y-01, D-01, CVE-2026 (and some of SAIL-09)"),
        (ROADMAP, "**Depends on**: Phase 1", "**Depends on**: Phase 0 (not Phase 7)"),
        (ROADMAP, "### Phase 2: Voice", "### Phase 1.1: Urgent fix (INSERTED)\n\n### Phase 2: Voice"),
        (
            ROADMAP,
            "### Phase 1:",
            "<details>\n\n### Phase 1: Old\n**Requirements**: SAIL-40\n</details>\n\n### Phase 1:",
        ),
        (ROADMAP, "**Depends on**: Nothing", "**Depends on**: Phase 0; blocks Phase 2"),
        (ROADMAP, "**Depends on**: Nothing", "**Depends on**: Phase 0. Phase 2 depends on this"),
        (REQUIREMENTS, "Phase 2 |", "Phase 1 → Phase 2 (gap closure) |"),
        (REQUIREMENTS, "| Pending", "| Gaps found"),
        (REQUIREMENTS, "## v2 Requirements", "## Future Requirements"),
    ],
)
def test_look_alikes_are_quiet(ferry, name, old, new):
    change(ferry, name, old, new)
    assert found(ferry) == []


def test_a_row_may_give_a_requirement_to_all_phases_or_put_it_off(ferry):
    change(ferry, REQUIREMENTS, "- [ ] **A11Y", "- [ ] **SAIL-02**: Fast\n- [ ] **SAIL-03**: Later\n- [ ] **A11Y")
    rows = "| SAIL-02 | Ann | All phases | Pending |\n| SAIL-03 | Ann | - | Deferred |\n"
    ferry.put(REQUIREMENTS, ferry.read(REQUIREMENTS) + rows)
    assert found(ferry) == []


def test_boxes_that_nobody_ever_ticked_are_hints(ferry):
    change(ferry, REQUIREMENTS, "[x]", "[ ]")
    change(ferry, REQUIREMENTS, "Complete (P01)", "Pending")
    assert [each.severity for each in ferry.findings()] == [Severity.MEDIUM]
    change(ferry, ROADMAP, "- [ ] **Phase 2", "- [x] **Phase 2")
    assert [each.severity for each in ferry.findings()] == [Severity.LOW] * 2


def test_a_milestone_that_is_itself_v2_is_not_put_off(ferry):
    change(ferry, REQUIREMENTS, "## v2 Req", "## v3 Req")
    change(ferry, REQUIREMENTS, "## v1 Requirements\n", "## v2 Requirements\n\n- [ ] **SAIL-02**: Delays")
    assert found(ferry) == [("uncovered-requirement", "No phase cites SAIL-02")]


@pytest.mark.parametrize("needs", ["[02-01]", '["02-01"]', "\n  - '02-01'", "[01]  # 02-09 is gone", "[01-04, 02-01]"])
def test_every_way_to_name_a_plan(ferry, needs):
    plan(ferry, "02-01")
    plan(ferry, "02-02", wave=2, depends_on=needs)
    assert ("Plan 02-02", "Plan 02-01") in {(each.source.id, each.target.id) for each in ferry.bundle().links}
    assert found(ferry) == []


def test_a_plan_that_needs_what_is_not_there(ferry):
    plan(ferry, "02-02", wave=2, depends_on="[02-01]", requirements="[A11Y-09]")
    assert [text for _, text in found(ferry)] == [
        "Plan 02-02 depends on Plan 02-01, which has no file",
        "A11Y-09 is not defined in REQUIREMENTS.md",
    ]


def test_plans_of_one_wave_that_write_one_file(ferry):
    plan(ferry, "02-01", files_modified='["app/[id]/page.tsx", a.py]')
    plan(ferry, "02-02", files_modified="\n  - ./b.py\n  - app/[id]/page.tsx")
    plan(ferry, "02-03", files_modified="[a.py]", wave=2)
    plan(ferry, "02-04", files_modified="[a.py]", gap_closure="true", depends_on="[02-03]")
    assert found(ferry) == [
        ("wave-conflict", "Plan 02-01 and Plan 02-02 are both in wave 1, and modify app/[id]/page.tsx")
    ]
    assert ferry.findings()[0].severity is Severity.MEDIUM
    ferry.put(".planning/phases/02-voice/02-01-SUMMARY.md", "Done.\n")
    assert ferry.findings()[0].severity is Severity.LOW


def test_a_plan_in_the_wave_of_what_it_needs(ferry):
    plan(ferry, "02-01", files_modified="[a.py]")
    plan(ferry, "02-02", files_modified="[a.py]", depends_on="[02-01]")
    assert found(ferry) == [("wave-order", "Plan 02-02 is in wave 1, and depends on Plan 02-01 of wave 1")]
    ferry.fix("wave-order")
    assert found(ferry) == []


def test_front_matter_that_is_not_yaml_is_still_read(ferry):
    plan(ferry, "02-01", requirements="[A11Y-09]", pattern=r'"a\|b"')
    assert [(each.rule, each.span.line) for each in ferry.findings()] == [
        ("unknown-reference", 5),
        ("invalid-front-matter", 6),
    ]


def test_closed_milestones_lend_their_ids_and_get_hints_only(ferry):
    ferry.write("""
        === .planning/milestones/v0.9-REQUIREMENTS.md
        ## v0.9 Requirements
        - [ ] **SAIL-01**: A rider can see a sailing
        - [x] **SAIL-05**: A rider can see the quay
        === .planning/milestones/v0.9-ROADMAP.md
        - [x] **Phase 0: Start**

        ### Phase 0: Start
        **Requirements**: SAIL-01, SAIL-05
    """)
    plan(ferry, "00-02", "milestones/v0.9-phases/00-start", depends_on="[00-01]")
    plan(ferry, "02-01", requirements="[SAIL-01, SAIL-05]", depends_on="[00-02]")
    assert {(each.rule, each.severity) for each in ferry.findings()} == {
        ("finished-too-early", Severity.LOW),
        ("unknown-reference", Severity.LOW),
    }
    live = ferry.analyses()[0].bundle
    assert [item.id for item in live.borrowed] == ["SAIL-05"]


@pytest.mark.parametrize(("mark", "status"), [("x", "Pending"), (" ", "Complete")])
def test_a_row_that_takes_up_a_closed_milestones_requirement_is_not_held_to_its_box(ferry, mark, status):
    ferry.put(".planning/milestones/v0.9-REQUIREMENTS.md", f"- [{mark}] **SAIL-05**: A rider can see the quay\n")
    change(ferry, REQUIREMENTS, "| A11Y-01", f"| SAIL-05 | Ann | Phase 2 | {status} |\n| A11Y-01")
    assert found(ferry) == []
    assert [item.id for item in ferry.analyses()[0].bundle.borrowed] == ["SAIL-05"]


def test_a_milestone_may_carry_on_the_count_of_an_earlier_one(ferry):
    ferry.put(".planning/milestones/v0.9-REQUIREMENTS.md", "- [x] **SAIL-11**: A rider can see the quay\n")
    change(ferry, REQUIREMENTS, "- [ ] **A11Y", "- [ ] **DECK-12**: A rider can book a seat\n- [ ] **A11Y")
    change(ferry, REQUIREMENTS, "- [x] **SAIL", "- [ ] X-509 is how the board signs in\n- [x] **SAIL")
    change(ferry, ROADMAP, "[A11Y-01]", "A11Y-01, SAIL-11")
    assert found(ferry) == [("uncovered-requirement", "No phase cites DECK-12")]


def test_a_phase_that_a_closed_milestone_left_behind_is_still_that_milestones(ferry):
    ferry.put(".planning/milestones/v0.9-REQUIREMENTS.md", "- [x] **SAIL-01**: A rider can see the quay\n")
    ferry.put(".planning/milestones/v0.9-ROADMAP.md", "### Phase 0: Start\n**Requirements**: SAIL-01\n")
    plan(ferry, "00-01", "phases/00-start", requirements="[SAIL-01]")
    ferry.put(".planning/phases/00-start/00-01-SUMMARY.md", "It built SAIL-01.\n")
    assert ferry.json("rename", "SAIL-01", "SAIL-05", ".planning")["files"] == [REQUIREMENTS, ROADMAP]


def test_a_row_of_an_undefined_requirement_is_an_error_and_one_of_a_dropped_one_is_none(ferry):
    change(ferry, REQUIREMENTS, "- [ ] **A11Y", "- [ ] ~~**SAIL-02**: Delays~~\n- [ ] **A11Y")
    rows = "| SAIL-02 | Ann | - | Dropped |\n| SAIL-09 | Ann | Phase 2 | Pending |\n"
    ferry.put(REQUIREMENTS, ferry.read(REQUIREMENTS) + rows)
    assert [(each.subject.name, each.is_error) for each in ferry.findings()] == [("SAIL-09", True)]


def test_notes_and_quick_plans_are_no_specs(ferry):
    ferry.put(".planning/intel/requirements.md", "- **FR-001**: TBD\n- **FR-001**: TBD\n")
    plan(ferry, "01-01", "quick/1-fix", depends_on="[01-09]")
    assert (len(ferry.analyses()), found(ferry)) == (1, [])


def test_between_milestones_nothing_is_missing(project):
    project.write("=== .planning/PROJECT.md\n# Ferry\n\nA board.\n=== .planning/STATE.md\n# State\n")
    done = project.run("check")
    assert (done.returncode, "the work is finished" in done.stdout) == (0, True)


def test_a_hand_written_roadmap_that_cites_little_is_not_checked_for_coverage(project):
    project.put(REQUIREMENTS, "- FR-1.1: Sail\n- FR-1.2: Moor\n- FR-2.1: Sell\n")
    project.put(ROADMAP, "# Roadmap\n\n### Phase 1: All of it\n\nStart with FR-1.1.\n")
    assert found(project) == []
    assert project.not_checked()["uncovered-requirement"] == "the roadmap cites few of the requirements"


def test_rename_reaches_the_roadmap_the_table_and_the_plans(ferry):
    plan(ferry, "02-01", requirements="[A11Y-01]")
    assert len(ferry.json("rename", "A11Y-01", "A11Y-04")["edits"]) == 4
    assert found(ferry) == []
    assert "is not renamed here" in ferry.run("rename", "Phase 2", "3").stderr


def test_a_reworded_requirement_makes_its_phase_stale(ferry):
    ferry.commit()
    change(ferry, REQUIREMENTS, "can see the next sailing", "must pay two coins before any sailing is shown")
    assert [each.message for each in ferry.findings("stale-link")] == [
        "SAIL-01 has changed since HEAD, and Phase 1, which is done, has not"
    ]


def test_the_judge_is_not_shown_plans_that_have_run(ferry):
    plan(ferry, "01-01", "phases/01-timetable")
    plan(ferry, "02-01")
    (request,) = ferry.json("judge", "--request")["requests"]
    assert ("02-01-PLAN.md" in request["prompt"], "01-01-PLAN.md" in request["prompt"]) == (True, False)
