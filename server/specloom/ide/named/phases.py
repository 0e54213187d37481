from specloom.ide.named.target import Named
from specloom.model import Bundle, Role, State
from specloom.read.phases import phase_mentions, phases_of, tasks_in
from specloom.text import Span


def phase_under(bundle: Bundle, cursor: Span) -> Named | None:
    """Only in the task list, as a plan numbers phases of its own."""
    if not (document := bundle.document(Role.TASKS)) or document.path != cursor.path:
        return None
    mentions = list(phase_mentions(document.outline))
    if not (here := next((each for each in mentions if each.span.touches(*cursor.start)), None)):
        return None
    number = here.last if cursor.column >= here.span.end_column - len(here.last) else here.first
    if not (phases := [each for each in phases_of(bundle) if each.number == number]):
        return None
    phase = next((each for each in phases if each.span.line == cursor.line), phases[0])
    tasks = tasks_in(phase, bundle)
    done = sum(each.state is State.DONE for each in tasks)
    summary = f"{phase.title}\n{done} of {len(tasks)} done" if tasks else phase.title
    named = [each.span for each in mentions if number in (each.first, each.last)]
    return Named(here.span, phase.label, "phase", summary, [phase.span], named, tasks)
