"""The new text of each definition and citation, when some items get new IDs."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from specloom.ide.cursor import citing_bundles, restatements
from specloom.ide.runs import Member, run_edits
from specloom.model import Analysis, Citation, Form, Item, Kind, Naming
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
    sharing: Collection[Item] = ()  # The items that share an ID.


class Rewriter:
    def __init__(self, workspace: Workspace, plan: Plan) -> None:
        self._workspace = workspace
        self._plan = plan
        self._sources: dict[str, Source] = {}
        self.analyses = [plan.home, *citing_bundles(workspace, plan.home)]
        # By place, as other bundles have their own objects for the items that they borrow.
        self.new_ids = {item.span: new for item, new in plan.new_ids.items()}
        self._own = {item.span for item in plan.home.bundle.items}
        self._aliases: dict[tuple[Item | None, str], Item] = {}
        self._spellings: dict[Kind, list[tuple[tuple[tuple[int, ...], str], Spelling]]] = {}
        self._kinds = {item.kind for item in plan.new_ids}
        self._copies: dict[Span, str] = {}
        for bundle in (each.bundle for each in self.analyses):
            # A task may have a second ID, which is an item of its own.
            self._aliases |= {(item.parent, item.id): item for item in bundle.of_kind(Kind.NOTE) if item.parent}
            # A heading that restates an item shares its name, and has citations of its own.
            twins = {span: one.span for span, one in restatements(bundle) if one.naming is Naming.NAME}
            self._copies |= {span: self.new_ids[one] for span, one in twins.items() if one in self.new_ids}
            self.new_ids |= self._copies

    def source(self, path: str) -> Source:
        if path not in self._sources:
            self._sources[path] = self._workspace.disk.store.source(path) or Source(path, "")
        return self._sources[path]

    def edits(self, leaving: Collection[Span]) -> Iterator[Edit]:
        """Those of the definitions, and of the citations that the readers know."""
        found = {span: Edit(span, new_id) for span, new_id in self._copies.items()}
        for analysis in self.analyses:
            runs: dict[Span, list[Citation]] = defaultdict(list)
            for each in analysis.bundle.citations:
                if each.run:
                    runs[each.run].append(each)
                elif each.span not in leaving:
                    found |= {edit.span: edit for edit in self.edits_at([each])}
            found |= {edit.span: edit for run in runs.keys() - leaving for edit in self.edits_at(runs[run])}
        for item, new_id in self._plan.new_ids.items():
            if item.naming is not Naming.NONE:
                found[item.span] = Edit(item.span, definition_text(item, self.written(item.span), new_id))
        return (edit for edit in found.values() if edit.text != self.written(edit.span))

    def edits_at(self, citations: Sequence[Citation]) -> list[Edit]:
        """For one citation, or the members of one run."""
        if self._aliases:
            citations = [
                replace(each, target=self._aliases.get((each.target, each.id), each.target)) for each in citations
            ]
        first = citations[0]
        if first.run:
            if not (
                ours := next((each.target for each in citations if each.target and each.target.span in self._own), None)
            ):
                return []
            if ours.kind not in self._kinds:
                return []
            members = [self._member(each, citations) for each in citations]
            return run_edits(members, self.source(first.run.path), partial(self._between, ours))
        if first.form is Form.IMPLIED or not first.target or self._new_id(first.target) == first.target.id:
            return []
        text = self._respelt(written := self.written(first.span), first.target)
        return [Edit(first.span, text)] if text != written else []

    def _member(self, citation: Citation, run: Sequence[Citation]) -> Member:
        written = self.written(citation.span) if citation.form is Form.FULL else citation.id
        first, own = Spelling.of(self.written(run[0].span)), Spelling.of(written)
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
        if like.kind not in self._spellings:
            ids = (self.new_ids.get(item.span, item.id) for item in self._plan.home.bundle.of_kind(like.kind))
            self._spellings[like.kind] = [(each.order, each) for each in map(Spelling.of, ids) if each]
        low, high = first.order, last.order
        return {
            str(each)
            for order, each in self._spellings[like.kind]
            if low < order < high and each.lead == first.lead and len(each.parts) == len(first.parts)
        }

    def written(self, span: Span) -> str:
        return self.source(span.path).slice(span)


def definition_text(item: Item, written: str, new_id: str) -> str:
    if item.naming is Naming.POSITION:
        return new_id.rpartition(".")[2]
    return new_id if item.naming is Naming.NAME else respell(written, item.id, new_id)
