"""What the spec promises about testing."""

from collections.abc import Iterator
from functools import partial

from specloom.boundaries.breaches import forbidden_spans
from specloom.boundaries.code_map import NOT_YET, CodeMap
from specloom.boundaries.facts import Architecture, Claim, Component, Quality
from specloom.boundaries.module import Module
from specloom.boundaries.presence import is_tested
from specloom.boundaries.reporting import VIOLATION, WARNING, cited, is_held, report
from specloom.boundaries.uses import Use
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
    forbidden = forbidden_spans(architecture, code) if claims else set()
    for _, name, statement in claims:
        for use in code.uses_where(("infrastructure in", name), partial(_is_infrastructure_in, name)):
            if use.span not in forbidden:
                message = f"{name} is meant to be unit-testable, but imports {use.written} ({cited(statement)})"
                yield report(use.span, message, "Pass it in through an interface", statement, (name, use.written))


def _is_infrastructure_in(name: str, use: Use) -> bool:
    is_asked = use.target is None and name in use.source.names
    return is_asked and is_infrastructure(use.path, use.written, standard=use.is_standard)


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
        places = code.places.get(name, ()) if component else None
        if code.has_module("hides interfaces", _hides_interfaces, places):
            yield Unchecked(Message("{name} is in a language whose interfaces specloom cannot see", name=name))
        elif (place := _bare_component(component, code) if component else _bare_type(name, code)) is NOT_YET:
            yield NOT_YET
        elif isinstance(place, Span):
            message = f"{name} is meant to be mocked, but has no interface or abstract type"
            related = [Related(place, f"In {name}")]
            yield report(
                statement.span, message, f"Declare an interface for {name}", statement, (name, ""), related=related
            )


def _hides_interfaces(module: Module) -> bool:
    return bool(module.unread) or module.path.endswith(_WITHOUT_INTERFACES)


def _bare_type(name: str, code: CodeMap) -> Span | Unchecked | None:
    """Where it is defined, if nothing of that name is abstract."""
    if (symbols := code.symbols_named(name)) is None:
        return NOT_YET
    return symbols[0].span if symbols and not any(symbol.abstract for symbol in symbols) else None


def _bare_component(component: Component, code: CodeMap) -> Span | Unchecked | None:
    """Its first definition, if it neither declares an abstract type nor names one."""
    modules, places = code.within(component.name), code.places.get(component.name, ())
    if not modules or (own := code.gathered("abstract types", _abstract_names, places)):
        return None
    # A port is often declared by the side that uses it.
    if own is None or (ports := code.gathered("abstract types", _abstract_names)) is None:
        return NOT_YET
    is_named = not ports.isdisjoint(text for text, _ in component.symbols) or code.has_module(
        ("imports one of", ports), lambda module: not ports.isdisjoint(module.imported_names), places
    )
    if is_named is not False:
        return None if is_named else NOT_YET
    return next((symbol.span for module in modules for symbol in module.symbols), Span.point(modules[0].path))


def _abstract_names(module: Module) -> Iterator[str]:
    return (symbol.name for symbol in module.symbols if symbol.abstract)


@rule("missing-integration-tests", Pass.ARCHITECTURE, WARNING, basis=Basis.APPROXIMATE, when=is_held)
def missing_integration_tests(architecture: Architecture, code: CodeMap) -> Results:
    """The architecture spec asks for contract or integration tests of something that no test, mock or fixture mentions.

    ## Why it matters
    A change on the other side is then first noticed in production.

    ## Fix
    Add the tests, or drop the requirement.
    """
    for _, name, statement in claims_of(architecture, Quality.INTEGRATION_TESTED):
        if (is_mentioned := is_tested(name, architecture, code)) is None:
            yield NOT_YET
        elif not is_mentioned:
            message = f"{name} needs contract or integration tests, but no test, mock or fixture mentions it"
            yield report(statement.span, message, f"Add tests for {name}", statement, (name, ""))
