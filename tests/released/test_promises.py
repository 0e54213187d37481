"""What e0a32e0 promised. The files beside this one are as that release wrote them, so never write them again."""

import json
from pathlib import Path

import pytest

from specloom import service
from specloom.cli.main import specloom
from specloom.history import identity
from specloom.lsp.handlers.commands import COMMANDS
from tests.conftest import REPOSITORY
from tests.released.interface import answer, flags

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "interface.json").read_text(encoding="utf-8"))
DRIFT = ("drift", "plans/night-service.md", "--inventory", "tools-inventory.json")
# A dry run shows each request as it is sent. The shape of reply that it asks of the model is a part of the prompt.
ASKED_OF_A_MODEL = ".json_schema.schema.properties."
NEEDS = "planning/kiln/needs.md"


def saved(project, name):
    (project.root / ".git").mkdir()
    return project.write((HERE / f"{name}.txt").read_text(encoding="utf-8"))


def edit(project, name, old, new):
    assert old in project.read(name)
    project.put(name, project.read(name).replace(old, new))


def messages(project):
    return [each["message"] for each in project.json("check")["findings"]]


def test_every_command_keeps_its_flags_and_their_choices():
    now = flags(specloom)
    assert {name: set(old.split()) - set(now[name]) for name, old in RELEASED["flags"].items()} == {
        name: set() for name in RELEASED["flags"]
    }


def test_every_rule_keeps_its_name():
    assert set(RELEASED["rules"].split()) <= service.rules().keys()


def test_the_editors_keep_their_commands_and_settings():
    manifest = json.loads((REPOSITORY / "vscode-extension/package.json").read_text(encoding="utf-8"))["contributes"]
    assert set(RELEASED["lsp_commands"]) <= COMMANDS.keys()
    assert set(RELEASED["editor_commands"]) <= {each["command"] for each in manifest["commands"]}
    assert set(RELEASED["settings"]) <= manifest["configuration"]["properties"].keys()


@pytest.mark.parametrize("asked", RELEASED["answers"])
def test_a_command_keeps_its_exit_code_and_json_keys(project, asked):
    name, _, command = asked.partition(": ")
    code, keys = answer(saved(project, name), command)
    assert code == RELEASED["answers"][asked]["exit"]
    assert {
        key for key in set(RELEASED["answers"][asked]["keys"].split()) - keys if ASKED_OF_A_MODEL not in key
    } == set()


def test_a_configuration_with_every_key_is_followed(project):
    findings = saved(project, "configured").json("check", "--no-baseline")["findings"]
    assert [(each["rule"], each["path"]) for each in findings] == [
        ("uncovered-requirement", NEEDS),
        ("uncovered-requirement", NEEDS),
        ("unknown-reference", "planning/kiln/tasks.md"),
    ]
    assert findings[-1]["severity"] == "LOW"


def test_a_baseline_hides_what_it_hid_of_each_rule(project):
    """If this fails after a rule was reworded, moved or merged, add that rule to CHANGED_SINCE_BASELINE_1."""
    report = saved(project, "baseline").json("check")
    listed = json.loads(project.read(".specloom-baseline.json"))["findings"]
    assert [each["message"] for each in report["findings"] if each["rule"] in listed.get(each["path"], ())] == []
    assert report["in_baseline"] > 100


def test_a_baseline_follows_a_renumbered_requirement_and_hides_no_other(project):
    edit(saved(project, "configured"), NEEDS, "BR-002", "BR-017")
    assert messages(project) == []
    edit(project, NEEDS, "**BR-003**: The fan MUST stop", "**BR-004**: The lamp MUST glow")
    (new,) = messages(project)
    assert "BR-004" in new


def test_a_baseline_hides_as_many_of_a_reworded_rule_as_it_did(project, monkeypatch):
    # Other fingerprints are what another wording gives.
    edit(saved(project, "configured"), "accepted.json", ':1"', ':9"')
    assert len(project.findings()) == 3
    monkeypatch.setitem(identity.CHANGED_SINCE_BASELINE_1, "uncovered-requirement", ["uncovered-requirement"])
    assert [each.rule for each in project.findings()] == ["unknown-reference"]
    project.put(NEEDS, project.read(NEEDS) + "- **BR-004**: The lamp MUST glow\n")
    assert ["BR-004" in each.message for each in project.findings("uncovered-requirement")] == [True]


def test_a_saved_review_is_fresh_and_its_override_holds_until_a_new_blocker(project):
    assert saved(project, "review").json("review", "renew-loans", "--verify")["saved_review"]["state"] == "fresh"
    report = project.json("review", "renew-loans")
    assert (report["verdict"], {each["reason"] for each in report["overridden"]}) == (
        "OKAY",
        {"The desk opens on Monday"},
    )
    tasks = "openspec/changes/renew-loans/tasks.md"
    project.put(tasks, project.read(tasks) + "- [ ] 9.1 Update `src/loans/absent.py`\n")
    assert project.json("review", "renew-loans", "--save")["verdict"] == "REJECT"
    assert "The desk opens on Monday" in project.read("openspec/changes/renew-loans/plan-review.md")


def test_the_overrides_in_a_drift_state_hold_and_are_kept(project):
    state = saved(project, "drift").read("plans/night-service.state.json")
    report = project.json(*DRIFT, "--save")
    assert (report["verdict"], report["overridden"], report["blocked"]) == ("DRIFT", True, False)
    assert project.read("plans/night-service.state.json") == state


def test_a_saved_audit_keeps_its_ids_and_statuses(project):
    report = saved(project, "audit").json("audit", 1, "--save")
    assert [(each["id"], each["rule"], each["status"]) for each in report["audit_findings"]] == [
        ("A1-001", "banned-dependency", "Design Input"),
        ("A1-002", "unmet-file-operation", "Open"),
        ("A1-003", "unbuilt-requirement", "Open"),
        ("A1-004", "forbidden-import", "Open"),
        ("A1-005", "unreflected-decision", "Open"),
    ]


def test_a_baseline_follows_the_other_ids_on_a_line(project):
    edit(saved(project, "configured"), NEEDS, "BR-001", "BR-005")
    edit(project, "planning/kiln/tasks.md", "BR-001", "BR-005")
    assert messages(project) == []
