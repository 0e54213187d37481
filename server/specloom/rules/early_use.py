"""Tasks that need what only a later task makes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specloom.model import Basis, Bundle, Family, Intent, Item, Kind, Pass, PathMention, Related, Report, Severity
from specloom.read.similar_paths import subject
from specloom.read.task_work import is_change, is_creation, takes_result
from specloom.rules.registry import rule
from specloom.rules.stages import order_matters
from specloom.rules.work import Work, is_open, work_of
from specloom.text import Span


class _Need(NamedTuple):
    task: Work
    span: Span  # Where it names the thing.
    thing: str
    maker: Work
    made: Span


@rule(
    "used-before-made",
    Pass.INCONSISTENCY,
    Severity.MEDIUM,
    basis=Basis.APPROXIMATE,
    when=order_matters,
    family=Family.ORDER,
    lapses=True,
)
def used_before_made(bundle: Bundle) -> Iterator[Report]:
    """An open task uses a class, a file or a result that only a task of a later section makes.

    ## Why it matters
    Whoever works from the top cannot finish it, and its phase cannot pass its checkpoint. Tests may come first, and
    the order within a section is left to the builder.

    ## Fix
    Move one of the two tasks.
    """
    if not bundle.path_mentions and not any(each.kind is Kind.TASK for each in bundle.citations):
        return
    work = [each for each in work_of(bundle) if is_open(each.item)]
    for task, span, thing, maker, made in (*_names(work), *_files(work), *_results(work, bundle)):
        is_later = maker.item.span.line > task.item.extent.end_line
        if is_later and maker.item.section != task.item.section and not task.is_test:
            yield Report(
                span,
                f"{task.item.label} needs {thing} from {maker.item.label}, which comes later",
                f"Move {task.item.label} below {maker.item.label}, or {maker.item.label} above it",
                related=[Related(made, f"{maker.item.label} makes it here")],
                cause=("task-order", maker.item.span),
            )


def _is_new(file: PathMention) -> bool:
    return file.intent is Intent.CREATE and not file.exists


def _names(work: Sequence[Work]) -> Iterator[_Need]:
    """Only a name whose file is not there yet is surely new."""
    makers: dict[str, tuple[Work, Span]] = {}
    for each in work:
        if each.files and (made := each.makes()):
            name, span = made
            if any(_is_new(file) and subject(file.path) == subject(name) for file in each.files):
                makers.setdefault(name, (each, span))
    for each in work if makers else ():
        used = dict(reversed(list(each.uses())))  # The first use of each.
        yield from (_Need(each, span, name, *makers[name]) for name, span in used.items() if name in makers)


def _files(work: Sequence[Work]) -> Iterator[_Need]:
    first: dict[str, Work] = {}
    for each in (each for each in work if each.files):
        file = each.files[0]
        user = first.setdefault(file.path, each)
        if _is_new(file) and is_creation(*each.opening) and is_change(*user.opening):
            yield _Need(user, user.files[0].span, file.written, each, file.span)


def _results(work: Sequence[Work], bundle: Bundle) -> Iterator[_Need]:
    by_item: dict[Item | None, Work] = {each.item: each for each in work}
    for each in (each for each in bundle.citations if each.kind is Kind.TASK and not each.prerequisite):
        task, maker = by_item.get(each.source), by_item.get(each.target)
        if task and maker and takes_result(task.outline.lines[each.span.line], each.span.column):
            yield _Need(task, each.span, "a result", maker, maker.item.span)
