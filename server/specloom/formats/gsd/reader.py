"""Puts a milestone's bundle together."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from specloom.formats.gsd.citing import Citing
from specloom.formats.gsd.facts import Plan, Planning
from specloom.formats.gsd.layout import Milestone, milestones, top_of
from specloom.formats.gsd.plans import read_plan
from specloom.formats.gsd.progress import progress_of
from specloom.formats.gsd.requirements import Requirements, read_requirements
from specloom.formats.gsd.roadmap import Phase, Roadmap, read_roadmap
from specloom.markdown import Outline
from specloom.matching.candidates import unplanned
from specloom.model import Bundle, Item, Kind, Naming, Project, Role, Stage, State, Tag
from specloom.model.tracing import LiteralTrace
from specloom.read.closed import ClosedResolver, Lender
from specloom.read.definitions import Index
from specloom.read.documents import add_document
from specloom.read.doubts import add_doubts
from specloom.read.drafts import Definition, Definitions
from specloom.read.ids import Id
from specloom.read.own_series import learned_prefixes
from specloom.read.scope import scope_entries
from specloom.read.style import RequirementStyle
from specloom.text import Source, paths

_NOTHING = Definitions([], {})
# A phase is too wide to be a stray, or to hold its numbers against one requirement's. Closing a milestone takes the
# requirements away, and code rightly goes on citing them.
_WAIVED = ("orphan-task", "beyond-scope", "conflicting-value", "stale-comment")
_IN_THE_ROADMAP = frozenset({"placeholder"})  # GSD writes TBD for what it has yet to plan.
_IN_A_PLAN = _IN_THE_ROADMAP | {"broken-link"}  # It quotes the text of the files that it is to write.
_TRACED_SHARE = 0.5


def read(location: str, project: Project) -> Bundle:
    every = milestones(top_of(location), project)
    own = next((each for each in every if each.path == location), every[0])
    bundle = Bundle(location, "gsd", project.root, project.config, task_noun="phase", waived=set(_WAIVED))
    stated = add_document(bundle, project, own.requirements, Role.REQUIREMENTS, is_history=own.is_closed)
    planned = add_document(bundle, project, own.roadmap, Role.TASKS, is_history=own.is_closed)
    if not bundle.documents and not own.is_closed:  # Between two milestones.
        add_document(bundle, project, f"{location}/PROJECT.md", Role.SIDE)
    prefixes = learned_prefixes([stated.outline] if stated else [], project.config.id_prefixes)
    bundle.config = replace(project.config, id_prefixes=prefixes)
    requirements = stated.outline.derive(read_requirements, prefixes) if stated else Requirements(_NOTHING, ())
    roadmap = planned.outline.derive(read_roadmap) if planned else Roadmap(_NOTHING, {})
    bundle.add_fact(index := Index([*requirements.definitions.found, *roadmap.definitions.found]))
    bundle.add_fact(planning := Planning())
    planning.plans = {each.item: each for each in _plans(bundle, own, roadmap.phases, project)}
    bundle.documents = [replace(each, waived=_IN_THE_ROADMAP) if each is planned else each for each in bundle.documents]
    bundle.items = [*index.definitions, *planning.plans]
    others = [each for each in every if each is not own]
    resolver = ClosedResolver(bundle, index, project, lambda: (_lender(each, project) for each in others))
    citing = Citing(bundle, planning, roadmap, resolver)
    if planned:
        citing.from_roadmap(planned)
    if stated:
        citing.from_requirements(stated, requirements)
        bundle.scope_out += stated.outline.derive(scope_entries)[1]
    citing.from_plans(others, project)
    if stated or any(each.role is Role.REQUIREMENTS for each in bundle.unreadable):
        bundle.expected = (Role.REQUIREMENTS,) if own.is_closed else (Role.REQUIREMENTS, Role.TASKS)
    _judge(bundle, planning, roadmap, is_closed=own.is_closed)
    bundle.companions = [] if own.is_closed else [f"{location}/STATE.md"]
    bundle.add_fact(progress_of(bundle, planning, roadmap))
    bundle.style = RequirementStyle(bundle, index)
    return bundle


def _plans(bundle: Bundle, own: Milestone, phases: Mapping[Id, Phase], project: Project) -> Iterator[Plan]:
    # With no roadmap, the plans that are left over must not be taken for the task list.
    role = Role.TASKS if bundle.document(Role.TASKS) else Role.SIDE
    for path in own.plans(project):
        document = add_document(bundle, project, path, role)
        if not document or not (file := document.outline.derive(read_plan)):
            continue
        phase = phases.get(file.key.phase_id)
        has_run = project.exists(path.removesuffix("PLAN.md") + "SUMMARY.md")
        is_over = has_run or own.is_closed or role is Role.SIDE or bool(phase and phase.item.state is State.DONE)
        bundle.documents[-1] = replace(document, is_history=is_over, is_about_bundle=is_over, waived=_IN_A_PLAN)
        extent = document.outline.lines_span(0, len(document.outline.lines))
        key, state = f"PLAN:{paths.parent(path)}:{file.id}", State.DONE if is_over else State.PENDING
        parent = phase.item if phase else None
        yield Plan(
            Item(
                f"Plan {file.id}", Kind.TASK, file.span, extent, file.title, file.text, Naming.NONE, key, parent, state
            ),
            file,
        )


def _judge(bundle: Bundle, planning: Planning, roadmap: Roadmap, *, is_closed: bool) -> None:
    """Sets what the shared rules go by: the stage, and whether the roadmap traces the requirements."""
    phases = [each.item for each in roadmap.phases.values() if Tag.DEFERRED not in each.item.tags]
    current = [each.item for each in roadmap.phases.values() if each.is_current and each.item in phases] or phases
    begun = [*current, *(each for each in planning.plans if each.parent in current)]
    is_left = any(each.state is not State.DONE for each in (*current, *(unplanned(bundle) if planning.rows else ())))
    if is_closed or (not is_left and (current or not bundle.expected)):
        bundle.stage = Stage.DONE
    else:
        bundle.stage = Stage.BUILDING if any(each.state is State.DONE for each in begun) else Stage.DRAFTING
    live = set(bundle.live(Kind.REQUIREMENT))
    traces = bool(planning.rows) or len(bundle.cited_in(Role.TASKS) & live) >= _TRACED_SHARE * len(live)
    bundle.conventions.tasks_cite_requirements = bundle.config.conventions.get("tasks-cite-requirements", traces)
    bundle.has_linkage = bundle.conventions.tables_trace = bundle.conventions.tasks_are_broad = True
    bundle.add_fact(LiteralTrace())
    if not bundle.conventions.tasks_cite_requirements and bundle.document(Role.TASKS):
        bundle.excused["uncovered-requirement"] = "the roadmap cites few of the requirements"
    add_doubts(bundle)


def _lender(milestone: Milestone, project: Project) -> Lender:
    """The workspace lets go of outlines that no loaded bundle holds. What is derived from the text stays."""
    found = [
        *(project.derived(milestone.requirements, _requirements_in) or ()),
        *(project.derived(milestone.roadmap, _phases_in) or ()),
    ]
    return Lender(Index(found), milestone.path)


def _requirements_in(source: Source) -> list[Definition]:
    outline = Outline(source)
    return read_requirements(outline, learned_prefixes([outline], ())).definitions.found


def _phases_in(source: Source) -> list[Definition]:
    return read_roadmap(Outline(source)).definitions.found
