"""The files and symbols that ticked tasks say they wrote."""

import re
from collections.abc import Iterator

from specloom.markdown import Outline
from specloom.model import Bundle, Intent, Item, PathMention, State, Task
from specloom.model.evidence import Claim
from specloom.read.task_symbols import NamedSymbol, Treatment, symbols_on
from specloom.read.written_files import is_called_off, works_on, writes
from specloom.text import Span, paths, regex

_SERVED = (".html", ".txt", ".json", ".xml", ".png", ".svg")
_MEANT_TO_BE_EMPTY = regex(
    r"\b(?:empty|blank|placeholders?|stubs?|skeletons?|scaffold\w*|structure|touch|barrel|truncate|vac[ií][oa]|vazi[oa]"
    r"|leere?)\b|空|占位|骨架|结构|빈 ",
    re.IGNORECASE,
)


def written_files(bundle: Bundle) -> list[PathMention]:
    return [mention for mention, _, is_plain in _worked_on(bundle) if is_plain]


def file_claims(bundle: Bundle) -> list[Claim]:
    return [
        Claim(task, each.span, each.written, is_plain, each.resolved) for each, task, is_plain in _worked_on(bundle)
    ]


def symbol_claims(bundle: Bundle) -> list[Claim]:
    """But for those that some task removes or renames."""
    if not (ticked := {task.item for task in bundle.tasks if _stands(task.item)}):
        return []
    named = [(task.item, *each) for task in bundle.tasks for each in symbols_of(task, bundle)]
    undone = {symbol.name for _, _, symbol in named if symbol.treatment is Treatment.UNDONE}
    return [
        Claim(task, span, symbol.name, symbol.treatment is Treatment.MADE)
        for task, span, symbol in named
        if task in ticked and symbol.treatment is not Treatment.USED and symbol.name not in undone
    ]


def is_meant_to_be_empty(task: Item) -> bool:
    return bool(_MEANT_TO_BE_EMPTY.search(task.text))


def symbols_of(task: Task, bundle: Bundle) -> Iterator[tuple[Span, NamedSymbol]]:
    if outline := bundle.outline(task.item.span.path):
        by_line = outline.derive(_symbols_by_line)
        for number in task.lines:
            for symbol in by_line.get(number, ()):
                yield Span.on_line(outline.path, number, symbol.column, symbol.column + len(symbol.name)), symbol


def _symbols_by_line(outline: Outline) -> dict[int, tuple[NamedSymbol, ...]]:
    return dict(outline.scan(_on_lines))


def _on_lines(outline: Outline, lines: range) -> list[tuple[int, tuple[NamedSymbol, ...]]]:
    """Fences and comments hold examples."""
    return [(n, found) for n in lines if outline.prose[n].strip() and (found := symbols_on(outline.visible[n]))]


def _worked_on(bundle: Bundle) -> Iterator[tuple[PathMention, Item, bool]]:
    """Each with its task, and whether that plainly writes it. A file that some task deletes is left out."""
    removed = {paths.name(each.path) for each in bundle.path_mentions if each.intent is Intent.REMOVE}
    for mention in bundle.path_mentions:
        task, span = mention.item, mention.span
        if not task or not _stands(task) or paths.name(mention.path) in removed:
            continue
        is_route = mention.written.startswith("/") and mention.written.endswith(_SERVED)  # As `/help/index.html` is.
        if not is_route and (outline := bundle.outline(span.path)):
            place = outline.lines[span.line], span.column, span.end_column
            if works_on(*place) and not is_called_off(place[0]):
                yield mention, task, writes(*place)


def _stands(task: Item) -> bool:
    is_skipped = task.parent and task.parent.state is State.SKIPPED
    return task.state is State.DONE and not is_skipped and not is_called_off(task.text)
