"""Builds the bundle of a main spec, a change or the configuration."""

from contextlib import suppress
from functools import partial

from specloom.formats.openspec import layout
from specloom.formats.openspec.deltas import add_deltas, spec_items
from specloom.formats.openspec.facts import ArchivedChange, Change, MainSpec, Metadata, SpecFiles
from specloom.formats.openspec.metadata import read_metadata
from specloom.formats.openspec.prose import read_proposal
from specloom.formats.openspec.review.facts import PlanReview, Switches
from specloom.formats.openspec.settings import BUILT_IN_SCHEMA, Settings, read_settings, task_file_name
from specloom.formats.openspec.spec_file import spec_of_outline
from specloom.formats.openspec.style import ChangeStyle
from specloom.formats.openspec.tasks import TaskFile, read_task_file
from specloom.markdown import Outline
from specloom.model import Bundle, Project, Role, Stage, UnreadableFile
from specloom.read.constitution import constitution_at
from specloom.read.decisions import listed_decisions
from specloom.read.documents import add_document
from specloom.read.scope import scope_entries
from specloom.text import Span, UnreadableError, paths

_ARCHIVE_RULE = "unfinished-archive"
_WAIVED = {"missing-scenario", "undesigned-requirement"}
# The review has rules of its own for these. Plain OpenSpec gets them by text similarity.
_WAIVED_IN_REVIEW = {"uncovered-requirement", "orphan-task"}


def read(path: str, project: Project) -> Bundle:
    place = layout.place_of(path)
    home = place.home if place else paths.parent(path)
    root = paths.parent(home) if project.contains(paths.parent(home)) else project.root
    bundle = Bundle(path, "openspec", root, project.config, waived=set(_WAIVED))
    bundle.is_form_enforced = partial(layout.shows_the_tool, home, path, project)
    if place is None:
        bundle.is_auxiliary = True
        if broken := read_settings(home, project).broken:
            bundle.add_fact(broken)
    elif place.area == "specs":
        _read_main_spec(bundle, project)
    elif place.is_archived:
        _read_archive(bundle, project)
    else:
        _read_change(bundle, home, project)
    if not (bundle.is_auxiliary or bundle.is_archived) and bundle.fact(PlanReview) is None:
        with suppress(UnreadableError):  # Only the review asks for a constitution.
            if constitution := constitution_at(paths.join(root, Switches.constitution_path), project):
                bundle.add_fact(constitution)
    return bundle


def _add(bundle: Bundle, name: str, role: Role, project: Project) -> Outline | None:
    path = layout.file_in(bundle.path, name, project)
    document = add_document(bundle, project, path, role) if path else None
    return document.outline if document else None


def _read_main_spec(bundle: Bundle, project: Project) -> None:
    bundle.expected = (Role.REQUIREMENTS,)
    bundle.stage = Stage.DONE
    bundle.style = ChangeStyle()
    if outline := _add(bundle, "spec.md", Role.REQUIREMENTS, project):
        file = outline.derive(spec_of_outline)
        bundle.items += spec_items(file)
        bundle.add_fact(MainSpec(file))
        bundle.add_fact(SpecFiles(file))
    _add(bundle, "design.md", Role.SIDE, project)


def _read_archive(bundle: Bundle, project: Project) -> None:
    bundle.is_archived = True
    if bundle.config.enabled.get(_ARCHIVE_RULE) and (outline := _add(bundle, "tasks.md", Role.TASKS, project)):
        bundle.items += [task.item for task in outline.derive(read_task_file).tasks]
        bundle.add_fact(ArchivedChange())


def _metadata(bundle: Bundle, project: Project) -> Metadata:
    metadata = read_metadata(bundle.path, project)
    try:
        project.source(metadata.path)
    except UnreadableError as error:
        bundle.unreadable.append(UnreadableFile.of(Role.SIDE, metadata.path, error))
        return metadata._replace(problem=error.cause)
    return metadata


def _read_change(bundle: Bundle, home: str, project: Project) -> None:
    settings, metadata = read_settings(home, project), _metadata(bundle, project)
    schema = metadata.schema or settings.schema or BUILT_IN_SCHEMA
    metadata = metadata._replace(schema=schema)
    change = Change(Span.point(metadata.path), metadata, wrapped=layout.wrapped_changes(bundle.path, project))
    bundle.add_fact(change)
    bundle.add_fact(SpecFiles(deltas=change.deltas))
    if change.wrapped:
        change.anchor = Span.point(next(iter(project.files_under(change.wrapped[0])), bundle.path))
        return
    change.is_in_archive = layout.is_in_archive(bundle.path, project)
    change.spec_files = layout.spec_files(bundle.path, project)
    add_deltas(bundle, change, home, project)
    # With no deltas, the proposal is all that says what is required.
    proposal = _add(bundle, "proposal.md", Role.SIDE if change.spec_files else Role.REQUIREMENTS, project)
    design = _add(bundle, "design.md", Role.DESIGN, project)
    task_file = _add(bundle, task_file_name(home, schema, project), Role.TASKS, project)
    bundle.expected = (Role.REQUIREMENTS, Role.TASKS)
    if not (change.spec_files or proposal):
        change.remains_of = layout.archived_as(bundle.path, project)
    change.anchor = _anchor(bundle, change, proposal, project)
    _add_prose(bundle, change, proposal, design)
    tasks = task_file.derive(read_task_file) if task_file else TaskFile()
    bundle.items += [task.item for task in tasks.tasks]
    bundle.tasks += tasks.tasks
    bundle.citations += tasks.citations
    change.plain_steps = tasks.plain_steps
    change.numbered_tasks = tasks.numbered if schema == BUILT_IN_SCHEMA else []
    capabilities = {each.item: delta.capability for delta in change.deltas for each in delta.file.entries()}
    decisions = design.derive(listed_decisions) if design else []
    bundle.style = ChangeStyle(task_file, design, tasks.tasks, decisions, capabilities)
    bundle.conventions.tasks_are_ordered = True
    _add_review_layer(bundle, change, settings, tasks, home, project)


def _add_review_layer(
    bundle: Bundle, change: Change, settings: Settings, tasks: TaskFile, home: str, project: Project
) -> None:
    """Plain OpenSpec never loads this code."""
    is_evident = settings.asks_for_review or tasks.has_review_markup
    if project.options.gate == "review" or (is_evident if bundle.config.review is None else bundle.config.review):
        from specloom.formats.openspec.review.reader import add_review

        add_review(bundle, change, settings, home, project)
        bundle.waived |= _WAIVED_IN_REVIEW
    if project.exists(f"{bundle.path}/{layout.SAVED_REVIEW}"):
        from specloom.formats.openspec.review.saved_review import read_saved_review

        if saved := read_saved_review(bundle.path, project):
            bundle.add_fact(saved)


def _anchor(bundle: Bundle, change: Change, proposal: Outline | None, project: Project) -> Span:
    if outline := proposal or next((document.outline for document in bundle.documents), None):
        return outline.source.line_span(outline.headings[0].line if outline.headings else 0)
    if change.metadata.source:
        return change.metadata.source.line_span(0)
    return Span.point(next(iter(project.files_under(bundle.path)), bundle.path))


def _add_prose(bundle: Bundle, change: Change, proposal: Outline | None, design: Outline | None) -> None:
    for outline in filter(None, (proposal, design)):
        inside, outside = outline.derive(scope_entries)
        bundle.scope_in += inside
        bundle.scope_out += outside
    if proposal:
        parts = proposal.derive(read_proposal)
        change.proposal, change.why, change.what_changes = proposal.source, parts.why, parts.what_changes
        bundle.items += parts.criteria
        bundle.scope_in += [entry for entry in parts.changes if entry not in bundle.scope_in + bundle.scope_out]
    if design:
        bundle.items += design.derive(listed_decisions)
