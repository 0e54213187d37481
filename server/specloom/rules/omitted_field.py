import re
from functools import lru_cache

from specloom.markdown import Outline
from specloom.model import Basis, Bundle, Fix, Pass, Related, Report, Role, Severity
from specloom.read.entities import Definitions, Entity, EntityField, Origin, definitions_of, entity_key, name_key
from specloom.read.entities.name_lists import FEWEST_NAMES, NameList, name_lists
from specloom.read.entities.shapes import is_timestamp, words_of
from specloom.rules.fields import unread
from specloom.rules.registry import Results, rule
from specloom.rules.stages import is_unfinished
from specloom.text import Edit, listing, paths, regex

_MOST_OMITTED = 2
_LISTED_FOR_EACH = 4  # With fewer listed for each that is not, the task gives a selection.
_NOT_WRITTEN = regex(r"comput|derived|navigation|virtual|auto|deprecated|removed|future|reserved|existing", re.I)
_DEFERS = regex(r"data-model|contracts/|design\.md|\ball (?:the )?(?:fields|properties)")


@rule("omitted-field", Pass.COVERAGE, Severity.MEDIUM, basis=Basis.APPROXIMATE, when=is_unfinished, lapses=True)
def omitted_field(bundle: Bundle) -> Results:
    """An open task spells out the fields of an entity or a contract, and leaves out one that no task names.

    The task must list four at least, and nothing else. Keys, relations, timestamps, and optional and computed fields
    may be left out, and so may any field where a task points to the data model or the contract.

    ## Why it matters
    A list that looks whole is built as it stands, and nobody goes back to the definition.

    ## Fix
    Add the field to the task, or remove it from the definition.
    """
    if not (document := bundle.document(Role.TASKS)):
        return
    files = definitions_of(bundle)
    yield from unread(files)
    shapes = _shapes_in(files)
    for listed in document.outline.scan(name_lists) if shapes.entities else ():
        if not (near := shapes.nearly(listed.keys)):
            continue
        task = next((each for each in bundle.tasks if listed.span.line in each.lines), None)
        if not task or not task.is_remaining or task.item.span.path != document.path or _DEFERS.search(task.item.text):
            continue
        for entity, fields in near:
            is_meant = entity_key(entity.name) in _run_together(task.item.text) if entity.is_named else listed.is_code
            omitted = [each for each in fields if name_key(each.name) not in document.outline.derive(_all_names)]
            if is_meant and omitted and not _is_left_to_the_model(entity, bundle):
                yield _report(task.item.label, listed, entity, omitted)
                break


class _Shapes:
    def __init__(self, files: tuple[Definitions, ...]) -> None:
        self.entities = {
            entity: {name_key(each.name): each for each in entity.fields}
            for each in files
            for entity in each.entities
            if len(entity.fields) >= FEWEST_NAMES and entity.origin is not Origin.KEY_ENTITY
        }
        self._records = {entity_key(e.name) for each in files for e in each.entities if _has_id(e)}
        self.nearly = lru_cache(maxsize=512)(self._nearly)

    def _nearly(self, keys: frozenset[str]) -> list[tuple[Entity, list[EntityField]]]:
        """The entities that a list all but covers, with what it omits. Empty if it is the whole of any."""
        found = [
            (entity, [each for key, each in fields.items() if key not in keys and self._needs_naming(each)])
            for entity, fields in self.entities.items()
            if keys <= fields.keys()
        ]
        most = min(_MOST_OMITTED, len(keys) // _LISTED_FOR_EACH)
        return [pair for pair in found if len(pair[1]) <= most] if all(omitted for _, omitted in found) else []

    def _needs_naming(self, field: EntityField) -> bool:
        is_implied = words_of(field.name)[-1:] == ["id"] or field.stated.required is False
        is_relation = entity_key(field.stated.type.rpartition("<")[2]) in self._records
        return not (is_implied or is_relation or is_timestamp(field.name) or _NOT_WRITTEN.search(field.summary))


_shapes_in = lru_cache(maxsize=8)(_Shapes)


def _is_left_to_the_model(entity: Entity, bundle: Bundle) -> bool:
    """Whether another task builds the whole of it."""
    texts = (each.item.text for each in bundle.tasks if entity.is_named and entity.name in each.item.text)
    return any(map(_DEFERS.search, texts))


def _has_id(entity: Entity) -> bool:
    return any(name_key(each.name) == "id" for each in entity.fields)


def _all_names(outline: Outline) -> str:
    return _run_together(outline.source.text)


def _run_together(text: str) -> str:
    return text.lower().replace("_", "").replace("-", "").replace(" ", "").replace(".", "")


def _report(label: str, listed: NameList, entity: Entity, omitted: list[EntityField]) -> Report:
    names, file = listing(each.name for each in omitted), paths.name(entity.span.path)
    added = "".join(f", `{each.name}`" if listed.is_code else f", {each.name}" for each in omitted)
    return Report(
        listed.span,
        f"{label} lists the fields of {entity.name if entity.is_named else file} without {names}, which no task names",
        f"Add {names} to the task, or change {file}",
        [Fix.of(f"Add {names} to the list", Edit(listed.room, added))],
        [Related(each.span, f"{each.name} is defined here") for each in omitted],
        cause=("omitted-field", *(name_key(each.name) for each in omitted)),
    )
