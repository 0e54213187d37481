"""The rules of judgement that any format gets: contradictions, scope drift and the constitution."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from specloom.judge.model_rule import Entries, Shelf, Unit, judged, written
from specloom.judge.passages import Passage, Pool, batches, document_pool, passage_of
from specloom.judge.question import SIDE_SIZE, Brief, Question, fitting
from specloom.markdown import Outline
from specloom.model import Bundle, Kind, Pass, Role, Severity, State, Tag, Unchecked
from specloom.model.documents import Constitution
from specloom.model.judgement import Agreed
from specloom.text import Span, shorten

_STATEMENTS = (Kind.REQUIREMENT, Kind.OUTCOME, Kind.DECISION, Kind.PROPERTY, Kind.CLARIFICATION)
_AGREED = (Kind.REQUIREMENT, Kind.STORY, Kind.OUTCOME, Kind.CLARIFICATION)
_RELATED = 0.12  # The least likeness of a passage in another document.
_RELATED_AT_HOME = 0.25  # Passages of one document share more words by chance.
_SHORT_DOCUMENT = 1500  # Characters. It can be shown whole.
_TASKS_A_QUESTION = 4
_OPENING_SIZE = 1200
_OPENING_PASSAGES = 2


def _has_text(bundle: Bundle) -> bool:
    return bool(written(bundle))


def _has_planned_work(bundle: Bundle) -> bool | Unchecked:
    if not any(each.role in (Role.DESIGN, Role.TASKS) for each in written(bundle)):
        return False
    states_own_scope = bundle.fact(Agreed) or bundle.scope_in or bundle.scope_out
    reason = None if states_own_scope else bundle.why_missing(Role.REQUIREMENTS)
    return Unchecked(reason) if reason else True


def _has_principles(constitution: Constitution, bundle: Bundle) -> bool:
    return constitution.is_written and _has_text(bundle)


_CONTRADICTION = Brief(
    "Does a statement in A contradict one in B, or another in A, so that no system could satisfy both? More "
    "detail, an omission, a different case, a rejected alternative and a description of how things were before "
    "are not contradictions. Quote both statements.",
    "{a} contradicts {b}",
    "Decide which is right, and change the other",
    b_may_be_in_a=True,
)


@judged("contradiction", Pass.INCONSISTENCY, Severity.HIGH, _CONTRADICTION, when=_has_text)
def contradiction(shelf: Shelf) -> Entries:
    """Two statements cannot both hold, in a language model's opinion.

    ## Why it matters
    Whoever builds the feature follows one of them, and breaks the other.

    ## Fix
    Decide which is right, and change the other.
    """
    # Each statement, against what the trace links to it and what is most like it in each kind of document.
    everything = shelf.pools()
    by_role = [shelf.pools(role) for role in Role]
    # In a plan that is one file, the tasks would crowd out what was agreed.
    agreed = [Pool(_scope(shelf)[0])] if _in_force(shelf) is not None else []
    for unit in _statements(shelf):
        home = shelf.pool(unit.passages[0].path)
        others = shelf.linked(unit.item) + shelf.nearest(agreed, unit.passages, 3)
        for pools in by_role:
            others += shelf.nearest((each for each in pools if each is not home), unit.passages, 2, _RELATED)
        # A contradiction in quite other words is found only by reading everything, which a short bundle allows.
        others = others or [each for pool in everything if pool is not home for each in _if_short(pool, shelf)]
        limit, least = (2, _RELATED_AT_HOME) if len(everything) > 1 else (5, _RELATED)
        others += shelf.nearest([home] if home else [], unit.passages, limit, least)
        if others or len(unit.passages) > 1:
            yield from shelf.ask(unit.id, unit.passages, others, shelf.bundle.path)
    yield from _task_contradictions(shelf)


_SCOPE_DRIFT = Brief(
    "A is planned work. B is the agreed scope, with the requirements closest to A. Does A add a capability that B "
    "excludes, in any words, or one that B plainly does not call for? Set-up, tests, documentation, refactoring, "
    "technical means to an agreed end and work marked as deferred are not drift. Quote the addition, and the "
    "exclusion if there is one.",
    "{a} goes outside the scope: {b}",
    "Remove it, or add it to the scope",
    alone="{a} adds behaviour that the scope does not call for",
)


@judged("scope-drift", Pass.DRIFT, Severity.MEDIUM, _SCOPE_DRIFT, when=_has_planned_work)
def scope_drift(shelf: Shelf) -> Entries:
    """A task or the design adds behaviour that is excluded or that nothing asks for, in a language model's opinion.

    ## Why it matters
    Work in other words than the exclusion's gets past a comparison of text, and is built with nobody's agreement.

    ## Fix
    Remove the work, or widen the scope on purpose.
    """
    # A few tasks or one decision, against the exclusions, the purpose and the requirements that they serve.
    scope, agreed = _scope(shelf)
    if not scope and not any(pool.passages for pool in agreed):
        yield Unchecked("no scope, goal or requirement is written yet")
        return
    fixed = fitting(scope, SIDE_SIZE // 2)
    stated = [Pool(scope)] if len(fixed) < len(scope) else []
    for units in (*_planned(shelf, Role.DESIGN, scope), *_planned(shelf, Role.TASKS, scope)):
        served = [each for unit in units for each in shelf.linked(unit.item, *_AGREED)]
        for unit in units:
            served += shelf.nearest(stated, unit.passages, 2) + shelf.nearest(agreed, unit.passages, 2)
        work = [passage for unit in units for passage in unit.passages]
        yield from shelf.ask("", work, [*fixed, *served], shelf.bundle.path)


_CONSTITUTION_VIOLATION = Brief(
    "B is a principle of the project's constitution. Does something that A plans or requires break it? Silence on "
    "the principle, and an exception that A justifies, are not breaches. Quote the breach, and the rule in B.",
    "{a} breaks {subject}: {b}",
    "Change the plan, or record a justified exception",
)


@judged("constitution-violation", Pass.INCONSISTENCY, Severity.HIGH, _CONSTITUTION_VIOLATION, when=_has_principles)
def constitution_violation(constitution: Constitution, shelf: Shelf) -> Entries:
    """A spec, design or task breaks a principle of the project's constitution, in a language model's opinion.

    ## Why it matters
    The principles are what the project has agreed never to trade away in a single feature.

    ## Fix
    Change the plan, record a justified exception, or amend the constitution.
    """
    # Each principle, against the opening of the design and what is most like it in each kind of document.
    plans = shelf.pools(Role.DESIGN) or shelf.pools(Role.TASKS) or shelf.pools()
    opening = next(batches([each for each in plans[0].passages if each not in shelf.retired], _OPENING_SIZE), [])
    for name, rules in _principles(constitution):
        for part in batches(rules, SIDE_SIZE):
            close = shelf.nearest(shelf.pools(Role.DESIGN), part, 5)
            close += shelf.nearest(shelf.pools(Role.TASKS), part, 4)
            close += shelf.nearest(shelf.pools(Role.REQUIREMENTS, Role.SIDE), part, 3)
            short = [each for pool in shelf.pools() for each in _if_short(pool, shelf)]
            planned = fitting(each for each in (*opening, *close, *short) if each.path != constitution.outline.path)
            yield from shelf.ask(name, planned, part, shelf.bundle.path)


def _in_force(shelf: Shelf) -> set[Passage] | None:
    stated = shelf.bundle.fact(Agreed)
    return set(shelf.within(*stated.in_force)) if stated and stated.in_force is not None else None


def _task_contradictions(shelf: Shelf) -> Iterator[Question]:
    """A requirement shows only its closest tasks, so the tasks also get a turn of their own."""
    upstream = shelf.pools(Role.REQUIREMENTS, Role.DESIGN)
    for units in _planned(shelf, Role.TASKS) if upstream else ():
        others = [each for unit in units for each in shelf.nearest(upstream, unit.passages, 2, _RELATED)]
        others += [each for unit in units for each in shelf.linked(unit.item, *_STATEMENTS)]
        work = [passage for unit in units for passage in unit.passages]
        yield from shelf.ask("", work, others, shelf.bundle.path) if others else ()


def _statements(shelf: Shelf) -> Iterator[Unit]:
    if (in_force := _in_force(shelf)) is not None:
        units = shelf.units(shelf.pools(), Kind.TASK, *_STATEMENTS)
        return (unit for unit in units if unit.passages[0] in in_force)
    # A proposal is a side document that sets the scope.
    scoping = [shelf.pool(entry.span.path) for entry in (*shelf.bundle.scope_in, *shelf.bundle.scope_out)]
    pools = dict.fromkeys([*shelf.pools(Role.REQUIREMENTS, Role.DESIGN), *filter(None, scoping)])
    units = shelf.units(pools or shelf.pools(), *_STATEMENTS)
    return (unit for unit in units if not all(passage.is_code for passage in unit.passages))


def _if_short(pool: Pool, shelf: Shelf) -> list[Passage]:
    is_short = sum(passage.size for passage in pool.passages) <= _SHORT_DOCUMENT
    return [each for each in pool.passages if each not in shelf.retired] if is_short else []


def _scope(shelf: Shelf) -> tuple[list[Passage], list[Pool]]:
    """What states the scope, most telling first, and where else to look for what was agreed."""
    bundle = shelf.bundle
    found = []
    for label, entries in (("Out of scope:", bundle.scope_out), ("In scope:", bundle.scope_in)):
        for entry in entries:
            outline = bundle.outline(entry.span.path)
            hidden = outline.derive(_hidden_entry, entry.span, label) if outline else None
            found += [hidden] if hidden else shelf.within(entry.span)
    if stated := bundle.fact(Agreed):
        found += shelf.within(*stated.scope)
    agreed = shelf.pools(Role.REQUIREMENTS)
    owned = set(shelf.within(*(item.extent for item in bundle.of_kind(Kind.REQUIREMENT))))
    purpose = [each for pool in agreed[:1] for each in pool.passages[:_OPENING_PASSAGES] if each not in owned]
    return list(dict.fromkeys([*found, *purpose])), agreed


def _hidden_entry(outline: Outline, span: Span, label: str) -> Passage | None:
    """A scope entry in a comment or in front matter."""
    is_visible = outline.visible[span.line][span.column : span.end_column].strip()
    return None if is_visible else passage_of(outline.source, span, label)


def _planned(shelf: Shelf, role: Role, scope: Sequence[Passage] = ()) -> Iterator[Sequence[Unit]]:
    """The work that documents plan, a few items of one section at a time."""
    units = list(shelf.units(shelf.pools(role), Kind.TASK, Kind.DECISION, Kind.COMPONENT))
    # Where there are items, they are the plan. A design in plain prose is read by section.
    units = [each for each in units if each.item] or [each for each in units if each.passages[0] not in scope]
    for _, run in groupby(filter(_is_planned, units), key=lambda unit: (unit.passages[0].path, unit.passages[0].lead)):
        together = list(run)
        step = _TASKS_A_QUESTION if together[0].item else 1
        yield from (together[start : start + step] for start in range(0, len(together), step))


def _is_planned(unit: Unit) -> bool:
    if unit.item is None:
        return not all(passage.is_code for passage in unit.passages)
    return unit.item.tags.isdisjoint({Tag.DEFERRED, Tag.DEFECT}) and unit.item.state is not State.SKIPPED


def _principles(constitution: Constitution) -> Iterator[tuple[str, Sequence[Passage]]]:
    pool = constitution.outline.derive(document_pool)
    for item in constitution.principles:
        name = item.label if item.title in ("", item.id) else f"{item.label} ({shorten(item.title)})"
        yield name, pool.within(item.extent)
    for lead, run in groupby(() if constitution.principles else pool.passages, key=lambda passage: passage.lead):
        yield f'the constitution\'s "{lead[-1].text.strip("#*: ")}"' if lead else "the constitution", list(run)
