from collections.abc import Hashable, Iterator

from specloom.model import Bundle, Kind, Pass, Related, Report, Severity
from specloom.model.tracing import Doubts
from specloom.rules.registry import rule


@rule("not-understood", Pass.INPUT, Severity.LOW)
def not_understood(doubts: Doubts) -> Iterator[Report]:
    """Many citations of one series lead nowhere, or a requirements document yields no requirement.

    That is three IDs of a series that the bundle does not have, or else five that are two fifths of those cited or
    stand beside definitions that are mostly uncited. It is more often a
    form of writing that specloom does not know than so many slips.

    ## Why it matters
    The rules that rest on those IDs are listed as not checked.

    ## Fix
    Open each definition with its ID, as in `- **FR-001**: ...`, or name your own prefix under `[ids]` in
    `specloom.toml`. If the definitions are really gone, correct the citations.
    """
    for doubt in doubts.found:
        series = [each for each in doubt.citations if each.span == doubt.span]
        yield Report(
            doubt.span,
            doubt.reason[0].upper() + doubt.reason[1:],
            "If they are defined, open each definition with its ID; if not, correct the citations"
            if doubt.citations
            else "Write each requirement as a list item, or give it an ID such as FR-001",
            related=[
                Related(each.span, f"{each.id} was not found") for each in doubt.citations if each.span != doubt.span
            ],
            cause=doubt_cause(series[0].kind) if series else None,
            fades=bool(series),
        )


def doubt_cause(kind: Kind) -> Hashable:
    """For a finding that explains why many citations of this kind dangle."""
    return "not-understood", kind


def why_doubted(bundle: Bundle, kind: Kind) -> str | None:
    doubts = bundle.fact(Doubts)
    return doubts.unknown.get(kind) if doubts else None
