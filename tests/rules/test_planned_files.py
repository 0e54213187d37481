import pytest

PLAN, TASKS = "specs/001-bus/plan.md", "specs/001-bus/tasks.md"
TREE = """# Plan

```text
specs/001-bus/
├── plan.md
└── contracts/   # The kiosk's interface

src/
├── fares/
│   ├── price.py   # NEW
│   └── refund.py  # NEW
├── route.py       # NEW
└── {}
```
"""
LIST = "".join(
    f"- [ ] T00{n} Create src/{name}.py\n" for n, name in enumerate(["fares/price", "fares/refund", "route"], 1)
)


@pytest.fixture(autouse=True)
def spec(project):
    project.put("specs/001-bus/spec.md", "# Bus\n\n- **FR-001**: Sell tickets\n")
    project.put(TASKS, LIST)


@pytest.mark.parametrize(
    ("entry", "path"), [("lost_item.py # NEW", "src/lost_item.py"), ("maps/ # Tiles", "src/maps/")]
)
def test_a_drawn_file_that_no_task_makes(project, entry, path):
    project.put(PLAN, TREE.format(entry))
    (finding,) = project.findings("unbuilt-file")
    assert (finding.span.line, finding.message) == (12, f"No task makes {path}, and it does not exist")


@pytest.mark.parametrize(
    "entry",
    [
        "lost_item.py",
        "lost_item.py # existing",
        "lost_item.py # Umbrellas",
        "__init__.py # NEW",
        "seed.json # NEW",
        "docs/ # Manual",
        "maps/ # Not in this feature",
    ],
)
def test_a_drawn_file_that_needs_no_task(project, entry):
    project.put(PLAN, TREE.format(entry))
    assert not project.findings("unbuilt-file")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lib/lost_item.py", ""),
        (TASKS, LIST + "- [ ] T004 Record each item that is lost\n"),
        (TASKS, "- [ ] T001 Go\n"),
    ],
)
def test_a_file_that_is_there_or_spoken_of_or_in_a_list_without_paths(project, name, text):
    project.put(PLAN, TREE.format("lost_item.py # NEW"))
    project.put(name, text)
    assert not project.findings("unbuilt-file")


def test_one_file_under_two_paths(project):
    project.put(PLAN, TREE.format("maps/stop.py"))
    project.put(TASKS, LIST + "- [ ] T004 Create src/stops/stop.py\n")
    (finding,) = project.findings("conflicting-path")
    assert finding.message == "T004 has src/stops/stop.py, but plan.md has src/maps/stop.py"
    assert finding.related[0].span.line == 12
    project.fix("conflicting-path", "Change to src/maps/stop.py")


@pytest.mark.parametrize("path", ["kiosk/src/stop.py", "src/stops/stop.py", "fares/price.py", "src/other/index.ts"])
def test_a_longer_or_shorter_path_is_the_same(project, path):
    project.put(PLAN, TREE.format("stop.py\n└── index.ts"))
    project.put(TASKS, f"- [ ] T001 Create {path}\n")
    assert not project.findings("conflicting-path")


def test_a_change_to_a_file_that_nothing_makes(project):
    for name in ("a", "b", "c", "depot/stop"):
        project.put(f"src/{name}.py", "")
    tasks = "".join(f"- [ ] T00{n} Update src/{name}.py\n" for n, name in enumerate(["a", "b", "c", "stop"], 1))
    project.put(TASKS, "- [ ] T000 Create src/stop.py\n" + tasks)
    assert not project.findings("nothing-to-change")
    project.put(TASKS, tasks.replace("stop.py", "stop.py (create it if missing)"))
    assert not project.findings("nothing-to-change")
    project.put(TASKS, tasks)
    project.fix("nothing-to-change", "Change to src/depot/stop.py")
