"""Reads `config.yaml` and a custom schema."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import yaml

from specloom.formats.openspec.facts import BrokenSettings
from specloom.formats.openspec.layout import config_file
from specloom.formats.openspec.review.facts import Switches
from specloom.model import Project
from specloom.text import Source, Span, UnreadableError, paths
from specloom.text.safe_yaml import child, compose_yaml, scalar

BUILT_IN_SCHEMA = "spec-driven"
_SWITCHES = {
    "consistency.enforce_block": "block_inconsistency",
    "consistency.require_coverage_percentage": "report_coverage",
    "clarification.max_markers_per_spec": "max_markers",
    "apply.tdd": "tdd",
    "tasks.tdd": "tdd",
    "tasks.traceability": "traceability",
    "tasks.parallel_markers": "parallel_markers",
    "design.sub_artifacts": "sub_artifacts",
    "constitution.enforce_check": "enforce_constitution",
    "constitution.path": "constitution_path",
    "requirements_quality.enforce_block": "block_checklist",
}
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Settings:
    schema: str | None = None
    switches: Switches = field(default_factory=Switches)
    asks_for_review: bool = False
    broken: BrokenSettings | None = None


def read_settings(home: str, project: Project) -> Settings:
    if not (path := config_file(home, project)):
        return Settings()
    try:
        project.source(path)
    except UnreadableError as error:
        return Settings(broken=BrokenSettings(Span.point(path, error.line), f"{paths.name(path)} {error.cause}"))
    return project.derived(path, _settings) or Settings()


def _settings(source: Source) -> Settings:
    name = paths.name(source.path)
    try:
        top = compose_yaml(source.text, aliases=True)
    except UnreadableError as error:
        return Settings(broken=BrokenSettings(source.line_span(error.line), f"{name} {error.cause}"))
    if top is not None and not isinstance(top, yaml.MappingNode):
        return Settings(broken=BrokenSettings(source.line_span(0), f"{name} is not a mapping of keys to values"))
    values: dict[str, Any] = {}
    broken = None
    for key, attribute in _SWITCHES.items():
        if (node := child(top, "rules", *key.split("."))) and not node.tag.endswith(":null"):
            value, wanted = _switch_value(scalar(node) or "", getattr(Switches, attribute))
            if value is None:
                span = source.span_of(node.start_mark.index, node.end_mark.index)
                broken = broken or BrokenSettings(span, f"rules.{key} in {name} must be {wanted}")
            else:
                values[attribute] = value
    return Settings(scalar(child(top, "schema")), replace(Switches(), **values), bool(values or broken), broken)


def _switch_value(text: str, default: object) -> tuple[object, str]:
    """The value, or None if it is not like the default; and what it should be."""
    if isinstance(default, bool):
        return _BOOLEANS.get(text.lower()), "true or false"
    if isinstance(default, int):
        return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else None, "a whole number"
    return text or None, "a path"


def task_file_name(home: str, schema: str, project: Project) -> str:
    """A schema of the project's own may track progress in another file."""
    if schema == BUILT_IN_SCHEMA:
        return "tasks.md"
    return project.derived(paths.join(home, "schemas", schema, "schema.yaml"), _tracked_file) or "tasks.md"


def _tracked_file(source: Source) -> str | None:
    try:
        name = scalar(child(compose_yaml(source.text, aliases=True), "apply", "tracks"))
    except UnreadableError:
        return None
    return name.lower() if name and name.endswith(".md") and ".." not in name and "*" not in name else None
