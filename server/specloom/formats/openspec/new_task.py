"""Writes the stub of a change's task."""

from collections.abc import Callable, Sequence

from specloom.markdown import Outline
from specloom.model import Item, Kind, Naming, Task
from specloom.read.drafts import Definition
from specloom.read.item_shapes import written_like
from specloom.read.stubs import Stub, stub_text
from specloom.read.task_places import Place, apart
from specloom.text import Edit, regex

_TO_FILL_IN = ("independent test", "verification", "run", "expected")
_LABEL = regex(r"[\s*+-]*+[\w ]{1,20}[*_]*[:：][*_]*")


def new_task(
    outline: Outline, tasks: Sequence[Task], serving: Item, tag: str | None, free_id: Callable[[Item], str]
) -> Edit:
    """Groups are named after areas of the code or stories. Which is this one's is unknown, so it gets its own."""
    tops = [task for task in tasks if not task.item.parent]
    block = outline.block_at(tops[-1].item.span.line) if tops else None
    if not block:
        return outline.source.append(f"- [ ] {stub_text(Kind.TASK, serving)}")
    last, labels = tops[-1].item, _labels(outline, tops)
    below = [f"{labels['spec']} {tag}"] if tag and "spec" in labels else []
    stub = Stub(stub_text(Kind.TASK, None if below else serving))
    stub = stub._replace(below=[*below, *(line for name, line in labels.items() if name in _TO_FILL_IN)])
    place = apart(Place([last], last.extent.end_line), [task.item for task in tasks], outline)
    new_id = place.new_id or (free_id(last) if last.naming is Naming.WRITTEN else "")
    text = written_like(Definition(last, None, block), new_id, stub, outline)
    return place.edit(text, outline, is_loose=bool(block.level))


def _labels(outline: Outline, tasks: Sequence[Task]) -> dict[str, str]:
    """Each field's label, as the last task that has it on a line of its own writes it."""
    labels = {}
    for task in tasks:
        for name, field in task.fields.items():
            if field.span.line > task.item.span.line and (label := _LABEL.match(outline.source.lines[field.span.line])):
                labels[name] = label[0]
            elif name == "spec":
                labels.setdefault(name, "  **Spec:**")
    return labels
