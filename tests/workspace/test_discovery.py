import pytest

from specloom.text import paths

BODY = "# Title\n\nSome text. TBD\n"


def found(project):
    return [paths.relative(each.bundle.path, project.path(".")) for each in project.analyses()]


def test_bundles_are_found_anywhere_but_not_in_templates_or_ignored_folders(project):
    project.put(".gitignore", "old/\n*.tmp\n")
    project.put("apps/.gitignore", "draft*/\n!draft-kept/\n")
    kept = ["apps/draft-kept/prd.md", "apps/web/.kiro/specs/templates/Tasks.md", "docs/specs/a/PRD.md"]
    skipped = ["old/specs/a/spec.md", "apps/draft1/prd.md", ".specify/templates/spec.md", "node_modules/x/prd.md"]
    for name in kept + skipped:
        project.put(name, BODY)
    assert found(project) == [paths.parent("/" + name)[1:] for name in kept]


@pytest.mark.parametrize(
    "name", ["README.md", "docs/design.md", "tasks.md", "docs/test-plan.md", "docs/specs/a/notes.md"]
)
def test_other_markdown_gets_nothing(project, name):
    project.put(name, BODY)
    assert found(project) == []


def test_a_lone_document_counts_by_its_content(project):
    project.put("work/design.md", "### Decision-1: Use files\n")
    assert found(project) == ["work"]


def test_the_configuration_names_folders_files_ids_and_exclusions(project):
    project.check(
        "unknown-reference",
        """
        === specloom.toml
        bundles = ["planning/*"]
        exclude = ["docs/specs/old"]
        [files]
        requirements = ["brief.md"]
        [ids]
        requirement = ["Need-NNN"]
        === planning/a/brief.md
        - Need-001: Fire the kiln, as Need-002 says.
        %%                            ^^^^^^^^ Need-002 is not defined in brief.md
        === docs/specs/old/prd.md
        - FR-001: See FR-002.
        """,
    )


def test_the_nearest_configuration_sets_rules_and_severities(project):
    project.put("pyproject.toml", '[tool.specloom.rules]\nplaceholder = "HIGH"\n')
    project.put("b/specloom.toml", "[rules]\nplaceholder = false\n")
    project.put("a/prd.md", BODY)
    project.put("b/prd.md", BODY)
    assert [(each.bundle[-1], each.severity.name) for each in project.findings("placeholder")] == [("a", "HIGH")]
