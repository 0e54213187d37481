import textwrap
from contextlib import suppress
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specloom.formats.loop.drawing.graph import DrawingError
from specloom.formats.loop.drawing.languages import read_drawing
from specloom.formats.loop.facts import LoopPlan
from tests.formats.loop.plans import write

TITLES = ["Parse", "Store", "Render", "Ship"]

# Task 1, then 2 beside 3, then 4.
DIAMONDS = r"""
[Task 1] ─┬→ [Task 2] ─┐
          └→ [Task 3] ─┴→ [Task 4]

[Task 1] ─┬→ [Task 2]  ┐
          └→ [Task 3]  ├→ [Task 4 review gate] → [Done]

[Task 1] ─┬─► [Task 2] ─┬─► [Task 4]
          └─► [Task 3] ─┘

           ╭→ [2 Store] ──╮
[1 Parse] ─┤              ├→ [4 Ship]
           ╰→ [3 Render] ─╯

[Task 1] ─┬→ [Task 2] ─┐
         └→ [Task 3] ─┴→ [Task 4]

[Task 1] ─┬→ [Task 2] ┐
          └→ [Task 3 with a long name] ┴→ [Task 4]

[T1] --+--> [T2] --+--> [T4]
       |           |
       +--> [T3] --+

[T1] --+--> [T2] --\
       \--> [T3] ---+--> [T4]

[T1] → [T2] → [T4]
     ↘ [T3] ↗

      [Task 1]
         │
    ┌────┴────┐
    ▼         ▼
[Task 2]   [Task 3]
    │         │
    └────┬────┘
         ▼
      [Task 4]

      Task 1
        |
   +----+----+
   |         |
   v         v
Task 2     Task 3
(large)    (small)
   |         |
   +----+----+
        v
      Task 4

     [T1]
     /  \
  [T2]  [T3]
     \  /
     [T4]

     [T1]
    ↙    ↘
 [T2]    [T3]
    ↘    ↙
     [T4]

[Task 1]
   ↓
[Task 2] ‖ [Task 3]
   ↓
[Task 4]

[Task 1]
   ├──→ [Task 2] ──┐
   └──→ [Task 3] ──┤
                   ▼
               [Task 4]

        ┌────────┐
        │ Task 1 │
        └───┬────┘
     ┌──────┴──────┐
┌────▼───┐    ┌────▼───┐
│ Task 2 │    │ Task 3 │
│ Store  │    │ Render │
└────┬───┘    └────┬───┘
     └──────┬──────┘
        ┌───▼────┐
        │ Task 4 │
        └────────┘

+----+      +----+      +----+
| T1 |--+-->| T2 |--+-->| T4 |
+----+  |   +----+  |   +----+
        |   +----+  |
        +-->| T3 |--+
            +----+

[T1] ─┬→ [T2 保存する] ─┐
      └→ [T3 render] ───┴→ [T4]

[T1] ─┬→ [T2] (worktree) ─┐
      └→ [T3] (worktree) ─┴→ STAGE GATE → [T4]

        [T1]
   ┌─────┴─────┐
  [T2]        [T3]
   │           │
═════ STAGE GATE ═════
         │
        [T4]

T1 -> T2 -> T4
T1 -> T3 -> T4

[1] → [2] → [Gate]
[1] → [3] → [Gate]
[Gate] → [4]

T1 → {T2, T3} → T4

[T1] → ([T2] || [T3]) → [T4]

[T1] ==> [T2 | T3] ==> [T4]

[Parse] → [Store] → [Ship]
[Parse] → [Render] → [Ship]

[T1] → [T2] ─┐
     → [T3] ─┴→ [T4]

Wave 1: T1
Wave 2 (parallel): T2, T3
Wave 3: T4

digraph plan { rankdir=LR; node [shape=box]; T1 -> {T2 T3} -> T4 }

digraph {
  a [label="Task 1\nParse"]; b [label="Task 2"]  // b -> c
  subgraph cluster_late { c [label="Task 3"] }
  a -> b -> "Task 4"; a -> c:n -> "Task 4" [label="merge"]
  b -> c [style=invis]
  "Task 4" -> a [label="retry"]
}

flowchart LR
  A[Task 1] --> B["Task 2 (store)"] & C(Task 3)
  B -->|merge| D{Task 4}
  C -- merge --> D
"""
CHAINS = r"""
[1 Parse] → [2 Store] → [3 Render] → [4 Ship]

T1 --> T2 --pass--> T3 => T4

[T1] → [review] → [T2] → [review] → [T3] → [T4]

[T1] → [T2] →
[T3] → [T4]

[Task 1] → [Task 2]
  → [Task 3] → [Task 4]

[T1] → [T2] ─┐
  ┌──────────┘
  └→ [T3] → [T4]

[T1] → [T2]
         ↓
[T4] ← [T3]

[T1] ─┬→ [T2] → [T3] ─┐
      └───────────────┴→ [T4]

Task 1: Parse the time-table
  |
  v
Task 2: Store a/b rows   ← the slow part
  |
  v
Task 3 - Render
  ↓
Task 4

[T1] → [T2] → [T3] → [T4]
        ↑              │
        └──── retry ───┘

T1
└─→ T2
    └─→ T3
        └─→ T4

→ [T1] → [T2] → [T3] → [T4] →
Legend: a - b
"""
UNREADABLE = r"""
[Task 1] [Task 2] [Task 3]

first the parser, then the rest

[Alpha] → [Beta]

[T1] ─┬→ [T2]
and
[T3] → [T4]

T1 → (T2 → T3 ‖ T4)

┌───────────┐
│ T1 → T2   │
└───────────┘

digraph { T1 -> T2

graph { T1 -- T2 }

flowchart TD
  subgraph G
  T2
  end
  T1 --> G
"""


def pipeline(project, drawing):
    tasks = "".join(f"### Task {number} — {title}\n" for number, title in enumerate(TITLES, 1))
    text = f"# A — Loop Plan\n## Plan\n{tasks}## Orchestration design\n### Pipeline DAG\n```\n{drawing}\n```\n"
    plan = write(project, text=text).bundle().fact(LoopPlan)
    order = plan.pipeline.ordered_with
    pairs = combinations(enumerate(plan.tasks), 2)
    return plan.pipeline, {(a.item.id, b.item.id) for (_, a), (bit, b) in pairs if not order[a] >> bit & 1}


def each(drawings):
    return [textwrap.dedent(drawing) for drawing in drawings.strip("\n").split("\n\n")]


@pytest.mark.parametrize("drawing", each(DIAMONDS))
def test_only_the_branches_of_a_diamond_are_parallel(project, drawing):
    read, parallel = pipeline(project, drawing)
    assert (read.unreadable, read.placed, parallel) == (None, 0b1111, {("2", "3")})


@pytest.mark.parametrize("drawing", each(CHAINS))
def test_nothing_in_a_chain_is_parallel(project, drawing):
    read, parallel = pipeline(project, drawing)
    assert (read.unreadable, read.placed, parallel) == (None, 0b1111, set())


@pytest.mark.parametrize("drawing", each(UNREADABLE))
def test_a_drawing_that_cannot_be_read_places_no_task(project, drawing):
    read, _ = pipeline(project, drawing)
    assert read.unreadable
    assert read.placed == 0


@pytest.mark.parametrize(
    "drawing", ["[T1] → [T2] → [T4]\n       [T3]", "[T1] → [T2] → [Tasks 3–4] → [T4]", "T1 → T2 → T3-T4 → T4"]
)
def test_a_task_with_no_arrow_of_its_own_has_no_place(project, drawing):
    assert pipeline(project, drawing)[0].placed == 0b1011


@pytest.mark.parametrize(
    "drawing",
    [
        "[a] → " * 10_000,
        "digraph {" + "{" * 1000,
        "digraph { {" + " ".join(f"a{n}" for n in range(900)) + "} -> {" + " ".join(f"b{n}" for n in range(900)) + "}}",
        ("\t" * 3000 + "x\n") * 12,
        "┬" * 30_000,
    ],
    ids=["long", "deep", "dense", "wide", "wiry"],
)
def test_a_drawing_past_a_limit_is_refused(drawing):
    with pytest.raises(DrawingError, match="limit"):
        read_drawing(drawing)


PIECES = [*'─│┌┐└┘├┤┬┴┼+-|/\\→←↓↑↘↗v<>[](){}"=;, \n\t界', "[T1]", "T2", "->", "digraph {", "graph TD\n", "subgraph"]


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=80).map("".join))
def test_any_text_gives_a_graph_or_a_reason(text):
    with suppress(DrawingError):
        graph = read_drawing(text)
        assert all(0 <= node < len(graph.names) for edge in graph.edges for node in edge)
