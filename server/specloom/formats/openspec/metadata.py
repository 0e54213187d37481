"""Reads a change's `.openspec.yaml`. OpenSpec honours its flags only if all of it is valid."""

import re

import yaml

from specloom.formats.openspec.facts import Metadata
from specloom.formats.openspec.layout import METADATA
from specloom.model import Project
from specloom.text import Source, UnreadableError, regex
from specloom.text.safe_yaml import child, compose_yaml, scalar

_SKIP_SPECS = regex(r"""\s*["']?skip_specs["']?\s*:""")
_KEBAB_CASE = regex(r"[a-z0-9]++(?:-[a-z0-9]++)*+")
_NUMBER = regex(r"[-+]?\d++(?:\.\d*+)?")


def read_metadata(change: str, project: Project) -> Metadata:
    path = f"{change}/{METADATA}"
    return project.derived(path, _metadata) or Metadata(path)


def _metadata(source: Source) -> Metadata:
    line = next((number for number, text in enumerate(source.lines) if _SKIP_SPECS.match(text)), None)
    skip = None if line is None else source.line_span(line)
    try:
        top = compose_yaml(source.text, aliases=True)
    except UnreadableError as error:
        return Metadata(source.path, source, None, skip, error.cause)
    schema = scalar(child(top, "schema"))
    if repeated := _repeated_key(top):
        return Metadata(source.path, source, schema, skip, f"has the key {repeated} twice")
    flag = child(top, "skip_specs")
    if flag is None or _boolean(flag) is False:
        skip = None
    elif skip is None:
        skip = source.span_of(flag.start_mark.index, flag.end_mark.index)
    return Metadata(source.path, source, schema, skip, _problem(top), bool(_boolean(child(top, "retire_capabilities"))))


def _repeated_key(top: yaml.Node | None) -> str | None:
    seen = set()
    for key, _ in top.value if isinstance(top, yaml.MappingNode) else ():
        if (name := scalar(key)) in seen:
            return name
        seen.add(name)
    return None


def _boolean(node: yaml.Node | None) -> bool | None:
    """OpenSpec reads YAML 1.2, where `yes` and `on` are text."""
    return {"true": True, "false": False}.get(str(node.value).lower()) if node and node.tag.endswith(":bool") else None


def _is_text(node: yaml.Node | None) -> bool:
    if not (node and (text := scalar(node))):
        return False
    return node.tag.endswith(":str") or (_boolean(node) is None and not _NUMBER.fullmatch(text))


def _is_initiative(node: yaml.Node) -> bool:
    names = (scalar(child(node, key)) or "" for key in ("store", "id"))
    return all(map(_KEBAB_CASE.fullmatch, names)) and len(node.value) == 2


def _problem(top: yaml.Node | None) -> str | None:
    if not _is_text(child(top, "schema")):
        return "names no schema"
    if (created := child(top, "created")) and not re.fullmatch(r"\d{4}-\d\d-\d\d", scalar(created) or ""):
        return "has a created date that is not YYYY-MM-DD"
    for key in ("retire_capabilities", "skip_specs"):
        if (flag := child(top, key)) and _boolean(flag) is None:
            return f"has a {key} that is neither true nor false"
    if areas := child(top, "affected_areas"):
        if not isinstance(areas, yaml.SequenceNode):
            return "has affected_areas that are not a list"
        if not all(map(_is_text, areas.value)):
            return "has affected_areas that are not all text"
    if (goal := child(top, "goal")) and not _is_text(goal):
        return "has a goal that is no text"
    if (initiative := child(top, "initiative")) and not _is_initiative(initiative):
        return "has an initiative that is not just a store and an id, in kebab-case"
    return None
