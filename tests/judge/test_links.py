"""The tasks that serve each requirement, in a model's opinion."""

import pytest

from tests.ide.specs import KIRO
from tests.judge.conftest import Carrier
from tests.judge.samples import PRD, TASKS

LINKS = [{"requirement": "FR-003", "tasks": ["T003", "T002"]}, {"requirement": "FR-001", "tasks": ["T001"]}]


def links(cli, basis):
    found = [each for each in cli("trace", "--format", "json").json["links"] if each["basis"] == basis]
    return sorted((each["source"].partition("#")[2], each["target"].partition("#")[2]) for each in found)


def test_links_show_as_the_models_and_change_no_finding(carrier, cli):
    before = carrier.check()
    carrier.answer(links=LINKS)
    assert links(cli, "model") == [("T002", "FR-003"), ("T003", "FR-003")]
    assert ("T001", "FR-001") in links(cli, "cited")
    assert "Google button (by the model)" in cli("trace").stdout
    assert "-. model .->" in cli("trace", "--format", "mermaid").stdout
    assert "or by the model" in cli("trace", "--format", "html").stdout
    after = carrier.check()
    assert (after["findings"], after["bundles"][0]["coverage"]) == (
        before["findings"],
        before["bundles"][0]["coverage"],
    )


def test_a_link_takes_the_place_of_a_guess_from_words(carrier, cli):
    carrier.edit(TASKS, "Add a Continue with Google button", "Send auditors a monthly report")
    assert links(cli, "inferred") == [("T003", "FR-003")]
    carrier.answer(links=[{"requirement": "FR-002", "tasks": ["T003"]}])
    assert (links(cli, "inferred"), links(cli, "model")) == ([], [("T003", "FR-002")])


@pytest.mark.parametrize(("name", "old", "left"), [(TASKS, "Google", [("T002", "FR-003")]), (PRD, "monthly", [])])
def test_a_link_goes_when_an_end_changes_and_the_next_reply_may_make_it_again(carrier, cli, name, old, left):
    carrier.answer(links=LINKS)
    carrier.edit(name, old, "new")
    assert links(cli, "model") == left
    carrier.answer(links=[{"requirement": "FR-003", "tasks": ["T003"]}, {"requirement": "FR-002", "tasks": ["T001"]}])
    assert links(cli, "model") == [*left, ("T003", "FR-003")]


def test_unknown_ids_are_left_out_and_named(carrier, cli):
    report = carrier.answer(links=[{"requirement": "FR-003", "tasks": ["T099", "t003"]}])
    assert (links(cli, "model"), "T099" in report["judge"]["notes"][0]) == ([("T003", "FR-003")], True)


def test_numbered_criteria_and_tasks_are_told_apart(project, cli):
    bundle = project.write(KIRO).bundle()
    task = next(each.item for each in bundle.tasks)
    criterion = [each for each in bundle.of_kind("requirement") if not bundle.links_to(each)][-1]
    Carrier(project, cli).answer(links=[{"requirement": f"Requirement {criterion.id}", "tasks": [f"Task {task.id}"]}])
    assert [(each.source.id, each.target.id) for each in project.bundle().links if each.basis == "model"] == [
        (task.id, criterion.id)
    ]
