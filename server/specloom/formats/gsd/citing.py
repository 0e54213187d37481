"""What the roadmap, the traceability table and the plans cite. An ID has to resolve only where GSD itself reads it."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby

from specloom.formats.gsd.facts import Plan, Planning, Traced
from specloom.formats.gsd.layout import Milestone
from specloom.formats.gsd.plans import PlanKey, plan_key
from specloom.formats.gsd.requirements import Requirements, TraceRow
from specloom.formats.gsd.roadmap import PHASE, Roadmap
from specloom.markdown import Field, Outline
from specloom.model import Bundle, Citation, Document, Form, Item, Kind, Project, Tag
from specloom.read.closed import ClosedResolver
from specloom.read.ids import Id
from specloom.read.mentions import Mention, front_matter_mentions
from specloom.text import Span, paths, regex

_NEW_CLAUSE = regex(r"[;—]|\. |\b(?:before|blocks?|unblocks?|enables?|parallel|not|but|independent\w*)\b")


class Citing:
    def __init__(self, bundle: Bundle, planning: Planning, roadmap: Roadmap, resolver: ClosedResolver) -> None:
        self._bundle, self._planning, self._roadmap, self._resolver = bundle, planning, roadmap, resolver
        self._first_phase = min((id_ for id_, each in roadmap.phases.items() if each.is_current), default=None)
        self._has_requirements = bool(bundle.of_kind(Kind.REQUIREMENT))

    def from_roadmap(self, document: Document) -> None:
        outline, phases = document.outline, self._roadmap.phases.values()
        lists = _lines(each.requirements for each in phases if each.is_current)
        needs = _lines(each.needs for each in phases if each.is_current)
        mentions = [self._firm_on(lists, each, outline) for each in self._resolver.ids_in(document)]
        first_clauses = {line: _end_of_clause(outline.lines[line]) for line in needs}
        for named in PHASE.mentions(outline):
            is_needed = named.span.column < first_clauses.get(named.span.line, 0) and not _is_aside(named, outline)
            mentions.append(named._replace(firm=is_needed and self._must_exist(named.id), prerequisite=is_needed))
        for each in self._resolver.cite(document, mentions, self._roadmap.definitions.owners):
            if each.target and each.source and each.span.line in lists and each.kind is not Kind.TASK and each.firm:
                self._planning.listed_in.setdefault(each.target, []).append(each.source)

    def from_requirements(self, document: Document, requirements: Requirements) -> None:
        outline, rows = document.outline, {each.block.line: each for each in requirements.rows}
        mentions = [
            each._replace(firm=each.firm and each.span.line in rows and each.span.overlaps(rows[each.span.line].id))
            for each in self._resolver.ids_in(document)
        ]
        named = {line: list(found) for line, found in groupby(PHASE.mentions(outline), key=lambda each: each.span.line)}
        for line, row in rows.items():
            listed = [each for each in named.get(line, ()) if each.span.overlaps(row.phase.span)]
            listed = listed or PHASE.listed(outline, row.block.line, row.phase.span.column)
            mentions += [each._replace(firm=self._must_exist(each.id), prerequisite=True) for each in listed]
        by_line = defaultdict(list)
        for each in self._resolver.cite(document, mentions, requirements.definitions.owners):
            by_line[each.span.line].append(each)
        listing = {phase for found in self._planning.listed_in.values() for phase in found}
        for line, row in rows.items():
            self._add_row(row, by_line[line], listing)

    def from_plans(self, others: Sequence[Milestone], project: Project) -> None:
        plans = {each.file.key: each for each in reversed(self._planning.plans.values())}
        documents = {each.path: each for each in self._bundle.documents}
        closed = cache(lambda: {plan_key(paths.name(path)) for each in others for path in each.plans(project)})
        for plan in self._planning.plans.values():
            document = documents[plan.item.span.path]
            phase = self._roadmap.phases.get(plan.file.key.phase_id)
            # A plan that an earlier milestone left here may cite requirements that are gone.
            is_current = bool(phase and phase.is_current and self._has_requirements)
            listed = document.outline.derive(
                front_matter_mentions, plan.file.requirements, self._bundle.config.id_prefixes
            )
            mentions = [each._replace(firm=is_current) for each in listed]
            mentions += (
                [] if document.is_history else [each._replace(firm=False) for each in self._resolver.ids_in(document)]
            )
            self._resolver.cite(document, mentions, dict.fromkeys((each.span.line for each in mentions), plan.item))
            for need in plan.file.needs:
                self._bundle.citations += self._need(plan, need, plans, closed)

    def _firm_on(self, lines: set[int], mention: Mention, outline: Outline) -> Mention:
        is_listed = mention.span.line in lines and not _is_aside(mention, outline)
        return mention._replace(firm=mention.firm and is_listed and self._has_requirements)

    def _must_exist(self, phase: Id) -> bool:
        """Those before the first are of closed milestones, whose roadmaps may be gone."""
        return self._first_phase is not None and phase >= self._first_phase

    def _add_row(self, row: TraceRow, citations: Sequence[Citation], listing: set[Item]) -> None:
        """`listing` are the phases that list requirements. The row alone ties one to any other, or to all."""
        phases = [each.target for each in citations if each.kind is Kind.TASK and each.target]
        is_of_all = row.phase.value.lower().startswith("all")
        tied = (
            (each.item for each in self._roadmap.phases.values())
            if is_of_all
            else (each for each in phases if each not in listing)
        )
        first = next(tied, None)
        for each in citations:
            if each.target and each.kind is not Kind.TASK and each.span.overlaps(row.id):
                each.firm = Tag.RETIRED not in each.target.tags  # Its row may say that it was dropped.
                self._planning.rows.setdefault(each.target, Traced(row, phases))
                each.source = each.source or first

    def _need(
        self, plan: Plan, need: Field, plans: dict[PlanKey, Plan], closed: Callable[[], Container[PlanKey | None]]
    ) -> Iterator[Citation]:
        if not (key := plan_key(paths.name(need.value))):
            return
        # A bare number is a plan of this phase, or else a whole phase.
        is_bare = not key.plan and need.value.isdecimal()
        wanted = plan.file.key._replace(plan=str(key.phase[0])) if is_bare else key
        phase = None if key.plan else self._roadmap.phases.get(key.phase_id)
        found = plans.get(wanted) if wanted != plan.file.key or not is_bare else None
        target: Item | None = found.item if found else phase.item if phase else None
        if target or (key.plan and key not in closed() and self._is_missing(key, plans)):
            name = target.id if target else f"Plan {need.value}"
            yield Citation(name, Kind.TASK, need.span, target, plan.item, Form.SHORT, prerequisite=True)

    def _is_missing(self, key: PlanKey, plans: dict[PlanKey, Plan]) -> bool:
        """Not if its phase has yet to be planned, or was cleared away."""
        phase = key.phase_id
        is_planned = any(each.phase_id == phase for each in plans)
        return is_planned or (phase not in self._roadmap.phases and self._must_exist(phase))


def _lines(spans: Iterable[Span | None]) -> set[int]:
    return {line for span in spans if span for line in span.lines}


def _end_of_clause(line: str) -> int:
    """What follows may wait for this phase, as in "Phase 3; blocks Phase 5"."""
    number = re.search(r"\d", line)
    return end.start() if number and (end := _NEW_CLAUSE.search(line, number.start())) else len(line)


def _is_aside(mention: Mention, outline: Outline) -> bool:
    """In round brackets, or after "None" or "Nothing" and before its reason."""
    before = outline.lines[mention.span.line][: mention.span.column]
    value = before.partition(":")[2].lstrip("* ").lower()
    return before.count("(") > before.count(")") or value.startswith(("none", "nothing", "n/a", "tbd"))
