"""A gate blocks on a file that is to be changed and is not there, so only an order says that beyond doubt."""

import pytest

from specloom.model import Basis


@pytest.mark.parametrize(
    ("task", "blocks"),
    [
        ("Update `src/kiln/door.py`", True),
        ("Update `src/kiln/door.py` — new latch field", True),
        ("Update `src/kiln/door.py` (new)", False),
        ("Create `src/kiln/door.py` (extends `Latch`)", False),
        ("Create `src/kiln/door.py` (existing logic moves here)", False),
        ("Write a script that updates `data/heat.json`", False),
        ("Document the changes: `docs/door.md`", False),
    ],
)
def test_the_review_blocks_only_on_an_order(project, task, blocks):
    project.put("specloom.toml", "review = true\n")
    project.put("openspec/changes/door/tasks.md", f"- [ ] 1.1 {task}\n")
    assert any(each.basis is Basis.EXACT for each in project.findings("absent-path")) == blocks


@pytest.mark.parametrize(
    ("task", "blocks"),
    [
        ("Create `src/door.py`. Modify `app/src/door.py`.", True),
        ("Create `app/src/door.py`. Modify `src/door.py`.", False),
        ("Existing `config.yaml` stays.", False),
        ("Output to use — `out/new.csv`", False),
    ],
)
def test_a_loop_plan_may_shorten_a_path_and_not_lengthen_it(project, task, blocks):
    project.put("plans/door.md", f"# Door — Loop Plan\n\n## Plan\n### Task 1 — Latch\n{task}\n")
    assert any(each.basis is Basis.EXACT for each in project.findings("dangling-path")) == blocks
