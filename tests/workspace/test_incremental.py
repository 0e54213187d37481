"""Counts the work that a change causes."""

from dataclasses import replace

from specloom.formats import all_rules, rules_of
from specloom.text.source import Source

TWO = """
    === docs/specs/a/prd.md
    - FR-001: Sign in. See [the notes](../b/prd.md#notes).
    === docs/specs/a/tasks.md
    - [ ] Task #1 implements: FR-001
    === docs/specs/b/prd.md
    # Notes
    === docs/specs/c/prd.md
    - FR-001: Sign out.
"""


def edit(project, workspace, name, text):
    workspace.checks_run.clear()
    workspace.set_buffer(Source(project.path(name), text))
    workspace.settle()
    return sorted(location.path[-1] for location in workspace.checks_run)


def test_an_edit_reparses_one_file_and_rechecks_only_the_bundles_that_use_it(project):
    workspace = project.write(TWO).workspace()
    location = workspace.location_of(project.path("docs/specs/a/tasks.md"))
    prd = workspace.analysis(location).bundle.documents[0].outline
    assert edit(project, workspace, "docs/specs/a/tasks.md", "- [ ] Task #1 implements: FR-002\n") == ["a"]
    assert workspace.analysis(location).bundle.documents[0].outline is prd
    assert edit(project, workspace, "docs/specs/b/prd.md", "# Remarks\n") == ["a", "b"]
    assert edit(project, workspace, "README.md", "# Hello\n") == []


def test_a_broken_configuration_is_a_finding_and_the_last_good_one_stays(project):
    project.put("specloom.toml", '[rules]\nplaceholder = "off"\n')
    project.put("docs/specs/a/prd.md", "TBD\n")
    workspace = project.workspace()

    def rules():
        names = ["specloom.toml", "docs/specs/a/prd.md"]
        return [each.rule for name in names for each in workspace.findings_in(project.path(name))]

    edit(project, workspace, "specloom.toml", "[rules\n")
    assert rules() == ["invalid-config"]
    edit(project, workspace, "specloom.toml", "[rules]\n")
    assert rules() == ["placeholder"]


def test_a_rule_that_throws_costs_only_its_own_result(project, monkeypatch):
    def throw():
        raise RuntimeError("planted")

    rules = {**rules_of(), "placeholder": replace(all_rules()["placeholder"], check=throw)}
    monkeypatch.setattr("specloom.workspace.analysis.rules_of", lambda _format: rules)
    project.put("docs/specs/a/prd.md", "TBD [NEEDS CLARIFICATION]\n")
    (result,) = project.workspace().results.values()
    assert [each.rule for each in result.findings] == ["needs-clarification"]
    assert "planted" in {each.rule: each.reason for each in result.not_checked}["placeholder"]
