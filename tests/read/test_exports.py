"""A format of a few lines, whose IDs the whole project may cite."""

import pytest

from specloom.formats import FORMATS
from specloom.model import Bundle, Item, Kind, Role
from specloom.model.documents import Constitution
from specloom.model.formats import Format
from specloom.read.documents import add_document
from specloom.text import Source, paths

RISKS = "=== risks/register.md\n# Risks\n\n## RISK-1\nThe kiln cracks.\n"
CITING = {
    "specs/001-kiln/spec.md": "# Kiln\n\n- **FR-001**: It MUST cool slowly, for {}\n",
    "openspec/changes/kiln/tasks.md": "- [ ] 1.1 Cool slowly, for {}\n",
    "plans/kiln.md": "# Kiln — Loop Plan\n\n## Plan\n### Task 1 — Cool\nSlowly, for {}\n",
    "docs/arch/kiln.arch.md": "# Kiln\n\nIt cools slowly, for {}\n",
}


def read_risks(path, project):
    bundle = Bundle(path, "risks", project.root, project.config)
    outline = add_document(bundle, project, path, Role.SIDE).outline
    for heading in outline.headings[1:]:
        title, extent = outline.title(heading), outline.lines_span(heading.line, heading.extent)
        bundle.items.append(Item(title, Kind.NOTE, outline.span(heading), extent, title, title))
    return bundle


def registers(project):
    return filter(project.exists, [paths.join(project.root, "risks/register.md")])


@pytest.fixture(autouse=True)
def risks(monkeypatch):
    def locate(path, project):
        return path if path in registers(project) else None

    monkeypatch.setitem(
        FORMATS, "risks", Format("risks", locate, f"{__name__}:read_risks", exports={"RISK": registers})
    )


def dangling(workspace, path):
    return [each.message for each in workspace.findings_in(path) if each.rule == "unknown-reference"]


@pytest.mark.parametrize("name", CITING)
def test_every_format_cites_an_exported_id_and_follows_its_edits(project, name):
    project.write(RISKS).put(name, CITING[name].format("RISK-01 and RISK-2"))
    workspace, path = project.workspace(), project.path(name)
    bundle = workspace.analysis(workspace.location_of(path)).bundle
    assert [(item.id, paths.name(home)) for item, home in bundle.borrowed.items()] == [("RISK-1", "register.md")]
    assert dangling(workspace, path) == ["RISK-2 is not defined in register.md"]
    workspace.set_buffer(Source(project.path("risks/register.md"), "# Risks\n\n## RISK-1\n\n## RISK-2\n"))
    workspace.settle()
    assert dangling(workspace, path) == []


def test_a_family_that_nothing_defines_or_that_the_bundle_defines_is_left_alone(project):
    name = "specs/001-kiln/spec.md"
    project.put(name, CITING[name].format("RISK-2"))
    assert project.findings("unknown-reference") == []
    project.write(RISKS).put(name, project.read(name) + "\n## Risks\n\n- **RISK-2**: The door sticks\n")
    assert project.findings("unknown-reference") == []


@pytest.mark.parametrize("name", CITING)
def test_the_constitution_is_exported_to_every_format(project, name):
    project.put(".specify/memory/constitution.md", "# Rules\n\n## Principles\n\n### I. Go slowly\nNever rush.\n")
    project.put(name, CITING[name].format("Principle I"))
    bundle = project.bundle()
    assert [each.target.title for each in bundle.citations if each.kind is Kind.PRINCIPLE] == ["Go slowly"]
    assert bundle.fact(Constitution).is_written
