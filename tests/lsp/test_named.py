"""Hover, definition and references on what has a name and no ID."""

import pytest
from lsprotocol import types

from tests.lsp.profiles import EDITORS

PLAN, TASKS = "specs/001-bus/plan.md", "specs/001-bus/tasks.md"
MODEL = "specs/001-bus/data-model.md"
BUS = """
    === specs/001-bus/spec.md
    - **FR-001**: Sell tickets
    === specs/001-bus/plan.md
    ## Layout

    ```text
    src/
    ├── fare.py   # Prices by zone
    └── stop.py
    ```

    Zones are kept in `fare.py`. Phase 1 of this plan is research.
    === specs/001-bus/tasks.md
    ## Phase 1: Setup

    - [x] T001 Paint the depot
    - [ ] T002 Create src/fare.py

    ## Order

    Phase 1 comes first, and Phase 8 is another feature's.

    - [ ] T003 Store each `day_pass` with its `validUntil`, and print Rider.name
    === specs/001-bus/data-model.md
    ## Entities

    ### DayPass

    Lets a rider travel all day.

    | Field | Type | Description |
    |---|---|---|
    | `valid_until` | datetime | The last bus |
    | `name` | string | As printed |

    ### Rider

    | Field | Type | Description |
    |---|---|---|
    | `name` | string | In full |
    | `age` | int | In years |

    A Rider holds one DayPass.
    === src/stop.py
    STOPS = []
"""


@pytest.fixture
async def editor(project, launch):
    project.write(BUS)
    editor = await launch(next(iter(EDITORS.values())))
    editor.open(TASKS)
    editor.open(PLAN)
    editor.open(MODEL)
    await editor.settle()
    return editor


async def places(editor, method, name, needle, **more):
    return [editor.place(each) for each in await editor.ask(method, name, needle, **more) or ()]


async def references(editor, name, needle, with_definition=False):
    return await places(editor, "references", name, needle, context=types.ReferenceContext(with_definition))


async def test_a_phase(editor):
    hover = await editor.hover(TASKS, "Phase 1 comes")
    assert all(part in hover for part in ("Setup", "1 of 2 done", "T001", "T002"))
    assert await places(editor, "definition", TASKS, "Phase 1 comes") == [("tasks.md", 1, "Phase 1")]
    assert await references(editor, TASKS, "Phase 1:") == [("tasks.md", 8, "Phase 1")]
    assert await editor.hover(TASKS, "Phase 8") is None
    assert await editor.hover(PLAN, "Phase 1") is None


async def test_a_planned_file(editor):
    hover = await editor.hover(PLAN, "fare.py`")
    assert all(part in hover for part in ("src/fare.py", "planned file", "Prices by zone", "T002"))
    assert await places(editor, "definition", TASKS, "src/fare.py") == [("plan.md", 5, "fare.py")]
    assert await references(editor, TASKS, "src/fare.py", with_definition=True) == [
        ("plan.md", 5, "fare.py"),
        ("plan.md", 9, "fare.py"),
        ("tasks.md", 4, "src/fare.py"),
    ]


async def test_a_drawn_file_that_is_there_opens(editor):
    assert [each[0] for each in await places(editor, "definition", PLAN, "stop.py")] == ["stop.py"]
    assert "planned" not in await editor.hover(PLAN, "stop.py")


async def test_an_entity_in_any_spelling(editor):
    hover = await editor.hover(TASKS, "day_pass")
    assert all(part in hover for part in ("DayPass", "entity", "travel all day", "The last bus", "T003"))
    assert await places(editor, "definition", TASKS, "day_pass") == [("data-model.md", 3, "DayPass")]
    assert await references(editor, MODEL, "DayPass") == [
        ("data-model.md", 19, "DayPass"),
        ("tasks.md", 10, "day_pass"),
    ]
    assert await editor.hover(MODEL, "rider travel") is None


async def test_a_field_in_any_spelling(editor):
    assert "The last bus" in await editor.hover(TASKS, "validUntil")
    assert await places(editor, "definition", TASKS, "validUntil") == [("data-model.md", 9, "valid_until")]
    assert await references(editor, MODEL, "valid_until") == [("tasks.md", 10, "validUntil")]


async def test_a_field_of_one_entity_is_not_that_of_another(editor):
    assert await places(editor, "definition", TASKS, "name") == [("data-model.md", 16, "name")]
    assert await references(editor, MODEL, "name` | string | As") == []
