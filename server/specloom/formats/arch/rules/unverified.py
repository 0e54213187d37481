"""What no check can settle: the sentences and code that were not read, and comments that hint at a departure."""

import re
from collections.abc import Iterator

from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.facts import Architecture
from specloom.boundaries.reporting import OBSERVATION, cited, is_held, report, why_held_back
from specloom.boundaries.rewording import EXAMPLE, restating
from specloom.boundaries.unverified import import_gaps, unverified
from specloom.model import Basis, Bundle, Fix, Pass, Report, Severity, Unchecked
from specloom.rules.registry import Results, rule
from specloom.text import shorten

UNVERIFIED_RULE = "unverified-rule"
_ARCHITECTURAL = re.compile(
    r"HACK|architect|arquite|boundar|\blayer|coupl|circular|\bcycl|bypass|violat|depend on"
    r"|should (?:not import|go through)",
    re.IGNORECASE,
)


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


@rule("debt-comment", Pass.ARCHITECTURE, OBSERVATION, when=is_held)
def debt_comment(architecture: Architecture, code: CodeMap) -> Iterator[Report]:
    """A `TODO`, `FIXME` or `HACK` comment in a component may mark architectural debt.

    `specloom arch` lists them all. Elsewhere only hacks, and those that speak of layers or dependencies, are shown.

    ## Why it matters
    Such a comment is often the only record that the code left the design on purpose.

    ## Fix
    Do the work, or record the deviation as a decision in the spec.
    """
    for module in code.modules:
        for span, text in module.debts if module.spot.component else ():
            if code.on_request or _ARCHITECTURAL.search(text):
                names = module.spot.component or "", shorten(text, 100)
                message = f"A comment in {names[0]} marks debt: {names[1]}"
                yield report(span, message, "Resolve it, or record the deviation in the spec", None, names)


@rule("commented-out-code", Pass.ARCHITECTURE, OBSERVATION, basis=Basis.APPROXIMATE, when=is_held)
def commented_out_code(architecture: Architecture, code: CodeMap) -> Iterator[Report]:
    """An import, or a block of three or more statements, is commented out in a component.

    Only `specloom arch` reports it, because people comment code out while they work.

    ## Why it matters
    It suggests a recent change of course that the spec may not know of.

    ## Fix
    Delete it or restore it.
    """
    for module in code.modules if code.on_request else ():
        for span, text in module.disabled_code if module.spot.component else ():
            names = module.spot.component or "", shorten(text)
            yield report(
                span, f"Code is commented out in {names[0]}: {names[1]}", "Delete it or restore it", None, names
            )
