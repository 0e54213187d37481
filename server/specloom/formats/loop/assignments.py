"""The Task → agent table."""

import re
from collections.abc import Iterator

from specloom.formats.loop.facts import MAIN_SESSION, Assignment, LoopPlan, Part, PlanTask
from specloom.formats.loop.sections import blocks_of
from specloom.markdown import Field, Outline, Row, Titles, tables_of
from specloom.model import Bundle, Citation, Item, Kind, Naming, Note
from specloom.read import words
from specloom.read.task_names import TaskNames
from specloom.text import regex

_COLUMNS = Titles(
    {
        "id": r"(?:#|no\.?|id|task (?:id|#))$",
        "title": r"task|title",
        "agent": r"(?:assigned |sub-?)?agent|assignee",
        "model": "model",
        "background": "background",
        "stack": "stack",
        "notes": "notes?",
        "depends": "depends|after|deps",
        "isolation": "isolation|worktree",
    },
    "^",
)
_ISOLATED = regex(r"isolation[*`]*[:=] ?[\"'*`]*worktree", re.IGNORECASE)
_DENIED = regex(rf"(?:{words.DENIAL}|\bn/a\b)[^,;.→—]{{0,30}}$", re.IGNORECASE)
_UNNEEDED = regex(r"\W*(?:is |are )?(?:not (?:needed|required|used)|unnecessary)", re.IGNORECASE)
_REMARK = regex(r"\([^()]*\)|\s[—–-]\s.*")
_NAME = regex(r"\w(?:(?!->| and | then )[\w .:-])*")
_MAIN_SESSION = regex(r"main[ -]session", re.IGNORECASE)


def says_isolated(text: str) -> bool:
    marks = _ISOLATED.finditer(text)
    return any(
        not _DENIED.search(text[max(0, m.start() - 40) : m.start()]) and not _UNNEEDED.match(text, m.end())
        for m in marks
    )


def read_assignments(plan: LoopPlan, names: TaskNames[PlanTask]) -> dict[Assignment, Row]:
    found = {}
    for table in tables_of(plan.outline, blocks_of(plan.outline, Part.ORCHESTRATION), _COLUMNS):
        if "agent" in table.columns and {"id", "title"} & set(table.columns):
            plan.agent_table = table
            for row in table.rows:
                task = _task_of(row, names)
                is_isolated = says_isolated(plan.outline.lines[row.block.line])
                is_isolated |= row.text("isolation").lower().startswith(("worktree", "yes"))
                agents = list(_agents(plan.outline, row.cells["agent"])) if "agent" in row.cells else []
                notes = row.cells.get("notes")
                found[Assignment(row.span, row.text("title"), task, agents, row.text("stack"), notes, is_isolated)] = (
                    row
                )
                if task:
                    names.also_titled(row.text("title"), task)
    plan.assignments = list(found)
    return found


def _task_of(row: Row, names: TaskNames[PlanTask]) -> PlanTask | None:
    """Rows may be counted from 1 while the tasks have IDs of their own, which the Task cell then gives."""
    by_number, in_title = names.leading(row.text("id")), names.leading(row.text("title"))
    if in_title and (not by_number or row.text("title").startswith("T")):
        return in_title[0]
    return by_number[0] if by_number else names.by_title(row.text("title"))


def _agents(outline: Outline, cell: Field) -> Iterator[Field]:
    span = cell.span
    written = outline.lines[span.line][span.column : span.end_column]
    for name in _NAME.finditer(_REMARK.sub(lambda remark: " " * len(remark[0]), written)):
        text = name[0].rstrip(" .:_")
        joiner = re.match(r"(?:and|then) ", text)
        start, text = (name.start() + joiner.end(), text[joiner.end() :]) if joiner else (name.start(), text)
        where = span._replace(column=span.column + start, end_column=span.column + start + len(text))
        yield Field(where, MAIN_SESSION if _MAIN_SESSION.fullmatch(text) else text)


def add_agents(bundle: Bundle, plan: LoopPlan) -> None:
    """Makes an item of each agent of the inventory that the plan uses."""
    items: dict[str, Item] = {}
    for assignment in plan.assignments:
        task = assignment.task.item if assignment.task else None
        for span, name in assignment.agents:
            if task:
                bundle.notes.setdefault(task, []).append(Note("Agent", name))
            if not (agent := (plan.agents or {}).get(name)):
                continue
            if name not in items:
                about = agent.description
                item = items[name] = Item(name, Kind.AGENT, agent.span, agent.span, about, about, Naming.NONE)
                notes = [Note("Tools", ", ".join(agent.tools)), Note("Model", agent.model)]
                bundle.notes[item] = [note for note in notes if note.text]
                bundle.items.append(item)
            bundle.citations.append(Citation(name, Kind.AGENT, span, items[name], task))
