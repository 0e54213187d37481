"""Whether a sample of the code does what the design says."""

from itertools import groupby

from specloom.boundaries.facts import Implementation, Topic
from specloom.boundaries.sampling import held_to, section_of
from specloom.judge.briefs import on_code
from specloom.judge.model_rule import Entries, judged
from specloom.judge.shelf import Shelf
from specloom.model.findings import Pass, Severity


def _has_decisions(built: Implementation) -> bool:
    return bool(built.decisions)


def _has_flows(built: Implementation) -> bool:
    return Topic.FLOW in built.sections


@judged(
    "decision-not-honoured",
    Pass.ARCHITECTURE,
    Severity.HIGH,
    on_code("is a design decision", "do something other than what was decided", "{subject}"),
    when=_has_decisions,
)
def decision_not_honoured(built: Implementation, shelf: Shelf) -> Entries:
    """The code does something other than a design decision says, in a language model's opinion.

    ## Why it matters
    People rely on the decision, and on the reasons that it gives.

    ## Fix
    Change the code, or record the decision that was really taken.
    """
    for item, files in built.decisions.items():
        yield from held_to(shelf, item.id, shelf.within(item.extent), files or built.files, built.root)


@judged(
    "data-flow-mismatch",
    Pass.ARCHITECTURE,
    Severity.MEDIUM,
    on_code("describes a data flow", "pass data in another order or by another route", "the data flow"),
    when=_has_flows,
)
def data_flow_mismatch(built: Implementation, shelf: Shelf) -> Entries:
    """Data takes another way through the code than the design shows, in a language model's opinion.

    ## Why it matters
    A step that is skipped or moved is often the one that validates, authorises or saves.

    ## Fix
    Change the code, or redraw the flow.
    """
    for lead, flow in groupby(section_of(built, Topic.FLOW, shelf), key=lambda passage: passage.lead[:2]):
        title = lead[-1].text.strip("#*: ") if lead else Topic.FLOW.value
        yield from held_to(shelf, title, list(flow), built.files, built.root)
