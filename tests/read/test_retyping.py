"""A keystroke keeps the tasks that it does not touch, and those must be as a fresh reading has them."""

from hypothesis import given, settings
from hypothesis import strategies as st

from specloom.markdown import Outline
from specloom.read.task_list import read_task_list
from specloom.text import Source

LINES = [
    *("## Phase 1: Fares", "## Setup", "### Task 7: Maps", "Status: done", "", "  - a step", "**T090**: Print"),
    *("- [ ] T001 Sell", "- [x] T002 [P] Refund", "- [ ] 1. Route", "  - [ ] 1.1 Stop", "- [ ] Sweep", "Legend"),
]
ENDINGS = [" more", " [P]", " setup", " (deferred)", " checklist", "0", " ✅"]


def reading(outline):
    definitions, tasks, unread = read_task_list(outline, (), frozenset())
    items = [each.item for each in definitions.found]
    owners = {line: item.span for line, item in definitions.owners.items()}
    facts = [(e.id, e.span, e.extent, e.text, e.state, e.tags, e.section, e.key) for e in items]
    return facts, [each.parent and items.index(each.parent) for each in items], owners, [e.lines for e in tasks], unread


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(
    st.lists(st.sampled_from(LINES), min_size=30, max_size=70),
    st.lists(st.tuples(st.integers(0, 69), st.sampled_from(ENDINGS)), min_size=1, max_size=4),
)
def test_tasks_after_typing_equal_a_fresh_reading(lines, edits):
    outline = Outline(Source("/tasks.md", "\n".join(lines)))
    reading(outline)
    for number, ending in edits:
        lines[number % len(lines)] += ending
        outline = Outline(Source("/tasks.md", "\n".join(lines)), outline)
        assert reading(outline) == reading(Outline(outline.source))


def test_typing_in_one_task_keeps_those_far_from_it():
    text = "".join(f"- [ ] T{n:03} Sell\n" for n in range(1, 100))
    before = Outline(Source("/tasks.md", text))
    old = read_task_list(before, (), frozenset()).tasks
    after = Outline(Source("/tasks.md", text.replace("T001 Sell", "T001 Sell passes")), before)
    new = read_task_list(after, (), frozenset()).tasks
    assert (new[0].item.title, new[-1]) == ("Sell passes", old[-1])
