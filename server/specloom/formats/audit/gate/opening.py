"""Finds the group that was asked for, or refuses to audit it."""

import os
import re
from dataclasses import dataclass
from functools import cached_property

from specloom.code.classify import Role as CodeRole
from specloom.code.classify import role_of
from specloom.formats.audit.facts import REPORT_VERSION, Audit, MicroSpec, SavedReport, files_of, group_number
from specloom.gates.base import Gate, GateRequest
from specloom.model import Analysis, Bundle, Cause, Project, Role, UserError
from specloom.text import Source, listing, paths


@dataclass(eq=False)
class Group:
    number: int
    audit: Audit
    analysis: Analysis
    project: Project

    @property
    def bundle(self) -> Bundle:
        return self.analysis.bundle

    @property
    def scope(self) -> str:
        return f"group-{self.number}"

    def has_run(self, rule: str) -> bool:
        return not any(each.rule == rule and each.cause is Cause.TURNED_OFF for each in self.analysis.not_checked)

    @cached_property
    def specs(self) -> list[MicroSpec]:
        return self.audit.group(self.number)

    @cached_property
    def files(self) -> frozenset[str]:
        return frozenset(files_of(self.specs))

    @property
    def saved(self) -> SavedReport | None:
        return self.audit.reports.get(self.scope)

    @property
    def saved_source(self) -> Source | None:
        outline = self.bundle.outline(self.report_path)
        return outline.source if outline else None

    @property
    def report_path(self) -> str:
        return self.saved.path if self.saved else self.audit.report_path(self.scope)


def number_asked(request: GateRequest) -> int:
    asked = request.extra.get("group")
    if (number := group_number(str(asked))) is None:
        given = "no group was given" if asked in (None, "") else f'"{asked}" is not the number of a group'
        raise UserError(f"Cannot audit — {given}. Give one such as 1")
    return number


def open_group(gate: Gate, analysis: Analysis, number: int) -> Group:
    audit, shown = analysis.bundle.fact(Audit), gate.shown(analysis.bundle.path)
    assert audit
    group = Group(number, audit, analysis, gate.engine.view(audit.folder))
    _refuse_if_unready(group, "the current folder" if shown == "." else shown)
    _refuse_newer_report(group)
    return group


def feature_asked(gate: Gate, number: int) -> str:
    workspace, target, name = gate.engine, gate.request.target, gate.request.extra.get("feature")
    if name and os.path.isabs(name):
        return str(name)
    workspace.discover(workspace.view(target).boundary)
    known = [location.path for location in workspace.locations() if location.reader == gate.reader]
    if name:
        folders = [each for each in known if re.fullmatch(rf".*/(?:\d+-)?{re.escape(name)}", each, re.IGNORECASE)]
    elif around := [each for each in known if paths.is_within(target, each)]:
        folders = [max(around, key=len)]
    else:
        folders = _likeliest(known, gate, target, number)
    shown = listing(gate.shown(each) for each in folders or known)
    if len(folders) > 1:
        raise UserError(
            f"Cannot audit — more than one feature fits: {shown}. Name one: specloom audit {number} FEATURE"
        )
    if not folders:
        advice = (
            f"The features are {shown}" if known else "A feature is a folder with spec.md, design.md and micro-specs/"
        )
        raise UserError(f"Cannot audit — found no feature{f' named {name}' if name else ' with micro specs'}. {advice}")
    return folders[0]


def _likeliest(known: list[str], gate: Gate, target: str, number: int) -> list[str]:
    """Those below the target, that are no test fixtures, and that have the group, as far as any such exist."""
    folders = [each for each in known if paths.is_within(each, target)] or known
    top = gate.engine.view(target).boundary
    folders = [each for each in folders if role_of(f"{paths.relative(each, top)}/x") is not CodeRole.TEST] or folders
    if len(folders) < 2:
        return folders
    facts = {each: gate.analysis(each).bundle.fact(Audit) for each in folders}
    return [each for each, audit in facts.items() if audit and number in audit.groups] or folders


def _refuse_if_unready(group: Group, shown: str) -> None:
    audit = group.audit
    if audit.missing:
        raise UserError(
            f"Cannot audit — {listing(audit.missing)}. The audit needs both design.md and spec.md in {shown}"
        )
    for file in group.bundle.unreadable:
        # Which group an unreadable micro spec is in cannot be known, nor what a report or the constitution held.
        if file.role is Role.TASKS or file.path == group.report_path or file.path in audit.context:
            raise UserError(f"Cannot audit — {audit.shown(file.path)} {file.cause}. Repair the file")
    if not group.specs:
        groups = listing(map(str, audit.groups))
        advice = (
            f"The groups in {shown}: {groups}" if groups else f"Write some in micro-specs/ with `group: {group.number}`"
        )
        raise UserError(f"Cannot audit — group {group.number} has no micro specs. {advice}")
    if waiting := [spec for spec in group.specs if not spec.is_implemented]:
        refusals = [f"Cannot audit — {spec.id} is not implemented." for spec in waiting]
        statuses = listing(f"{audit.shown(spec.path)} is {spec.status}" for spec in waiting)
        raise UserError("\n".join([*refusals, f"The status in {statuses}. Finish the work and set it to implemented."]))


def _refuse_newer_report(group: Group) -> None:
    field = group.saved.fields.get("format") if group.saved else None
    version = re.search(r"specloom\D*([0-9]{1,9})", field.value) if field else None
    if version and int(version[1]) > REPORT_VERSION:
        name = group.audit.shown(group.report_path)
        raise UserError(f"Cannot audit — {name} has format {version[1]}, which is newer than this specloom. Upgrade it")
