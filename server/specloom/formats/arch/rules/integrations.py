"""The services and packages that the code uses."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice

from specloom.boundaries.breaches import forbidden_spans
from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.facts import Architecture, Integration, Topic
from specloom.boundaries.packages import names_package
from specloom.boundaries.reporting import OBSERVATION, WARNING, is_held, record_row, report
from specloom.boundaries.uses import Use
from specloom.code.packages import name_parts, provides
from specloom.code.products import HTTP, SQL, is_development_tool, product_of, products_in
from specloom.model import Basis, Bundle, Pass, Related, Report
from specloom.rules.registry import rule
from specloom.text import listing, regex

_SHOWN_IMPORTS = 6
_LIBRARY = regex(r"librar|framework|package|crate|bibliotec|pacote|paquete", re.IGNORECASE)
_VAGUE_WORDS = frozenset(
    {"api", "sdk", "service", "client", "core", "com", "org", "github", "io", "go", "py", "python", "js"}
)


@rule("undocumented-integration", Pass.ARCHITECTURE, WARNING, basis=Basis.APPROXIMATE, when=is_held)
def undocumented_integration(architecture: Architecture, code: CodeMap, bundle: Bundle) -> Iterator[Report]:
    """The code uses a service or package that the architecture spec does not list among its integrations.

    A client of a known service is a warning. Any other package is an observation, unless the table lists libraries too.
    The standard library and development tools are left out.

    ## Why it matters
    Each service is something to run, secure and pay for, and the spec is where people look for them.

    ## Fix
    Remove the dependency, or let the fix add a row for it.
    """
    if Topic.INTEGRATIONS not in architecture.sections:
        return
    integrations = architecture.integrations
    forbidden = forbidden_spans(architecture, code)
    lists_libraries = any(_LIBRARY.search(each.type) for each in integrations)
    statement = integrations[-1].statement._replace(text="") if integrations else None
    rows = tuple((each.name, each.type, each.statement.text) for each in integrations)
    known = rows, code.development

    def unlisted(use: Use) -> str | None:
        is_asked = use.is_third_party and use.source.component
        return use.path if is_asked and not _is_known(use.path, use.written, *known) else None

    for package, found in code.uses_by(("unlisted", known), unlisted).items():
        if not (uses := list(islice((use for use in found if use.span not in forbidden), _SHOWN_IMPORTS))):
            continue
        product = product_of(package, uses[0].written)
        name = (
            package
            if product in (None, HTTP, SQL) or name_parts(product) == name_parts(package)
            else f"{package} ({product})"
        )
        title = f"Add {package} to the integrations table"
        yield report(
            uses[0].span,
            f"{uses[0].source.component} uses {name}, which is not among the spec's integrations",
            f"{title}, or remove the dependency",
            statement,
            (uses[0].source.component or "", name),
            severity=None if product or lists_libraries else OBSERVATION,
            related=[Related(use.span, f"Also imports {package}") for use in uses[1:]],
            fixes=partial(record_row, bundle, architecture, statement.span.line, title, f"`{package}`")
            if statement
            else (),
        )


@lru_cache(maxsize=4096)
def _is_known(package: str, written: str, rows: tuple[tuple[str, str, str], ...], development: frozenset[str]) -> bool:
    product = product_of(package, written)
    is_development = is_development_tool(package) or any(provides(name, package) for name in development)
    return (is_development and not product) or any(_covers(*row, package, product) for row in rows)


def _covers(name: str, kind: str, row: str, package: str, product: str | None) -> bool:
    if product in products_in(row if product not in (HTTP, SQL) else f"{name} {kind}"):
        return True
    words = re.findall(r"[\w@][\w@./:-]*", f"{name} {' '.join(re.findall('`.*?`', row))}")
    own = set(name_parts(package)) - _VAGUE_WORDS
    return any(provides(word, package) for word in words) or not own.isdisjoint(name_parts(name))


@rule("adapter-bypass", Pass.ARCHITECTURE, WARNING, basis=Basis.APPROXIMATE, when=is_held)
def adapter_bypass(architecture: Architecture, code: CodeMap) -> Iterator[Report]:
    """A service's SDK is imported outside the component that the architecture spec makes its adapter.

    ## Why it matters
    The service can be replaced or faked only while one component knows of it.

    ## Fix
    Go through the adapter, or name this component as an adapter of the service too.
    """
    integrations = architecture.integrations
    if not any(each.adapters for each in integrations):
        return

    def bypassed(use: Use) -> list[Integration]:
        # One SDK can serve several integrations, as boto3 does, and an HTTP client serves any.
        is_asked = use.is_third_party and use.source.component
        served = [each for each in integrations if _is_sdk_of(each, use)] if is_asked else []
        return served if all(each.adapters and use.source.names.isdisjoint(each.adapters) for each in served) else []

    forbidden = forbidden_spans(architecture, code)
    question = "bypasses", tuple((each.name, each.adapters) for each in integrations)
    for use in code.uses_where(question, lambda use: bool(bypassed(use))):
        if use.span not in forbidden and (served := bypassed(use)):
            adapters = listing(served[0].adapters, "or")
            message = f"{use.source.component} imports {use.path} directly, but the spec puts it behind {adapters}"
            yield report(use.span, message, f"Go through {adapters}", served[0].statement, (use.path, adapters))


def _is_sdk_of(integration: Integration, use: Use) -> bool:
    return product_of(use.path, use.written) != HTTP and names_package(integration.name.replace("`", ""), use)
