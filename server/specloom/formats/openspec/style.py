"""Writes new text the way that OpenSpec changes are written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from specloom.markdown import Outline
from specloom.model import Citation, Item, Kind, Naming, Task
from specloom.text import Edit, Span


@dataclass
class ChangeStyle:
    task_file: Outline | None = None
    design: Outline | None = None
    tasks: Sequence[Task] = ()
    decisions: Sequence[Item] = ()
    capabilities: Mapping[Item, str] = field(default_factory=dict)

    def cite(self, item: Item, targets: Sequence[Item]) -> Edit | None:
        task = next((each for each in self.tasks if each.item is item), None)
        tags = ", ".join(filter(None, map(self._tag, targets)))
        if not (task and tags and self.task_file):
            return None
        if written := task.fields.get("spec"):
            separator = ", " if written.span.end_column > written.span.column else " "
            return Edit(Span.point(item.span.path, *written.span.end), separator + tags)
        line = item.span.line + item.text.count("\n")
        return self.task_file.source.insert_after(line, f"{self._indent(item)}  **Spec:** {tags}")

    def add(self, kind: Kind, serving: Item) -> Edit | None:
        if kind is Kind.DECISION and self.design:
            text = f"### Decision: {serving.title}\n\nTODO: say how it is met, and why this way."
            if self.decisions:
                return self.design.source.insert_after(self.decisions[-1].extent.end_line, "\n" + text)
            return self.design.source.append(f"## Decisions\n\n{text}")
        if kind is not Kind.TASK or not self.task_file:
            return None
        last = next((task.item for task in reversed(self.tasks) if not task.item.parent), None)
        number = f"{self.free_id(last)} " if last and last.naming is Naming.WRITTEN else ""
        lines = [f"- [ ] {number}TODO: {serving.title}"]
        if (tag := self._tag(serving)) and any("spec" in task.fields for task in self.tasks):
            lines.append(f"  **Spec:** {tag}")
        if any("verification" in task.fields for task in self.tasks):
            lines += ["  **Verification**:", "  - Run:", "  - Expected:"]
        source, text = self.task_file.source, "\n".join(lines)
        return source.insert_after(last.extent.end_line, text) if last else source.append(text)

    def define(self, citation: Citation) -> Edit | None:
        return None

    def free_id(self, like: Item) -> str:
        stem = like.id.rstrip("abcdefghijklmnopqrstuvwxyz")
        prefix = stem.rstrip("0123456789")
        if like.naming is not Naming.WRITTEN or prefix == stem:
            return f"{like.id} 2"
        ends = [item.id.removeprefix(prefix) for item in self._items() if item.id.startswith(prefix)]
        highest = max((int(end) for end in ends if end.isdecimal()), default=int(stem[len(prefix) :]))
        return f"{prefix}{highest + 1:0{len(stem) - len(prefix)}}"

    def _items(self) -> list[Item]:
        return [*(task.item for task in self.tasks), *self.decisions]

    def _tag(self, target: Item) -> str | None:
        owner = "proposal" if target.kind is Kind.OUTCOME else self.capabilities.get(target)
        name = target.title if target.naming is Naming.NONE else target.id
        return f"`{owner}/{name.replace('`', '')}`" if owner else None

    def _indent(self, item: Item) -> str:
        line = self.task_file.source.lines[item.span.line] if self.task_file else ""
        return line[: len(line) - len(line.lstrip())]
