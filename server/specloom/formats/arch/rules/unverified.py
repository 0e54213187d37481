"""What no check can settle: the sentences and code that were not read."""

from collections.abc import Iterator

from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.facts import Architecture
from specloom.boundaries.reporting import cited, why_held_back
from specloom.boundaries.rewording import EXAMPLE, restating
from specloom.boundaries.unverified import import_gaps, unverified
from specloom.model import Bundle, Fix, Pass, Report, Severity, Unchecked
from specloom.rules.registry import Results, rule
from specloom.text import shorten

UNVERIFIED_RULE = "unverified-rule"


@rule(UNVERIFIED_RULE, Pass.ARCHITECTURE, Severity.LOW)
def unverified_rule(architecture: Architecture, code: CodeMap, bundle: Bundle) -> Results:
    """A sentence of the architecture spec looks like a rule on imports or names, but cannot be checked as written.

    Constraints that no reading of the code could settle are listed as not checked, without a finding.

    ## Why it matters
    The author believes that the rule is enforced.

    ## Fix
    Name the components in code spans and use a plain shape, such as "`a` must not import `b`" or
    "Classes in `a` are named `*Store`". The fix keeps your words, and adds such a sentence to them as
    "(checked as: …)".
    """
    outline = bundle.outline(architecture.path)
    for statement, rewordable, reason, wordings, _ in unverified(architecture, code):
        yield Unchecked(f"{cited(statement)} is unverified: {shorten(statement.text, 200)}")
        # An ordinary document's author never asked for a check, so only a ready wording is worth a finding.
        if outline and (wordings or (rewordable and not architecture.is_ordinary)):
            message = f"This rule is unverified, in whole or in part: {shorten(statement.text, 80)}"
            advice = f'Reword it along the lines of "{wordings[0] if wordings else EXAMPLE}"'
            fixes = [Fix.of(f"Check it as: {each}", restating(outline.source, statement, each)) for each in wordings]
            yield Report(statement.span, message, f"{advice}, as {reason}" if reason else advice, fixes)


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
    yield from map(Unchecked, [reason] if reason else import_gaps(architecture, code))
