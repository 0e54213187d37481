from collections.abc import Iterable, Iterator

from specloom.markdown import Outline
from specloom.matching.terms import key_terms
from specloom.model import Basis, Bundle, Fix, Item, Pass, Related, Report, Role, Severity
from specloom.read.task_notes import TaskNote, task_notes
from specloom.rules.registry import rule
from specloom.rules.stages import is_unbuilt
from specloom.text import Edit, shorten

_FEWEST_TERMS = 5
# Shares of the note's words.
_FITS = 0.5
_FITS_NOT = 0.2


@rule("wrong-task", Pass.INCONSISTENCY, Severity.MEDIUM, basis=Basis.APPROXIMATE, when=is_unbuilt, lapses=True)
def wrong_task(bundle: Bundle) -> Iterator[Report]:
    """A note in a task list gives one task's ID and another task's description.

    ## Why it matters
    The tasks were renumbered and the note was not, so whoever follows it starts, or waits for, the wrong one.

    ## Fix
    Change the ID.
    """
    document = bundle.document(Role.TASKS) if any(each.item.id[0] == "T" for each in bundle.tasks) else None
    if not document or not (notes := task_notes(document.outline)):
        return
    tasks = {each.item.id: each.item for each in bundle.tasks if each.item.key}
    inside = {line for each in tasks.values() for line in range(each.extent.line, each.extent.end_line + 1)}
    inside |= {each.line for each in document.outline.headings}  # A heading has the words of the tasks under it.
    for note in (each for each in notes if each.task in tasks and each.span.line not in inside):
        if _trails(note, tasks[note.task], document.outline, tasks.values()):
            continue
        words = key_terms(note.words)
        if len(words) < _FEWEST_TERMS or len(words & key_terms(tasks[note.task].text)) > _FITS_NOT * len(words):
            continue
        shares = {task: len(words & key_terms(task.text)) / len(words) for task in tasks.values()}
        meant, *others = sorted(shares, key=shares.__getitem__, reverse=True)
        if shares[meant] >= _FITS and all(shares[each] < shares[meant] for each in others):
            cited = tasks[note.task]
            yield Report(
                note.span,
                f'This describes {meant.label}, but names {cited.label}, which is "{shorten(cited.title, 50)}"',
                f"Change it to {meant.id}",
                [Fix.of(f"Change to {meant.id}", Edit(note.span, meant.id))],
                [Related(meant.span, f"{meant.label} is here"), Related(cited.span, f"{cited.label} is here")],
                cause="wrong-task",
            )


def _trails(note: TaskNote, task: Item, outline: Outline, tasks: Iterable[Item]) -> bool:
    """Whether it follows its own task, with no task or heading between them."""
    lines = [*(each.span.line for each in tasks), *(each.line for each in outline.headings)]
    return max((line for line in lines if line < note.span.line), default=None) == task.span.line
