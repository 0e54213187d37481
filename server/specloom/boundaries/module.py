"""One source file as the rules see it. All but its digest and its links is worked out when asked for."""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from specloom.boundaries.digest import Digest
from specloom.boundaries.placement import INDEX_FILE
from specloom.boundaries.uses import Spot, Symbol, Use, tells_types
from specloom.code.dependencies import Resolvers
from specloom.code.facts import Import, Origin
from specloom.markdown import Field
from specloom.text import Span, paths


class Links(NamedTuple):
    """Each thing that a file's imports lead to, in columns, which take less room than rows."""

    statements: tuple[int, ...]
    origins: tuple[Origin, ...]
    targets: tuple[str, ...]

    @classmethod
    def of(cls, path: str, digest: Digest, resolvers: Resolvers) -> "Links":
        file = digest.for_resolvers()
        found = resolvers.dependencies(path, file)
        numbers = {id(statement): number for number, statement in enumerate(file.imports)}
        return cls(
            tuple(numbers[id(each.statement)] for each in found),
            tuple(each.origin for each in found),
            tuple(sys.intern(each.target) for each in found),
        )


@dataclass(frozen=True, eq=False, slots=True)
class Module:
    path: str
    digest: Digest
    links: Links
    spot_of: Callable[[str], Spot]  # By the document as it is now.

    @property
    def spot(self) -> Spot:
        return self.spot_of(self.path)

    @property
    def lines(self) -> int:
        return self.digest.lines

    @property
    def unread(self) -> str:
        """Why its imports are unknown, if they are."""
        return self.digest.unread

    @property
    def uses(self) -> list[Use]:
        return [use for use in self.linked() if use and (use.crossed or leaves(use.source, use.target))]

    def linked(self) -> Iterator[Use | None]:
        """One for each link, also within a component; None where it leads nowhere."""
        imports, source = self.digest.imports(), self.spot
        return (self._use(link, imports[number], source) for link, number in enumerate(self.links.statements))

    def use(self, link: int) -> Use:
        use = self._use(link, self.digest.one_import(self.links.statements[link]), self.spot)
        assert use
        return use

    @property
    def symbols(self) -> list[Symbol]:
        definitions = self.digest.definitions()
        return [Symbol(d.name, d.kind, Span(self.path, *d.place), d.exported, d.abstract) for d in definitions]

    def named(self, name: str) -> list[Symbol]:
        return [symbol for symbol in self.symbols if symbol.name == name] if self.digest.defines(name) else []

    @property
    def imported_names(self) -> set[str]:
        return {name for each in self.digest.imports() for name in (*each.names, re.split("[.:]", each.module)[-1])}

    @property
    def debts(self) -> list[Field]:
        """TODO, FIXME and HACK comments."""
        return [Field(Span(self.path, *each.place), each.text) for each in self.digest.debts]

    @property
    def disabled_code(self) -> list[Field]:
        return [Field(Span(self.path, *each.place), each.text) for each in self.digest.disabled_code]

    @property
    def has_gaps(self) -> bool:
        return bool(self.unread) or Origin.UNRESOLVED in self.links.origins

    @property
    def unresolved(self) -> list[Field]:
        """Imports that lead nowhere that we can find."""
        numbers, origins, _ = self.links
        lost = (self.digest.one_import(n) for n, to in zip(numbers, origins, strict=True) if to is Origin.UNRESOLVED)
        return [Field(Span(self.path, *statement.place), statement.module) for statement in lost]

    def _use(self, link: int, statement: Import, source: Spot) -> Use | None:
        origin, path = self.links.origins[link], self.links.targets[link]
        if origin is Origin.UNRESOLVED:
            return None
        target = self.spot_of(path) if origin is Origin.PROJECT else None
        return Use(
            Span(self.path, *statement.place),
            statement.module,
            source,
            target,
            path,
            statement.names,
            origin is Origin.STANDARD,
            statement.type_only or not tells_types(self.path),
            bool(target and INDEX_FILE.fullmatch(paths.name(path)) and paths.is_within(self.path, paths.parent(path))),
            ".config." in paths.name(self.path),
            source.crossed(target) if target and source.parts else frozenset(),
        )


def leaves(source: Spot, target: Spot | None) -> bool:
    return target is None or source.names != target.names
