"""Sorts one spec's findings into violations, warnings and observations, and lists the checks that passed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, NamedTuple

from specloom.boundaries.breaches import breaches, excepted
from specloom.boundaries.code_map import CodeMap, is_declared
from specloom.boundaries.facts import Architecture, Quality, Statement, Topic, Unverified
from specloom.boundaries.reporting import cited
from specloom.boundaries.unverified import unverified, with_gaps
from specloom.formats.arch.gate.verification import Verification, verification
from specloom.formats.arch.rules.review import follows_template, missing_parts
from specloom.formats.arch.rules.testability import claims_of
from specloom.formats.arch.rules.unverified import UNVERIFIED_RULE
from specloom.model import Analysis, Basis, Finding, NotChecked, Pass, Result, Severity
from specloom.model.graphs import cycles
from specloom.text import Message, Span, paths

_CheckName = tuple[str, Statement | None]
_CLAIM_RULES = {
    Quality.UNIT_TESTABLE: "untestable-component",
    Quality.MOCKABLE: "missing-abstraction",
    Quality.INTEGRATION_TESTED: "missing-integration-tests",
}


class Level(Enum):
    VIOLATION = "violations"
    WARNING = "warnings"
    OBSERVATION = "observations"


class Check(NamedTuple):
    rule: str
    examined: int  # How many things were looked at.
    statement: Statement | None = None


@dataclass(frozen=True)
class Conformance:
    architecture: Architecture
    code: CodeMap
    scope: str
    result: Result
    groups: dict[Level, list[list[Finding]]]  # The findings of one rule about one thing stand together.
    passed: list[Check]
    review: list[Finding]  # About the document alone. They do not change the status.
    unverified: list[Unverified]
    verified: Verification
    silenced: Mapping[Finding, Span]  # Each with its ignore comment. They count all the same.

    @property
    def missing(self) -> list[str]:
        return missing_parts(self.architecture) if follows_template(self.architecture) else []

    @property
    def review_status(self) -> str:
        faults = [each for each in self.review if each.basis is Basis.EXACT]
        if self.missing or any(not _is_todo(each, self.architecture) for each in faults):
            return "FAIL"
        return "WARN" if self.review or self.architecture.todos else "PASS"

    def json(self, base: str) -> dict[str, Any]:
        architecture, code = self.architecture, self.code
        return {
            "path": paths.relative(architecture.path, base),
            "status": status.value if (status := architecture.fields.get("status")) else None,
            "open_todos": len(architecture.todos),
            "review": self.review_status,
            "summary": {"conformant": len(self.passed), **{level.value: len(self.groups[level]) for level in Level}},
            "components": [
                {
                    "name": name,
                    "line": component.span.line + 1,
                    "paths": [paths.relative(place, base) for place in code.places.get(name, ())],
                    "allowed": architecture.allowed(name),
                    "actual": sorted(target for source, target in code.edges if source == name),
                }
                for name, component in architecture.components.items()
            ],
            "prohibitions": [
                {
                    "line": rule.statement.span.line + 1,
                    "text": rule.statement.text,
                    "subjects": list(rule.subjects),
                    "targets": list(rule.targets),
                    "all_internal": rule.all_internal,
                    "all_third_party": rule.all_third_party,
                    "allowed": list(rule.allowed),
                    "exempt": list(rule.exempt),
                    "spares_types": rule.spares_types,
                    "among_children": rule.apart,
                    "basis": (Basis.EXACT if rule.firm else Basis.APPROXIMATE).value,
                }
                for rule in architecture.prohibitions
            ],
            "unverified": [
                {
                    "line": each.statement.span.line + 1,
                    "text": each.statement.text,
                    "reason": each.reason,
                    "wordings": list(each.wordings),
                    "on_code": each.is_on_code,
                }
                for each in self.unverified
            ],
            "verified": self.verified.json(base),
        }


def _is_todo(finding: Finding, architecture: Architecture) -> bool:
    return any(finding.span.overlaps(todo) for todo in architecture.todos)


def overall_status(specs: Sequence[Conformance]) -> str:
    if any(spec.groups[Level.VIOLATION] for spec in specs):
        return "NON-CONFORMANT"
    return (
        "PARTIAL" if any(spec.groups[Level.WARNING] or not spec.verified.is_whole for spec in specs) else "CONFORMANT"
    )


def assess(
    analysis: Analysis, architecture: Architecture, code: CodeMap, scope: str | None, *, strict: bool
) -> Conformance:
    part = scope if scope and not paths.is_within(code.home, scope) else None
    result = analysis.result()
    findings = [each for each in result.findings if part is None or _lies_in(each, part)]
    grouped: dict[tuple[Level, object], list[Finding]] = defaultdict(list)
    for finding in findings:
        is_on_code = finding.pass_ is Pass.ARCHITECTURE and finding.rule != UNVERIFIED_RULE
        if is_on_code or (finding.basis is Basis.MODEL and finding.counts(strict)):
            about = [finding.details.get(key, finding.message) for key in ("subject", "object")]
            grouped[_level(finding, strict), (finding.rule, finding.basis, *about)].append(finding)
    doubts = unverified(architecture, code)
    unread = {each.statement for each in doubts}
    idle = {each.rule for each in result.not_checked} | analysis.bundle.waived
    failed = _checks_that_imports_fail(architecture, code, part or code.root)
    checks = dict.fromkeys(_checks(architecture, code, part or code.root))
    passed = [each for each in checks if each.examined and each.rule not in idle and each.statement not in unread]
    passed = [each for each in passed if not _has_failed(each, findings) and (each.rule, each.statement) not in failed]
    exceptions = _exceptions(architecture, code, part or code.root)
    named = dict.fromkeys(
        NotChecked(
            result.path,
            check.rule,
            Message("an exception is recorded at {place}: {text}", place=cited(each), text=each.text),
        )
        for check in passed
        for each in exceptions.get((check.rule, check.statement), ())
    )
    return Conformance(
        architecture,
        code,
        part or code.home,
        replace(result, findings=tuple(findings), not_checked=(*result.not_checked, *named)),
        {level: [group for (own, _), group in grouped.items() if own is level] for level in Level},
        [check for check in passed if (check.rule, check.statement) not in exceptions],
        [each for each in findings if each.pass_ is not Pass.ARCHITECTURE],
        doubts,
        verification(architecture, code, doubts, part or code.root),
        analysis.silenced,
    )


def _lies_in(finding: Finding, folder: str) -> bool:
    places = [finding.span, *(each.span for each in finding.related)]
    return finding.pass_ is not Pass.ARCHITECTURE or any(paths.is_within(span.path, folder) for span in places)


def _level(finding: Finding, strict: bool) -> Level:
    if finding.severity is Severity.LOW and not (finding.basis is Basis.MODEL and finding.counts(strict)):
        return Level.OBSERVATION
    return Level.VIOLATION if finding.is_error or strict else Level.WARNING


def _has_failed(check: Check, findings: Sequence[Finding]) -> bool:
    own = [each for each in findings if each.rule == check.rule]
    if check.statement is None:
        return bool(own)
    return any(each.details.get("spec_line") == check.statement.span.line + 1 for each in own)


def _checks_that_imports_fail(architecture: Architecture, code: CodeMap, scope: str) -> set[_CheckName]:
    """A forbidden import is reported once, under one sentence. The other checks that it fails have not passed."""
    failed: set[_CheckName] = set()
    for rule in architecture.prohibitions:
        alone = replace(architecture, prohibitions=[rule])
        for breach in (each for each in breaches(alone, code) if paths.is_within(each.use.span.path, scope)):
            failed.add(("forbidden-import", rule.statement))
            if breach.use.target:
                failed |= {("reversed-dependency", None), ("undeclared-dependency", None)}
            else:
                claims = (each for each in architecture.claims if each.subject == breach.source)
                failed |= {("untestable-component", claim.statement) for claim in claims}
                failed |= {("adapter-bypass", None), ("undocumented-integration", None)}
    return failed


def _exceptions(architecture: Architecture, code: CodeMap, scope: str) -> dict[_CheckName, list[Statement]]:
    """The checks that pass only because the spec makes an exception, each with the sentences that make it."""
    found: dict[_CheckName, list[Statement]] = defaultdict(list)
    plain = replace(architecture, arrows=[arrow for arrow in architecture.arrows if not arrow.is_exception])
    for use, exception, broken in excepted(architecture, code):
        names: list[_CheckName] = [("forbidden-import", each.statement) for each in broken]
        if use.target and not is_declared(plain, use):
            is_reversed = use.source.component in plain.below(use.target.component or "")
            names.append(("reversed-dependency" if is_reversed else "undeclared-dependency", None))
        for name in names if paths.is_within(use.span.path, scope) else ():
            found[name].append(exception)
    graph = defaultdict(list)
    for source, target in code.edges:
        graph[source].append(target)
    for cycle in map(set, cycles(graph)):
        accepted = [
            statement for members, statement in architecture.accepted_cycles.items() if len(members & cycle) > 1
        ]
        arrows = [each for each in architecture.arrows if {each.source, each.target} <= cycle]
        found["import-cycle", None] += accepted or [
            each.statement for each in [e for e in arrows if e.is_exception] or arrows
        ]
    return found


def _checks(architecture: Architecture, code: CodeMap, scope: str) -> Iterator[Check]:
    modules = [module for module in code.placed if paths.is_within(module.path, scope)]
    read = [module for module in modules if not module.unread]
    gaps = [module for module in with_gaps(architecture, code) if paths.is_within(module.path, scope)]

    def files(*names: str) -> int:
        """Zero where some were not read whole, as a tick would cover those too."""
        if any(not names or not module.spot.names.isdisjoint(names) for module in gaps):
            return 0
        return sum(not names or not module.spot.names.isdisjoint(names) for module in read)

    components = architecture.components.values()
    yield Check("missing-component", len(components) if scope == code.root else 0)
    yield Check("undocumented-component", len(modules))
    yield Check("layout-mismatch", len(architecture.layout) if modules else 0)
    for naming in architecture.naming:
        by_path = set(naming.kinds) <= {"file", "component"}
        yield Check("naming-convention", len(modules) if by_path else files(*naming.places), naming.statement)
    subjects: dict[Statement, list[str]] = defaultdict(list)
    for rule in architecture.prohibitions:
        subjects[rule.statement] += rule.subjects
    for statement, names in subjects.items():
        yield Check("forbidden-import", files(*names), statement)
    yield Check("internal-import", files())
    yield Check("interface-mismatch", sum(len(each.symbols) for each in components if files(each.name)))
    yield Check("reversed-dependency", files() if architecture.arrows and not architecture.is_ordinary else 0)
    yield Check("undeclared-dependency", files() if architecture.arrows else 0)
    yield Check("import-cycle", files())
    yield Check("undocumented-integration", files() if Topic.INTEGRATIONS in architecture.sections else 0)
    yield Check("adapter-bypass", files() if any(each.adapters for each in architecture.integrations) else 0)
    for quality, name in _CLAIM_RULES.items():
        for _, subject, statement in claims_of(architecture, quality):
            yield Check(name, files(subject) if subject in architecture.components else files(), statement)
