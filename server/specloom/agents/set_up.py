"""The files that connect a project to an agent or to CI. Nothing that is there is changed or removed."""

import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from importlib.resources import files
from typing import Any

from specloom.agents.vendors import VENDORS, Declaration, Vendor
from specloom.model import UserError
from specloom.text import Source, UnreadableError, paths
from specloom.text.disk import Revised, read_source
from specloom.text.json_text import JsonText

_WORKFLOWS = ".github/workflows"
_SERVER = {"command": "specloom", "args": ["mcp"]}
# Also by a path, or through a launcher such as `uv run`.
_RUNS = r"""\bspecloom(?:\.exe)?[\\"', ]+(?:args[":\[ ]+)?{}\b"""


def set_up(top: str, agents: Sequence[str], *, mcp: bool, ci: bool) -> list[Revised]:
    """Each file as it is to be. One that is set up already has the text that it had."""
    if paths.is_within(paths.real(os.path.expanduser("~")), paths.real(top)):
        raise UserError(f"Nothing was written: files in {top} would be settings for all projects. Run this in one")
    vendors = [VENDORS[name] for name in dict.fromkeys(agents)]
    planned = [_merged(top, each.hooks_file, partial(_with_hooks, each)) for each in vendors]
    planned += [_merged(top, name, _with_server) for name in dict.fromkeys(each.mcp_file for each in vendors if mcp)]
    return [*planned, *([_workflow(top)] if ci else [])]


def _read(top: str, name: str) -> Source | None:
    if not paths.really_within(path := paths.join(top, name), top):
        raise UserError(f"Nothing was written: {name} is behind a link that leaves the project. Remove the link")
    try:
        return read_source(path)
    except FileNotFoundError:
        return None
    except UnreadableError as error:
        raise UserError(f"Nothing was written: {name} {error}") from error


def _merged(top: str, name: str, change: Callable[[JsonText], JsonText]) -> Revised:
    before = _read(top, name)
    start = before if before and before.text.strip() else Source(paths.join(top, name), "{}\n")
    try:
        return Revised(before, change(JsonText(start)).source)
    except UnreadableError as error:
        raise UserError(f"Nothing was written: {name} {error}. Mend it, and run this again") from error


def _adding(text: JsonText, keys: Sequence[str], data: dict[str, Any] | list[Any]) -> JsonText:
    return JsonText(text.source.edited([text.merge(keys, data)]))


def _with_hooks(vendor: Vendor, text: JsonText) -> JsonText:
    if missing := {key: value for key, value in vendor.preamble.items() if key not in text.top.data}:
        text = _adding(text, (), missing)
    for each in vendor.hooks:
        if not any(_stands_for(each, one.data) for one in text.elements(reduce(text.get, each.keys, text.top))):
            text = _adding(text, each.keys, [each.entry])
    return text


def _stands_for(ours: Declaration, entry: object) -> bool:
    """However the user has changed it since."""
    is_same_event = isinstance(entry, Mapping) and entry.get("trigger") == ours.entry.get("trigger")
    return is_same_event and bool(re.search(_RUNS.format("hook"), json.dumps(entry)))


def _with_server(text: JsonText) -> JsonText:
    servers = text.members(text.get(text.top, "mcpServers"))
    is_listed = "specloom" in servers or any(
        re.search(_RUNS.format("mcp"), json.dumps(each.data)) for each in servers.values()
    )
    return text if is_listed else _adding(text, ["mcpServers"], {"specloom": _SERVER})


def _workflow(top: str) -> Revised:
    own = f"{_WORKFLOWS}/specloom.yml"
    before, folder = _read(top, own), paths.join(top, _WORKFLOWS)
    for name in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
        source = _read(top, f"{_WORKFLOWS}/{name}") if name.endswith((".yml", ".yaml")) else None
        if source and re.search(rf"^[^#\n]*{_RUNS.format('check')}", source.text, re.MULTILINE):
            return Revised(source, source)
    if before:
        raise UserError(f"Nothing was written: {own} is there, and does not run `specloom check`. Rename it first")
    return Revised(None, Source(paths.join(top, own), files(__package__).joinpath("workflow.yml").read_text("utf-8")))
