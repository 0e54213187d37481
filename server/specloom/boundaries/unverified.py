"""What could not be checked, so that it is never taken for clean."""

import sys
from collections import Counter
from collections.abc import Iterator

from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.facts import Architecture, Statement, Unverified
from specloom.boundaries.packages import names_package
from specloom.boundaries.reporting import shown
from specloom.code.packages import provides
from specloom.code.products import product_of, products_in
from specloom.text import Message, count


def unverified(architecture: Architecture, code: CodeMap) -> list[Unverified]:
    """The sentences that were not understood, and those that name something which is nowhere in the code."""
    found: dict[Statement, bool] = dict(architecture.unverified)
    for prohibition in architecture.prohibitions:
        if not all(_means_something(name, code) for name in prohibition.doubtful):
            found.setdefault(prohibition.statement, bool(code.modules))
    return sorted(Unverified(*entry) for entry in found.items())


def _means_something(name: str, code: CodeMap) -> bool:
    return bool(
        code.places.get(name)
        or products_in(name)
        or product_of(name)
        or name in sys.stdlib_module_names
        or any(provides(package, name) for package in code.packages)
        or any(names_package(name, use) for use in code.package_uses)
    )


def import_gaps(code: CodeMap) -> Iterator[str]:
    """Why some imports of the components are unknown."""
    modules = [module for module in code.with_gaps if module.spot.names]
    for reason, number in Counter(module.unread for module in modules if module.unread).items():
        first = next(module.path for module in modules if module.unread == reason)
        path, template = shown(first, code) + ", …" * (number > 1), "the imports of {files} ({path}): {reason}"
        yield Message(template, files=count(number, "file"), number=number, path=path, reason=reason)
    if lost := [remark for module in modules for remark in module.unresolved]:
        where = f"{shown(lost[0].span.path, code)}:{lost[0].span.line + 1}"
        template = "{imports} could not be resolved, such as {name} in {place}"
        yield Message(template, imports=count(len(lost), "import"), number=len(lost), name=lost[0].value, place=where)
