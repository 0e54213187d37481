"""What the rules on code need of one source file, packed so that a large project's worth stays small."""

import marshal
import zlib
from collections.abc import Iterable
from dataclasses import fields
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from specloom.boundaries.remarks import debts, disabled_code
from specloom.code.facts import Definition, Import, Place, Snippet, SourceFile
from specloom.code.read import parse
from specloom.code.resolvers.layout import Declared
from specloom.text import Message, Source

_PLAIN_FORMAT = 2  # Later ones share equal objects, so that equal values may give other bytes.
_import_fields = attrgetter(*(each.name for each in fields(Import)))
_definition_fields = attrgetter(*(each.name for each in fields(Definition)))


class Digest(NamedTuple):
    packed_imports: bytes
    packed_definitions: bytes
    defined_names: str  # Each between two line breaks.
    mentions: str
    declares: Declared
    debts: tuple[Snippet, ...]
    disabled_code: tuple[Snippet, ...]
    lines: int
    generated: bool
    unread: str

    def imports(self) -> tuple[Import, ...]:
        return tuple(Import(module, Place(*place), *more) for module, place, *more in _unpacked(self.packed_imports))

    def one_import(self, index: int) -> Import:
        module, place, *more = _unpacked(self.packed_imports)[index]
        return Import(module, Place(*place), *more)

    def definitions(self) -> tuple[Definition, ...]:
        rows = _unpacked(self.packed_definitions)
        return tuple(Definition(name, kind, Place(*place), *more) for name, kind, place, *more in rows)

    def defines(self, name: str) -> bool:
        return f"\n{name}\n" in self.defined_names

    def for_resolvers(self) -> SourceFile:
        return SourceFile(self.imports(), declares=self.declares, mentions=frozenset(self.mentions.split()))


def digest(source: Source) -> Digest:
    return _of(parse(source))


def _of(file: SourceFile) -> Digest:
    return Digest(
        _packed((module, tuple(place), *more) for module, place, *more in map(_import_fields, file.imports)),
        _packed((name, kind, tuple(at), *more) for name, kind, at, *more in map(_definition_fields, file.definitions)),
        "\n".join(["", *(each.name for each in file.definitions), ""]),
        " ".join(sorted(file.mentions)),
        file.declares,
        tuple(debts(file.comments)),
        tuple(disabled_code(file.comments)),
        file.lines,
        file.generated,
        file.unread,
    )


def _packed(rows: Iterable[tuple[Any, ...]]) -> bytes:
    return zlib.compress(marshal.dumps(list(rows), _PLAIN_FORMAT), 1)


@lru_cache(maxsize=1)  # A file's imports are asked for one after another.
def _unpacked(data: bytes) -> Any:
    return marshal.loads(zlib.decompress(data))


OF_UNREADABLE = _of(SourceFile(unread=Message("it could not be read")))
