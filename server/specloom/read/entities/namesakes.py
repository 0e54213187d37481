"""Which definitions, in one file or in several, speak of the same field or the same enumeration."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from specloom.read.entities.shapes import Definitions, Entity, EntityField, Origin, entity_key, name_key
from specloom.read.entities.stated import bare_type

_MOST_NAMESAKES = 12  # Each is held against each other.


class Member(NamedTuple):
    entity: Entity
    field: EntityField

    @property
    def label(self) -> str:
        return f"{self.entity.name}.{self.field.name}" if self.entity.is_named else self.field.name


class Namesakes:
    def __init__(self, files: tuple[Definitions, ...]) -> None:
        self.entities = [entity for each in files for entity in each.entities]
        self.members = [Member(entity, field) for entity in self.entities for field in entity.fields]
        self.enumerations: dict[str, list[Entity]] = defaultdict(list)
        self._fields: dict[tuple[str, str], list[Member]] = defaultdict(list)
        self._keys = {entity: {name_key(each.name) for each in entity.fields} for entity in self.entities}
        for entity in self.entities:
            if entity.values and entity.is_named and not entity.is_one_version:
                self.enumerations[entity_key(entity.name)].append(entity)
        for member in self.members:
            entity, field = member
            # An environment variable is one setting, whichever table lists it.
            is_setting = field.name.isupper() and "_" in field.name
            if (entity.is_named or is_setting) and not entity.is_one_version:
                # A spec's "lifecycle state" is the design's `state`.
                name = field.name.split()[-1] if entity.origin is Origin.KEY_ENTITY else field.name
                self._fields["" if is_setting else entity_key(entity.name), name_key(name)].append(member)

    def same_fields(self) -> Iterator[list[Member]]:
        """Each field that is defined more than once, with its definitions in the order of the documents."""
        for (owner, _), members in self._fields.items():
            first = members[0].entity
            others = [each for each in members[1:_MOST_NAMESAKES] if each.entity is not first]
            if others := [each for each in others if not owner or self._is_one_thing(first, each.entity)]:
                yield [members[0], *others]

    def enumeration_of(self, field: EntityField) -> Entity | None:
        """The one that a field's type names, where it has one definition."""
        found = self.enumerations.get(entity_key(bare_type(field.stated.type)), ()) if self.enumerations else ()
        return found[0] if len(found) == 1 else None

    def _is_one_thing(self, one: Entity, other: Entity) -> bool:
        """Two APIs, or two modules, may each have a type of one name."""
        if one.origin is Origin.KEY_ENTITY:
            return True
        if one.origin is other.origin is Origin.SCHEMA:
            return False
        ours, theirs = self._keys[one], self._keys[other]
        return 2 * len(ours & theirs) >= min(len(ours), len(theirs))


namesakes_in = lru_cache(maxsize=8)(Namesakes)
