"""The rules that hold code to any design, be it an architecture spec or an audited feature's."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from specloom.boundaries.breaches import breaches
from specloom.boundaries.code_map import CodeMap, Implementation
from specloom.boundaries.facts import Architecture, Topic
from specloom.boundaries.reporting import VIOLATION, cited, is_held, record_dependency, report
from specloom.boundaries.sampling import describes, held_to, section_of
from specloom.judge.model_rule import Entries, judged
from specloom.judge.question import on_code
from specloom.judge.shelf import Shelf
from specloom.model import Bundle, Family, Pass, Report, Severity
from specloom.rules.registry import rule


@rule("forbidden-import", Pass.ARCHITECTURE, VIOLATION, family=Family.UNALLOWED_IMPORT, when=is_held)
def forbidden_import(architecture: Architecture, code: CodeMap, bundle: Bundle) -> Iterator[Report]:
    """An import crosses a boundary that an architecture document, or an audited feature's design, forbids.

    ## Why it matters
    The boundary exists so that one side can change, or be tested, without the other. One import ends that.

    ## Fix
    Remove the import, or pass in what is needed through an interface. If the dependency is intended, the fix records
    it in the spec as an exception.
    """
    for use, ban, source, target, exact in breaches(architecture, code):
        can_record = architecture.is_ordinary or (use.source.component and (use.target is None or use.target.names))
        headline = f"{source} {'may import only types from' if ban.spares_types else 'must not import'} {target}"
        yield report(
            use.span,
            f"{headline} ({cited(ban.statement)})",
            f"Remove the import of {use.written}, or record the dependency in the spec",
            ban.statement,
            (source, target),
            exact=exact,
            headline=headline,
            fixes=partial(record_dependency, bundle, architecture, source, target, exception=True)
            if can_record
            else (),
        )


def _has_decisions(built: Implementation) -> bool:
    return bool(built.decisions)


_DECISION_NOT_HONOURED = on_code("is a design decision", "do something other than what was decided", "{subject}")


@judged("decision-not-honoured", Pass.ARCHITECTURE, Severity.HIGH, _DECISION_NOT_HONOURED, when=_has_decisions)
def decision_not_honoured(built: Implementation, shelf: Shelf) -> Entries:
    """The code does something other than a design decision says, in a language model's opinion.

    ## Why it matters
    People rely on the decision, and on the reasons that it gives.

    ## Fix
    Change the code, or record the decision that was really taken.
    """
    for item, files in built.decisions.items():
        yield from held_to(shelf, item.id, shelf.within(item.extent), files or built.files, built.root)


_DATA_FLOW_MISMATCH = on_code(
    "describes a data flow", "pass data in another order or by another route", "the data flow"
)


@judged("data-flow-mismatch", Pass.ARCHITECTURE, Severity.MEDIUM, _DATA_FLOW_MISMATCH, when=describes(Topic.FLOW))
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
