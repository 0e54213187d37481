"""Input inside the limits that a parser or a pattern could choke on still gives the right result."""

import pytest

from specloom.code.products import is_development_tool
from specloom.judge.errors import BadReplyError
from specloom.judge.replies import parse_reply
from specloom.text.limits import UnreadableError
from specloom.text.safe_yaml import compose_yaml
from tests.formats.openspec.plans import PLAN, SAVED, SCOPE, plan, task, tasks
from tests.formats.openspec.samples import CHANGE

HUGE = "9" * 5_000
PRD = "docs/specs/a/prd.md"
REVIEW = {"specloom.toml": "review = true\n"}
BAD_TOML = {
    "a number": (f"version = {HUGE}", ":2: specloom.toml has a number that is too long"),
    "a hexadecimal number": (f"version = 0x{HUGE}", ":2: specloom.toml has a number that is too long"),
    "a rule's level": (f"rules.broken-link = 0o{'7' * 6_000}", ":2: specloom.toml has a number that is too long"),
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


def test_a_package_of_many_parts_is_told_from_a_tool():
    assert is_development_tool("org." * 60 + "junit")
    assert not is_development_tool("org." * 60 + "kiln")


def test_a_status_that_is_all_struck_out_does_not_stop_a_log(project):
    for number, status in enumerate(("Accepted", "~~-~~ " * 60, "~~-~~ " * 60 + "Superseded by ADR-0009"), 1):
        project.put(f"docs/adr/{number:04}-choice.md", f"# Use it\n\n**Status:** {status}\n\n## Decision\n\nWe do.\n")
    assert any("ADR-0009" in each.message for each in project.findings())


@pytest.mark.parametrize("filler", ["-", "_", "*", ".", "9"])
def test_a_long_run_of_one_character_is_read_as_text(project, filler):
    run = filler * 19_000
    project.put(PRD, f"- FR-001: Lend\n\n## Out of scope\n\n- a{run} step\n- ({run}a\n\n## {run} TBD\n\nSee FR-009\n")
    assert [each.span.line for each in project.findings("unknown-reference")] == [9]


def test_a_task_line_of_a_thousand_paths_gets_each_judged(project):
    names = "".join(f"`b{number}.py`, " for number in range(1_000))
    plan(project, tasks(task(f"1.1 Update {names}and nothing else")) | REVIEW)
    for number in range(1, 1_000):
        project.put(f"src/b{number}.py", "")
    named = [each.message for each in project.findings("absent-path")]
    assert len(named) == 1 and "b0.py" in named[0]


def test_a_scope_too_large_to_compare_is_listed_as_not_checked(project):
    entries = "".join(f"- Kiln {number}\n" for number in range(501))
    plan(project, {PLAN: f"{SCOPE}{entries}### Out of Scope\n{entries}"} | REVIEW)
    assert "too many entries" in project.not_checked()["scope-conflict"]


def test_an_out_of_scope_list_too_large_to_compare_is_listed_as_not_checked(project):
    project.put(PRD, "- FR-001: Lend\n\n## Out of scope\n\n" + "".join(f"- Kiln {number}\n" for number in range(501)))
    project.put("docs/specs/a/tasks.md", "".join(f"- [ ] T{number:03} Lend (FR-001)\n" for number in range(1, 501)))
    assert "too many entries" in project.not_checked()["out-of-scope"]


def test_an_override_log_that_is_no_list_is_kept(project):
    plan(project, {SAVED: "---\nstatus: '[REJECT]'\noverride:\n  context: Late\n  log: Ann let it pass\n---\n"})
    assert project.run("review", CHANGE, "--save").returncode == 0
    assert "- Ann let it pass" in project.read(SAVED) and "context: Late" in project.read(SAVED)


@pytest.mark.parametrize("value", [HUGE, "[" * 100_000], ids=["number", "nesting"])
def test_a_reply_that_the_parser_cannot_hold_names_its_fault(value):
    with pytest.raises(BadReplyError, match="is nested, or has a number, past the limit"):
        parse_reply(f'{{"findings": {value}}}')
