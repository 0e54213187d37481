"""What the editor can do and what its user has set, each read once into plain values."""

import math
import os
from dataclasses import dataclass, replace
from types import UnionType
from typing import Any, Self

from specloom.lsp.buffer import Encoding
from specloom.model import Options
from specloom.text import paths

_SECTIONS = ("specloom", "since", "plan", "llm", "codeLens", "inlayHints", "diagnostics")


def dig(data: object, route: str) -> Any:
    """The value at a dotted route through JSON of any shape, or None."""
    for key in route.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data


@dataclass(frozen=True)
class Abilities:
    encoding: Encoding
    versioned_edits: bool
    confirms_edits: bool
    creates_files: bool
    renames_files: bool
    applies_edits: bool
    resolves_actions: bool
    prepares_rename: bool
    nested_symbols: bool
    plain_hover: bool
    progress: bool
    selects_blanks: bool  # Asked for, as lsprotocol in a client takes an action with a command for a bare command.
    refreshes_lenses: bool
    refreshes_hints: bool
    tells_settings: bool

    @classmethod
    def of(cls, capabilities: object) -> Self:
        def listed(route: str) -> list[object]:
            value = dig(capabilities, route)
            return value if isinstance(value, list) else []

        known = (Encoding(str(name)) for name in listed("general.positionEncodings") if name in list(Encoding))
        return cls(
            encoding=next(known, Encoding.UTF16),
            versioned_edits=bool(dig(capabilities, "workspace.workspaceEdit.documentChanges")),
            confirms_edits=dig(capabilities, "workspace.workspaceEdit.changeAnnotationSupport") is not None,
            creates_files="create" in listed("workspace.workspaceEdit.resourceOperations"),
            renames_files="rename" in listed("workspace.workspaceEdit.resourceOperations"),
            applies_edits=bool(dig(capabilities, "workspace.applyEdit")),
            resolves_actions="edit" in listed("textDocument.codeAction.resolveSupport.properties"),
            prepares_rename=bool(dig(capabilities, "textDocument.rename.prepareSupport")),
            nested_symbols=bool(dig(capabilities, "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport")),
            plain_hover=listed("textDocument.hover.contentFormat") == ["plaintext"],
            progress=bool(dig(capabilities, "window.workDoneProgress")),
            selects_blanks=bool(dig(capabilities, "experimental.specloomSelect")),
            refreshes_lenses=bool(dig(capabilities, "workspace.codeLens.refreshSupport")),
            refreshes_hints=bool(dig(capabilities, "workspace.inlayHint.refreshSupport")),
            tells_settings=bool(dig(capabilities, "workspace.configuration")),
        )


@dataclass(frozen=True)
class Settings:
    options: Options
    code_lens: bool = True
    inlay_hints: bool = True
    only_open: bool = False  # Whether diagnostics keep to the bundles of open files.


def holds_settings(data: object) -> bool:
    """Editors also send nothing, or only what is meant for other servers, to say that something has changed."""
    return isinstance(data, dict) and not data.keys().isdisjoint(_SECTIONS)


def read_settings(data: object, defaults: Options) -> tuple[Settings, list[str]]:
    """The settings, and a complaint for each that has the wrong type. An absent or empty one takes its default."""
    ours = dig(data, "specloom") or data
    complaints = []

    def complain(name: str, described: str) -> None:
        complaints.append(f"The setting specloom.{name} must be {described}, so its default is used.")

    def value(name: str, kind: type | UnionType, described: str) -> Any:
        found = dig(ours, name)
        if found is None or isinstance(found, kind):
            return found
        complain(name, described)
        return None

    def text(name: str) -> str | None:
        return (value(name, str, "a string") or "").strip() or None

    def path(name: str) -> str | None:
        return paths.as_stored(os.path.expanduser(written)) if (written := text(name)) else None

    def limit(name: str) -> float:
        number = value(name, int | float, "a number") or 0
        return number if 0 < number < math.inf else 0

    def command() -> str | tuple[str, ...] | None:
        given = value("llm.command", str | list, "a string or a list of strings")
        return tuple(map(str, given)) if isinstance(given, list) else (given or "").strip()

    limits = {"max_tokens": limit("llm.maxTokens"), "timeout": limit("llm.timeout"), "context": limit("llm.context")}
    options = replace(
        defaults,
        since=text("since") or defaults.since,
        plan_root=path("plan.root") or defaults.plan_root,
        inventory=path("plan.inventory") or defaults.inventory,
        llm_url=text("llm.url") or defaults.llm_url,
        llm_model=text("llm.model") or defaults.llm_model,
        llm_api_key=text("llm.apiKey") or defaults.llm_api_key,
        llm_command=command() or defaults.llm_command,
        llm_limits=tuple((name, number) for name, number in limits.items() if number),
    )
    lens, hints = (value(name, bool, "true or false") is not False for name in ("codeLens", "inlayHints"))
    if dig(ours, "diagnostics"):
        value("diagnostics", dict, 'an object, such as {"scope": "open"}')
    if (scope := dig(ours, "diagnostics.scope")) not in (None, "", "workspace", "open"):
        complain("diagnostics.scope", '"workspace" or "open"')
    return Settings(options, lens, hints, scope == "open"), complaints
