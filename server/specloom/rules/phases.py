"""Rules on how a task list names its own phases."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from specloom.model import Bundle, Citation, Fix, Item, Kind, Pass, Related, Report, Role, Severity
from specloom.read.phases import Phase, PhaseMention, names_in, phase_at, phase_mentions, phases_of
from specloom.rules.guesses import is_unfinished
from specloom.rules.registry import rule
from specloom.text import Edit, abridged, listing

_ORDERS = re.compile(r"(?:\bdepends? on|\bafter|\bcomplete|\bblocked by|依赖|依賴)[\s*:]*$", re.IGNORECASE)


@rule("wrong-phase", Pass.INCONSISTENCY, Severity.MEDIUM, when=is_unfinished, lapses=True)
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
    wrong = {each: meant for each in mentions if (meant := _meant(each, phases))}
    edits = [Edit(each.numbers, _numbers(meant)) for each, meant in wrong.items()]
    for mention, meant in wrong.items():
        written = document.outline.source.slice(mention.span)
        right = meant[0].label if len(meant) == 1 else f"Phases {_numbers(meant)}"
        yield Report(
            mention.span,
            f"This gives {mention.label} as {written}, but the headings make it {right}",
            f"Change it to {right}",
            [Fix.of("Use the headings' numbers", *edits)],
            [Related(each.span, f"{each.label} is {each.title}") for each in meant],
            cause="wrong-phase",
        )
    for mention in mentions:
        before = document.outline.source.lines[mention.span.line][: mention.span.column]
        if mention not in wrong and _is_absent(mention.last, phases, bundle) and _ORDERS.search(before[-40:]):
            yield Report(
                mention.span,
                f"There is no Phase {mention.last}: the last is {phases[-1].label}",
                "Correct the number",
                related=[Related(phases[-1].span, "The last phase is here")],
                cause="wrong-phase",
            )


def _meant(mention: PhaseMention, phases: Sequence[Phase]) -> list[Phase]:
    """The phases that its label names, where those that it numbers have none of the label."""
    if not (names := names_in(mention.label)):
        return []
    if any(names & each.names for each in phases if _is_numbered(each, mention)):
        return []
    meant = [each for each in phases if names & each.names]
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


@rule("story-outside-phase", Pass.INCONSISTENCY, Severity.MEDIUM, when=is_unfinished, lapses=True)
def story_outside_phase(bundle: Bundle) -> Iterator[Report]:
    """Tasks in one story's phase are tagged with another story, which has a phase of its own.

    ## Why it matters
    Either the tag or the place is wrong. A story is delivered when its phase is, so these tasks are missed or counted
    for the wrong one.

    ## Fix
    Correct the tags, or move the tasks to their story's phase.
    """
    phases = [each for each in phases_of(bundle) if any(name.startswith("US") for name in each.names)]
    tags: dict[Item, list[Citation]] = defaultdict(list)
    for each in bundle.citations if len(phases) > 1 else ():
        if each.kind is Kind.STORY and each.source and each.source.kind is Kind.TASK and _is_tag(each, bundle):
            tags[each.source].append(each)
    strays: dict[tuple[Phase, Phase], dict[Item, Citation]] = defaultdict(dict)
    for task, own in tags.items():
        names, phase = names_in(" ".join(each.id for each in own)), phase_at(phases, task.span.line)
        if phase and names.isdisjoint(phase.names) and (home := next((p for p in phases if names & p.names), None)):
            strays[phase, home][task] = own[0]
    for (phase, home), found in strays.items():
        first, *others = found.values()
        stories = sorted(name for name in phase.names if name.startswith("US"))
        is_defined = any(each.target and each.span.line == phase.span.line for each in bundle.citations)
        retag = Fix.of(f"Tag them {stories[0]}", *(Edit(each.span, stories[0]) for each in found.values()))
        yield Report(
            first.span,
            f"{abridged(task.id for task in found)} {'are' if others else 'is'} tagged {first.id}, "
            f"in the phase of {listing(stories)}",
            f"Correct the tag, or move the work to {home.label}",
            [retag] if len(stories) == 1 and is_defined else (),
            [Related(home.span, f"{first.id} has this phase"), *(Related(each.span, "So is this") for each in others)],
        )


def _is_tag(citation: Citation, bundle: Bundle) -> bool:
    """In the brackets that open a task, as in `[P] [US1, US2]`."""
    outline = bundle.outline(citation.span.path)
    if not outline or not citation.source or citation.span.line != citation.source.span.line:
        return False
    between = outline.lines[citation.span.line][citation.source.span.end_column : citation.span.column]
    return bool(re.fullmatch(r"[ *]*(?:\[[^\]]*\] ?)*\[[^\]]*", between))
