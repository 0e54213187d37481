import pytest

from specloom.ide.starting import starting_fixes
from tests.formats.openspec import samples
from tests.ide.specs import KILN, KIRO

SPEC = "=== specs/001-oven/spec.md\n# Oven\n\n- **FR-001**: It MUST vent steam\n"
CHANGE = "openspec/changes/add-fan"


def fixes(project, name, text=""):
    project.put(name, text)
    return list(starting_fixes(project.workspace(), project.path(name)))


@pytest.mark.parametrize(
    ("fixture", "name", "noun", "created"),
    [
        (SPEC, "specs/004-fan/spec.md", "a Spec Kit feature", "plan.md and tasks.md"),
        (SPEC, "specs/004-fan/tasks.md", "a Spec Kit feature", "spec.md and plan.md"),
        (SPEC, "specs/001-oven/tasks.md", "a Spec Kit feature", "plan.md"),
        (SPEC, "specs/004-fan/prd.md", "a PRD bundle", "design.md and tasks.md"),
        (KILN, "docs/specs/fan/design.md", "a PRD bundle", "prd.md and tasks.md"),
        (KILN, ".kiro/specs/fan/requirements.md", "a Kiro spec", "design.md and tasks.md"),
        (KIRO.replace(".kiro/", ""), "specs/fan/requirements.md", "a Kiro spec", "design.md and tasks.md"),
        (KILN, f"{CHANGE}/proposal.md", "an OpenSpec change", "specs/fan/spec.md, tasks.md and .openspec.yaml"),
        (KILN, f"{CHANGE}/specs/air/spec.md", "an OpenSpec change", "proposal.md, tasks.md and .openspec.yaml"),
    ],
)
def test_an_empty_document_is_filled_and_the_missing_ones_are_created(project, fixture, name, noun, created):
    whole, alone = fixes(project.write(fixture), name, " \n\n")
    assert whole.title == f"Start {noun}: fill this file, and create {created}"
    assert [edit.span.path for edit in alone.edits] == [project.path(name)]
    assert not alone.creates
    project.apply(whole)
    assert project.read(name).startswith("#")
    assert not [each for each in project.findings() if "kiln" not in each.span.path]


def test_a_document_that_is_there_is_left_alone_whatever_its_name(project):
    project.write(SPEC + "=== specs/001-oven/design.md\n")
    (only,) = fixes(project, "specs/001-oven/tasks.md")
    assert (only.title, only.creates) == ("Start tasks.md of a Spec Kit feature", ())


@pytest.mark.parametrize(
    "name",
    [
        "README.md",
        "notes/design.md",
        "tasks.md",
        "specs/README.md",
        "specs/001-oven/notes.md",
        "specs/001-oven/research.md",
        "specs/archive/000-old/spec.md",
        ".specify/memory/constitution.md",
        ".specify/templates/spec.md",
        ".kiro/specs/leak/bugfix.md",
        f"{CHANGE}/README.md",
        "openspec/changes/archive/2020-01-01-old/proposal.md",
        samples.MAIN,
    ],
)
def test_other_empty_files_get_no_offer(project, name):
    assert not fixes(project.write(SPEC), name)


def test_a_file_with_any_text_gets_no_offer(project):
    assert not fixes(project, "specs/004-fan/spec.md", "<!-- soon -->\n")
