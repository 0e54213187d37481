"""The edits on offer at a place in a file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specloom.ide.cursor import analyses_of, own_bundle
from specloom.ide.earlier import History, keeping_meaning
from specloom.ide.refactoring import Refactoring, Rewrite
from specloom.ide.small_edits import edits_between
from specloom.matching.citable import plausibly_does
from specloom.matching.doing import Doers
from specloom.model import Analysis, Basis, Bundle, Family, Finding, Fix, Item, Link, LinkBasis
from specloom.text import Edit, Span, count, listing
from specloom.workspace.fixes import offered_fixes, own_fixes, safe_edits
from specloom.workspace.workspace import Workspace

_MOST_FINDINGS = 20  # Selecting a whole file must not compute every fix in it.
_MOST_ROUNDS = 10


class QuickFix(NamedTuple):
    fix: Fix
    finding: Finding
    is_preferred: bool


def _findings_at(workspace: Workspace, selection: Span) -> list[tuple[Finding, Analysis]]:
    """Those under the cursor, or else those on the selected lines."""
    here = [
        (finding, analysis)
        for analysis in analyses_of(workspace, selection.path)
        for finding in analysis.findings
        if finding.span.path == selection.path
        and finding.span.line <= selection.end_line
        and selection.line <= finding.span.end_line
    ]
    return ([each for each in here if each[0].span.overlaps(selection)] or here)[:_MOST_FINDINGS]


def dismissible(workspace: Workspace, selection: Span) -> list[Finding]:
    return [finding for finding, _ in _findings_at(workspace, selection) if finding.basis is Basis.MODEL]


def quick_fixes(workspace: Workspace, selection: Span, history: History = lambda _: ()) -> list[QuickFix]:
    view = workspace.view(selection.path)
    offered: dict[Fix, QuickFix] = {}
    for finding, analysis in _findings_at(workspace, selection):
        fixes = offered_fixes(finding, analysis)
        if finding.family is Family.DEFINED_TWICE:
            fixes = keeping_meaning(workspace, analysis.bundle, finding, fixes, history)
        for rank, fix in enumerate(fixes):
            if not any(view.exists(path) for path in fix.creates):
                offered.setdefault(fix, QuickFix(fix, finding, rank == 0 and fix.safe))
    return list(offered.values())


def fix_all(workspace: Workspace, path: str) -> Rewrite | None:
    """The safe fixes that stay inside one file, as the editor may run this on each save."""

    def make() -> Refactoring:
        before = after = workspace.view(path).source(path)
        if not before or not after:
            return Refactoring([])
        trial = workspace.snapshot()
        for _ in range(_MOST_ROUNDS):
            if not (found := _safe_edits_in(workspace if after is before else trial, path)):
                break
            after = after.edited(found)
            trial.set_buffer(after)
        return Refactoring(edits_between(before, after))

    return Rewrite("Apply all safe specloom fixes", make) if _safe_edits_in(workspace, path) else None


def citation_rewrites(workspace: Workspace, selection: Span) -> Iterator[Rewrite]:
    """Turns guessed links into citations: those of the item at the cursor, and those of the whole file."""
    bundle = own_bundle(workspace, selection.path)
    uncited = [each for each in (bundle.links if bundle else ()) if each.basis is not LinkBasis.CITED]
    uncited = [each for each in uncited if each.source.span.path == selection.path]
    if not bundle or not bundle.style or not any(each.source.extent.overlaps(selection) for each in uncited):
        return
    inferred = _citable(bundle, uncited)
    if not (around := [item for item in inferred if item.extent.overlaps(selection)]):
        return
    item = max(around, key=lambda each: each.extent.start)
    choices = [[target] for target in inferred[item]] + [inferred[item]] * (len(inferred[item]) > 1)
    for targets in choices:
        if edit := bundle.style.cite(item, targets):
            yield _ready(f"Cite {listing(each.label for each in targets)} in {item.label}", [edit])
    if len(inferred) > 1:
        has_models = any(link.basis is LinkBasis.MODEL for item in inferred for link in bundle.links_from(item))
        links = count(sum(map(len, inferred.values())), "uncited link" if has_models else "inferred link")
        yield Rewrite(f"Write this file's {links} as citations", lambda: Refactoring(_cite_all(bundle, inferred)))


def _citable(bundle: Bundle, links: Sequence[Link]) -> dict[Item, list[Item]]:
    doers = {kind: Doers(bundle, kind) for kind in {link.source.kind for link in links}}
    targets = defaultdict(list)
    for source, target, basis, score in links:
        if basis is LinkBasis.MODEL or plausibly_does(source, [target], bundle, doers[source.kind], score):
            targets[source].append(target)
    return targets


def _ready(title: str, edits: Sequence[Edit]) -> Rewrite:
    return Rewrite(title, lambda: Refactoring(edits))


def _cite_all(bundle: Bundle, inferred: dict[Item, list[Item]]) -> list[Edit]:
    style = bundle.style
    return [edit for item, targets in inferred.items() if style and (edit := style.cite(item, targets))]


def _safe_edits_in(workspace: Workspace, path: str) -> list[Edit]:
    def stays_inside(finding: Finding) -> bool:
        return all(edit.span.path == path for fix in own_fixes(finding) if fix.safe for edit in fix.edits)

    findings = [finding for each in analyses_of(workspace, path) for finding in each.findings]
    return safe_edits(each for each in findings if each.span.path == path and stays_inside(each)).get(path, [])
