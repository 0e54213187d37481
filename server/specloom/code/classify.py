"""Tells a project's own code from its tests and from code that it did not write."""

import re
from enum import StrEnum
from functools import lru_cache

from specloom.text import regex


class Role(StrEnum):
    PRODUCT = "product"
    TEST = "test"
    VENDORED = "vendored"
    GENERATED = "generated"


_VENDORED_FOLDER = regex(
    r"node_modules|bower_components|_?vendor(?:ed)?|third[_-]?party|site-packages|\.?venv|Pods", re.IGNORECASE
)
_GENERATED_FOLDER = regex(r"dist|obj|_{0,2}generated_{0,2}|__pycache__|\.(?!(?:server|client)$)[^.].*", re.IGNORECASE)
# Deeper down these are ordinary package names, as in a hexagonal `ports/out`.
_BUILD_OUTPUT = frozenset({"build", "out", "target", "coverage", "htmlcov"})
_TEST_FOLDER = regex(
    r"(?i:tests?|__tests__|__mocks__|mocks|testdata|testutils?|e2e|cypress|benches)"
    r"|.+\.(?:\w*Tests?|Specs)|(?:integration|android)Test|testFixtures"
)
_TEST_FILE = regex(
    r"^(?:test_.*|tests?|conftest)\.py$|_test\.\w+$|_spec\.rb$|[.-](?:test|spec|cy|stories)\.\w+$"
    r"|(?:\wTests?|[a-z]IT)\.(?:java|cs|kt|scala|swift|php)$|^tests\.rs$|_tests\.rs$|^mock_.*\.go$|_mock\.go$"
)
_GENERATED_FILE = regex(
    r"(?:\.min|\.bundle|\.pb|\.pb\.gw|_pb2|_pb2_grpc|_pb|[._]gen|[._]generated|\.g|\.designer)\.\w+$", re.IGNORECASE
)
_GENERATED_HEADER = regex(
    r"@generated|<auto-?generated|generated\b.{0,120}\bdo not (?:edit|modify)|do not edit\b.{0,120}\bgenerated"
    r"|this (?:file|code) (?:is|was|has been) (?:auto-?|automatically )generated",
    re.IGNORECASE,
)


def role_of(relative_path: str) -> Role:
    """The role of a file, from its path below the project's root."""
    folder, _, name = relative_path.rpartition("/")
    role = _folder_role(folder)
    if role is not Role.PRODUCT:
        return role
    if _GENERATED_FILE.search(name):
        return Role.GENERATED
    return Role.TEST if _TEST_FILE.search(name) else Role.PRODUCT


def role_in(root: str, path: str) -> Role:
    return role_of(path[len(root) :].lstrip("/"))


@lru_cache(maxsize=4096)
def _folder_role(folder: str) -> Role:
    parts = folder.split("/")
    if any(_VENDORED_FOLDER.fullmatch(part) for part in parts):
        return Role.VENDORED
    if parts[0] in _BUILD_OUTPUT or any(_GENERATED_FOLDER.fullmatch(part) for part in parts):
        return Role.GENERATED
    return Role.TEST if any(_TEST_FOLDER.fullmatch(part) for part in parts) else Role.PRODUCT


def announces_generated(comment: str) -> bool:
    """Whether a comment at the top of a file says that a tool wrote the file."""
    return _GENERATED_HEADER.search(comment[:600]) is not None
