"""Holds the design's boundaries and bans against the code in scope."""

from dataclasses import replace

from specloom.boundaries.document import read_architecture
from specloom.boundaries.facts import Architecture
from specloom.boundaries.survey import survey
from specloom.code.codebase import Codebase
from specloom.formats.audit.bans import imported, read_bans, required
from specloom.formats.audit.facts import Audit, Mode, files_of
from specloom.formats.audit.layout import outline_in
from specloom.markdown.outline import Outline
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.project import Project


def add_import_facts(bundle: Bundle, audit: Audit, constitution: Outline | None, project: Project) -> None:
    listed = set(files_of(audit.specs)) if audit.mode is Mode.BROWNFIELD else None

    def is_out_of_scope(path: str) -> bool:
        is_excluded = bool(project.config.exclude) and project.matches(project.config.exclude, path)
        return is_excluded or (listed is not None and path not in listed)

    design = outline_in(Role.DESIGN, bundle)
    outlines = filter(None, (design, constitution))
    audit.bans = [ban for outline in outlines for ban in outline.derive(read_bans)]
    if design:
        architecture = design.derive(_boundaries)
        # Without a prohibition there is nothing to hold the code to, so none of it is read.
        wanted = architecture if architecture.prohibitions else Architecture(architecture.path, architecture.title)
        code = survey(project, project.root, wanted, excluded=is_out_of_scope)
        code.on_request = project.options.gate == "audit"
        bundle.add_fact(architecture)
        bundle.add_fact(code)
    if named := [ban for ban in audit.bans if ban.name]:
        codebase = Codebase(project, project.root)
        files = [path for path in codebase.sources() if not is_out_of_scope(path)]
        declared = [use for use in required(named, codebase) if not is_out_of_scope(use.span.path)]
        audit.banned_uses = [*declared, *imported(named, codebase, files)]
        audit.unread_code = {path: reason for path in files if (reason := codebase.source(path).unread)}


def _boundaries(outline: Outline) -> Architecture:
    """The design as an architecture, without its bans: in "`a`: use `b`" only the first is forbidden."""
    architecture = outline.derive(read_architecture)
    lines = {line for ban in outline.derive(read_bans) for line in range(ban.entry.line, ban.entry.end_line + 1)}
    # A decision's other musts and must-nots are judged with the decision.
    decisions = [each.extent for each in architecture.decisions]
    unread = [e for e in architecture.unverified if e.rewordable or not any(map(e.statement.span.overlaps, decisions))]
    return replace(
        architecture,
        prohibitions=[each for each in architecture.prohibitions if each.statement.span.line not in lines],
        unverified=[each for each in unread if each.statement.span.line not in lines],
    )
