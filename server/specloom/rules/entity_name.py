from collections.abc import Iterator
from functools import lru_cache

from specloom.markdown import Outline
from specloom.model import Basis, Bundle, Fix, Pass, Related, Report, Severity
from specloom.read.entities import Definitions, Entity, EntityField, Origin, definitions_of, entity_key
from specloom.read.entities.shapes import words_of
from specloom.rules.registry import rule
from specloom.rules.stages import is_unbuilt
from specloom.text import Edit, paths

_FEWEST_OTHERS = 2  # Key entities that show the habit of keeping their names.


@rule("renamed-entity", Pass.INCONSISTENCY, Severity.LOW, basis=Basis.APPROXIMATE, when=is_unbuilt, lapses=True)
def renamed_entity(bundle: Bundle) -> Iterator[Report]:
    """A key entity is in no other document, and the design has its words in the name of another entity or a field.

    It applies where the name is written as code is, such as `ShelfDefault`, and the design defines every other key
    entity under its own name. A key entity that the design merely lacks is no finding, as many are only concepts.

    ## Why it matters
    The spec promises a type that nobody will build, and a search for its name finds nothing.

    ## Fix
    Use the design's name in the spec, or say there that it is a field.
    """
    if not (found := _renamed(definitions_of(bundle))):
        return
    key, holder, field = found
    others = (each.outline for each in bundle.documents if each.path != key.span.path)
    if any(entity_key(key.name) in outline.derive(_lower_case) for outline in others):
        return
    other = f"the field {holder.name}.{field.name}" if field else holder.name
    yield Report(
        key.span,
        f"Key entity {key.name} is in no other document, and {paths.name(holder.span.path)} has {other} instead",
        f"Describe it as a field of {holder.name}, or add it to the design" if field else f"Call it {holder.name}",
        () if field else [Fix.of(f"Rename it to {holder.name}", Edit(key.span, holder.name))],
        [Related((field or holder).span, "It seems to be this")],
    )


@lru_cache(maxsize=8)
def _renamed(files: tuple[Definitions, ...]) -> tuple[Entity, Entity, EntityField | None] | None:
    entities = [entity for each in files for entity in each.entities if entity.is_named]
    keys = [each for each in entities if each.origin is Origin.KEY_ENTITY]
    designed = [each for each in entities if keys and each.span.path != keys[0].span.path]
    defined = {entity_key(each.name) for each in designed}
    lacking = [each for each in keys if entity_key(each.name) not in defined]
    if len(lacking) != 1 or len(keys) <= _FEWEST_OTHERS:
        return None
    key, words = lacking[0], set(words_of(lacking[0].name))
    if len(words) < 2 or not key.name.isidentifier():
        return None
    taken = {entity_key(each.name) for each in keys}
    places: list[tuple[Entity, EntityField | None]] = [(e, None) for e in designed if entity_key(e.name) not in taken]
    places += [(entity, field) for entity in designed for field in entity.fields]
    for entity, field in places:
        if words <= (theirs := set(words_of((field or entity).name))) and len(theirs - words) <= 1:
            return key, entity, field
    return None


def _lower_case(outline: Outline) -> str:
    return outline.source.text.lower().replace("_", "").replace(" ", "")
