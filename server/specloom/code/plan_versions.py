"""Holds the versions that a design states against those that the project declares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from specloom.code.build_files import manifests
from specloom.code.declared_versions import Declared, declared_versions, locked_versions
from specloom.code.version_ranges import Range, Version, ranges_of, series
from specloom.model import Bundle, Project, Role
from specloom.read.planned_changes import is_planned
from specloom.read.technologies import StatedVersion, name_key, stated_versions
from specloom.text import Span, paths, regex

_BY_MINOR = frozenset({"python", "go", "rust", "dart", "php"})  # Their second number is what people choose.
# Such a name means a server or a standard, and its client library has numbers of its own.
_NO_LIBRARY = regex(
    r"postgres(?:ql)?|pg|mysql|mariadb|sqlite3?|mssql|mongo(?:db)?|redis|valkey|neo4j|(?:elastic|open|meili)search"
    r"|kafka|nats|mqtt|amqp|docker|kubernetes|vault|consul|etcd|minio|clickhouse|influxdb|pgvector|supabase|ollama|temporal"
    r"|oauth2?|openapi|swagger|graphql|jsonschema|jsonrpc|https?|tls|uuid|yaml|toml|semver|mcp|api|sdk|protobuf|ffmpeg"
)
# Nobody designs for a version of these.
_TOOL = regex(r"pytest\w*|jest|vitest|mocha|[xn]unit|junit|playwright\w*|cypress|eslint|prettier|ruff|mypy|black")
_LOCKS = {
    "package.json": ("package-lock.json",),
    "pyproject.toml": ("uv.lock", "poetry.lock", "pdm.lock"),
    "Cargo.toml": ("Cargo.lock",),
}
_SEARCHED = 12  # Past these, manifests are read only to confirm a difference, so that a keystroke stays cheap.


class InUse(NamedTuple):
    span: Span
    constraint: str
    version: Version  # The lowest that it allows.


class Difference(NamedTuple):
    stated: StatedVersion
    in_use: Sequence[InUse]


@dataclass(frozen=True)
class VersionDifferences:
    found: Sequence[Difference]


class Manifests:
    """Reads each file when it is first needed."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._read: dict[str, dict[str, list[Declared]]] = {}

    @cached_property
    def files(self) -> list[str]:
        return manifests(self.project)

    def of(self, path: str) -> dict[str, list[Declared]]:
        if path not in self._read:
            self._read[path] = self.project.derived(path, declared_versions) or {}
        return self._read[path]

    def declaring(self, key: str) -> Iterator[Declared]:
        is_known = False
        for index, path in enumerate(self.files):
            if index >= _SEARCHED and not is_known:
                return
            for declared in self.of(path).get(key, ()):
                is_known = True
                yield declared


def add_version_differences(bundle: Bundle, known: Manifests) -> None:
    designs = (each.outline for each in bundle.documents if each.role is Role.DESIGN and each.is_written)
    found = []
    for stated in (each for outline in designs for each in outline.derive(stated_versions)):
        in_use = _differing(stated, known)
        if in_use and not is_planned(bundle, stated.name, stated.numbers[0]):
            found.append(Difference(stated, in_use))
    bundle.add_fact(VersionDifferences(found))


@lru_cache(maxsize=512)
def _claim(stated: StatedVersion) -> tuple[str, Range] | None:
    key = name_key(stated.name)
    numbers = stated.numbers[: 2 if key in _BY_MINOR else 1]
    if key == "java" and numbers == (1,):  # Java 1.8 is Java 8.
        numbers = stated.numbers[1:2] or numbers
    if _NO_LIBRARY.fullmatch(key) or _TOOL.fullmatch(key):
        return None
    return key, Range(numbers) if stated.is_floor else series(numbers)


def _differing(stated: StatedVersion, known: Manifests) -> list[InUse]:
    """Nothing if any manifest agrees: the design may be speaking of that part of the project."""
    if not (claim := _claim(stated)):
        return []
    key, claimed = claim
    differing: list[tuple[Declared, InUse | None]] = []
    for declared in known.declaring(key):
        allowed = [each for each in ranges_of(declared.constraint) if each.meets(claimed)]
        locked = None
        if allowed and not (allowed[0].is_open and (locked := _locked_apart(declared, claimed, known.project))):
            return []
        differing.append((declared, locked))
    return [
        locked or InUse(each.span, each.constraint, ranges_of(each.constraint)[0].low) for each, locked in differing
    ]


def _locked_apart(declared: Declared, claimed: Range, project: Project) -> InUse | None:
    """Where a manifest sets no upper bound, its lock file says what is in use."""
    folder, key = paths.parent(declared.source.path), name_key(declared.name)
    if claimed.is_open or key in _BY_MINOR or key == "node":
        return None
    for name in _LOCKS.get(paths.name(declared.source.path), ()):
        locked = (project.derived(path := f"{folder}/{name}", locked_versions) or {}).get(key)
        if locked and not any(ranges_of(version)[0].meets(claimed) for version, _ in locked):
            version, line = locked[0]
            return InUse(Span.point(path, line), version, ranges_of(version)[0].low)
    return None
