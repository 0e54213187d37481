"""Parallel marks that the task's own words deny."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from specloom.model import Basis, Bundle, Citation, Fix, Form, Item, Kind, Pass, Related, Report, Severity, Tag
from specloom.read.task_work import explains_its_mark, same_file, shape, takes_result
from specloom.rules.registry import rule
from specloom.rules.stages import is_unbuilt, order_matters
from specloom.rules.work import Work, is_open, unmark, work_of
from specloom.text import Span, abridged


def _is_ahead(bundle: Bundle) -> bool:
    return order_matters(bundle) and is_unbuilt(bundle)


@rule("false-parallel", Pass.INCONSISTENCY, Severity.MEDIUM, when=_is_ahead, lapses=True)
def false_parallel(bundle: Bundle) -> Iterator[Report]:
    """A task is marked `[P]` or `(P)`, and needs a marked task that stands beside it.

    It is exact where the task says that it depends on the other. It is approximate where it takes something from it
    ("the schema from T004"), uses what the other creates, writes "to the same file", or is one of several like tasks
    that leave their file to the task above. A task that says what it runs beside is left alone.

    ## Why it matters
    An agent starts marked tasks together, so this one runs before what it needs exists, or overwrites it.

    ## Fix
    Remove the mark.
    """
    if not any(Tag.PARALLEL in each.item.tags for each in bundle.tasks):
        return
    cited: dict[Item | None, list[Citation]] = defaultdict(list)
    for each in bundle.citations:
        if each.kind is Kind.TASK and each.target is not each.source and not each.elsewhere:
            cited[each.source].append(each)
    work = work_of(bundle)
    for siblings in _siblings(work):
        for is_marked, group in groupby(siblings, key=lambda each: Tag.PARALLEL in each.item.tags):
            run = [each for each in group if is_open(each.item)]
            if is_marked and len(run) > 1:
                yield from _reports(bundle, list(_clashes(run, cited)))
                yield from _sharing_a_file(bundle, run, siblings)


def _siblings(work: Sequence[Work]) -> list[list[Work]]:
    groups = defaultdict(list)
    for each in work:
        groups[each.item.section, each.item.parent].append(each)
    return list(groups.values())


class _Clash(NamedTuple):
    task: Item
    needed: Item
    span: Span  # Where it says so.
    how: str
    basis: Basis = Basis.APPROXIMATE


def _clashes(run: Sequence[Work], cited: Mapping[Item | None, Sequence[Citation]]) -> Iterator[_Clash]:
    """At most one for each task."""
    beside = {each.item for each in run}
    makers = {made[0]: each.item for each in reversed(run) if (made := each.makes())}
    for above, task in pairwise([None, *run]):
        if task and not explains_its_mark(task.item.text):
            named = [each for each in cited.get(task.item, ()) if each.target in beside]
            yield from islice(_needs(task, above, named, makers), 1)


def _needs(task: Work, above: Work | None, named: Sequence[Citation], makers: Mapping[str, Item]) -> Iterator[_Clash]:
    item, lines = task.item, task.outline.lines
    for each in (each for each in named if each.form is not Form.IMPLIED):
        assert each.target
        if each.prerequisite:
            yield _Clash(item, each.target, each.span, "depends on it", Basis.EXACT)
        elif not task.is_test and takes_result(lines[each.span.line], each.span.column):
            yield _Clash(item, each.target, each.span, "builds on it")
    if above and (said := same_file(lines[item.span.line])):
        span = Span.on_line(item.span.path, item.span.line, *said.span())
        yield _Clash(item, above.item, span, "writes the same file")
    for name, span in task.uses() if not task.is_test else ():
        if makers.get(name, item) is not item:
            yield _Clash(item, makers[name], span, f"uses its {name}")


def _reports(bundle: Bundle, clashes: Sequence[_Clash]) -> Iterator[Report]:
    edits = [edit for each in clashes for edit in unmark(each.task, bundle)]
    fix = Fix.of(f"Remove the mark from {abridged(each.task.label for each in clashes)}", *edits)
    for task, needed, span, how, basis in clashes:
        yield Report(
            span,
            f"{task.label} is marked parallel with {needed.label}, but {how}",
            f"Remove the parallel mark from {task.label}",
            [fix],
            [Related(needed.span, f"{needed.label} is marked parallel too")],
            basis=basis,
            cause=("false-parallel", clashes[0].span),
        )


def _sharing_a_file(bundle: Bundle, run: Sequence[Work], siblings: Sequence[Work]) -> Iterator[Report]:
    """Like tasks that name no file go on in the file that the first of their kind names."""
    if not (kind := shape(*run[0].opening)):
        return
    alike = [each for each in run if not each.files and shape(*each.opening) == kind]
    above = [each for each in siblings[: siblings.index(run[0])] if each.files and shape(*each.opening) == kind]
    if len(alike) > 1 and above and len({each.files[0].path for each in above}) == 1:
        first, *others = (each.item for each in alike)
        file = above[0].files[0]
        yield Report(
            first.span,
            f"{abridged(each.item.label for each in alike)} are marked parallel, and name no file but {file.written}",
            "Remove the marks, or give each task its own file",
            [Fix.of("Remove the marks", *(edit for each in alike for edit in unmark(each.item, bundle)))],
            [
                Related(file.span, "The file is named here"),
                *(Related(each.span, "It names no file") for each in others),
            ],
            basis=Basis.APPROXIMATE,
        )
