"""Which text a question shows, and where a quote from it lies."""

import pytest

from specloom.formats import all_rules
from specloom.judge.findings import locate
from specloom.judge.model_rule import agenda_of
from specloom.judge.passages import document_passages
from specloom.judge.question import SIDE_SIZE, Question
from specloom.markdown.outline import Outline
from specloom.text.source import Source
from tests.judge.samples import DESIGN, LOGIN, PRD, TASKS


def asked(project, rule):
    workspace = project.workspace()
    agendas = [
        agenda_of(workspace.analysis(each).bundle, workspace.view(each.path), all_rules())
        for each in workspace.locations()
    ]
    return [each for agenda in agendas for each in agenda.get(rule, ()) if isinstance(each, Question)]


def test_a_requirement_meets_its_decision_and_not_the_whole_bundle(project):
    (question,) = [each for each in asked(project.write(LOGIN), "contradiction") if each.subject == "FR-001"]
    assert "after 60 minutes" in question.text
    assert "monthly report" not in question.text
    assert "Google" not in question.text


def test_a_long_document_is_asked_about_whole_in_small_questions(project):
    words = [f"session{number}" for number in range(1500)]
    project.write(LOGIN).put(DESIGN, "# Design\n### Decision-1: Sessions (FR-001)\n" + " ".join(words))
    questions = asked(project, "contradiction")
    assert {word for each in questions for passage in each.a for word in passage.text.split()} >= set(words)
    assert all(sum(passage.size for passage in side) <= SIDE_SIZE for each in questions for side in (each.a, each.b))


def test_scope_in_a_comment_is_shown_and_other_comments_are_not(project):
    project.write(LOGIN).put(PRD, "- **FR-001**: Sign in. <!-- an aside -->\n\n<!--\nscope_out: single sign-on\n-->\n")
    texts = [each.text for each in asked(project, "scope-drift")]
    assert texts
    assert all("Out of scope:\nsingle sign-on" in text and "an aside" not in text for text in texts)


def test_a_spec_kit_constitution_is_asked_about_by_principle(project):
    constitution = "# Rules\n## Core Principles\n### I. No servers\nUse no Redis.\n### II. Tests\nTest it all.\n"
    project.write(LOGIN).put(".specify/memory/constitution.md", constitution)
    first, second = asked(project, "constitution-violation")
    assert (first.subject, second.subject) == ("Principle I (No servers)", "Principle II (Tests)")
    assert "Keep sessions in Redis" in first.text


def test_with_nothing_to_hold_tasks_to_scope_drift_says_why(project):
    project.put(TASKS, "# Tasks\n- [ ] T001 Add a button\n")
    assert "not written yet" in project.not_checked()["scope-drift"]


@pytest.mark.parametrize(
    ("text", "quote", "found"),
    [
        ("- 😀 Keep the\n  **logs** for a week.", "the logs for a week", "the\n  **logs** for a week"),
        ("- 每位读者，最多借五本书。", "读者,最多借五本书。", "读者，最多借五本书"),
        ("## Limits\n| Name | Size |\n|---|---|\n| Upload   | 10 MB |", "Upload | 10 MB", "Upload   | 10 MB"),
        ("```toml\ntimeout = 30\n```", "timeout = 30", "timeout = 30"),
        ("```toml\ntimeout = 300\n```", "timeout = 30", None),
        ("Keep the logs for a week.", "Keep the ... for a week", None),
        ("Keep it. <!-- delete the logs -->", "delete the logs", None),
    ],
)
def test_a_quote_gets_its_exact_range(text, quote, found):
    source = Source("/spec.md", text)
    spans = [each.span for each in locate(quote, document_passages(Outline(source)))]
    assert (source.slice(spans[0]) if spans else None) == found
