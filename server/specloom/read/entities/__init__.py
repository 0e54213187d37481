"""The entities and fields that a bundle's documents and contracts define."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from specloom.markdown import Outline
from specloom.model import Bundle, Document, Project, Role
from specloom.read.documents import schema_files
from specloom.read.entities.in_code import code_entities
from specloom.read.entities.in_prose import key_entities, lone_columns, section_entities
from specloom.read.entities.shapes import Definitions, Entity, EntityField, Origin, entity_key, name_key
from specloom.text import Source, UnreadableError, paths

__all__ = [
    "Definitions", "Entity", "EntityField", "Origin", "add_schemas", "definitions_of", "entities_of", "entity_key",
    "name_key",
]  # fmt: skip

_NO_DEFINITIONS = ("research.md", "quickstart.md")  # They hold rejected options and samples.


@dataclass(frozen=True)
class Schemas:
    """The YAML and JSON files under `contracts/`. They are parsed only when someone asks for their entities."""

    sources: tuple[Source, ...]
    unreadable: tuple[Definitions, ...]


def entities_of(bundle: Bundle) -> Sequence[Entity]:
    """Each definition, in the order of the documents. One entity often has several."""
    return [entity for each in definitions_of(bundle) for entity in each.entities if entity.is_named]


def definitions_of(bundle: Bundle) -> tuple[Definitions, ...]:
    """By file, and with the groups of fields that have no name of their own."""
    found = [each.outline.derive(_in_document) for each in bundle.documents if _may_define(each)]
    schemas = bundle.fact(Schemas)
    return (*found, *map(_in_schema, schemas.sources), *schemas.unreadable) if schemas else tuple(found)


def add_schemas(bundle: Bundle, project: Project) -> None:
    sources, unreadable = [], []
    for path in schema_files(bundle.path, project):
        try:
            sources.append(project.source(path))
        except UnreadableError as error:
            unreadable.append(_unreadable(path, error.cause))
    bundle.add_fact(Schemas(tuple(filter(None, sources)), tuple(unreadable)))


def _may_define(document: Document) -> bool:
    is_left_out = document.role is Role.TASKS or document.is_about_bundle or document.is_blank_template
    return not is_left_out and document.name.lower() not in _NO_DEFINITIONS


def _in_document(outline: Outline) -> Definitions:
    found = [*key_entities(outline), *section_entities(outline), *code_entities(outline)]
    return Definitions(tuple(sorted(found, key=lambda entity: entity.span)), tuple(outline.scan(lone_columns)))


@lru_cache(maxsize=64)
def _in_schema(source: Source) -> Definitions:
    if not any(word in source.text for word in ("properties", "parameters", "enum")):
        return Definitions()
    from specloom.read.entities.in_schema import schema_entities

    try:
        return Definitions(tuple(schema_entities(source)))
    except UnreadableError as error:
        return _unreadable(source.path, error.cause)


@lru_cache(maxsize=64)
def _unreadable(path: str, cause: str) -> Definitions:
    return Definitions(fault=f"{paths.name(path)} {cause}")
