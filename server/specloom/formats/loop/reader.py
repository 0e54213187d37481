"""Reads a loop plan into a bundle."""

from dataclasses import replace

from specloom.formats.loop.adrs import add_adrs
from specloom.formats.loop.assignments import add_agents, read_assignments
from specloom.formats.loop.citations import cited_truths, resolve
from specloom.formats.loop.evidence import find_clarifications, find_research
from specloom.formats.loop.facts import LoopPlan, Part
from specloom.formats.loop.layout import OTHER_EDITIONS, names_its_skill, state_path
from specloom.formats.loop.pipeline import TaskMentions, read_pipeline
from specloom.formats.loop.refactoring import read_refactoring
from specloom.formats.loop.sections import find_sections, lines_of, without_report
from specloom.formats.loop.state import StateFile, inventory_path, load, project_of, read_inventory, read_state
from specloom.formats.loop.task_paths import paths_of
from specloom.formats.loop.tasks import files_in, find_tasks
from specloom.markdown import Field, Outline
from specloom.model import Bundle, Item, Project, Role
from specloom.model.judgement import OwnScope
from specloom.read.documents import add_document
from specloom.read.task_names import TaskNames
from specloom.text import Advice, Span, paths

# The plan's own rules do the job of the first; its links are not relative to where it is kept.
_WAIVED = frozenset({"missing-path", "broken-link"})
_WAIVED_IN_A_DRAFT = ("contradiction", "scope-drift", "constitution-violation", "missing-detail")
_SCOPE = (Part.STATEMENT, Part.GOAL, Part.CLARIFICATIONS)


def read(path: str, project: Project) -> Bundle:
    code, why_no_root = project_of(path, project)
    bundle = Bundle(path, "loop-plan", code.root, project.config, has_linkage=True, waived=set(_WAIVED))
    if not (document := add_document(bundle, project, path, Role.TASKS)):
        return bundle
    outline = document.outline.derive(without_report) or document.outline
    bundle.documents = [replace(document, outline=outline)]
    title = outline.title_span()
    plan = LoopPlan(outline, title, outline.derive(find_sections), state_path(path), why_no_root=why_no_root)
    state = _add_state(bundle, plan, project)
    plan.tasks = find_tasks(outline)
    plan.is_draft = not plan.tasks and project.options.gate != "drift"
    plan.test_inventory = _test_inventory(outline)
    plan.cited_truths = {number for task in plan.tasks for number in cited_truths(task.item.text)}
    owners = _add_items(bundle, plan)
    add_adrs(bundle, plan, state.adrs if state else (), owners, code)
    _add_orchestration(bundle, plan, project)
    read_refactoring(plan)
    for task in plan.tasks:
        task.paths = paths_of(outline, task, code)
        bundle.path_mentions += task.paths
    bundle.tasks = list(plan.tasks)
    bundle.add_fact(plan)
    bundle.add_fact(OwnScope(any(each.is_written for part in _SCOPE for each in plan.sections.get(part, ()))))
    bundle.waived.update(_WAIVED_IN_A_DRAFT if plan.is_draft else ())
    return bundle


def _add_state(bundle: Bundle, plan: LoopPlan, project: Project) -> StateFile | None:
    found = load(plan.state_path, read_state, bundle, project)
    state = None if isinstance(found, str) else found
    if isinstance(found, str):
        plan.why_no_state = found
    else:
        plan.overrides = found.overrides
        plan.state = None if found.is_only_ours else found.state
        plan.why_no_state = f"{paths.name(plan.state_path)} holds only saved results" if found.is_only_ours else ""
    is_other = paths.parent(bundle.path).endswith(OTHER_EDITIONS) or bool(state and state.is_small)
    plan.is_free_form = is_other and not names_its_skill(plan.outline.source)
    return state


def _test_inventory(outline: Outline) -> list[Field]:
    lines = outline.source.lines
    shown = {n: lines[n] if outline.fence_at(n) else outline.lines[n] for n in lines_of(outline, Part.TEST_INVENTORY)}
    found = []
    for number, line in shown.items():
        files = list(files_in([Field(Span.point(outline.path, number), line)]))
        # What follows the first file and some words is a remark, such as the module that it covers.
        for position, file in enumerate(files):
            if position and line[files[position - 1].span.end_column : file.span.column].strip("`*,; ") not in (
                "",
                "and",
            ):
                break
            found.append(file)
    return found


def _add_items(bundle: Bundle, plan: LoopPlan) -> dict[int, Item]:
    """Returns the item that each line belongs to."""
    clarifications, research = plan.outline.derive(find_clarifications), plan.outline.derive(find_research)
    plan.clarifications, plan.research = [each.item for each in clarifications], [each.item for each in research]
    bundle.items += [*plan.clarifications, *plan.research]
    owners = {line: item for item in bundle.items for line in item.extent.lines}
    bundle.items += [task.item for task in plan.tasks]
    owners |= {line: task.item for task in plan.tasks for line in task.lines}
    bundle.citations += resolve(plan.outline, [*clarifications, *research], owners, plan.maybe_cited)
    return owners


def _add_orchestration(bundle: Bundle, plan: LoopPlan, project: Project) -> None:
    names = TaskNames(plan.tasks)
    mentions = TaskMentions(plan.outline, names)
    mentions.read(read_assignments(plan, names))
    plan.pipeline = read_pipeline(plan, names, mentions)
    mentions.read_drawings(plan.pipeline.drawings)
    bundle.citations += mentions.citations.values()
    if plan.assignments:
        found = load(inventory_path(project), read_inventory, bundle, project)
        if isinstance(found, str):
            how = Advice(
                "for drift with --inventory, or the plan.inventory setting", "in the setting specloom.plan.inventory"
            )
            plan.why_no_agents = f"{found}; name the inventory " + how
        else:
            plan.agents = found
        add_agents(bundle, plan)
