"""Comments that hint at a departure from the architecture."""

import re
from collections.abc import Iterator

from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.facts import Architecture
from specloom.boundaries.module import Module
from specloom.boundaries.reporting import OBSERVATION, is_held, report
from specloom.model import Basis, Pass, Report
from specloom.rules.registry import rule
from specloom.text import regex, shorten

_ARCHITECTURAL = regex(
    r"HACK|architect|arquite|boundar|\blayer|coupl|circular|\bcycl|bypass|violat|depend on"
    r"|should (?:not import|go through)",
    re.IGNORECASE,
)


@rule("debt-comment", Pass.ARCHITECTURE, OBSERVATION, when=is_held)
def debt_comment(architecture: Architecture, code: CodeMap) -> Iterator[Report]:
    """A `TODO`, `FIXME` or `HACK` comment in a component may mark architectural debt.

    `specloom arch` lists them all. Elsewhere only hacks, and those that speak of layers or dependencies, are shown.

    ## Why it matters
    Such a comment is often the only record that the code left the design on purpose.

    ## Fix
    Do the work, or record the deviation as a decision in the spec.
    """
    for module in code.modules if code.on_request else code.modules_where("departures", _admits_a_departure):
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


def _admits_a_departure(module: Module) -> bool:
    return any(_ARCHITECTURAL.search(debt.value) for debt in module.debts)
