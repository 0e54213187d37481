import shlex

import pytest
import yaml

from specloom.formats import all_rules
from specloom.reports.check_services import check_sarif
from specloom.reports.line_hashes import line_hashes
from specloom.text import Source
from tests.cli.branches import PRD, TASKS, branch, edit, git


def sarif(project, name=str):
    workspace = project.workspace()
    results = list(workspace.results.values())
    return check_sarif(results, project.path("."), name, workspace.read, all_rules())["runs"][0]


def test_a_line_has_the_hash_that_github_gives_it(project):
    assert line_hashes(Source("", ""), [0]) == {0: "c129715d7a2bc9a3:1"}
    project.put(PRD, "Owner TBD\n")
    before = sarif(project)["results"][0]["partialFingerprints"]
    assert list(before) == ["specloom/v1", "primaryLocationLineHash"]
    project.put(PRD, "# Kiln\r\n\r\n Owner\tTBD\r\n")
    assert sarif(project)["results"][0]["partialFingerprints"] == before


def test_lines_with_the_same_text_ahead_are_counted():
    first, second = line_hashes(Source("", "The kiln is hot.\n" * 30), [0, 1]).values()
    assert second == first.replace(":1", ":2")


def test_a_rule_has_a_full_description(project):
    project.put(PRD, "Owner TBD\n")
    (rule,) = sarif(project)["tool"]["driver"]["rules"]
    assert rule["fullDescription"]["text"].startswith(rule["shortDescription"]["text"])


@pytest.mark.parametrize(("path", "uri"), [("Z:/a b.md", "file:///Z:/a%20b.md"), ("//pc/d/a.md", "file://pc/d/a.md")])
def test_a_file_on_another_drive_has_an_absolute_uri(project, path, uri):
    project.put(PRD, "Owner TBD\n")
    (result,) = sarif(project, lambda _: path)["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == uri


def test_the_gravest_annotations_come_first_and_those_that_github_drops_are_counted(project):
    for number in range(12):
        project.put(f"docs/specs/f{number}/prd.md", "Owner TBD\n")
    project.put("docs/specs/z/prd.md", "- FR-001: Heat.\n")
    project.put("docs/specs/z/tasks.md", "- [ ] T001 Heat (FR-001, FR-009)\n")
    report = project.run("check", "--format", "github").stdout
    assert "(HIGH)" in report.split("\n")[0]
    assert "findings only in this log" in report


def test_the_commands_of_the_workflow_judge_a_pull_request(project):
    git(branch(project), "update-ref", "refs/remotes/origin/main", "main")
    edit(project, TASKS, "door (FR-002)", "door (FR-002, FR-007)")
    assert project.run("init", "--ci", "github").returncode == 0
    workflow = yaml.safe_load(project.read(".github/workflows/specloom.yml"))
    lines = [
        step["run"] for step in workflow["jobs"]["specloom"]["steps"] if step.get("run", "").startswith("specloom")
    ]
    commands = [shlex.split(each.partition(">>")[0].replace("$GITHUB_BASE_REF", "main"))[1:] for each in lines]
    comment, annotations = (project.run(*each) for each in commands)
    assert (comment.returncode, annotations.returncode) == (0, 1)
    assert "1 new" in comment.stdout
    assert annotations.stdout.count("file=") == 1
