import pytest

PRD = "docs/specs/login/prd.md"


def marked(project, text):
    project.put(PRD, f"# PRD\n\n{text}\n")
    lines = project.read(PRD).split("\n")
    found = [each for each in project.findings() if each.pass_ == "Ambiguity"]
    return [(each.rule, lines[each.span.line][each.span.column : each.span.end_column]) for each in found]


@pytest.mark.parametrize(
    "marker", ["[NEEDS CLARIFICATION]", "[NEEDS CLARIFICATION: TBD or [a] later?]", "【NEEDS CLARIFICATION：多久？】"]
)
def test_an_open_marker_is_one_finding(project, marker):
    assert marked(project, f"- FR-001: No more than {marker} tries") == [("needs-clarification", marker)]


@pytest.mark.parametrize("marker", ["TBD", "TODO", "???", "XXX", "<insert here>"])
def test_a_placeholder_counts_beside_code_but_not_in_it(project, marker):
    assert marked(project, f"😀 `{marker}` then {marker}.") == [("placeholder", marker)]


@pytest.mark.parametrize(
    "text",
    [
        "No [NEEDS CLARIFICATION] markers remain",
        "所有 [NEEDS CLARIFICATION] 已解决",
        "This resolves the NEEDS CLARIFICATION of the plan",
        "``a ` TBD`` and `a span that\nwraps TODO`",
        "~~~\nTODO\n~~~",
        "- item\n\n  ````md\n  ```\n  TODO\n  ```\n  ````",
        "```yaml\nrun: |\n      ```\n      TODO\n```",
        "Text\n\n    TODO in indented code",
        "<!--\nTODO\n-->",
        "Remove the TODO comments from a todo list",
        "Archiving writes a TBD placeholder",
        "States are TODO, DOING and DONE",
        "Name them TXXX, FR-XXX or XXXX_name.py; see TODO.md",
        "Bill XXX円 to the phone (XXX) XXX-XXXX, or $XXX",
        "Codes have the format XXX",
        'The badge reads "Venue TBD" until then',
        "The brief left the colour TBD, so we chose green",
        "~~[NEEDS CLARIFICATION: which colour?]~~ Green",
        "[NEEDS CLARIFICATION: which colour?] → green",
        "Leave a TODO where the hook goes, and replace the TBD in the banner",
        "Emit // TODO: fill in",
        "People share TODO boards",
        "TODOを追加する",
        "## TODO",
        "- Cache the fares (TODO: evict old ones)",
        "The fares are cached for now. TODO: evict old ones",
        "Scope: 4 screens, 12 TODO fixes",
        "**Target completion**: TBD",
        "**Status**: TODO",
        "- **Owner**: TBD",
        "| Step | Due date | Result |\n|---|---|---|\n| Pilot | TBD | TBD |",
        "## Traceability\n\n| Need | Design |\n|---|---|\n| Login | TBD |",
        "It returns Result<T> for <slug>",
    ],
)
def test_look_alikes_are_quiet(project, text):
    assert marked(project, text) == []


def test_an_unclosed_fence_is_reported(project):
    project.put(PRD, "# PRD\n\n```\ncode\n\n- FR-001: Hidden\n")
    assert [(each.rule, each.span.line) for each in project.findings()] == [("unclosed-fence", 2)]


@pytest.mark.parametrize(
    "text",
    [
        "Remove drafts after TBD days",
        "Answer within XXX ms",
        "- Search radius: TODO",
        "TODO: describe the fares",
        "- **Date format**: TBD",
        "- **Owner**: Ada TBD",
        "The limit is TBD, to be decided with sales",
        "| Plan | Price |\n|---|---|\n| Small | TBD |\n| Large | TBD |",
        "- **Quota**: TBD\n\n## Next\n\n- **Quota**: TBD",
        "Keep [NEEDS CLARIFICATION: how long?]\n\nPurge [NEEDS CLARIFICATION: How long?]",
    ],
)
def test_one_open_point_is_one_finding(project, text):
    assert len(marked(project, text)) == 1


def severities(project):
    return [each.severity.name for each in project.findings() if each.pass_ == "Ambiguity"]


def test_what_a_finished_feature_left_is_quiet(project):
    project.put(PRD, "# PRD\n\nKeep TBD days.\n\nCharge TBD.\n\nShip [NEEDS CLARIFICATION: where?]\n")
    assert severities(project) == ["MEDIUM", "MEDIUM", "CRITICAL"]
    project.put("docs/specs/login/tasks.md", "- [x] Task #1: Ship it\n")
    assert severities(project) == ["LOW", "LOW"]


def test_an_open_detail_of_a_written_sentence_is_low(project):
    project.put(PRD, "# PRD\n\nFares survive a restart (storage TBD).\n\nKeep the fares for (TBD) days.\n")
    assert severities(project) == ["LOW", "MEDIUM"]


@pytest.mark.parametrize(
    ("text", "is_vague"),
    [
        ("offer an intuitive menu", True),
        ("be quick and robust", True),
        ("show a quick start page", False),
        ("be horizontally scalable", False),
        ("be responsive on phones", False),
        ("index fares for efficient lookups", False),
    ],
)
def test_a_vague_word_counts_where_it_is_what_is_asked_for(project, text, is_vague):
    project.put("specs/001-bus/spec.md", f"# Bus\n\n- **FR-001**: The kiosk MUST {text}\n")
    assert bool(project.findings("vague-requirement")) is is_vague


def test_research_answers_the_markers_that_it_quotes(project):
    project.put("specs/001-bus/spec.md", "# Bus\n\n- **FR-001**: Sell tickets\n")
    project.put("specs/001-bus/plan.md", "# Plan\n\n**Storage**: NEEDS CLARIFICATION\n")
    assert severities(project) == ["CRITICAL"]
    research = "# Research\n\n## Storage\n\n[NEEDS CLARIFICATION: which?]\n\n**Decision**: files\n"
    project.put("specs/001-bus/research.md", research)
    assert severities(project) == ["LOW"]
    project.put("specs/001-bus/research.md", research + "\n## Fares\n\n[NEEDS CLARIFICATION: zones?]\n")
    assert severities(project) == ["LOW", "CRITICAL"]


def test_an_untouched_constitution_is_low(project):
    slots = "".join(f"### [PRINCIPLE_{n}_NAME]\n\n[PRINCIPLE_{n}_DESCRIPTION]\n\n" for n in range(1, 6))
    project.put(".specify/memory/constitution.md", f"# [PROJECT_NAME] Constitution\n\n{slots}")
    assert severities(project) == ["LOW"]


@pytest.mark.parametrize(("mark", "severity"), [(" ", "CRITICAL"), ("x", "LOW")])
def test_a_marker_is_a_leftover_once_the_plan_has_ticked_them_all_off(project, mark, severity):
    project.put("specs/001-mill/spec.md", "- **FR-001**: Grind [NEEDS CLARIFICATION: how fine?]\n")
    project.put("specs/001-mill/plan.md", f"# Plan\n\n- [{mark}] All NEEDS CLARIFICATION resolved\n")
    assert [each.severity.name for each in project.findings("needs-clarification")] == [severity]


ERRANDS = "".join(f"- A clerk can {verb} a todo\n" for verb in ("add", "edit", "share", "close", "print"))


@pytest.mark.parametrize(
    "text", ["## Design: TODO Archive", "- Give each **TODO** Record an owner", "- **TODO**の一覧を表示する"]
)
def test_todo_before_a_name_is_the_products_word_only_in_a_feature_about_to_dos(project, text):
    assert marked(project, text) == [("placeholder", "TODO")]
    assert marked(project, f"{ERRANDS}\n{text}") == []


@pytest.mark.parametrize("text", ["- TODO: say who may share", "- Retention: TODO", "- TODO describe the task"])
def test_a_feature_about_to_dos_can_still_leave_one(project, text):
    assert marked(project, f"{ERRANDS}\n{text}") == [("placeholder", "TODO")]
