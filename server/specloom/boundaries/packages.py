"""Matches the names in a document with the packages that the code imports."""

from specloom.boundaries.uses import Use
from specloom.code.packages import name_parts, provides
from specloom.code.products import DATABASES, is_web_framework, product_of, products_in
from specloom.text import regex

KINDS = DATABASE, _HTTP = "database", "http"  # They mean packages even where a folder has their name.
_FULL_NAME = regex(r"[a-z@]\S*[/-]\S+")  # `aws-lambda` is one package, and not all that AWS has.
_MAJOR_VERSION = regex(r"/v\d+$")  # Go puts it last in a module's path.


def names_package(name: str, use: Use) -> bool:
    """Whether a name in the document means the package that is imported, or a service that it is a client of."""
    if use.target is not None:
        return False
    package = "" if use.is_standard else _MAJOR_VERSION.sub("", use.path)
    words = name_parts(package)
    is_word = bool(words) and name_parts(name) in (words[-1:], name_parts(package.rpartition("/")[2]))
    product = product_of(use.path, use.written)
    is_of_kind = (name == DATABASE and product in DATABASES) or (name == _HTTP and is_web_framework(use.path))
    is_client = not _FULL_NAME.fullmatch(name) and product in products_in(name)
    return spells_package(name, use) or is_word or is_of_kind or is_client


def spells_package(name: str, use: Use) -> bool:
    modules = (use.written.removeprefix("node:"), use.path, *(f"{use.written}.{member}" for member in use.names))
    return use.target is None and any(provides(name.removesuffix("/*"), module) for module in modules)
