from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from hashlib import sha256

from specloom.model.bundle import Bundle
from specloom.model.findings import Basis, Pass, Related, Report, Severity, Subject, Unchecked
from specloom.model.history import History, Shift, Stale
from specloom.model.items import Item, LinkBasis, State
from specloom.rules.moved_citations import shift_fixes
from specloom.rules.registry import Results, rule
from specloom.text import Span, abridged, count, listing, shorten

_NAME = "stale-link"
_ONE_RENAME = 3  # So many items that dropped the same words at once had a term renamed.
_FEWEST_REWRITTEN = 5  # So many make a new spec, which needs a new task list.
_REWRITTEN = _NAME, "rewritten"
_MOST_QUOTED = 3


@rule(_NAME, Pass.INCONSISTENCY, Severity.LOW)
def stale_link(history: History, bundle: Bundle) -> Results:
    """A requirement or decision changed meaning after an item that is linked to it last changed.

    Git's history tells, so the finding outlasts the commit. With `--since REF`, only this branch's changes count. Each
    changed requirement gets one finding, which is MEDIUM if a task is finished, and approximate where no link is
    cited. Reflowing, renumbering, translating and mending a typo are no changes.

    A citation that now means another item, because its list was renumbered, is reported too.

    ## Why it matters
    The item was written, and perhaps built, for wording that no longer stands.

    ## Fix
    Hover over the item to see the change, and bring the item up to date. If it still holds, choose "Mark as reviewed"
    or run `specloom accept`. `--fix` moves the shifted citations whose old target is certain.
    """
    yield from (Unchecked(reason) for reason in (history.unavailable, *history.unseen) if reason)
    by_target: dict[Item, list[Stale]] = defaultdict(list)
    for each in history.stale:
        by_target[each.link.target].append(each)
    groups = {target: _alike(stale, by_target.values()) for target, stale in by_target.items()}
    rewritten = [target for target, stale in by_target.items() if stale[0].is_rewritten]
    is_new_spec = len(rewritten) + len({each.meant for each in history.shifts if not each.now}) >= _FEWEST_REWRITTEN
    for target, stale in by_target.items():
        is_part = is_new_spec and target in rewritten
        group = rewritten if is_part else groups[target]
        cause = _REWRITTEN if is_part else (_NAME, group[0].span)
        yield from (_stale(bundle, each, stale, cause, len(group) - 1) for each in stale)
    rewrite = _REWRITTEN if is_new_spec else None
    yield from (_shifted(bundle, each, history, rewrite) for each in history.shifts if each.citation.target)


def _alike(own: Sequence[Stale], every: Iterable[Sequence[Stale]]) -> list[Item]:
    """Itself and the items that dropped the same word with it, if they are many or one task repeats it of them all."""
    if not (words := _words(own)):
        return [own[0].link.target]
    alike = [each for each in every if each[0].when == own[0].when and not words.isdisjoint(_words(each))]
    in_all = set.intersection(*({stale.link.source for stale in each} for each in alike))
    return [each[0].link.target for each in (alike if in_all or len(alike) >= _ONE_RENAME else [own])]


def _words(stale: Sequence[Stale]) -> set[str]:
    return {words.casefold() for each in stale for words in each.dropped if words.isalpha()}


def _stale(bundle: Bundle, stale: Stale, all_of_it: Sequence[Stale], cause: Hashable, alike: int) -> Report:
    source, target = stale.link.source, stale.link.target
    is_done = source.state is State.DONE
    changed = f"{'has changed' if stale.when.startswith('since') else 'changed'} {stale.when}"
    quoted = listing(f'"{each}"' for each in stale.dropped[:_MOST_QUOTED])
    message = (
        f"{target.label} {changed}, and {source.label}{', which is done,' if is_done else ''} "
        f"{f'still says {quoted}' if quoted else 'has not'}"
    )
    advice = "Check the finished work against the new wording" if is_done else "Bring it in line with the new wording"
    advice += ", or mark it as reviewed"
    if others := [each.link.source.label for each in all_of_it if each is not stale]:
        advice += f". The same goes for {abridged(others)}"
    if alike:
        advice += f". {count(alike, f'other {target.kind}')} changed in the same way"
    return Report(
        _place(bundle, stale),
        message,
        advice,
        related=[Related(target.span, f"{target.label} as it reads now")],
        severity=Severity.MEDIUM if is_done else Severity.LOW,
        basis=Basis.EXACT if stale.link.basis is LinkBasis.CITED else Basis.APPROXIMATE,
        details={"subject": _mark(target), "was": stale.was.text},
        subject=Subject(target.id),
        cause=cause,
        # Of the gravest places, one that repeats the old wording speaks for them all.
        explains=[cause] if quoted and _weight(stale) == max(map(_weight, all_of_it)) else (),
        fades=True,
        lapses=not any(each.is_precise for each in all_of_it),
    )


def _weight(stale: Stale) -> tuple[bool, bool]:
    return stale.link.basis is LinkBasis.CITED, stale.link.source.state is State.DONE


def _mark(target: Item) -> str:
    """Makes the next rewording a new finding to a baseline, which reads letters only."""
    digest = sha256("".join(filter(str.isalnum, target.text)).encode(errors="replace")).digest()
    return "".join(chr(ord("a") + each % 26) for each in digest[:10])


def _place(bundle: Bundle, stale: Stale) -> Span:
    source, target = stale.link.source, stale.link.target
    named = (each for each in bundle.citations if each.source is source)
    cited = (
        each.span
        for each in named
        if (meant := bundle.meant.get(each, each.target)) and meant in (target, target.parent)
    )
    return next(cited, source.span)


def _shifted(bundle: Bundle, shift: Shift, history: History, rewrite: Hashable) -> Report:
    citation, now = shift.citation, shift.now
    assert citation.target
    fate = f"which is now {now.id}" if now else "which has been removed"
    related = [Related(citation.target.span, f"What {citation.id} means now")]
    return Report(
        citation.span,
        f'{citation.id} now means another item: in {shift.when} it was "{shorten(shift.meant.title, 50)}", {fate}',
        f"Change it to {now.id}" if now else "Cite what replaces it, or remove the citation",
        partial(shift_fixes, bundle, shift, history),
        [*related, *([Related(now.span, "What it meant")] if now else [])],
        Severity.MEDIUM,
        subject=Subject(citation.target.id, meant=now.id if now else ""),
        cause=rewrite if rewrite and not now else (_NAME, "shifted", shift.when),
        fades=True,
    )
