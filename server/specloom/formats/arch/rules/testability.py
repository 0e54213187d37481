"""What the spec promises about testing."""

from collections.abc import Iterator

from specloom.boundaries.breaches import breaches
from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.facts import Architecture, Claim, Quality
from specloom.boundaries.reporting import VIOLATION, WARNING, cited, is_held, report
from specloom.code.products import is_infrastructure
from specloom.model import Basis, Pass, Related, Report, Unchecked
from specloom.rules.registry import Results, rule
from specloom.text import Message, Span

_WITHOUT_INTERFACES = (".js", ".jsx", ".mjs", ".cjs")


def claims_of(architecture: Architecture, quality: Quality) -> list[Claim]:
    """One for each subject: the last, since the table of requirements comes after the decisions that it sums up."""
    return list({claim.subject: claim for claim in architecture.claims if claim.quality is quality}.values())


@rule("untestable-component", Pass.ARCHITECTURE, VIOLATION, basis=Basis.APPROXIMATE, when=is_held)
def untestable_component(architecture: Architecture, code: CodeMap) -> Iterator[Report]:
    """A component that the architecture spec calls unit-testable imports a database, network or process library.

    ## Why it matters
    Its tests need the real thing, or have to patch it away.

    ## Fix
    Pass the dependency in through an interface, or drop the claim.
    """
    claims = claims_of(architecture, Quality.UNIT_TESTABLE)
    forbidden = {breach.use.span for breach in breaches(architecture, code)} if claims else set()
    for _, name, statement in claims:
        for use in (use for module in code.within(name) for use in module.uses):
            is_package = use.target is None and use.span not in forbidden
            if is_package and is_infrastructure(use.path, use.written, standard=use.is_standard):
                message = f"{name} is meant to be unit-testable, but imports {use.written} ({cited(statement)})"
                yield report(use.span, message, "Pass it in through an interface", statement, (name, use.written))


@rule("missing-abstraction", Pass.ARCHITECTURE, WARNING, basis=Basis.APPROXIMATE, when=is_held)
def missing_abstraction(architecture: Architecture, code: CodeMap) -> Results:
    """Something that the architecture spec says is mocked has no interface or abstract type.

    ## Why it matters
    A test has nothing to implement in its place.

    ## Fix
    Declare an interface, trait, protocol or abstract class, or drop the claim.
    """
    for _, name, statement in claims_of(architecture, Quality.MOCKABLE):
        component = architecture.components.get(name)
        modules = code.within(name) if component else list(code.modules)
        if any(module.unread or module.path.endswith(_WITHOUT_INTERFACES) for module in modules):
            yield Unchecked(Message("{name} is in a language whose interfaces specloom cannot see", name=name))
            continue
        symbols = [symbol for module in modules for symbol in module.symbols if component or symbol.name == name]
        # A port is often declared by the side that uses it.
        named = {text for text, _ in component.symbols} if component else set()
        named |= {each for module in modules for each in module.imported_names} if component else set()
        ports = (symbol for module in code.modules for symbol in module.symbols if symbol.name in named)
        if (symbols or (component and modules)) and not any(symbol.abstract for symbol in (*symbols, *ports)):
            message = f"{name} is meant to be mocked, but has no interface or abstract type"
            related = [Related(symbols[0].span if symbols else Span.point(modules[0].path), f"In {name}")]
            yield report(
                statement.span, message, f"Declare an interface for {name}", statement, (name, ""), related=related
            )


@rule("missing-integration-tests", Pass.ARCHITECTURE, WARNING, basis=Basis.APPROXIMATE, when=is_held)
def missing_integration_tests(architecture: Architecture, code: CodeMap) -> Iterator[Report]:
    """The architecture spec asks for contract or integration tests of something that no test, mock or fixture mentions.

    ## Why it matters
    A change on the other side is then first noticed in production.

    ## Fix
    Add the tests, or drop the requirement.
    """
    for _, name, statement in claims_of(architecture, Quality.INTEGRATION_TESTED):
        if name not in code.tested:
            message = f"{name} needs contract or integration tests, but no test, mock or fixture mentions it"
            yield report(statement.span, message, f"Add tests for {name}", statement, (name, ""))
