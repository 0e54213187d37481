"""The master spec's Micro-Spec Plan against the micro specs."""

import re
from collections.abc import Iterator
from functools import partial

from specloom.formats.audit.facts import Audit, MicroSpec, PlanRow
from specloom.formats.audit.rules.shared import Trace, row_like, without_row
from specloom.markdown.writing import set_value
from specloom.matching.citable import plausibly_does
from specloom.matching.doing import Doers
from specloom.model import Bundle, Citation, Family, Fix, Item, Kind, Pass, Related, Report, Severity, Unchecked
from specloom.model.findings import Subject
from specloom.rules.registry import Results, rule
from specloom.text import Edit, Span, listing, paths


@rule("unbuilt-requirement", Pass.AUDIT, Severity.HIGH, family=Family.NO_TASK)
def unbuilt_requirement(audit: Audit, bundle: Bundle) -> Results:
    """The plan gives a requirement to a group that is built, and no implemented micro spec claims it.

    ## Why it matters
    The group looks finished, and the requirement has dropped out on the way.

    ## Fix
    Build it and claim it in a micro spec's `requirements`, or give it to a later group in the plan.
    """
    if audit.plan is None:
        if audit.built_groups:
            yield Unchecked("spec.md has no Micro-Spec Plan table to say which group builds each requirement")
        return
    claimed = {item for spec in audit.specs if spec.is_implemented for item in spec.claims}
    wanted = set(bundle.live(Kind.REQUIREMENT, Kind.STORY, Kind.OUTCOME))
    reported = set()
    for row in (each for each in audit.plan if each.group in audit.built_groups):
        for citation in row.citations:
            item = citation.target
            if item and item in wanted and not _is_claimed(item, claimed) and (row.group, item) not in reported:
                reported.add((row.group, item))
                yield _unbuilt(citation, item, row, audit, bundle)


def _unbuilt(citation: Citation, item: Item, row: PlanRow, audit: Audit, bundle: Bundle) -> Report:
    where = audit.cited(citation.span)
    specs = [spec for spec in audit.specs if spec.group == row.group]
    claims = [f"{spec.id} claims {listing(each.id for each in spec.claims) or 'nothing'}" for spec in specs]
    pending = [f"{spec.id} ({spec.status})" for spec in audit.specs if item in spec.claims]
    trace = Trace(
        [f"the plan gives {item.id} to {row.name.value} in group {row.group} ({where})", *claims],
        [
            f"it may have been put off, as {listing(pending)} claims it"
            if pending
            else "another group may have taken it over, but no micro spec claims it",
            "it may be built and not claimed, which only reading the code can tell",
        ],
        "it is specified and not built",
        "document" if pending else "code",
        f"Give {item.id} to the group that builds it ({where})",
    )
    return Report(
        citation.span,
        f"{item.id} is planned for group {row.group}, but no implemented micro spec claims it",
        f"Build {item.id} and claim it in a micro spec, or move it to a later group in the plan",
        partial(_claiming_fixes, item, row.spec if row.spec in specs else None, specs, bundle),
        [Related(item.span, f"{item.id} is defined here")],
        details=trace.details(item.id, row.group, item.id),
        subject=Subject(place=item.span),
    )


def _is_claimed(item: Item, claimed: set[Item]) -> bool:
    """To claim a requirement or a story is to claim the criteria written under it."""
    return item in claimed or (item.parent is not None and _is_claimed(item.parent, claimed))


def _claiming_fixes(item: Item, planned: MicroSpec | None, group: list[MicroSpec], bundle: Bundle) -> Iterator[Fix]:
    """In the micro spec that the plan names, or else in those of its group that have its words."""
    doers = Doers(bundle, Kind.TASK)
    fitting = (each for each in group if plausibly_does(each.item, [item], bundle, doers))
    for spec in [planned] if planned else fitting:
        if bundle.style and (edit := bundle.style.cite(spec.item, [item])):
            yield Fix.of(f"Claim {item.id} in {spec.id}", edit)


@rule("broken-micro-spec-plan", Pass.AUDIT, Severity.MEDIUM)
def broken_micro_spec_plan(audit: Audit, bundle: Bundle) -> Iterator[Report]:
    """A planned micro spec has no file, a micro spec is not planned, or the two disagree on its group.

    It applies only where `spec.md` has a Micro-Spec Plan table. A planned micro spec may be unwritten until the rest of
    its group is implemented.

    ## Why it matters
    The plan says what a group has to deliver. Where it is wrong, work goes unaudited.

    ## Fix
    Write the micro spec, or bring the plan up to date.
    """
    if not audit.plan:
        return
    for row in audit.plan:
        if row.spec is None and row.group in audit.built_groups:
            yield _unwritten(row, audit, bundle)
        elif row.spec and row.group is not None and row.spec.group != row.group:
            yield _regrouped(row, row.spec, audit)
    planned = {row.spec.item.key for row in audit.plan if row.spec}
    for spec in audit.specs:
        if spec.item.key not in planned:
            yield _unplanned(spec, audit.plan[-1], audit, bundle)


def _unwritten(row: PlanRow, audit: Audit, bundle: Bundle) -> Report:
    name, where = row.name.value, audit.cited(row.name.span)
    requirements = [each.id for each in row.citations if each.target]
    claimed = {item.id for spec in audit.specs if spec.is_implemented for item in spec.claims}
    is_absorbed = bool(requirements) and claimed.issuperset(requirements)
    trace = Trace(
        [f"the plan has {name} in group {row.group} ({where})", "no file in micro-specs/ has that ID or name"],
        [f"others may have absorbed it, {'as' if is_absorbed else 'but not'} all its requirements are claimed"],
        "the plan did not hold",
        "document" if is_absorbed else "code",
        f"Drop {name} from the Micro-Spec Plan ({where})",
    )
    fixes = [Fix.of(f"Remove {name} from the plan", without_row(row.name.span, bundle))]
    if re.fullmatch(r"\w[\w.-]*", name) and not bundle.outline(
        path := paths.join(audit.folder, f"micro-specs/{name}.md")
    ):
        text = (
            f"---\nid: {name}\ngroup: {row.group}\nstatus: draft\nrequirements: [{', '.join(requirements)}]\n---\n"
            f"# {name}\n\n## File Operations\n\n| Action | Path | Description |\n|---|---|---|\n"
        )
        fixes.insert(0, Fix(f"Start micro-specs/{name}.md", (Edit(Span.point(path), text),), creates=(path,)))
    return Report(
        row.name.span,
        f"{name} is planned for group {row.group}, but has no file",
        f"Write and build {name}, or drop it from the plan",
        fixes,
        details=trace.details(name, row.group, ", ".join(requirements)),
    )


def _regrouped(row: PlanRow, spec: MicroSpec, audit: Audit) -> Report:
    assert row.group_cell
    own, where = spec.fields.get("group", row.group_cell), audit.cited(row.name.span)
    trace = Trace(
        [f"the plan puts {spec.id} in group {row.group} ({where})", f"{audit.cited(own.span)} says group {spec.group}"],
        ["it may have been moved on purpose, but then the plan should say so"],
        "the plan did not hold",
        "document",
        f"Move {spec.id} to group {spec.group} in the Micro-Spec Plan ({where})",
    )
    return Report(
        own.span,
        f"{spec.id} is in group {spec.group}, but is planned for group {row.group}",
        "Correct the group in the plan, or in the micro spec",
        [
            Fix.of(f"Plan {spec.id} for group {spec.group}", set_value(row.group_cell, str(spec.group))),
            Fix.of(f"Move {spec.id} to group {row.group}", set_value(own, str(row.group))),
        ],
        [Related(row.group_cell.span, "Its row in the plan")],
        details=trace.details(spec.id, spec.group) | {"planned_group": row.group or 0},
    )


def _unplanned(spec: MicroSpec, last: PlanRow, audit: Audit, bundle: Bundle) -> Report:
    trace = Trace(
        [f"{audit.shown(spec.path)} defines {spec.id}", "no row of the Micro-Spec Plan has its ID or file name"],
        ["it may have been added after the plan was made, but then the plan should have it too"],
        "the plan did not hold",
        "document",
        f"Add {spec.id} to the Micro-Spec Plan in spec.md",
    )
    claims = ", ".join(item.id for item in spec.claims)
    cells = {last.name.span: spec.id} | {each.span: claims for each in last.citations[:1]}
    cells |= {last.group_cell.span: str(spec.group)} if last.group_cell and spec.group is not None else {}
    edit = row_like(last.name.span, cells, bundle)
    return Report(
        spec.item.span,
        f"{spec.id} is not in the Micro-Spec Plan",
        "Add it to the plan, or remove the micro spec",
        [Fix.of(f"Add {spec.id} to the plan", edit)] if edit else (),
        details=trace.details(spec.id, spec.group, claims),
    )
