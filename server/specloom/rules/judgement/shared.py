"""Declares a rule by when it applies. `judge/questions/` says what is asked for it."""

from collections.abc import Callable, Iterator
from functools import wraps

from specloom.model.bundle import Bundle
from specloom.model.documents import Document
from specloom.model.findings import Basis, Pass, Report, Severity, Unchecked
from specloom.model.judgement import NEEDS_JUDGE, Judgement
from specloom.rules.registry import rule, rules_for

Applies = Callable[[Bundle], bool | Unchecked]
_CONDITIONS: dict[str, Applies] = {}


def judged(name: str, pass_: Pass, severity: Severity, needs: type | None = None) -> Callable[[Applies], Applies]:
    """The function says whether there is anything to ask, or why it cannot be asked."""

    def declare(applies: Applies) -> Applies:
        @wraps(applies)
        def run(bundle: Bundle) -> Iterator[Report | Unchecked]:
            condition = not bundle.is_auxiliary and applies(bundle)
            if isinstance(condition, Unchecked):
                yield condition
            elif condition:
                judgement = bundle.fact(Judgement)
                yield from judgement.results.get(name, ()) if judgement else [Unchecked(NEEDS_JUDGE)]

        _CONDITIONS[name] = applies
        rule(name, pass_, severity, basis=Basis.MODEL, needs=needs)(run)
        return applies

    return declare


def rules_to_ask(bundle: Bundle) -> list[str]:
    """Those that apply to a bundle and are not turned off."""
    if bundle.is_auxiliary or bundle.is_archived:
        return []
    return [
        name
        for name, each in rules_for(bundle.fact_modules()).items()
        if name in _CONDITIONS
        and bundle.config.enabled.get(name, each.default)
        and name not in bundle.waived
        and (each.needs is None or bundle.fact(each.needs))
        and _CONDITIONS[name](bundle) is True
    ]


def written(bundle: Bundle) -> list[Document]:
    return [document for document in bundle.documents if not document.is_blank_template]
