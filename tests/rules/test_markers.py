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
        "It returns Result<T> for <slug>",
    ],
)
def test_look_alikes_are_quiet(project, text):
    assert marked(project, text) == []


def test_an_unclosed_fence_is_reported(project):
    project.put(PRD, "# PRD\n\n```\ncode\n\n- FR-001: Hidden\n")
    assert [(each.rule, each.span.line) for each in project.findings()] == [("unclosed-fence", 2)]
