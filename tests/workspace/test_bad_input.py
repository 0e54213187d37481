"""Input inside the limits that a parser or a pattern could choke on still gives the right result."""

import pytest

from specloom.text.limits import UnreadableError
from specloom.text.safe_yaml import compose_yaml

HUGE = "9" * 5_000
PRD = "docs/specs/a/prd.md"
BAD_TOML = {
    "a number": (f"version = {HUGE}", ":2: specloom.toml has a number that is too long"),
    "a hexadecimal number": (f"version = 0x{HUGE}", ":2: specloom.toml has a number that is too long"),
    "a rule's level": (f"rules.vague-term = 0o{'7' * 6_000}", ":2: specloom.toml has a number that is too long"),
    "arrays": (f"exclude = {'[' * 5_000}{']' * 5_000}", "specloom.toml nests arrays or tables too deeply"),
    "a key": (f"{'a.' * 9_000}a = 1", ":2: specloom.toml has a key of more than 100 parts"),
    "a table's name": ("[" + '"a" . ' * 200 + "a]", ":2: specloom.toml has a key of more than 100 parts"),
}


@pytest.mark.parametrize("case", BAD_TOML)
def test_a_configuration_that_the_parser_cannot_hold_names_its_fault(project, case):
    text, message = BAD_TOML[case]
    project.put("specloom.toml", f"review = true\n{text}\n")
    project.put(PRD, "- FR-001: Lend\n")
    done = project.run("check")
    assert done.returncode == 2
    assert message in " ".join(done.stderr.split())


@pytest.mark.parametrize("text", ['a: 1\nb: "\\U7fffffff"', 'a: 1\nb: "\\Uffffffff"', f"%YAML 1.{HUGE}\n---\na: 1"])
def test_yaml_with_a_number_out_of_range_is_unreadable(text):
    with pytest.raises(UnreadableError, match=r"is not valid YAML \(from line \d: an escape or a version"):
        compose_yaml(text)


def test_each_of_thousands_of_ignore_comments_is_judged(project):
    comments = "<!-- specloom: ignore broken-link -->\n" * 4_000
    project.put(PRD, f"- FR-001: Lend\n\n{comments}[a](gone.md)\n\n{comments}Nothing\n\n[b](lost.md)\n")
    findings = [part for each in project.findings() for part in each.unfolded()]
    assert [each.span.line for each in findings if each.rule == "broken-link"] == [8_006]
    assert [each.span.line for each in findings if each.rule == "unused-suppression"] == list(range(4_004, 8_004))
