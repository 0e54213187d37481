from bisect import bisect_left
from collections.abc import Iterable

from specloom.matching.candidates import MOST_PAIRS
from specloom.matching.terms import key_terms
from specloom.model import Basis, Bundle, Fix, Item, Pass, Related, Report, Role, Severity, Unchecked
from specloom.read.task_notes import TaskNote, task_notes
from specloom.rules.registry import Results, rule
from specloom.rules.stages import is_unbuilt
from specloom.text import Edit, shorten

_FEWEST_TERMS = 5
# Shares of the note's words.
_FITS = 0.5
_FITS_NOT = 0.2  # Above this, a right note often fits a neighbour better than its own task.


@rule("wrong-task", Pass.INCONSISTENCY, Severity.MEDIUM, basis=Basis.APPROXIMATE, when=is_unbuilt, lapses=True)
def wrong_task(bundle: Bundle) -> Results:
    """A note in a task list gives one task's ID and another task's description.

    The note must have hardly a word of the task that it names, so a mix-up of two like tasks is not found.

    ## Why it matters
    The tasks were renumbered and the note was not, so whoever follows it starts, or waits for, the wrong one.

    ## Fix
    Change the ID.
    """
    document = bundle.document(Role.TASKS) if any(each.item.id[0] == "T" for each in bundle.tasks) else None
    if not document or not (notes := task_notes(document.outline)):
        return
    tasks = {each.item.id: each.item for each in bundle.tasks if each.item.key}
    inside = {line for each in tasks.values() for line in each.extent.lines}
    inside |= {each.line for each in document.outline.headings}  # A heading has the words of the tasks under it.
    notes = [each for each in notes if each.task in tasks and each.span.line not in inside]
    if len(notes) * len(tasks) > MOST_PAIRS:
        yield Unchecked("the task list has too many notes to compare with its tasks")
        return
    starts = sorted([*(each.span.line for each in tasks.values()), *(each.line for each in document.outline.headings)])
    for note in notes:
        cited = tasks[note.task]
        # What follows its own task, with no task or heading between them, is a part of that task.
        is_part = starts[max(0, bisect_left(starts, note.span.line) - 1)] == cited.span.line < note.span.line
        if not is_part and (meant := _described(note, cited, tasks.values())):
            yield Report(
                note.span,
                f'This describes {meant.label}, but names {cited.label}, which is "{shorten(cited.title, 50)}"',
                f"Change it to {meant.id}",
                [Fix.of(f"Change to {meant.id}", Edit(note.span, meant.id))],
                [Related(meant.span, f"{meant.label} is here"), Related(cited.span, f"{cited.label} is here")],
                cause="wrong-task",
            )


def _described(note: TaskNote, cited: Item, tasks: Iterable[Item]) -> Item | None:
    words = key_terms(note.words)
    if len(words) < _FEWEST_TERMS or len(words & key_terms(cited.text)) > _FITS_NOT * len(words):
        return None
    shares = {task: len(words & key_terms(task.text)) / len(words) for task in tasks}
    best = max(shares.values())
    meant = [task for task, share in shares.items() if share == best >= _FITS]
    return meant[0] if len(meant) == 1 else None
