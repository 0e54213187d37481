from collections.abc import Iterator
from functools import cache, partial

from specloom.matching.candidates import Candidates, is_too_large
from specloom.matching.quantities import Bound, Quantity, quantities
from specloom.matching.terms import language_of
from specloom.matching.values import Conflict, conflicts, converted, has_another_source, restated
from specloom.model import Basis, Bundle, Fix, Item, Kind, Pass, Related, Report, Severity, Tag
from specloom.rules.guesses import is_worth_saying, volume
from specloom.rules.places import place_of
from specloom.rules.registry import rule
from specloom.text import Edit

_SETS_VALUES = (Kind.REQUIREMENT, Kind.STORY, Kind.OUTCOME, Kind.DECISION)
_LEAST_SCORE = 0.4
_FOLLOWS_VALUES = (Kind.TASK, Kind.DECISION, Kind.PROPERTY)


@rule("conflicting-value", Pass.INCONSISTENCY, Severity.HIGH, basis=Basis.APPROXIMATE)
def conflicting_value(bundle: Bundle) -> Iterator[Report]:
    """Two linked items give different numbers for the same thing.

    Units are converted and bounds are respected: 0.2 s equals 200 ms, and 150 ms satisfies "under 200 ms". An
    item with no link to a requirement is held against the one that it most resembles.

    It is HIGH where both speak of the same subject and quantity in the same words. A looser match is LOW, and does
    not count against a story. A finished feature gets only the former, as LOW. Different quantities, such as a lifetime
    and a load time, are not compared, nor are the samples of tests and scenarios, or plain counts of files.

    ## Why it matters
    One of them is out of date, and the code will follow whichever its author happens to read.

    ## Fix
    Change either number to the other. For a close match both fixes are offered, as only you know which is right.
    """
    language = language_of(item.title for item in bundle.of_kind(Kind.REQUIREMENT))
    candidates = cache(partial(Candidates, bundle))
    comparable = [kind for kind in (Kind.TASK, Kind.DECISION) if not is_too_large(bundle, kind)]
    scenarios = bundle.of_kind(Kind.SCENARIO)
    for source in bundle.live(*_FOLLOWS_VALUES):
        if not (stated := quantities(source.text, language)):
            continue
        linked = [link.target for each in (source, source.parent) if each for link in bundle.links_from(each)]
        if not any(each.kind is Kind.REQUIREMENT for each in linked) and source.kind in comparable:
            # That both count the same thing is evidence too, so a weaker likeness will do than for a shown link.
            linked += [link.target for link in candidates(source.kind).likely(source, _LEAST_SCORE)[:1]]
        targets = [each for each in linked if each.kind in _SETS_VALUES and each.kind is not source.kind]
        targets = [each for each in targets if Tag.RETIRED not in each.tags]
        targets += [scenario for scenario in scenarios if scenario.parent in targets]
        wanted = {quantity: target for target in targets for quantity in quantities(target.text, language)}
        for conflict in conflicts(stated, tuple(wanted)) if wanted else ():
            target = wanted[conflict.asked]
            others = (each for item in bundle.live(Kind.REQUIREMENT) for each in quantities(item.text, language))
            # A story is full of background figures, and a scenario's plain numbers are sample data.
            if target.kind in (Kind.STORY, Kind.SCENARIO) and not conflict.is_strong:
                continue
            if target.kind is Kind.SCENARIO and conflict.asked.bound is Bound.EXACT:
                continue
            if is_worth_saying(bundle, conflict.is_strong) and not has_another_source(conflict, others):
                yield _report(bundle, source, target, conflict)


def _report(bundle: Bundle, source: Item, target: Item, conflict: Conflict) -> Report:
    given, asked, is_strong = conflict
    here, there = (
        place_of(bundle, item, each.line, each.column, each.column + len(each.written)) or item.span
        for item, each in ((source, given), (target, asked))
    )
    return Report(
        here,
        f"{source.label} says {given.phrase}, but {target.label} says {asked.phrase}",
        f"Change it to {restated(given, asked)}, or change {target.label}",
        partial(_fixes, bundle, (source, given), (target, asked)) if is_strong else (),
        [Related(there, f"{target.label} says {asked.phrase}")],
        volume(bundle, is_strong),
        cause=("conflicting-value", there, given.value),
    )


def _fixes(bundle: Bundle, *sides: tuple[Item, Quantity]) -> Iterator[Fix]:
    for (item, old), (_, new) in (sides, sides[::-1]):
        # Only the number where that will do, so that markup around it stays whole.
        number = converted(new, old)
        start = old.column + (old.measure.index(old.number) if number else 0)
        if span := place_of(bundle, item, old.line, start, start + len(old.number if number else old.measure)):
            yield Fix.of(f"Change {item.label} to {restated(old, new)}", Edit(span, number or new.measure))
