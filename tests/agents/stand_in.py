"""Stands in for a coding agent: it runs the hooks that `init` declared, with payloads of the vendor's form."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from string import Template

from specloom.agents.vendors import VENDORS

PAYLOADS = json.loads((Path(__file__).parent / "payloads.json").read_text())
EVENTS = {
    "claude": {"prompt": "UserPromptSubmit", "edit": "PostToolUse", "stop": "Stop"},
    "copilot": {"prompt": "userPromptSubmitted", "edit": "postToolUse", "stop": "agentStop"},
    "cursor": {"prompt": "beforeSubmitPrompt", "edit": "postToolUse", "stop": "stop"},
    "kiro": {"prompt": "UserPromptSubmit", "edit": "PostFileSave", "stop": "Stop"},
}
LINE = re.compile(
    r"(?P<file>.+?):(?P<line>\d+):(?P<column>\d+): (?P<severity>[A-Z]+) (?P<rule>[a-z-]+).* Fix: (?P<fix>.+)"
)


def rules_in(text):
    return [found["rule"] for found in map(LINE.fullmatch, text.splitlines()) if found]


class Agent:
    def __init__(self, name, project, session="c0ffee"):
        self.name, self.project, self.session = name, project, session
        self.was_blocked = False
        assert project.run("init", "--agent", name).returncode == 0

    def command(self, moment):
        hooks, event = json.loads(self.project.read(VENDORS[self.name].hooks_file))["hooks"], EVENTS[self.name][moment]
        if self.name == "kiro":
            return next(each["action"]["command"] for each in hooks if each["trigger"] == event)
        (entry,) = hooks[event]
        return entry["hooks"][0]["command"] if self.name == "claude" else entry.get("bash") or entry["command"]

    def payload(self, kind, **values):
        values = {"cwd": self.project.path("."), "session": self.session, **values}
        escaped = {key: json.dumps(value)[1:-1] for key, value in values.items()}
        return json.loads(Template(json.dumps(PAYLOADS[self.name][kind])).substitute(escaped))

    def send(self, moment, payload, programs=Path(sys.executable).parent):
        self.done = subprocess.run(
            self.command(moment),
            shell=True,
            input=payload if isinstance(payload, str) else json.dumps(payload),
            cwd=self.project.root,
            env={**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"},
            capture_output=True,
            encoding="utf-8",
        )
        assert self.done.returncode == 0, self.done.stderr
        return self.done.stdout.strip()

    def prompt(self):
        self.was_blocked = False
        assert self.send("prompt", self.payload("prompt")) in ("", "{}")

    def write(self, name, text):
        self.project.put(name, text)
        return self.context(self.payload("write", path=self.project.path(name), text=text))

    def edit(self, name, old, new):
        before = self.project.read(name)
        assert old in before
        self.project.put(name, text := before.replace(old, new, 1))
        kind = "edit" if "edit" in PAYLOADS[self.name] else "write"
        payload = self.payload(kind, path=self.project.path(name), old=old, new=new, text=text)
        if self.name == "copilot":
            payload["toolArgs"] = json.dumps(payload["toolArgs"])
        return self.context(payload)

    def context(self, payload):
        """What the model is told after an edit."""
        reply = self.send("edit", payload)
        if self.name == "kiro" or not reply:
            return reply
        data = json.loads(reply)
        if self.name == "claude":
            assert data["hookSpecificOutput"]["hookEventName"] == "PostToolUse"
            return data["hookSpecificOutput"]["additionalContext"]
        return data["additionalContext"] if self.name == "copilot" else data.get("additional_context", "")

    def stop(self):
        """Why it has to go on, if it has to."""
        payload = self.payload("stop")
        payload |= {
            key: type(payload[key])(self.was_blocked) for key in payload.keys() & {"stop_hook_active", "loop_count"}
        }
        data = json.loads(self.send("stop", payload) or "{}")
        assert self.name == "cursor" or not data or data["decision"] == "block"
        reason = data.get("followup_message" if self.name == "cursor" else "reason", "")
        self.was_blocked = bool(reason)
        return reason
