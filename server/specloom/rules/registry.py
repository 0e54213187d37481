"""Declares rules and lists them."""

import inspect
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TypeVar

from specloom import rules
from specloom.model.bundle import Bundle
from specloom.model.findings import Basis, Finding, Pass, Report, Severity, Unchecked

Check = Callable[[Bundle], Iterable[Report | Unchecked]]
C = TypeVar("C", bound=Check)
_DECLARED: dict[str, "Rule"] = {}
# Every rule in such a folder needs a fact from one of these modules, so a start for another format skips the folder.
FOLDERS_OF_ONE_FORMAT = {
    "architecture": ("architecture", "import_rules"),
    "audit": ("audit",),
    "plan": ("loop_plan",),
    "review": ("plan_review",),
    "structure": ("spec_files",),
}


@dataclass(frozen=True)
class Rule:
    name: str
    pass_: Pass
    severity: Severity
    doc: str  # Markdown: a summary line, then "## Why it matters" and "## Fix".
    check: Check | None = None  # None where the engine itself raises the finding.
    basis: Basis = Basis.EXACT
    needs: type | None = None  # A fact without which the rule does not apply.
    default: bool = True
    on_archives: bool = False
    supersedes: tuple[str, ...] = ()  # Rules whose findings at the same place say the same thing.

    @property
    def summary(self) -> str:
        return " ".join(self.doc.partition("\n\n")[0].split())

    def finding(self, report: Report, bundle: str, severity: Severity | None = None) -> Finding:
        return Finding(
            self.name,
            self.pass_,
            severity or report.severity or self.severity,
            report.basis or self.basis,
            bundle,
            report.span,
            report.message,
            report.suggestion,
            tuple(report.related),
            report.details,
            report.fixes,
        )


def declare(new: Rule) -> Rule:
    if new.name in _DECLARED:
        raise ValueError(f"rule {new.name} is declared twice")
    _DECLARED[new.name] = new
    return new


def rule(
    name: str,
    pass_: Pass,
    severity: Severity,
    *,
    basis: Basis = Basis.EXACT,
    needs: type | None = None,
    default: bool = True,
    on_archives: bool = False,
    supersedes: tuple[str, ...] = (),
) -> Callable[[C], C]:
    """Declares a function as a rule. Its docstring is the rule's page in the manual."""

    def register(check: C) -> C:
        doc = inspect.cleandoc(check.__doc__ or "")
        declare(Rule(name, pass_, severity, doc, check, basis, needs, default, on_archives, supersedes))
        return check

    return register


@cache
def all_rules() -> dict[str, Rule]:
    """Every rule in this package, by pass and then by name."""
    for folder in pkgutil.iter_modules(rules.__path__):
        if folder.ispkg:
            _import_folder(folder.name)
    return _declared_in_order()


@cache
def rules_for(fact_modules: frozenset[str]) -> dict[str, Rule]:
    """At least the rules that can apply to a bundle with facts from these modules of the model."""
    for folder in pkgutil.iter_modules(rules.__path__):
        needed = FOLDERS_OF_ONE_FORMAT.get(folder.name)
        if folder.ispkg and (needed is None or not fact_modules.isdisjoint(needed)):
            _import_folder(folder.name)
    return _declared_in_order()


def _import_folder(name: str) -> None:
    package = import_module(f"{rules.__name__}.{name}")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        import_module(module.name)


def _declared_in_order() -> dict[str, Rule]:
    passes = list(Pass)
    return dict(sorted(_DECLARED.items(), key=lambda entry: (passes.index(entry[1].pass_), entry[0])))
