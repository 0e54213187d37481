"""What could not be checked, so that it is never taken for clean."""

import sys
from collections import Counter
from collections.abc import Iterator

from specloom.code.packages import provides
from specloom.code.products import product_of, products_in
from specloom.model.architecture import Architecture, CodeMap, Statement, Unverified
from specloom.model.bundle import Bundle
from specloom.model.findings import Pass, Report, Severity, Unchecked
from specloom.rules.architecture.breaches import names_package
from specloom.rules.architecture.shared import cited, shown, why_held_back
from specloom.rules.registry import rule
from specloom.text.words import count, shorten

UNVERIFIED_RULE = "unverified-rule"


def unverified(architecture: Architecture, code: CodeMap) -> list[Unverified]:
    """The sentences that were not understood, and those that name something which is nowhere in the code."""
    found: dict[Statement, bool] = dict(architecture.unverified)
    for prohibition in architecture.prohibitions:
        if not all(_means_something(name, code) for name in prohibition.doubtful):
            found.setdefault(prohibition.statement, bool(code.modules))
    return sorted(Unverified(*entry) for entry in found.items())


def _means_something(name: str, code: CodeMap) -> bool:
    return bool(
        code.places.get(name)
        or products_in(name)
        or product_of(name)
        or name in sys.stdlib_module_names
        or any(provides(package, name) for package in code.packages)
        or any(names_package(name, use) for use in code.uses)
    )


@rule(UNVERIFIED_RULE, Pass.ARCHITECTURE, Severity.LOW, needs=Architecture)
def unverified_rule(bundle: Bundle) -> Iterator[Report | Unchecked]:
    """A sentence of the architecture spec looks like a rule on imports or names, but cannot be checked as written.

    Constraints that no reading of the code could settle are listed as not checked, without a finding.

    ## Why it matters
    The author believes that the rule is enforced.

    ## Fix
    Name the components in code spans and use a plain shape, such as "`a` must not import `b`" or
    "Classes in `a` are named `*Store`".
    """
    architecture, code = bundle.fact(Architecture), bundle.fact(CodeMap)
    for statement, rewordable in unverified(architecture, code) if architecture and code else ():
        yield Unchecked(f"{cited(statement)} is unverified: {shorten(statement.text, 200)}")
        if rewordable:
            message = f"This rule is unverified, in whole or in part: {shorten(statement.text, 80)}"
            yield Report(statement.span, message, 'Reword it along the lines of "`a` must not import `b`"')


def import_gaps(code: CodeMap) -> Iterator[str]:
    """Why some imports of the components are unknown."""
    modules = [module for module in code.modules if module.spot.names]
    for reason, number in Counter(module.unread for module in modules if module.unread).items():
        first = next(module.path for module in modules if module.unread == reason)
        yield f"the imports of {count(number, 'file')} ({shown(first, code)}{', …' * (number > 1)}): {reason}"
    if lost := [remark for module in modules for remark in module.unresolved]:
        where = f"{shown(lost[0].span.path, code)}:{lost[0].span.line + 1}"
        yield f"{count(len(lost), 'import')} could not be resolved, such as {lost[0].text} in {where}"


@rule("unchecked-code", Pass.ARCHITECTURE, Severity.LOW, needs=Architecture)
def unchecked_code(bundle: Bundle) -> Iterator[Unchecked]:
    """Some code was not held to the architecture spec. This rule only ever lists it as not checked.

    ## Why it matters
    Imports in a language that specloom does not parse, or that lead nowhere, could break any rule unseen. Outside
    `specloom arch`, a Draft spec and a spec with no code yet are not enforced at all.

    ## Fix
    Approve the spec, or check those imports by other means.
    """
    architecture, code = bundle.fact(Architecture), bundle.fact(CodeMap)
    if architecture and code:
        reason = why_held_back(architecture, code)
        yield from map(Unchecked, [reason] if reason else import_gaps(code))
