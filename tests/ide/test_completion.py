import pytest

from specloom.ide.completion import suggestions
from specloom.text.source import Source
from tests.formats.openspec import samples
from tests.ide.specs import KILN, KIRO, PLAN, TASKS


def offered(project, name, typed, asked=False):
    """What is suggested at the `|` of some text that is typed at a file's end."""
    workspace, path = project.workspace(), project.path(name)
    text = project.read(name) + typed
    workspace.set_buffer(Source(path, text.replace("|", "")))
    at = Source(path, text).span_of(text.index("|"), text.index("|"))
    return [each.text for each in suggestions(workspace, at, asked=asked)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("- [ ] 3. Alarm\n  - _Requirements: |_", ["2.2", "1.1", "1.2", "1.3", "2.1", "1", "2"]),
        ("- [ ] 3. Alarm\n  - _Requirements: 1.1, 2.|_", ["2.2", "2.1"]),
        ("- [ ] 3. Alarm\n  - _Requirements: 1.1,|_", [" 2.2", " 1.1", " 1.2", " 1.3", " 2.1", " 1", " 2"]),
        ("- [ ] 3. Alarm\n  - Depends on: 1.|", ["1.1", "1.2"]),
        ("- [ ] 2.|", []),
        ("- [ ] 3. Wait 1.|", []),
        ("- [ ] 3. Sound the |", []),
        ("```\n_Requirements: |\n```", []),
    ],
)
def test_numbers_are_offered_only_after_a_label_and_uncovered_ones_first(project, typed, expected):
    assert offered(project.write(KIRO), PLAN, typed) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("- [ ] Task #4: See Decision-|", ["Decision-1"]),
        ("- [ ] Task #4: After Task #|", ["Task #1", "Task #2", "Task #3"]),
        ("- [ ] Task #4: A well-|", []),
        ("- [ ] Task #4: Edit `|`", ["docs/", "src/"]),
        ("- [ ] Task #4: Edit `x`|", []),
        ("- [ ] Task #4: Edit src/l|", ["log.py"]),
        ("- [ ] Task #4: Edit ../|", []),
        ("\nSee [this](d|", ["design.md"]),
        ("\nProse about src/|", []),
    ],
)
def test_ids_and_paths(project, typed, expected):
    project.write(KILN + "=== .gitignore\nbuild/\n=== build/out.js\nx\n")
    assert offered(project, TASKS, typed) == expected


def test_spec_tags_and_the_names_of_the_main_spec(project):
    project.put(samples.MAIN, samples.main(samples.req("Glaze"), samples.req("Vent")))
    project.put(samples.DELTA, samples.section("ADDED", samples.req("Slow cooling")) + samples.section("MODIFIED"))
    project.put(samples.TASKS, "## 1. Work\n- [ ] 1.1 Cool\n")
    assert offered(project, samples.TASKS, "  - Spec: `ki|`") == ["kiln/Slow cooling"]
    assert offered(project, samples.DELTA, "### Requirement: |") == ["Glaze", "Vent"]
