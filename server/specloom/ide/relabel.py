"""Gives items new IDs and rewrites all that cites them. Rename and renumber both end here."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from specloom.ide.cursor import citing_bundles
from specloom.ide.relabel_check import Outcome, require_same_meaning
from specloom.ide.runs import Member, run_edits
from specloom.markdown.links import anchors
from specloom.model import Analysis, Citation, Form, Item, Kind, Naming, UserError
from specloom.read.ids import Spelling, respell
from specloom.text import Edit, Source, Span
from specloom.workspace.workspace import Workspace


@dataclass
class Plan:
    home: Analysis
    new_ids: Mapping[Item, str]
    # Where two items share an ID: the one that its citations were written for, by the place of the one they lead to.
    meant: Mapping[Span, Item] = field(default_factory=dict)
    may_adopt: bool = False  # Whether a citation that dangles now may come to mean a renamed item.


def relabel(workspace: Workspace, plan: Plan) -> list[Edit]:
    """Raises UserError unless the edited text, when read again, means what the text means now."""
    rewriter = _Rewriter(workspace, plan)
    edits = list(rewriter.edits())
    by_path: dict[str, list[Edit]] = defaultdict(list)
    for edit in edits:
        by_path[edit.span.path].append(edit)
    try:
        edited = [rewriter.source(path).edited(each) for path, each in by_path.items()]
    except ValueError as error:
        raise UserError(f"Nothing was changed: some text can be read as two IDs at once ({error}).") from error
    outcome = Outcome(edited, rewriter.new_ids, plan.meant, plan.may_adopt)
    after = require_same_meaning(workspace, rewriter.analyses, outcome)
    return sorted({*edits, *_anchor_edits(rewriter.analyses, after, rewriter), *_code_edits(workspace, plan)})


class _Rewriter:
    def __init__(self, workspace: Workspace, plan: Plan) -> None:
        self._workspace = workspace
        self._plan = plan
        self._sources: dict[str, Source] = {}
        self.analyses = [plan.home, *citing_bundles(workspace, plan.home)]
        # By place, as other bundles have their own objects for the items that they borrow.
        self.new_ids = {item.span: new for item, new in plan.new_ids.items()}
        self._own = {item.span for item in plan.home.bundle.items}
        for bundle in (each.bundle for each in self.analyses):
            defined = {item.span for item in bundle.items}
            # A heading that restates a requirement shares its name, and has citations of its own.
            twins = [(each.span, each.target.span) for each in bundle.citations if each.target and each.span in defined]
            self.new_ids |= {span: self.new_ids[target] for span, target in twins if target in self.new_ids}

    def source(self, path: str) -> Source:
        if path not in self._sources:
            self._sources[path] = self._workspace.disk.store.source(path) or Source(path, "")
        return self._sources[path]

    def edits(self) -> Iterator[Edit]:
        found = {edit.span: edit for analysis in self.analyses for edit in self._citation_edits(analysis)}
        for item, new_id in self._plan.new_ids.items():
            if item.naming is not Naming.NONE:
                found[item.span] = Edit(item.span, definition_text(item, self._written(item.span), new_id))
        return (edit for edit in found.values() if edit.text != self._written(edit.span))

    def _citation_edits(self, analysis: Analysis) -> Iterator[Edit]:
        # A task may have a second ID, which is an item of its own.
        aliases = {(item.parent, item.id): item for item in analysis.bundle.of_kind(Kind.NOTE)}
        runs: dict[Span, list[Citation]] = defaultdict(list)
        for citation in analysis.bundle.citations:
            if alias := aliases.get((citation.target, citation.id)):
                citation = replace(citation, target=alias)
            if citation.run:
                runs[citation.run].append(citation)
            elif citation.form is not Form.IMPLIED and citation.target:
                yield Edit(citation.span, self._respelt(self._written(citation.span), citation.target))
        for run, citations in runs.items():
            if ours := next((each.target for each in citations if each.target and each.target.span in self._own), None):
                members = [self._member(each, citations) for each in citations]
                yield from run_edits(members, self.source(run.path), partial(self._between, ours))

    def _member(self, citation: Citation, run: Sequence[Citation]) -> Member:
        written = self._written(citation.span) if citation.form is Form.FULL else citation.id
        first, own = Spelling.of(self._written(run[0].span)), Spelling.of(written)
        if citation.form is Form.IMPLIED and first and own and not first.lead:
            written = str(own._replace(lead=""))
        if not citation.target:
            return Member(citation, citation.id, written)
        return Member(citation, self._new_id(citation.target), self._respelt(written, citation.target))

    def _new_id(self, target: Item) -> str:
        item = self._plan.meant.get(target.span, target)
        return self.new_ids.get(item.span, item.id)

    def _respelt(self, written: str, target: Item) -> str:
        if (new_id := self._new_id(target)) == target.id:
            return written
        if target.naming is Naming.NAME:
            return new_id if written == target.id else new_id.replace("`", "")  # A tag stands in backticks itself.
        return respell(written, target.id, new_id)

    def _between(self, like: Item, first: Spelling, last: Spelling) -> set[str]:
        ids = (self.new_ids.get(item.span, item.id) for item in self._plan.home.bundle.items if item.kind is like.kind)
        return {
            str(each)
            for each in map(Spelling.of, ids)
            if each and each.lead == first.lead and len(each.parts) == len(first.parts)
            if first.order < each.order < last.order
        }

    def _written(self, span: Span) -> str:
        return self.source(span.path).slice(span)


def definition_text(item: Item, written: str, new_id: str) -> str:
    if item.naming is Naming.POSITION:
        return new_id.rpartition(".")[2]
    return new_id if item.naming is Naming.NAME else respell(written, item.id, new_id)


def _anchor_edits(before: Sequence[Analysis], after: Workspace, rewriter: _Rewriter) -> Iterator[Edit]:
    """A heading's anchor is made from its text, so a link to a renamed heading has to follow."""
    renamed = {(span.path, span.line) for span in rewriter.new_ids}
    for link in (link for each in before for link in each.bundle.file_links if link.fragment):
        if (link.path, link.line) in renamed and (outline := after.view(link.path).outline(link.path)):
            here = [anchor for anchor, line in outline.derive(anchors).items() if line == link.line]
            start = rewriter.source(link.span.path).slice(link.span).find("#") + 1
            if here and start and link.fragment.lower() not in here:
                yield Edit(link.span._replace(column=link.span.column + start), here[0])


def _code_edits(workspace: Workspace, plan: Plan) -> Iterator[Edit]:
    """Comments and test names that cite the items. After a renumbering they would else point at other items."""
    from specloom.workspace.code_citations import citations_of

    shared = [item for item in plan.home.bundle.items if item.span in plan.meant]
    changed = [item for item, new_id in plan.new_ids.items() if new_id != item.id]
    for span, _, is_test, _, target in citations_of(workspace, plan.home.location, [*changed, *shared]):
        item, source = plan.meant.get(target.span, target), workspace.view(span.path).source(span.path)
        written = source.slice(span) if source else ""
        text = respell(written, target.id, plan.new_ids.get(item, item.id)) if Spelling.of(written) else written
        if text != written and not (is_test and written.isidentifier() and not text.isidentifier()):
            yield Edit(span, text)
