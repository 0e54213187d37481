"""A short comment for a pull request: what changed, what that touches, and which findings are new or mended."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from specloom.markdown.writing import code_block, code_span
from specloom.model import Analysis, Basis, Bundle, Cause, Finding, Item, Kind, State
from specloom.model.analysis import Comparison
from specloom.model.history import History, ShownChanges, wording_diff
from specloom.reports.comment_text import plain
from specloom.reports.trace_markdown import named, title_of, titled
from specloom.reports.trace_views import with_dependents
from specloom.text import count, paths, place_label, shorten

_BUNDLES = 5
_ENTRIES = 8  # Of all bundles together, though each may show a few.
_FEWEST_ENTRIES = 3
_NAMES = 5
_DIFF_LINES = 4
_NEW = 10
_MENDED = 5
_WIDTH = 200
_TITLE_START = 20
_MOST_BYTES = 60_000  # GitHub refuses a comment of more than 65,536 characters.
_Block = list[str]  # Lines that stand or go together.


def trace_comment(analyses: Sequence[Analysis], comparison: Comparison, since: str, base: str) -> str:
    changed = {
        each.bundle: shown.history
        for each in analyses
        if (shown := each.bundle.fact(ShownChanges)) and each.bundle.path not in comparison.renamed
    }
    new = sorted((found for each in comparison.results for found in each.findings), key=lambda each: -each.severity)
    old = sum(each.since.old for each in comparison.results if each.since)
    totals = _totals(changed.values())
    is_same = not (changed or comparison.renamed or comparison.removed)
    items = f"Items: {totals}. " if totals else "No item has changed. " * is_same
    head = [
        f"### Specs since {code_span(shorten(since, _WIDTH))}",
        "",
        f"{items}Findings: {len(new)} new, {len(comparison.mended)} mended, {old} old and not shown.",
    ]
    blocks = [
        *_findings("New findings", new, _NEW, base),
        *_changes(changed, base),
        *_moves(comparison.renamed, comparison.removed, base),
        *_findings("Mended", sorted(comparison.mended, key=lambda each: -each.severity), _MENDED, base),
    ]
    return _fitted(head, blocks, _not_checked(comparison, {each.path for each in changed}))


def _fitted(head: _Block, blocks: Sequence[_Block], foot: _Block) -> str:
    lines, room = list(head), _MOST_BYTES - _size([*head, *foot])
    for block in blocks:
        if (room := room - _size(block)) < 0:
            lines += ["", "The rest is too long for a comment."]
            break
        lines += block
    return "\n".join([*lines, *foot])


def _size(lines: Iterable[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


def _totals(histories: Iterable[History]) -> str:
    totals: Counter[str] = Counter()
    for each in histories:
        totals.update(reworded=len(each.reworded), added=len(each.added), removed=len(each.removed))
        totals.update(renumbered=len(each.renumbered))
    return ", ".join(f"{number} {change}" for change, number in totals.items() if number)


def _findings(title: str, findings: Sequence[Finding], most: int, base: str) -> Iterator[_Block]:
    if findings:
        yield ["", f"#### {title}", ""]
    for each in findings[:most]:
        tags = each.rule if each.basis is Basis.EXACT else f"{each.rule}, {each.basis}"
        where = code_span(place_label(each.span, base))
        yield [f"- **{each.severity.name}** {where}: {plain(shorten(each.message, _WIDTH))} ({tags})"]
    if rest := Counter(each.severity.name for each in findings[most:]):
        yield [f"- And {', '.join(f'{number} {name}' for name, number in rest.items())} more"]


def _changes(changed: Mapping[Bundle, History], base: str) -> Iterator[_Block]:
    # New text leaves nothing out of date, so it comes last.
    ranked = sorted(changed, key=lambda each: not (changed[each].reworded or changed[each].removed))
    most = max(_FEWEST_ENTRIES, _ENTRIES // max(1, min(len(ranked), _BUNDLES)))
    for bundle in ranked[:_BUNDLES]:
        history = changed[bundle]
        yield ["", f"#### {code_span(paths.relative(bundle.path, base))}", ""]
        if history.unavailable:
            yield [f"- Its items could not be compared: {plain(shorten(history.unavailable, _WIDTH))}"]
        entries = _entries(bundle, history)
        yield from islice(entries, most)
        if rest := sum(1 for _ in entries):
            yield [f"- And {count(rest, 'more change')}"]
        yield from _in_brief(bundle, history)
    if rest := len(ranked[_BUNDLES:]):
        yield ["", f"And {count(rest, 'more bundle')}. `specloom trace --since` lists every change."]


def _entries(bundle: Bundle, history: History) -> Iterator[_Block]:
    """Those that touch finished work come first."""
    touched = {item: with_dependents([item], bundle)[1:] for item in bundle.items if item in history.reworded}

    def reworded(item: Item) -> _Block:
        diff = [line for line in wording_diff(history.reworded[item].text, history.texts[item]).split("\n") if line]
        name = named(item) if any(item.title[:_TITLE_START] in line for line in diff) else titled(item)
        fenced = code_block("\n".join(_cut(diff)), "diff").split("\n") if diff else []
        block = [f"- Reworded {name}", *(f"  {line}" for line in fenced)]
        # What has not changed with it is what to look at.
        others = sorted(touched[item], key=lambda each: bool(history.change_of(each)))
        names = [named(each, history.change_of(each) or "unchanged") for each in others]
        return block + [f"  Touches {_some(names)}"] * bool(names)

    def urgency(item: Item) -> tuple[bool, bool]:
        return not any(each.state is State.DONE for each in touched[item]), not touched[item]

    yield from (reworded(item) for item in sorted(touched, key=urgency) if item.kind is not Kind.TASK)
    for former, citing in sorted(history.removed.items(), key=lambda pair: not pair[1]):
        cited = f". It was cited by {_some([named(each) for each in citing])}" if citing else ""
        name = code_span(shorten(former.label, 80)) + title_of(former.label, former.title)
        yield [f"- Removed {name.rstrip('.')}{cited}"]
    for shift in (each for each in history.shifts if each.now or each.citation.target):
        holder = named(shift.citation.source) if shift.citation.source else f"Line {shift.citation.span.line + 1}"
        fate = f"is now {code_span(shorten(shift.now.id))}" if shift.now else "was removed"
        yield [f"- {holder} cites {code_span(shorten(shift.citation.id))}, but what it meant {fate}"]


def _cut(diff: Sequence[str]) -> list[str]:
    """Keeps some of both the old wording and the new."""
    half, kept = _DIFF_LINES // 2, []
    seen: Counter[str] = Counter()
    for line in diff:
        seen[line[0]] += 1
        kept += [shorten(line, 2 * _WIDTH)] if seen[line[0]] <= half else []
    return kept + [f"  and {count(len(diff) - len(kept), 'more line')}"] * (len(kept) < len(diff))


def _in_brief(bundle: Bundle, history: History) -> Iterator[_Block]:
    added = [item for item in bundle.items if item in history.added]
    groups = {
        "Added": [titled(each) if len(added) <= _FEWEST_ENTRIES else code_span(shorten(each.label)) for each in added],
        "Reworded tasks:": [named(each) for each in bundle.of_kind(Kind.TASK) if each in history.reworded],
        "Renumbered": [
            f"{code_span(shorten(old.id))} → {code_span(shorten(new.id))}" for new, old in history.renumbered.items()
        ],
    }
    yield from ([f"- {title} {_some(names)}"] for title, names in groups.items() if names)


def _moves(renamed: Mapping[str, str], removed: Sequence[str], base: str) -> Iterator[_Block]:
    def name(path: str) -> str:
        return code_span(paths.relative(path, base))

    if renamed:
        yield ["", f"Moved: {_some([f'{name(old)} → {name(new)}' for new, old in sorted(renamed.items())])}."]
    if removed:
        yield ["", f"Removed: {_some([name(each) for each in removed])}."]


def _not_checked(comparison: Comparison, changed: set[str]) -> _Block:
    entries = [each for result in comparison.results for each in result.not_checked]
    if any(each.cause is Cause.FAILURE for each in entries):
        return ["", "**specloom failed on a part of this**, so findings may be missing. `specloom check` says where."]
    rules = sorted({each.rule for each in entries if each.bundle in changed})
    return ["", f"Not checked in what changed: {_some(rules)}."] if rules else []


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMES]) + (f" and {len(names) - _NAMES} more" if len(names) > _NAMES else "")
