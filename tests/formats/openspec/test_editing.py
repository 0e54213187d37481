"""Hover, navigation, completion and rename on requirement names."""

import pytest

from specloom.ide.completion import suggestions
from specloom.ide.cursor import mention_at
from specloom.ide.hover import card_of
from specloom.ide.navigation import definitions
from specloom.ide.rename import renamable, rename
from specloom.model.findings import Fix
from specloom.text.span import Span
from tests.formats.openspec.plans import HEAT_LOG, plan, task
from tests.formats.openspec.samples import DELTA, MAIN, TASKS, main, req, section

OTHER = "openspec/changes/tidy/specs/kiln/spec.md"
ARCHIVED = "openspec/changes/archive/2026-01-01-old/specs/kiln/spec.md"
MODIFIED = section("MODIFIED", req("Heat log", "The kiln SHALL log heat hourly."))


@pytest.fixture
def workspace(project):
    removal = section("REMOVED", "- `### Requirement: Heat log`\n")
    files = {MAIN: main(HEAT_LOG), DELTA: MODIFIED, OTHER: removal, ARCHIVED: MODIFIED}
    return plan(project, files | {TASKS: task(spec="`kiln/Heat log#Hot`")}).workspace()


def cursor(project, name, text="Heat log"):
    line, written = next(each for each in enumerate(project.read(name).split("\n")) if text in each[1])
    return Span.point(project.path(name), line, written.index(text) + 1)


def test_hovering_a_modified_requirement_shows_its_diff(project, workspace):
    assert "+The kiln SHALL log heat hourly." in str(card_of(workspace, mention_at(workspace, cursor(project, DELTA))))


def test_a_tag_leads_to_the_delta_and_the_delta_to_the_main_spec(project, workspace):
    assert [span.path for span in definitions(workspace, cursor(project, TASKS))] == [project.path(DELTA)]
    assert [span.path for span in definitions(workspace, cursor(project, DELTA))] == [project.path(MAIN)]


def test_tags_are_completed(project, workspace):
    offered = suggestions(workspace, cursor(project, TASKS, "kiln/Heat"), asked=False)
    assert [each.text for each in offered] == ["kiln/Heat log"]


@pytest.mark.parametrize("start", [MAIN, DELTA, TASKS])
def test_a_rename_reaches_open_deltas_and_tags_and_no_archive(project, workspace, start):
    before = {name: project.read(name) for name in (MAIN, DELTA, OTHER, TASKS)}
    project.apply(Fix.of("", *rename(workspace, renamable(workspace, cursor(project, start)), "Firing record").edits))
    assert {name: project.read(name) for name in before} == {
        name: text.replace("Heat log", "Firing record") for name, text in before.items()
    }
    assert project.read(ARCHIVED) == MODIFIED
