"""Matches the names in a document with the packages that the code imports."""

from specloom.boundaries.code_map import Use
from specloom.code.packages import name_parts, provides
from specloom.code.products import product_of, products_in


def names_package(name: str, use: Use) -> bool:
    """Whether a name in the document means the package that is imported, or a service that it is a client of."""
    if use.target is not None:
        return False
    is_last_word = not use.is_standard and name_parts(name) == name_parts(use.path)[-1:]
    return spells_package(name, use) or is_last_word or product_of(use.path, use.written) in products_in(name)


def spells_package(name: str, use: Use) -> bool:
    modules = (use.written.removeprefix("node:"), use.path, *(f"{use.written}.{member}" for member in use.names))
    return use.target is None and any(provides(name, module) for module in modules)
