"""Entities in OpenAPI and JSON Schema files."""

from collections.abc import Iterator

import yaml

from specloom.read.entities.shapes import SUMMARY_WIDTH, Entity, EntityField, Origin, Stated
from specloom.text import Source, Span, shorten
from specloom.text.safe_yaml import child, compose_yaml, scalar

_NAMING = ("schemas", "definitions", "$defs", "defs")
_SAMPLES = ("example", "examples", "default", "enum")


def schema_entities(source: Source) -> list[Entity]:
    """Raises UnreadableError, also for an alias, with which a small file could hold endless fields."""
    is_json = source.path.lower().endswith(".json")  # JSON may be indented with tabs, and YAML may not.
    root = compose_yaml(source.text.replace("\t", " ") if is_json else source.text)
    title = child(root, "title")
    return list(_Walk(source).entities(root, title if scalar(title) else None, is_named=True)) if root else []


class _Walk:
    def __init__(self, source: Source) -> None:
        self._source = source

    def entities(self, node: yaml.Node, key: yaml.Node | None, *, is_named: bool, under: str = "") -> Iterator[Entity]:
        if isinstance(node, yaml.ScalarNode):
            return
        if under != "properties" and (entity := self._entity(node, key, is_named=is_named)):
            yield entity
        for each in _items(node):
            yield from self.entities(each, key, is_named=is_named and under == "allOf")
        for name, value in _pairs(node):
            if under == "properties":
                yield from self.entities(value, name, is_named=False)
            elif name.value == "allOf":
                yield from self.entities(value, key, is_named=is_named, under="allOf")
            elif name.value not in _SAMPLES:
                yield from self.entities(value, name, is_named=under in _NAMING, under=name.value)

    def _entity(self, node: yaml.Node, key: yaml.Node | None, *, is_named: bool) -> Entity | None:
        required = {scalar(each) for each in _items(child(node, "required"))}
        fields = [self._field(name, value, name.value in required) for name, value in _pairs(child(node, "properties"))]
        for parameter in _items(child(node, "parameters")):
            if (name := child(parameter, "name")) and scalar(name):
                is_required = scalar(child(parameter, "required")) == "true"
                fields.append(self._field(name, child(parameter, "schema") or parameter, is_required))
        values = _values(node) if is_named else ()
        if not (fields or values):
            return None
        summary = scalar(child(node, "description")) or ", ".join(values or [each.name for each in fields])
        span = self._span(key) if key else Span.point(self._source.path)
        name_text, summary = scalar(key) or "schema", shorten(summary, SUMMARY_WIDTH)
        return Entity(name_text, span, summary, Origin.SCHEMA, tuple(fields), values, is_named and key is not None)

    def _field(self, name: yaml.Node, schema: yaml.Node, is_required: bool) -> EntityField:
        def said(key: str) -> str:
            return scalar(child(schema, key)) or ""

        values, default = _values(schema), child(schema, "default")
        written_type = said("type") or said("$ref").rpartition("/")[2]
        limits = said("maxLength"), said("minimum"), said("maximum")
        stated = Stated(written_type, said("default"), values, bool(values), *limits, is_required)
        parts = written_type, " | ".join(values), stated.default and f"default: {stated.default}", said("description")
        summary = shorten(" · ".join(filter(None, parts)), SUMMARY_WIDTH)
        default_span = self._span(default) if default and stated.default else None
        return EntityField(name.value, self._span(name), summary, stated, default_span)

    def _span(self, node: yaml.Node) -> Span:
        """Without quotes. YAML's own line numbers count breaks that editors do not."""
        source, start, end = self._source, node.start_mark.index, node.end_mark.index
        if source.text[start : start + 1] in ("'", '"'):
            start, end = start + 1, end - 1
        line, column = source.position(start)
        return Span.on_line(source.path, line, column, min(column + end - start, len(source.lines[line])))


def _values(schema: yaml.Node) -> tuple[str, ...]:
    return tuple(value for each in _items(child(schema, "enum")) if (value := scalar(each)))


def _items(node: yaml.Node | None) -> list[yaml.Node]:
    return node.value if isinstance(node, yaml.SequenceNode) else []


def _pairs(node: yaml.Node | None) -> list[tuple[yaml.Node, yaml.Node]]:
    return [pair for pair in node.value if scalar(pair[0])] if isinstance(node, yaml.MappingNode) else []
