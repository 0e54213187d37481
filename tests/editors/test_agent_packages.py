"""The Claude Code plugin and the Spec Kit extension. No agent runs: the tests follow the instructions themselves."""

import json
import re
import shlex
import subprocess

import yaml

from tests.editors.support import REPOSITORY, require

MARKETPLACE, EXTENSION = REPOSITORY / "editors/claude-code", REPOSITORY / "editors/spec-kit"
SKILL = MARKETPLACE / "specloom/skills/check-spec/SKILL.md"
FOLDER = "specs/001-lockers"
SPEC = "# Lockers\n\n- **FR-001**: A parcel MUST be kept for three days.\n"
TASKS = "# Tasks\n\n- [ ] T001 Send the parcel back on the evening that it arrives (FR-001)\n"


def test_the_marketplace_leads_to_a_plugin_with_a_named_skill():
    (entry,) = json.loads((MARKETPLACE / ".claude-plugin/marketplace.json").read_text())["plugins"]
    assert (
        json.loads((MARKETPLACE / entry["source"] / ".claude-plugin/plugin.json").read_text())["name"] == entry["name"]
    )
    assert yaml.safe_load(SKILL.read_text().split("---")[1])["name"] == SKILL.parent.name


def test_both_give_the_same_steps():
    skill, command = (each.read_text().split("## Steps")[1] for each in (SKILL, EXTENSION / "commands/check.md"))
    assert skill == command


def test_specify_installs_the_extension_and_its_commands_work(tmp_path, env):
    def run(*command):
        done = subprocess.run(command, cwd=root, env=env, capture_output=True, encoding="utf-8", timeout=120)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def follow(marker):
        (command,) = [each for each in re.findall(r"`(specloom [^`]+)`", installed) if marker in each]
        return run(*(values.get(word, word) for word in shlex.split(command)))

    specify, root = require("specify"), tmp_path / "depot"
    (root / FOLDER).mkdir(parents=True)
    run(specify, "init", "--here", "--force", "--non-interactive", "--ignore-agent-tools", "--integration", "claude")
    run(specify, "extension", "add", "--dev", EXTENSION)
    (hook,) = yaml.safe_load((root / ".specify/extensions.yml").read_text())["hooks"]["after_tasks"]
    assert (hook["enabled"], hook["optional"]) == (True, False)
    installed = (root / ".claude/skills" / hook["command"].replace(".", "-") / "SKILL.md").read_text()

    (root / FOLDER / "spec.md").write_text(SPEC)
    (root / FOLDER / "tasks.md").write_text(TASKS)
    request, reply = tmp_path / "request.txt", tmp_path / "reply.json"
    values = {"FOLDER": FOLDER, "REQUEST": request, "REPLY": reply, "RULE": "contradiction"}
    values |= {"ID": "FR-001", "OLD": "FR-001", "NEW": "FR-002"}
    assert "needs specloom judge" in follow(" check ")
    follow("--request")
    places = [{"file": "spec.md", "quote": "kept for three days"}, {"file": "tasks.md", "quote": "on the evening"}]
    finding = {"rule": "contradiction", "conviction": 90, "message": "It is sent back too soon", "places": places}
    asked = request.read_text().split()[-1]
    reply.write_text(json.dumps({"request": asked, "model": "a script", "findings": [finding]}))
    follow("--answer")
    assert "contradiction (model): It is sent back too soon" in follow(" check ")
    assert "T001" in follow(" show ")
    assert "contradiction" in follow(" explain ")
    follow(" rename ")
    assert "(FR-002)" in (root / FOLDER / "tasks.md").read_text()
