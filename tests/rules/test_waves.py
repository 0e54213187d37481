import pytest

TASKS = """- [ ] 1. Valve
  - [ ] 1.1 Open it
  - [ ] 1.2 Close it
    - _Depends: 1.1_
  - [ ]* 1.3 Test it
- [ ] 2. Checkpoint

```json
{"waves": [
  {"id": 0, "tasks": [%s]},
  {"id": 1, "tasks": [%s]}
]}
```
"""


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ('"1.1"', '"1.2"', []),
        ('"1.1"', '"1.9"', [(2, "Task 1.2 is in no wave"), (10, "The graph names task 1.9, which the list does not")]),
        ('"1.1"', '"1.2", "1.1"', [(10, "The graph has Task 1.1 twice")]),
        ('"1.1", "1.2"', "", [(9, "Task 1.2 depends on Task 1.1, and is not in a later wave")]),
        ('"1.1" "1.2"', "", [(9, "The graph of waves is not valid JSON")]),
    ],
)
@pytest.mark.parametrize("need", ["_Depends: 1.1_", "Depends on task 1.1"])
def test_the_graph_is_held_against_the_list(project, first, second, expected, need):
    project.put(".kiro/specs/water/tasks.md", TASKS.replace("_Depends: 1.1_", need) % (first, second))
    found = project.findings("wrong-wave")
    assert [each.span.line for each in found] == [line for line, _ in expected]
    assert all(each.message.startswith(text) for each, (_, text) in zip(found, expected, strict=True))
