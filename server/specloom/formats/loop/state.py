"""The state file and the agent inventory. A key of an unexpected shape counts as absent."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specloom.formats.loop.facts import Agent, PlanState, Rigor
from specloom.markdown.fields import Field
from specloom.text.json_text import JsonText, Value
from specloom.text.limits import UnreadableError
from specloom.text.source import Source
from specloom.text.span import Span

VERDICT_KEY = "drift_check"
OVERRIDES_KEY = "drift_check_overrides"
_RIGOR = {**{each.value: each for each in Rigor}, "standard": Rigor.TDD_ONLY, "hardened": Rigor.FULL}


class StateAdr(NamedTuple):
    number: int
    span: Span
    title: str
    status: str
    is_created: bool


class StateFile(NamedTuple):
    state: PlanState
    adrs: list[StateAdr]
    overrides: list[tuple[str, object]]
    is_small: bool  # Another edition's.
    is_only_ours: bool  # We made it to save a verdict, so it says nothing of the plan.


def read_state(source: Source) -> StateFile | UnreadableError:
    try:
        file = JsonText(source)
    except UnreadableError as error:
        return error.with_traceback(None)
    top, keys = file.top, file.top.data.keys()
    rigor = file.get(top, "rigor" if top.data.get("rigor") else "intensity")
    tier = _RIGOR.get(rigor.text.lower().replace("_", "-"))
    must_haves = file.get(top, "must_haves")
    truths = file.elements(file.get(must_haves, "truths") if isinstance(must_haves.data, dict) else must_haves)
    overrides = [each.data for each in file.elements(file.get(top, OVERRIDES_KEY)) if isinstance(each.data, dict)]
    state = PlanState(
        rigor=tier,
        unknown_rigor=Field(file.span(rigor), rigor.text or "its value") if rigor.data and not tier else None,
        goal=file.get(top, "goal").text,
        truths=None if must_haves.data is None else [Field(file.span(each), each.text) for each in truths if each.text],
        phase=file.get(top, "current_phase").text or file.get(top, "phase").text,
    )
    accepted = [(str(each.get("justification", "")), each.get("findings")) for each in overrides]
    is_small = "phase" in keys and not keys & {"current_phase", "rigor", "intensity"}
    return StateFile(state, list(_adrs(file)), accepted, is_small, bool(keys) and keys <= {VERDICT_KEY, OVERRIDES_KEY})


def _adrs(file: JsonText) -> Iterator[StateAdr]:
    for key in ("adrs_created", "project_decisions"):
        for entry in file.elements(file.get(file.top, key)):
            members = file.members(entry)
            texts = {name: value.text for name, value in members.items()}
            id_ = members.get("adr_id") or members.get("id") or entry
            is_skipped = "skipped" in members and members["skipped"].data
            if not is_skipped and (number := re.match(r"(?:ADR[- ]?)?(\d{1,6})\b", id_.text, re.IGNORECASE)):
                title = texts.get("title") or texts.get("slug", "")
                yield StateAdr(int(number[1]), file.span(id_), title, texts.get("status", ""), key == "adrs_created")


def read_inventory(source: Source) -> dict[str, Agent] | UnreadableError:
    try:
        file = JsonText(source)
    except UnreadableError as error:
        return error.with_traceback(None)
    listed = file.get(file.top, "agents")
    if not isinstance(listed.data, list):
        line = file.span(listed).line
        return UnreadableError(f'has no "agents" list at line {line + 1}', line)
    agents = [_agent(file, entry) for entry in file.elements(listed)]
    return {agent.name: agent for agent in agents if agent.name}


def _agent(file: JsonText, entry: Value) -> Agent:
    members = file.members(entry)
    texts = {key: value.text for key, value in members.items()}
    name = members.get("name", entry)
    listed = [each.text for each in file.elements(members["tools"])] if "tools" in members else []
    tools = tuple(tool.strip() for tool in listed or texts.get("tools", "").split(",") if tool.strip())
    return Agent(name.text, file.span(name), tools, texts.get("model", ""), texts.get("description", ""))
