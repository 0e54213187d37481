"""What an agent sends to a hook. One reader serves all, as Copilot and Cursor also run Claude Code's hooks."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import Enum
from typing import Any, NamedTuple

from specloom.model import UserError
from specloom.text import paths, regex


class Moment(Enum):
    PROMPT = "prompt"
    EDIT = "edit"
    STOP = "stop"


_MOMENTS = {
    **dict.fromkeys(("userpromptsubmit", "userpromptsubmitted", "beforesubmitprompt"), Moment.PROMPT),
    **dict.fromkeys(("posttooluse", "afterfileedit", "postfilesave", "postfilecreate"), Moment.EDIT),
    **dict.fromkeys(("stop", "agentstop"), Moment.STOP),
}
# Copilot's own form names no event.
_TELLING_KEYS = {"toolName": Moment.EDIT, "stopReason": Moment.STOP, "prompt": Moment.PROMPT}
_WRITES = regex(r"write|edit|create|replace|patch|append|insert", re.IGNORECASE)
_PATCHED_FILE = regex(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$", re.MULTILINE)


class Event(NamedTuple):
    moment: Moment | None  # None for one that specloom has nothing to say to.
    session: str
    folders: Sequence[str]  # Where the agent works. Paths in a reply count from the first.
    files: Sequence[str] = ()
    original: str | None = None  # The one file's text before the edit.
    replaced: Sequence[tuple[str, str]] = ()  # What the edit took out and put in, in its order.
    is_created: bool = False
    prompt: str = ""
    may_block: bool | None = None  # False while it goes on after a block, or was stopped. None where it does not say.


def may_be_of_a_spec(path: str) -> bool:
    """Most edits are to code, and are answered before the engine is loaded."""
    return path.lower().endswith((".md", ".yaml", ".yml", ".json"))


def read_event(data: bytes, here: str) -> Event:
    try:
        payload = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise UserError(f"The hook's input is not JSON: {error}") from error
    if not isinstance(payload, dict):
        raise UserError("The hook's input is not a JSON object")
    roots = payload.get("workspace_roots")
    named = [payload.get("cwd"), *(roots if isinstance(roots, list) else ())]
    folders = [paths.as_stored(each) for each in named if isinstance(each, str) and os.path.isdir(each)] or [here]
    event = Event(_moment(payload), _text(payload, "session_id", "sessionId", "conversation_id") or "", folders)
    if event.moment is Moment.EDIT:
        return _with_edit(event, payload)
    return event._replace(prompt=_text(payload, "prompt") or "", may_block=_may_block(payload))


def _text(fields: Mapping[str, Any], *names: str) -> str | None:
    return next((value for name in names if isinstance(value := fields.get(name), str)), None)


def _fields(value: object) -> Mapping[str, Any]:
    """Copilot gives a tool's arguments as JSON in a string, or as a bare patch."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return value if isinstance(value, dict) else {"input": value}


def _moment(payload: Mapping[str, Any]) -> Moment | None:
    if name := _text(payload, "hook_event_name"):
        return _MOMENTS.get(name.lower())
    return next((moment for key, moment in _TELLING_KEYS.items() if key in payload), None)


def _may_block(payload: Mapping[str, Any]) -> bool | None:
    if payload.get("stop_hook_active") or payload.get("loop_count") or payload.get("status") in ("aborted", "error"):
        return False
    return True if "stop_hook_active" in payload or "loop_count" in payload else None


def _with_edit(event: Event, payload: Mapping[str, Any]) -> Event:
    given = _fields(payload.get("tool_input") or payload.get("toolArgs") or payload)
    tool = _text(payload, "tool_name", "toolName")
    if (tool and not _WRITES.search(tool)) or given.get("command") == "view":
        return event
    name = _text(given, "file_path", "filePath", "path")
    names = [name] if name else _PATCHED_FILE.findall(_text(given, "input", "patch") or "")
    edits, response = given.get("edits"), _fields(payload.get("tool_response"))
    steps = [_replacement(_fields(each)) for each in (edits if isinstance(edits, list) else [given])]
    return event._replace(
        files=[paths.as_stored(os.path.join(event.folders[0], each)) for each in names if may_be_of_a_spec(each)],
        original=_text(response, "originalFile"),
        replaced=[each for each in steps if each] if all(steps) else (),
        is_created=response.get("type") == "create",
    )


def _replacement(fields: Mapping[str, Any]) -> tuple[str, str] | None:
    old, new = (_text(fields, f"{age}_string", f"{age}_str", f"{age}String", f"{age}Str") for age in ("old", "new"))
    return None if old is None or new is None else (old, new)
