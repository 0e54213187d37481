"""Input past a limit costs its own file, and what lies outside the workspace is never shown."""

import os

import pytest

from specloom.text.limits import UnreadableError
from specloom.text.safe_yaml import compose_yaml

TASKS = "docs/specs/a/tasks.md"
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs FIFOs and symbolic links")
PAST_A_LIMIT = {
    "larger than": "x" * 5_000_000,
    "longer than": "x" * 30_000,
    "more lines": "x\n" * 30_000,
    "nests lists": "".join(f"{'  ' * depth}- x\n" for depth in range(80)),
    "table cells": ("|" + "a|" * 300 + "\n") + ("|" + "-|" * 300 + "\n") + ("|" + "a|" * 300 + "\n") * 300,
    "citations": "- [ ] T001 FR-001..FR-050\n" * 500,
    "binary": "PK\0\0\0\3",
}


@pytest.fixture(autouse=True)
def _prd(project):
    project.put("docs/specs/a/prd.md", "TBD\n\n" + "".join(f"- FR-{n:03}: Rule\n" for n in range(1, 51)))


@pytest.mark.parametrize("cause", PAST_A_LIMIT)
def test_a_file_past_a_limit_gets_a_finding_and_the_rest_is_checked(project, cause):
    project.put(TASKS, PAST_A_LIMIT[cause])
    (finding,) = project.findings("unreadable-file")
    assert cause in finding.message
    assert project.findings("placeholder")
    assert not project.findings("uncovered-requirement")


def test_a_huge_range_cites_what_exists(project):
    project.put(TASKS, "- [ ] T001 FR-1..FR-999999999\n")
    assert len(project.bundle().links) == 50
    assert [each.message for each in project.findings("unknown-reference")] == ["FR-999999999 is not defined in prd.md"]


@needs_posix
def test_a_fifo_and_a_symlink_loop_are_harmless(project):
    os.mkfifo(project.root / TASKS)
    (project.root / "docs/specs/loop").symlink_to(project.root / "docs")
    (project.root / "docs/specs/a/design.md").symlink_to("design.md")
    assert len(project.findings("unreadable-file")) == 2


@needs_posix
def test_a_link_that_leaves_the_workspace_shows_nothing_of_its_target(project):
    (project.root.parent / "secret.md").write_text("# hunter2\n- [ ] T001 hunter2 TBD FR-099\n")
    (project.root / TASKS).symlink_to(project.root.parent / "secret.md")
    (project.root / "out").symlink_to(project.root.parent)
    project.put("docs/specs/a/design.md", "[a](../../../out/secret.md#hunter) [b](../../../../secret.md#hunter)\n")
    assert "outside the workspace" in project.findings("unreadable-file")[0].message
    assert not project.findings("broken-link")
    assert "hunter2" not in project.run("check").stdout + project.run("trace").stdout


@pytest.mark.parametrize(
    ("text", "cause"), [("a: &a [1]\nb: *a", "alias"), ("[" * 30_000, "deeper"), ("a: [\n", "line 2")]
)
def test_yaml_is_bounded(text, cause):
    with pytest.raises(UnreadableError, match=cause):
        compose_yaml(text)
