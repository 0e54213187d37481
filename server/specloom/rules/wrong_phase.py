import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from specloom.model import Bundle, Fix, Pass, Related, Report, Role, Severity
from specloom.read.phases import Phase, PhaseMention, names_in, phase_mentions, phases_of
from specloom.rules.registry import rule
from specloom.rules.stages import is_unbuilt
from specloom.text import Edit, regex

_FOREIGN = regex(r"\W* (?:of|in|from) ")
_ORDERS = regex(r"(?:\bdepends? on|\bafter|\bcomplete|\bblocked by|依赖|依賴)[\s*:]*$", re.IGNORECASE)


@rule("wrong-phase", Pass.INCONSISTENCY, Severity.MEDIUM, when=is_unbuilt, lapses=True)
def wrong_phase(bundle: Bundle) -> Iterator[Report]:
    """A task list cites one of its phases by the wrong number, as in "Phase 10 (Polish)" when Polish is Phase 9.

    ## Why it matters
    The notes on order were written before the phases were renumbered, and now send the reader to other work. A number
    with no name beside it counts only where something is said to wait for a phase that no document has.

    ## Fix
    Change the number to the heading's.
    """
    if not (phases := phases_of(bundle)) or not (document := bundle.document(Role.TASKS)):
        return
    headings = {each.span.line for each in phases}
    mentions = [each for each in phase_mentions(document.outline) if each.span.line not in headings]
    lines = {line: list(found) for line, found in groupby(mentions, key=lambda each: each.span.line)}
    wrong = {each: meant for each in mentions if (meant := _meant(each, lines[each.span.line], phases))}
    fix = Fix.of("Use the headings' numbers", *(Edit(each.numbers, _numbers(meant)) for each, meant in wrong.items()))
    for mention, meant in wrong.items():
        written = document.outline.source.slice(mention.span)
        right = meant[0].label if len(meant) == 1 else f"Phases {_numbers(meant)}"
        yield Report(
            mention.span,
            f"This gives {mention.label} as {written}, but the headings make it {right}",
            f"Change it to {right}",
            [fix],
            [Related(each.span, f"{each.label} is {each.title}") for each in meant],
            cause="wrong-phase",
        )
    for mention in mentions:
        line = document.outline.source.lines[mention.span.line]
        is_awaited = _ORDERS.search(line[: mention.span.column][-40:]) and not _FOREIGN.match(
            line, mention.span.end_column
        )
        if mention not in wrong and is_awaited and _is_absent(mention.last, phases, bundle):
            yield Report(
                mention.span,
                f"There is no Phase {mention.last}: the last is {phases[-1].label}",
                "Correct the number",
                related=[Related(phases[-1].span, "The last phase is here")],
                cause="wrong-phase",
            )


def _meant(mention: PhaseMention, on_line: Sequence[PhaseMention], phases: Sequence[Phase]) -> list[Phase]:
    """The phases that its label names, where those that it numbers have none of the label."""
    if not (names := names_in(mention.label)):
        return []
    if any(names & each.names for each in phases if _is_numbered(each, mention)):
        return []
    meant = [each for each in phases if names & each.names]
    # In "Phase 3 + Phase 5 (US1 + US3)", the label is for both.
    before = (each for each in on_line if each.span < mention.span)
    if any(_is_numbered(phase, each) for each in before if not each.label for phase in meant):
        return []
    is_clear = all(sum(name in each.names for each in meant) == 1 for name in names)
    is_run = is_clear and phases.index(meant[-1]) - phases.index(meant[0]) == len(meant) - 1
    return meant if is_run and (len(meant) == 1) == (mention.first == mention.last) else []


def _is_numbered(phase: Phase, mention: PhaseMention) -> bool:
    """Phase 3 takes in 3.1 and 3a."""
    first, last, own = (_order(each) for each in (mention.first, mention.last, phase.number))
    return first[: len(own)] <= own and own[: len(last)] <= last


def _order(number: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", number)))


def _numbers(phases: Sequence[Phase]) -> str:
    return phases[0].number if len(phases) == 1 else f"{phases[0].number}–{phases[-1].number}"


def _is_absent(number: str, phases: Sequence[Phase], bundle: Bundle) -> bool:
    if any(_order(number)[0] <= _order(each.number)[0] for each in phases):
        return False
    others = (each.outline for each in bundle.documents if each.role is not Role.TASKS)
    return not any(each.last == number for outline in others for each in phase_mentions(outline))
