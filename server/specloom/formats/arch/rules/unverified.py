"""Lists the sentences and the code that could not be checked."""

from collections.abc import Iterator

from specloom.boundaries.facts import Architecture, CodeMap
from specloom.boundaries.gaps import import_gaps, unverified
from specloom.boundaries.reporting import cited, why_held_back
from specloom.model.findings import Pass, Report, Severity, Unchecked
from specloom.rules.registry import rule
from specloom.text.words import shorten

UNVERIFIED_RULE = "unverified-rule"


@rule(UNVERIFIED_RULE, Pass.ARCHITECTURE, Severity.LOW)
def unverified_rule(architecture: Architecture, code: CodeMap) -> Iterator[Report | Unchecked]:
    """A sentence of the architecture spec looks like a rule on imports or names, but cannot be checked as written.

    Constraints that no reading of the code could settle are listed as not checked, without a finding.

    ## Why it matters
    The author believes that the rule is enforced.

    ## Fix
    Name the components in code spans and use a plain shape, such as "`a` must not import `b`" or
    "Classes in `a` are named `*Store`".
    """
    for statement, rewordable in unverified(architecture, code):
        yield Unchecked(f"{cited(statement)} is unverified: {shorten(statement.text, 200)}")
        if rewordable:
            message = f"This rule is unverified, in whole or in part: {shorten(statement.text, 80)}"
            yield Report(statement.span, message, 'Reword it along the lines of "`a` must not import `b`"')


@rule("unchecked-code", Pass.ARCHITECTURE, Severity.LOW)
def unchecked_code(architecture: Architecture, code: CodeMap) -> Iterator[Unchecked]:
    """Some code was not held to the architecture spec. This rule only ever lists it as not checked.

    ## Why it matters
    Imports in a language that specloom does not parse, or that lead nowhere, could break any rule unseen. Outside
    `specloom arch`, a Draft spec and a spec with no code yet are not enforced at all.

    ## Fix
    Approve the spec, or check those imports by other means.
    """
    reason = why_held_back(architecture, code)
    yield from map(Unchecked, [reason] if reason else import_gaps(code))
