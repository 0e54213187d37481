"""The files and symbols that ticked tasks say they wrote."""

import re
from collections.abc import Iterator

from specloom.markdown import Outline
from specloom.model import Bundle, Intent, Item, PathMention, State, Task
from specloom.model.evidence import Claim
from specloom.read.task_symbols import NamedSymbol, symbols_on
from specloom.read.written_files import is_called_off, writes
from specloom.text import Span, paths

_SERVED = (".html", ".txt", ".json", ".xml", ".png", ".svg")
# These do their job by being there, or are filled as the program runs.
_MAY_BE_EMPTY = re.compile(
    r"(?:^|/)(?:\.[^/]*|__init__\.pyi?|conftest\.py|mod\.rs|[^/]*\.(?:jsonl?|csv|tsv|txt|lock|env|ini|cfg|conf))$"
)
_MEANT_TO_BE_EMPTY = re.compile(
    r"\b(?:empty|blank|placeholders?|stubs?|skeletons?|scaffold\w*|structure|touch|barrel|truncate|vac[ií][oa]|vazi[oa]"
    r"|leere?)\b|空|占位|骨架|结构|빈 ",
    re.IGNORECASE,
)


def written_files(bundle: Bundle) -> list[PathMention]:
    """But for those that some task deletes."""
    removed = {paths.name(each.path) for each in bundle.path_mentions if each.intent is Intent.REMOVE}
    return [each for each in bundle.path_mentions if paths.name(each.path) not in removed and _is_written(each, bundle)]


def may_be_empty(mention: PathMention) -> bool:
    return bool(_MAY_BE_EMPTY.search(mention.path) or (mention.item and _MEANT_TO_BE_EMPTY.search(mention.item.title)))


def written_symbols(bundle: Bundle) -> list[Claim]:
    """But for those that some task removes or renames."""
    named = [(task.item, *each) for task in bundle.tasks for each in symbols_of(task, bundle)]
    undone = {symbol.name for _, _, symbol in named if symbol.is_undone}
    return [
        Claim(task, span, symbol.name)
        for task, span, symbol in named
        if symbol.is_made and symbol.name not in undone and _stands(task)
    ]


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


def _is_written(mention: PathMention, bundle: Bundle) -> bool:
    task, span = mention.item, mention.span
    if not task or not _stands(task) or not (outline := bundle.outline(span.path)):
        return False
    if mention.written.startswith("/") and mention.written.endswith(_SERVED):  # `/help/index.html` is a route.
        return False
    line = outline.lines[span.line]
    return writes(line, span.column, span.end_column) and not is_called_off(line)


def _stands(task: Item) -> bool:
    is_skipped = task.parent and task.parent.state is State.SKIPPED
    return task.state is State.DONE and not is_skipped and not is_called_off(task.text)
