"""The state file, the agent inventory and the project: where they are, and what they hold.

A key of an unexpected shape counts as absent.
"""

import os
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from specloom.formats.loop.facts import Agent, PlanState, Rigor
from specloom.formats.loop.layout import ADR_FOLDER, PLAN_FOLDERS
from specloom.markdown import Field
from specloom.model import Bundle, Project, Role, UnreadableFile
from specloom.text import Advice, Source, Span, UnreadableError, paths
from specloom.text.json_text import JsonText, Value

VERDICT_KEY = "drift_check"
OVERRIDES_KEY = "drift_check_overrides"
_RIGOR = {**{each.value: each for each in Rigor}, "standard": Rigor.TDD_ONLY, "hardened": Rigor.FULL}
T = TypeVar("T")
DEFAULT_INVENTORY = "~/.claude/tools-inventory.json"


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


def project_of(plan: str, project: Project) -> tuple[Project, str]:
    """The project that the plan's paths are in, and why it is of no use if it is not."""
    working = project.seen_from(None)
    if given := project.options.plan_root:
        chosen = project.seen_from(_user_path(given, working.root))
        return chosen, "" if chosen.is_dir(chosen.root) else f"the project folder {given} does not exist"
    folder = paths.parent(plan)
    keeper = paths.parent(paths.parent(folder)) if folder.endswith(PLAN_FOLDERS) else None
    is_global = keeper == _user_path("~", "")
    if paths.is_within(plan, working.boundary) and not is_global:
        working = project.seen_from(keeper if keeper and project.contains(keeper) else _own_project(plan, project))
    is_tool_folder = keeper and (
        working.root in (folder, paths.parent(folder)) or (is_global and working.root == keeper)
    )
    how = Advice("with --root, or the plan.root setting", in_editor="in the setting specloom.plan.root")
    return working, "the plan's project is unknown; name it " + how if is_tool_folder else ""


def _own_project(plan: str, project: Project) -> str:
    """A repository may hold several projects, each with its ADRs."""
    folders = (folder for folder in paths.ancestors(plan) if paths.is_within(folder, project.root))
    return next((folder for folder in folders if project.is_dir(paths.join(folder, ADR_FOLDER))), project.root)


def inventory_path(project: Project) -> str:
    """Opens it too. Only the user can say where it is."""
    path = _user_path(project.options.inventory or DEFAULT_INVENTORY, project.seen_from(None).root)
    project.allow(path)
    return path


def _user_path(path: str, base: str) -> str:
    return paths.normal(os.path.join(base, os.path.expanduser(path)))


def load(path: str, parse: Callable[[Source], T | UnreadableError], bundle: Bundle, project: Project) -> T | str:
    """What a JSON file holds, or else why it cannot be used."""
    try:
        found = project.derived(path, parse) if project.source(path) else None
    except UnreadableError as error:
        found = error
    if isinstance(found, UnreadableError):
        bundle.unreadable.append(UnreadableFile.of(Role.SIDE, path, found))
        return f"{paths.name(path)} {found.cause}"
    return f"{paths.name(path)} was not found" if found is None else found
