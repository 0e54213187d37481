"""An entity as one place defines it, and the key under which its spellings are one name."""

from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from specloom.text import Span, regex

SUMMARY_WIDTH = 160
_NO_LETTER = regex(r"[\W_]+")
_WORD = regex(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_PLURAL = regex(r"(?:(?<=ss)|(?<=x)|(?<=ch)|(?<=sh)|(?<=tus))es$|(?<=...)(?<![sui])s$")


class Origin(Enum):
    KEY_ENTITY = "key entity"
    SECTION = "section"  # A heading or a label, with a table or a list below it.
    CODE = "code"
    SCHEMA = "schema"


class Stated(NamedTuple):
    """What is said of a field. Each part is as written, and empty where nothing is said."""

    type: str = ""
    default: str = ""  # Only a literal: a number, a boolean or quoted text.
    values: tuple[str, ...] = ()
    is_closed: bool = False  # The words leave no doubt that `values` are all the values.
    longest: str = ""
    least: str = ""
    most: str = ""
    required: bool | None = None


@dataclass(frozen=True, eq=False, slots=True)
class EntityField:
    name: str
    span: Span
    summary: str
    stated: Stated = field(default_factory=Stated)
    default_span: Span | None = None


@dataclass(frozen=True, eq=False, slots=True)
class Entity:
    name: str
    span: Span
    summary: str
    origin: Origin
    fields: tuple[EntityField, ...] = ()
    values: tuple[str, ...] = ()  # Of an enumeration.
    is_named: bool = True  # False for a group such as "Query parameters", whose name means nothing elsewhere.
    is_one_version: bool = False  # It is shown as it was before, or as a change, so it is meant to differ.


@dataclass(frozen=True, eq=False)
class Definitions:
    """Those of one version of one file. It is the same object until the file changes, so it can key a cache."""

    entities: tuple[Entity, ...] = ()
    columns: tuple[EntityField, ...] = ()  # Declared in a sentence, with no table: `shelf_id VARCHAR(8)`.
    fault: str = ""  # Why the file could not be read.


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Equal for `userId`, `user_id` and `User ID`."""
    return _NO_LETTER.sub("", name).casefold()


@lru_cache(maxsize=4096)
def entity_key(name: str) -> str:
    """As `name_key`, and equal for an entity and its table: `LoanEntry` and `loan_entries`."""
    key = name_key(name)
    return key[:-3] + "y" if key.endswith("ies") else _PLURAL.sub("", key)


def is_timestamp(name: str) -> bool:
    return not {"at", "utc", "time", "timestamp", "date"}.isdisjoint(words_of(name))


def words_of(name: str) -> list[str]:
    return [entity_key(word) for word in _WORD.findall(name)]
