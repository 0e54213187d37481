"""The code against the design's decisions and bans. Its boundaries are the shared `forbidden-import`."""

from collections import Counter
from collections.abc import Iterator

from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.facts import Architecture
from specloom.boundaries.reporting import why_held_back
from specloom.boundaries.unverified import import_gaps, unverified
from specloom.formats.audit.facts import Audit, BannedUse, Decision, Name
from specloom.formats.audit.rules.shared import Trace
from specloom.model import Basis, Fix, Pass, Related, Report, Severity, Subject, Unchecked
from specloom.rules.registry import Results, rule
from specloom.text import Edit, count, listing, shorten


@rule("unreflected-decision", Pass.AUDIT, Severity.HIGH, basis=Basis.APPROXIMATE)
def unreflected_decision(audit: Audit) -> Iterator[Report]:
    """A design decision names a path or a symbol that the code does not have.

    A decision is due when the groups that cite it, or claim a requirement that it cites, are built. One that is tied to
    no group is due when all are. Alternatives, context and what a sentence rules out are passed over.

    ## Why it matters
    Either the decision was not carried out, or the design describes code that has since changed.

    ## Fix
    Build what the decision says, or update the decision.
    """
    listed = [operation.target for spec in audit.specs for operation in spec.paths]
    for decision in audit.decisions:
        for name in decision.names:
            # A path in a File Operations table is that table's to answer for.
            if not name.found and not (name.is_path and any(path.endswith(f"/{name.written}") for path in listed)):
                yield _unreflected(decision, name, audit)


def _unreflected(decision: Decision, name: Name, audit: Audit) -> Report:
    label, where = decision.item.label, audit.cited(name.span)
    lack = "does not exist" if name.is_path else "is nowhere in the code"
    built = listing(f"group {number}" for number in sorted(decision.groups))
    if name.namesakes:
        alternative = f"the file may have moved, as there is {listing(name.namesakes)}"
    elif name.is_path:
        alternative = "it may have moved, but no path of the project ends like it"
    else:
        alternative = "it may have been renamed, or be a name from outside the code, which a search cannot tell"
    trace = Trace(
        [f"{label} names {name.written} ({where})", f"all of {built or 'the feature'} is implemented", f"it {lack}"],
        [alternative],
        "the code may not reflect the decision",
        "document" if name.namesakes else "code",
        f"Correct {name.written} in {label} ({where})",
    )
    return Report(
        name.span,
        f"{label} names {name.written}, which {lack}",
        f"Build {name.written} as decided, or update {label}",
        [Fix.of(f"Change to {path}", Edit(name.span, path)) for path in name.namesakes],
        details=trace.details(label, requirement=", ".join(each.id for each in decision.requirements))
        | {"object": name.written},
    )


@rule("banned-dependency", Pass.AUDIT, Severity.CRITICAL, supersedes=("forbidden-import",))
def banned_dependency(audit: Audit) -> Results:
    """Code imports, or a manifest requires, a package under Forbidden Dependencies in the design or the constitution.

    ## Why it matters
    The ban has a reason, such as a licence or a risk, and each new use makes the package harder to take out.

    ## Fix
    Remove the dependency, or lift the ban where it is written.
    """
    for use in dict.fromkeys(audit.banned_uses):
        yield _banned(use, audit)
    for ban in audit.bans:
        if not ban.name:
            yield Unchecked(f"{audit.cited(ban.span)} bans no package by its name alone: {shorten(ban.text, 120)}")
    for reason, number in Counter(audit.unread_code.values()).items():
        yield Unchecked(f"the imports of {count(number, 'file')}: {reason}")


def _banned(use: BannedUse, audit: Audit) -> Report:
    ban, verb = use.ban, "requires" if use.in_manifest else "imports"
    where = audit.cited(ban.span)
    if not use.exact:
        alternative = f"{ban.name} is only a part of that name, so this may be another package"
    elif use.in_manifest:
        alternative = "the package may be unused, but it is installed all the same"
    else:
        alternative = "it may be a module of the project by that name, but the import resolves to none"
    trace = Trace(
        [f'{where} forbids {ban.name}: "{shorten(ban.text, 160)}"', f"{audit.cited(use.span)} {verb} {use.written}"],
        [alternative],
        "the project depends on what it has banned",
        "code",
        f"Lift the ban on {ban.name} ({where})",
    )
    headline = f"{audit.shown(use.span.path)} {verb} {use.written}, which is banned"
    return Report(
        use.span,
        f"{headline} ({where})",
        f"Remove the dependency on {ban.name}, or lift the ban in {audit.shown(ban.span.path)}",
        related=[Related(ban.span, f"The ban: {shorten(ban.text, 160)}")],
        basis=None if use.exact else Basis.APPROXIMATE,
        details=trace.details(ban.name) | {"object": use.written},
        subject=Subject(headline=headline),
    )


@rule("unchecked-boundary", Pass.AUDIT, Severity.LOW)
def unchecked_boundary(audit: Audit, architecture: Architecture, code: CodeMap) -> Iterator[Unchecked]:
    """A rule on imports in `design.md` was not held against the code. This rule only ever lists it as not checked.

    ## Why it matters
    A sentence that cannot be read, or an import that cannot be followed, could hide a crossed boundary.

    ## Fix
    Use a plain shape, such as "`a` must not import `b`", or check those imports by other means.
    """
    if architecture.prohibitions and why_held_back(architecture, code):
        yield Unchecked(
            "only `specloom audit` holds code to a design that is a draft, or whose components have no code"
        )
        return
    for statement, *_ in unverified(architecture, code):
        yield Unchecked(f"{audit.cited(statement.span)} is unverified: {shorten(statement.text, 200)}")
    yield from map(Unchecked, import_gaps(architecture, code))
