"""Where each agent declares hooks and MCP servers, and the form in which it takes a hook's reply."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple


class Declaration(NamedTuple):
    keys: tuple[str, ...]  # Of the list that it joins.
    entry: Mapping[str, Any]


class Vendor(NamedTuple):
    hooks_file: str
    preamble: Mapping[str, Any]  # What that file needs besides its hooks.
    hooks: Sequence[Declaration]
    mcp_file: str
    remark: Callable[[str], str]  # After an edit.
    block: Callable[[str], str]  # At a stop.
    silence: str = ""


def _block(reason: str) -> str:
    return json.dumps({"decision": "block", "reason": reason})


def _claude_hook(event: str, tail: str = "", **fields: str) -> Declaration:
    handler = {"type": "command", "command": f"specloom hook --agent claude{tail}"}
    return Declaration(("hooks", event), {**fields, "hooks": [handler]})


def _copilot_hook(event: str, **fields: str) -> Declaration:
    command = "specloom hook --agent copilot"
    return Declaration(("hooks", event), {"type": "command", **fields, "bash": command, "powershell": command})


def _cursor_hook(event: str, tail: str = "", **fields: str) -> Declaration:
    return Declaration(("hooks", event), {"command": f"specloom hook --agent cursor{tail}", **fields})


def _kiro_hook(trigger: str, tail: str = "", **fields: str) -> Declaration:
    action = {"type": "command", "command": f"specloom hook --agent kiro{tail}"}
    return Declaration(("hooks",), {"name": f"specloom on {trigger}", "trigger": trigger, **fields, "action": action})


# A colleague's specloom may be missing, or too old to have `hook`. Its exit code must not refuse a prompt or a stop.
_NEVER_FAILS = " || exit 0"
_NEVER_FAILS_IN_POWERSHELL = "; exit 0"

VENDORS = {
    "claude": Vendor(
        ".claude/settings.json",
        {},
        [
            _claude_hook("UserPromptSubmit", _NEVER_FAILS),
            _claude_hook("PostToolUse", matcher="Write|Edit|MultiEdit"),
            _claude_hook("Stop", _NEVER_FAILS),
        ],
        ".mcp.json",
        lambda text: json.dumps({"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": text}}),
        _block,
    ),
    "copilot": Vendor(
        ".github/hooks/specloom.json",
        {"version": 1},
        [
            _copilot_hook("userPromptSubmitted"),
            _copilot_hook("postToolUse", matcher="create|edit|str_replace_editor|apply_patch"),
            _copilot_hook("agentStop"),
        ],
        ".mcp.json",
        lambda text: json.dumps({"additionalContext": text}),
        _block,
    ),
    "cursor": Vendor(
        ".cursor/hooks.json",
        {"version": 1},
        [
            _cursor_hook("beforeSubmitPrompt", _NEVER_FAILS_IN_POWERSHELL),
            _cursor_hook("postToolUse", matcher="Write"),
            _cursor_hook("stop", _NEVER_FAILS_IN_POWERSHELL),
        ],
        ".cursor/mcp.json",
        lambda text: json.dumps({"additional_context": text}),
        lambda text: json.dumps({"followup_message": text}),
        "{}",
    ),
    "kiro": Vendor(
        ".kiro/hooks/specloom.json",
        {"version": "v1"},
        [
            _kiro_hook("UserPromptSubmit", _NEVER_FAILS),
            _kiro_hook("PostFileSave", matcher=r"\.(md|ya?ml|json)$"),
            _kiro_hook("Stop", _NEVER_FAILS),
        ],
        ".kiro/settings/mcp.json",
        str,
        _block,
    ),
}
