"""Reads tasks, once a format has said where they stand."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from specloom.markdown import Block, Box, Field, Outline, box
from specloom.markdown.labels import Labelled, Labels
from specloom.model import Kind, State, Tag, Task
from specloom.read import words
from specloom.read.drafts import Definitions, Draft, build, section_titles
from specloom.text import regex

_PART_LINES = 16
_MARKS = {"x": State.DONE, "/": State.IN_PROGRESS}
_SIGNS = {**dict.fromkeys("✓✔✅☑√", State.DONE), **dict.fromkeys(">🔄🚧⏳", State.IN_PROGRESS)}
_SKIPPED = regex(rf"\b{words.SKIPPED_LABEL}\W*$")
_HAS_BASIS = regex(r"scope_in|\b[Pp]er (?:the )?(?:[Cc]onstitution\b|(?:plan|spec|research|design)(?:\.md|:))")
# "(wipe the disk)" and "(complete rewrite)" are no states.
_STATED = "|".join(rf"(?P<{state.name}>{pattern})(?![a-z])" for state, pattern in words.STATES.items())
_STATUS = regex(
    rf"(?:^\W*(?:status|state)\W{{1,8}}|[(\[|] ?(?!complete (?!(?:as|in|on|at|by|with)\b)[a-z]))(?:{_STATED})",
    re.IGNORECASE,
)
_CHORE_PHASE, _CHORE_VERB = (regex(each, re.IGNORECASE) for each in (words.CHORE_PHASE, words.CHORE_VERB))


@dataclass(frozen=True)
class TaskSyntax:
    """All that differs from one format to the next in the lines of a task. docs/architecture.md gives the reasons."""

    dash: State = State.SKIPPED  # What `[-]` means.
    tilde: State = State.IN_PROGRESS  # What `[~]` means.
    reads_signs: bool = False  # `[✓]` is done, and `[>]` in progress.
    any_mark: bool = False  # A box may hold any one character, and is open unless that is a known mark.
    labels: Labels | None = None
    fields_trail: bool = False  # Fields below a task belong to it even if they are not indented.
    has_phases: bool = True  # A chore shows in the title of its phase; otherwise in its first word.
    # A task's title and text, from its draft and the line of its first field.
    wording: Callable[[Outline, Draft, int], tuple[str, str]] | None = None

    def state(self, ticked: Box) -> State:
        if ticked.mark in ("-", "~"):
            return self.dash if ticked.mark == "-" else self.tilde
        return (_SIGNS.get(ticked.mark) if self.reads_signs else None) or _MARKS.get(ticked.mark, State.PENDING)


def read_tasks(outline: Outline, drafts: Sequence[Draft], syntax: TaskSyntax) -> tuple[Definitions, list[Task]]:
    drafts = sorted(drafts, key=lambda draft: draft.span)
    starts = [*(draft.span.line for draft in drafts if draft.kind is Kind.TASK), len(outline.lines)]
    written = [_read(outline, each, starts[bisect_right(starts, each.span.line)], syntax) for each in drafts]
    definitions = build(list(drafts), outline)
    tasks = [
        Task(item, lines, fields_of(labelled), labelled)
        for (item, _, _), (lines, labelled) in zip(definitions.found, written, strict=True)
        if item.kind is Kind.TASK
    ]
    return definitions, tasks


def read_in_parts(outline: Outline, drafts: Sequence[Draft], syntax: TaskSyntax) -> tuple[Definitions, list[Task]]:
    """For a syntax with no trailing fields. A keystroke reads again only the part that it touches."""
    whole, tasks = Definitions([], {}), []
    for lines, part in _parts(drafts):
        key = syntax, *(each.essence for each in part)
        definitions, found = outline.derive_from(lines, key, partial(read_tasks, outline, part, syntax))
        whole.found.extend(definitions.found)
        whole.owners.update(definitions.owners)
        tasks += found
    return whole, tasks


def _parts(drafts: Sequence[Draft]) -> Iterator[tuple[range, list[Draft]]]:
    """Runs of lines that no task crosses."""
    part: list[Draft] = []
    start = stop = 0
    for draft in sorted(drafts, key=lambda each: each.span):
        if part and draft.block.line >= stop >= start + _PART_LINES:
            yield range(start, stop), part
            start, part = stop, []
        part.append(draft)
        stop = max(stop, draft.end or 0, draft.block.extent, draft.block.end)
    if part:
        yield range(start, stop), part


def state_named(status: str) -> State:
    found = re.match(rf"\W*(?:{_STATED})", status, re.IGNORECASE)
    return State[found.lastgroup] if found and found.lastgroup else State.PENDING


def fields_of(labelled: Sequence[Labelled]) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    for name, pieces in labelled:
        fields.setdefault(name, Field(pieces[0].span, " ".join(filter(None, (each.value.strip() for each in pieces)))))
    return fields


def _read(outline: Outline, draft: Draft, following: int, syntax: TaskSyntax) -> tuple[range, list[Labelled]]:
    """Completes a task's draft, and gives its own lines and its fields."""
    first, end = draft.span.line, draft.end or draft.block.extent
    if draft.kind is not Kind.TASK:
        return range(0), []
    limit = end
    if syntax.fields_trail:
        limit = next((each.line for each in outline.blocks_in(first + 1, following) if each.level), following)
    labelled = list(syntax.labels.read(outline, range(first, min(limit, following)))) if syntax.labels else []
    below = (
        [piece.span.line for _, pieces in labelled for piece in pieces if piece.span.line > first] if labelled else []
    )
    if below and below[-1] >= end:
        draft.end = end = below[-1] + 1
    if syntax.wording:
        draft.wording = syntax.wording(outline, draft, min(below, default=end))
    _describe(outline, draft, syntax)
    return range(first, min(end, following)), labelled


def _describe(outline: Outline, draft: Draft, syntax: TaskSyntax) -> None:
    block, line = draft.block, outline.lines[draft.span.line]
    if ticked := box(outline, block, any_mark=syntax.any_mark):
        is_skipped = ticked.end < draft.span.column and _SKIPPED.search(line[ticked.end : draft.span.column][:80])
        draft.state = State.SKIPPED if is_skipped else syntax.state(ticked)
        draft.tags.update([Tag.OPTIONAL] if ticked.is_optional else ())
    else:
        inside = outline.blocks_in(draft.span.line + 1, draft.end or block.extent)
        steps = [syntax.state(found) for each in inside if (found := box(outline, each))]
        draft.state = draft.state or _stated(draft, outline) or _of_steps(steps)
    if "[P]" in line or "(P)" in line:
        draft.tags.add(Tag.PARALLEL)
    if _has_basis(" ".join(outline.lines[draft.span.line : block.end][:6])) or (
        block.level and any("scope_in" in each for each in outline.lines[block.line : block.extent])
    ):
        draft.tags.add(Tag.IN_SCOPE)
    title = draft.wording[0] if draft.wording else line[draft.span.end_column :].lstrip(" .*:")
    in_phase = syntax.has_phases and outline.derive(_is_chore_section, block.heading)
    if in_phase or _is_chore(title, syntax.has_phases):
        draft.tags.add(Tag.CHORE)


@lru_cache(maxsize=1024)
def _has_basis(text: str) -> bool:
    return bool(_HAS_BASIS.search(text))


@lru_cache(maxsize=1024)
def _is_chore(title: str, has_phases: bool) -> bool:
    return bool((_CHORE_PHASE if has_phases else _CHORE_VERB).match(title))


def _is_chore_section(outline: Outline, heading: Block | None) -> bool:
    titles = outline.derive(section_titles, heading)[outline.headings[0].level == 1 :] if heading else ()
    return any(map(_CHORE_PHASE.search, titles)) and not any(re.search(r"Story \d|\bUS\d", title) for title in titles)


def _stated(draft: Draft, outline: Outline) -> State | None:
    if re.search(r"✅|\[[xX]\]", outline.lines[draft.span.line]):
        return State.DONE
    for number in range(draft.span.line, draft.block.extent):
        status = (_STATUS.search if number == draft.span.line else _STATUS.match)(outline.prose[number])
        if status and status.lastgroup:
            return State[status.lastgroup]
    return None


def _of_steps(steps: list[State]) -> State:
    if steps and all(step in (State.DONE, State.SKIPPED) for step in steps):
        return State.DONE
    return State.IN_PROGRESS if State.DONE in steps or State.IN_PROGRESS in steps else State.PENDING
