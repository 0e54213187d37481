"""Puts an audited feature's bundle together."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from specloom.boundaries.code_map import Implementation
from specloom.boundaries.facts import Architecture
from specloom.formats.audit import layout
from specloom.formats.audit.bans import add_import_facts
from specloom.formats.audit.citing import CRITERION, Citing, micro_spec_citations
from specloom.formats.audit.decisions import read_decisions
from specloom.formats.audit.facts import Audit, Decision, MicroSpec, Mode, PlanRow, SavedReport, files_of, group_number
from specloom.formats.audit.micro_specs import PlannedSpec, read_header, read_plan, spec_keys
from specloom.formats.audit.notes import add_notes
from specloom.formats.audit.operations import read_branch, read_operations, resolve
from specloom.formats.audit.saved_reports import read_report
from specloom.formats.audit.style import AuditStyle
from specloom.formats.audit.touches import read_touches
from specloom.markdown import Field, Outline, header_fields
from specloom.model import Bundle, Citation, Config, Item, Kind, Project, Role, Severity, StatedCoverage, UnreadableFile
from specloom.model.documents import Constitution
from specloom.read.constitution import adopt, constitution_at
from specloom.read.definitions import add_definitions
from specloom.read.documents import add_document
from specloom.read.ids import name_key
from specloom.text import Span, UnreadableError, paths, regex

# The audit asks these questions itself, and only of a group that is built.
_ASKED_HERE = ("missing-path", "uncovered-requirement", "uncovered-story", "undesigned-requirement")
# These compare the words of a one-line task. A whole micro spec also says what it leaves out.
_FOR_SHORT_TASKS = ("orphan-task", "beyond-scope", "out-of-scope")
_MODE = regex(r"\W*(green|brown|low)[ -]?field\b(?!\W*(?:green|brown|low)[ -]?field)", re.IGNORECASE)


def read(folder: str, project: Project) -> Bundle:
    expected = (Role.REQUIREMENTS, Role.DESIGN)
    bundle = Bundle(folder, "audit", project.root, _config(project.config), expected=expected, has_linkage=True)
    bundle.waived.update(_ASKED_HERE, _FOR_SHORT_TASKS)
    for path, role in layout.documents(folder, project).items():
        add_document(bundle, project, path, role)
    master = layout.outline_in(Role.REQUIREMENTS, bundle)
    planned = master.derive(read_plan) if master else None
    citing, plan_citations = _read_documents(bundle, planned or (), project)
    specs = _read_micro_specs(bundle, citing, planned or (), project)
    mode, unread_mode = _mode(bundle, project)
    plan = None if planned is None else _plan(bundle, planned, plan_citations, specs)
    audit = Audit(folder, project.root, mode, specs, plan, list(_missing(bundle)), unread_mode)
    audit.reports = dict(_read_reports(bundle, citing, project))
    audit.later_reports = {
        scope: _title(path, project) for scope, path in layout.reports(folder, "a3", project).items()
    }
    audit.context = list(
        filter(None, (layout.nearest(n, folder, project) for n in ("constitution.md", "northstar.md")))
    )
    audit.decisions = list(read_decisions(bundle, audit, project))
    constitution = _borrow_constitution(bundle, project)
    if mode is not Mode.LOWFIELD:
        add_import_facts(bundle, audit, constitution.outline if constitution else None, project)
    if audit.built_groups:
        audit.branch = read_branch(audit, project)
    if project.options.gate == "audit":
        audit.touches = read_touches(audit, project)
    _cite_micro_specs(bundle, specs)
    add_notes(bundle, audit)
    bundle.add_fact(audit)
    if audit.built_specs:
        due = {each.item: _files_for(each, audit) for each in audit.decisions if each.is_due}
        bundle.add_fact(Implementation(bundle.fact(Architecture), audit.root, files_of(audit.built_specs), due))
    bundle.add_fact(_coverage(bundle, specs))
    return bundle


def _config(config: Config) -> Config:
    """In this format `AC-n` is a requirement, and citing one that is not defined is of medium weight."""
    return replace(
        config,
        id_prefixes=(*config.id_prefixes, (CRITERION, Kind.REQUIREMENT)),
        severities={"unknown-reference": Severity.MEDIUM, **config.severities},
    )


def _read_documents(bundle: Bundle, planned: Sequence[PlannedSpec], project: Project) -> tuple[Citing, list[Citation]]:
    """Adds the items and citations of the master spec and the design. Returns the plan's citations too."""
    index, owners = add_definitions(bundle, bundle.documents, {row.name.span[:2] for row in planned})
    bundle.style = AuditStyle(bundle, index)
    citing, in_plan = Citing(bundle, index, project), []
    for document in bundle.documents:
        is_master = document.role is Role.REQUIREMENTS
        cells = tuple(row.requirements.span for row in planned if row.requirements and is_master)
        in_plan += citing.in_fields(document.outline, cells)
        bundle.citations += citing.in_prose(document.outline, cells, owners[document])
    bundle.citations += in_plan
    return citing, in_plan


def _read_micro_specs(
    bundle: Bundle, citing: Citing, planned: Sequence[PlannedSpec], project: Project
) -> list[MicroSpec]:
    planned_groups = {name_key(row.name.value): row.number for row in planned}
    specs = []
    for path in layout.micro_spec_files(bundle.path, project):
        if not (document := add_document(bundle, project, path, Role.TASKS)):
            continue
        outline = document.outline
        item, fields, lists = outline.derive(read_header)
        claims = citing.in_fields(outline, lists, item)
        bundle.citations += [*claims, *citing.in_micro_spec(outline, lists, item)]
        from_plan = next((planned_groups[key] for key in _keys(item) if key in planned_groups), None)
        group = group_number(fields["group"].value) if "group" in fields else None
        operations = [resolve(each, project) for each in outline.derive(read_operations)]
        claimed = dict.fromkeys(each.target for each in claims if each.target and each.kind is not Kind.DECISION)
        specs.append(
            MicroSpec(
                item,
                range(len(outline.lines)),
                fields,
                group=from_plan if group is None else group,
                claims=list(claimed),
                paths=operations,
            )
        )
    specs.sort(key=lambda spec: (spec.group or 0, re.sub(r"\d+", lambda digits: digits[0].zfill(9), spec.id)))
    bundle.items += [spec.item for spec in specs]
    bundle.tasks += specs
    return specs


def _keys(item: Item) -> list[str]:
    return [*spec_keys(item.id), *spec_keys(paths.name(item.span.path)[: -len(".md")])]


def _plan(
    bundle: Bundle, planned: Sequence[PlannedSpec], citations: list[Citation], specs: Sequence[MicroSpec]
) -> list[PlanRow]:
    # A micro spec's own ID comes last, so that it wins over another's file name.
    by_key = {key: spec for spec in specs for key in _keys(spec.item)} | {spec.item.key: spec for spec in specs}
    rows, by_line = [], defaultdict(list)
    for each in citations:
        by_line[each.span.line].append(each)
    for row in planned:
        spec = next((by_key[key] for key in spec_keys(row.name.value) if key in by_key), None)
        rows.append(PlanRow(row.name, row.number, row.group, by_line[row.name.span.line], spec))
        if spec:
            bundle.citations.append(Citation(row.name.value, Kind.TASK, row.name.span, spec.item))
    return rows


def _cite_micro_specs(bundle: Bundle, specs: Sequence[MicroSpec]) -> None:
    by_id = {spec.id: spec.item for spec in specs}
    taken = {citation.span for citation in bundle.citations}
    for document in bundle.documents:
        bundle.citations += micro_spec_citations(document.outline, by_id, taken)


def _read_reports(bundle: Bundle, citing: Citing, project: Project) -> Iterator[tuple[str, SavedReport]]:
    for scope, path in layout.reports(bundle.path, "a1", project).items():
        if document := add_document(bundle, project, path, Role.SIDE, is_about_bundle=True):
            report = document.outline.derive(read_report)
            fields = tuple(each.fields["Requirement"].span for each in report.findings if "Requirement" in each.fields)
            bundle.citations += citing.in_fields(document.outline, fields)
            # A finding's words may well be about an ID that is not defined.
            bundle.citations += [each for each in citing.in_prose(document.outline, fields, {}) if each.target]
            yield scope, report


def _borrow_constitution(bundle: Bundle, project: Project) -> Constitution | None:
    if not (path := layout.nearest("constitution.md", bundle.path, project)):
        return None
    try:
        return adopt(bundle, constitution_at(path, project))
    except UnreadableError as error:
        bundle.unreadable.append(UnreadableFile.of(Role.SIDE, path, error))
        return None


def _files_for(decision: Decision, audit: Audit) -> list[str]:
    specs = [spec for spec in audit.built_specs if spec.group in decision.groups]
    named = [name.found for name in decision.names if name.found]
    return list(dict.fromkeys([*named, *files_of(specs)])) if specs else []


def _outline(path: str | None, project: Project) -> Outline | None:
    try:
        return project.outline(path) if path else None
    except UnreadableError:
        return None


def _title(path: str, project: Project) -> Span:
    outline = _outline(path, project)
    return outline.title_span() if outline else Span.point(path)


def _mode(bundle: Bundle, project: Project) -> tuple[Mode, Field | None]:
    """The mode, and a line that was meant to give it and does not."""
    if project.config.audit_mode:
        return Mode(project.config.audit_mode), None
    master, unread = layout.outline_in(Role.REQUIREMENTS, bundle), None
    state = _outline(layout.nearest("project-state.md", bundle.path, project), project)
    for outline in filter(None, (master, state)):
        fields = outline.derive(header_fields)
        if field := fields.get("mode") or fields.get("project mode"):
            if named := _MODE.match(field.value):
                return Mode(f"{named[1].lower()}field"), unread
            # A spec may have a mode of its own, such as "offline".
            is_meant = outline is state or re.search(r"fi?e\w?ld|green|brown", field.value, re.IGNORECASE)
            unread = unread or (field if is_meant else None)
    return Mode.GREENFIELD, unread


def _missing(bundle: Bundle) -> Iterator[str]:
    for role, name in ((Role.DESIGN, layout.DESIGN), (Role.REQUIREMENTS, layout.SPEC)):
        if not layout.outline_in(role, bundle):
            cause = next((each.cause for each in bundle.unreadable if each.role is role), "is missing")
            yield f"{name} {cause}"


def _coverage(bundle: Bundle, specs: Sequence[MicroSpec]) -> StatedCoverage:
    requirements = set(bundle.live(Kind.REQUIREMENT))
    claimed = requirements.intersection(item for spec in specs for item in spec.claims)
    return StatedCoverage(len(claimed) / len(requirements) if requirements and specs else None)
