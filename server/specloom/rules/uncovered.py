"""Requirements and stories that no task or no design serves."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from specloom.matching.candidates import MOST_PAIRS, Candidates, is_too_large, open_requirements, requirement_texts
from specloom.matching.doing import Doers
from specloom.matching.support import differ_in_language, unaddressed
from specloom.matching.wording import block_texts, wording
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Basis, Family, Fix, Pass, Related, Report, Severity, Subject, Unchecked
from specloom.model.items import Item, Kind, Naming, State, Tag
from specloom.model.stage import Stage
from specloom.model.tracing import LiteralTrace
from specloom.rules.doubted import why_doubted
from specloom.rules.registry import Results, rule
from specloom.rules.slips import gap_cause
from specloom.text import count, shorten

_CITING_FIXES = 2
_MOST_SEPARATE_FINDINGS = 5
_MOST_ONLY_IN_A_TABLE = 0.25
# Shares of a requirement's words: in one task, and anywhere in a document.
_PLAINLY_DONE = 0.4
_PLAINLY_A_STORY = 0.7  # Of its title, which has few words.
_SPOKEN_OF = 0.6
_HARDLY_SPOKEN_OF = 0.35
# A requirement that forbids something, keeps things as they are, or is about delivery, has no task of its own.
_NEEDS_NO_WORK = re.compile(
    r"\b(?:(?:must|shall|should) (?:not|never|remain|continue|stay|be preserved|preserve|keep)|não deve|no debe)\b"
    r"|\b(?:pull requests?|PRs)\b|^scope$|不得|禁止|保持|继续|てはならない|안 된다",
    re.IGNORECASE,
)


@rule("uncovered-requirement", Pass.COVERAGE, Severity.HIGH, family=Family.NO_TASK)
def uncovered_requirement(bundle: Bundle) -> Results:
    """No task covers a requirement.

    Where the tasks cite requirements, this is exact. Uncited is not unbuilt, so it is only a LOW hint where the tasks
    have most of the requirement's words, where it only forbids something, and for a criterion whose neighbours are all
    built. A bundle that says `implements:` or `covers:` demands the citation, and is held to it.

    Where the tasks cite none, it is approximate, and reports a requirement that no task resembles. That is above LOW
    only before any work is ticked, and when the task list has hardly a word of it.

    Retired and deferred requirements need no task. A finished feature's gaps are one LOW summary.

    ## Why it matters
    Every task can be ticked while the requirement stays unbuilt.

    ## Fix
    Cite the requirement from the task that covers it, or add a task for it.
    """
    if (unchecked := unavailable(bundle, Role.TASKS)) is not None:
        yield from unchecked
    elif bundle.conventions.tasks_cite_requirements:
        cited = bundle.cited_in(Role.TASKS)
        found = gaps(bundle, [each for each in open_requirements(bundle) if each not in cited])
        is_literal = bundle.fact(LiteralTrace) or is_too_large(bundle, Kind.TASK)
        doers = Doers(bundle, Kind.TASK) if found and not is_literal else None
        yield from (_uncited(bundle, gap, doers) for gap in found)
        yield from _only_in_a_table(bundle)
    elif open_requirements(bundle):
        tasks = bundle.of_kind(Kind.TASK)
        if not tasks:
            yield Unchecked(f"{file_name(bundle, Role.TASKS)} has no tasks yet")
            return
        yield from unaddressed_reports(bundle, Role.TASKS, [wording(task) for task in tasks])


def _uncited(bundle: Bundle, gap: "Gap", doers: Doers | None) -> Report:
    report = Report(
        gap.item.span,
        f"No task in {file_name(bundle, Role.TASKS)} cites {gap.name}{gap.extent}",
        f"Add a task for {gap.item.label}, or cite it from the task that covers it",
        partial(closing_fixes, bundle, gap, Kind.TASK),
        subject=Subject(headline=gap.item.label),
        cause=gap_cause(gap.item, Role.TASKS),
    )
    doer = doers.best(gap.requirements) if doers else None
    if doer and doer.share >= _PLAINLY_DONE:
        return replace(
            report,
            suggestion=f"{named(doer.item)} seems to do it. Cite it there",
            fixes=partial(closing_fixes, bundle, gap, Kind.TASK, doer.item),
            related=[Related(doer.item.span, f"{doer.item.label} is here")],
            severity=Severity.LOW,
        )
    return report if not doers or _is_plainly_unbuilt(bundle, gap, doers) else replace(report, severity=Severity.LOW)


def _is_plainly_unbuilt(bundle: Bundle, gap: "Gap", doers: Doers) -> bool:
    """A single criterion is usually built along with its neighbours, so it counts only while they are still open."""
    if all(_NEEDS_NO_WORK.search(each.title) for each in gap.requirements) or _known(bundle, gap, doers) >= _SPOKEN_OF:
        return False
    neighbours = [each for each in bundle.items if gap.item.parent and each.parent is gap.item.parent]
    states = {link.source.state for each in neighbours for link in bundle.links_to(each)} - {None}
    return states != {State.DONE}


def _known(bundle: Bundle, gap: "Gap", doers: Doers, role: Role = Role.TASKS) -> float:
    document = bundle.document(role)
    return doers.share_of_document(document.outline, gap.requirements or [gap.item]) if document else 0.0


def _only_in_a_table(bundle: Bundle) -> Iterator[Report]:
    """Where the tasks themselves carry the trace, a summary table can outlive the task that it names."""
    requirements, tasks = open_requirements(bundle), bundle.document(Role.TASKS)
    loose = [each for each in requirements if not bundle.has_task(each, inferred=False)]
    if not tasks or not loose or len(loose) > _MOST_ONLY_IN_A_TABLE * len(requirements):
        return
    own = (each for each in bundle.citations if each.span.path == tasks.path and not each.source)
    rows = {each.target: each for each in own if (block := tasks.outline.block_at(each.span.line)) and block.cells}
    for gap in gaps(bundle, [each for each in loose if each in rows]):
        yield replace(
            _uncited(bundle, gap, None),
            suggestion="Only a table names it. Cite it from the task that covers it",
            related=[Related(rows[gap.requirements[0]].span, "The table names it here")],
            severity=Severity.LOW,
        )


@rule("uncovered-story", Pass.COVERAGE, Severity.HIGH, family=Family.NO_TASK)
def uncovered_story(bundle: Bundle) -> Results:
    """No task belongs to a user story, in a bundle whose tasks name their stories.

    It is LOW where a task has the words of the story's title, or the task list speaks of the story elsewhere.

    ## Why it matters
    The story will not be built, though the task list looks complete.

    ## Fix
    Add a task for it, or tag the tasks that already serve it. A story that is put off can be marked as deferred.
    """
    if not (stories := bundle.live(Kind.STORY)):
        return
    if (unchecked := unavailable(bundle, Role.TASKS, Kind.STORY)) is not None:
        yield from unchecked
    elif bundle.conventions.tasks_cite_stories:
        lacking = [story for story in stories if not bundle.has_task(story, inferred=False)]
        yield from (_without_a_task(bundle, story) for story in lacking)


def _without_a_task(bundle: Bundle, story: Item) -> Report:
    doer = Doers(bundle, Kind.TASK).best([story]) if not is_too_large(bundle, Kind.TASK) else None
    does_it = doer and doer.share >= _PLAINLY_A_STORY and doer.item
    return Report(
        story.span,
        f"{named(story)} has no task in {file_name(bundle, Role.TASKS)}",
        f"{named(does_it)} seems to serve it. Tag it there"
        if does_it
        else f"Add a task for {story.label}, or mark the story as deferred",
        partial(closing_fixes, bundle, Gap(story, []), Kind.TASK),
        severity=Severity.LOW if does_it or story in bundle.cited_in(Role.TASKS) else None,
        subject=Subject(headline=story.label),
        cause=gap_cause(story, Role.TASKS),
    )


@rule("undesigned-requirement", Pass.COVERAGE, Severity.HIGH, family=Family.NO_DESIGN)
def undesigned_requirement(bundle: Bundle) -> Results:
    """The design says nothing of a requirement, in a bundle whose design is meant to cover them all.

    Where the design cites requirements, this is exact and only a citation counts. In a PRD bundle without IDs it is
    approximate, and reports a requirement that no passage of the design resembles.

    ## Why it matters
    How it is to be met gets decided in passing, by whoever builds it, or not at all.

    ## Fix
    Cite the requirement from the decision that covers it, or add a decision for it.
    """
    conventions = bundle.conventions
    if not (conventions.design_cites_requirements or conventions.design_addresses_requirements):
        return
    if (unchecked := unavailable(bundle, Role.DESIGN)) is not None:
        yield from unchecked
    elif conventions.design_cites_requirements:
        cited = bundle.cited_in(Role.DESIGN)
        for gap in gaps(bundle, [each for each in open_requirements(bundle) if each not in cited]):
            yield Report(
                gap.item.span,
                f"{file_name(bundle, Role.DESIGN)} never cites {gap.name}{gap.extent}",
                f"Add a decision for {gap.item.label}, or cite it from the decision that covers it",
                partial(closing_fixes, bundle, gap, Kind.DECISION),
                subject=Subject(headline=gap.item.label),
                cause=gap_cause(gap.item, Role.DESIGN),
            )
    elif open_requirements(bundle):
        designs = [each.outline for each in bundle.documents if each.role is Role.DESIGN]
        texts = [text for outline in designs for text in outline.derive(block_texts)]
        if not any(block.level == 0 for outline in designs for block in outline.blocks) and len(texts) < 2:
            yield Unchecked(f"{file_name(bundle, Role.DESIGN)} has no text yet")
            return
        yield from unaddressed_reports(bundle, Role.DESIGN, texts)


class Gap(NamedTuple):
    item: Item  # A requirement, or a group of which none is covered.
    requirements: list[Item]

    @property
    def name(self) -> str:
        return named(self.item)

    @property
    def extent(self) -> str:
        """Ends a sentence about a whole group."""
        if self.item.kind is not Kind.GROUP:
            return ""
        first, last = self.requirements[0].id, self.requirements[-1].id
        return f" or its criterion {first}" if first == last else f" or any of its criteria {first} to {last}"


def named(item: Item) -> str:
    """Its label, and a few words where the label says nothing of it."""
    is_bare = item.kind in (Kind.GROUP, Kind.STORY, Kind.TASK) and item.naming is not Naming.NONE
    return f"{item.label} ({shorten(item.title, 50)})" if is_bare and item.title not in ("", item.id) else item.label


def gaps(bundle: Bundle, missing: Sequence[Item]) -> list[Gap]:
    groups: dict[Item | None, list[Item]] = defaultdict(list)
    for each in open_requirements(bundle):
        groups[each.parent].append(each)
    lacking = set(missing)
    whole = {key for key, members in groups.items() if key and key.kind is Kind.GROUP and lacking.issuperset(members)}
    items = dict.fromkeys(each.parent if each.parent and each.parent in whole else each for each in missing)
    return [Gap(item, groups[item] if item in whole else [item]) for item in items]


def unavailable(bundle: Bundle, role: Role, kind: Kind = Kind.REQUIREMENT) -> list[Unchecked] | None:
    """None if the requirements can be held against a document; otherwise what to report in place of findings."""
    if Role.REQUIREMENTS not in bundle.expected or role not in bundle.expected:
        return None if bundle.document(role) else []
    reason = bundle.why_missing(role) or why_doubted(bundle, kind)
    if not bundle.of_kind(Kind.REQUIREMENT, Kind.STORY):
        reason = bundle.why_missing(Role.REQUIREMENTS) or reason
    return [Unchecked(reason)] if reason else None


def file_name(bundle: Bundle, role: Role) -> str:
    document = bundle.document(role)
    return document.name if document else f"the {role}"


def closing_fixes(bundle: Bundle, gap: Gap, kind: Kind, doer: Item | None = None) -> Iterator[Fix]:
    """Citing from the task or decision that fits best, and adding a new one."""
    if not (style := bundle.style):
        return
    if gap.requirements and gap.item.naming is not Naming.NONE:
        fitting = [doer] if doer else Candidates(bundle, kind).sources_for(gap.requirements)
        for source in [each for each in fitting if each.tags.isdisjoint({Tag.RETIRED, Tag.DEFERRED})][:_CITING_FIXES]:
            if edit := style.cite(source, gap.requirements):
                yield Fix.of(f"Cite {gap.item.label} from {named(source)}", edit)
    if edit := style.add(kind, gap.item):
        yield Fix.of(f"Add a {kind} for {gap.item.label}", edit)


def unaddressed_reports(bundle: Bundle, role: Role, answers: Sequence[str]) -> Results:
    """`answers` are the texts of the document in that role."""
    kind, name = Kind.TASK if role is Role.TASKS else Kind.DECISION, file_name(bundle, role)
    needs = _needs(bundle)
    if len(needs) * len(answers) > MOST_PAIRS:
        yield Unchecked(f"{name} does not cite the requirements, and there are too many to compare by their text")
        return
    wordings = requirement_texts(bundle)
    texts = tuple("\n".join(map(wordings.__getitem__, dict.fromkeys([gap.item, *gap.requirements]))) for gap in needs)
    if differ_in_language(texts, answers):
        yield Unchecked(f"{name} does not cite the requirements and is in another language than they are")
        return
    are_groups = any(gap.item.kind is Kind.GROUP for gap in needs)
    found = [needs[position] for position in unaddressed(texts, tuple(answers), are_groups=are_groups)]
    # One that amends another bundle's requirement repeats all of it, though only the amendment needs work.
    amending = {
        each.source for each in bundle.citations if each.elsewhere and each.source and each.span == each.source.span
    }
    cited = bundle.cited_in(role) | amending if found else set()
    found = [gap for gap in found if not any(_is_served(bundle, each, kind, cited) for each in gap.requirements)]
    found = [gap for gap in found if not all(_NEEDS_NO_WORK.search(each.title) for each in gap.requirements)]
    if not found:
        return
    doers = Doers(bundle, kind)
    known = {gap.item: _known(bundle, gap, doers, role) for gap in found}
    found = [gap for gap in found if known[gap.item] < _SPOKEN_OF]
    # Where stories carry the trace, a requirement that no task names is less likely to be forgotten.
    severity = Severity.MEDIUM if bundle.conventions.tasks_cite_stories else None
    if bundle.stage is not Stage.DRAFTING:  # By now it may have been built in passing.
        severity = Severity.LOW
    if len(found) > max(_MOST_SEPARATE_FINDINGS, len(needs) // 2):
        yield Report(
            found[0].item.span,
            f"Nothing in {name} resembles {found[0].name} or {count(len(found) - 1, 'other requirement')}",
            f"Finish {name}, or cite the requirements that it serves",
            related=[Related(gap.item.span, f"Nothing resembles {gap.item.label}") for gap in found[1:]],
            severity=severity,
            basis=Basis.APPROXIMATE,
            subject=Subject(headline=count(len(found), "requirement")),
        )
        return
    for gap in found:
        yield Report(
            gap.item.span,
            f"Nothing in {name} cites or resembles {gap.name}",
            f"Add a {kind} for it, or name it in the {kind} that covers it",
            partial(closing_fixes, bundle, gap, kind),
            severity=severity if known[gap.item] < _HARDLY_SPOKEN_OF else Severity.LOW,
            basis=Basis.APPROXIMATE,
            subject=Subject(headline=gap.item.label),
        )


def _needs(bundle: Bundle) -> list[Gap]:
    """A group counts as one: its single criteria are details, which tasks serve without naming them."""
    members = defaultdict(list)
    for each in open_requirements(bundle):
        members[each.parent if each.parent and each.parent.kind is Kind.GROUP else each].append(each)
    return [Gap(item, requirements) for item, requirements in members.items()]


def _is_served(bundle: Bundle, requirement: Item, kind: Kind, cited: set[Item]) -> bool:
    return requirement in cited or any(link.source.kind is kind for link in bundle.links_to(requirement))
