"""Each rule from its question to its finding, and each gate's verdict on a cached finding."""

import shutil

import pytest

from specloom.formats import all_rules
from specloom.judge.model_rule import ExcerptRule
from specloom.model.findings import Basis
from tests.conftest import REPOSITORY
from tests.judge.conftest import Carrier
from tests.judge.samples import awaiting, by_model
from tests.judge.server import claim, spots

CHANGE = """
=== openspec/memory/constitution.md
# Constitution
## Principles
### P1 — Plain records
Every record is a CSV file.
=== openspec/changes/heat/proposal.md
## Intent
Pots crack when the kiln cools too fast, and nobody can tell why.
## Scope
### In Scope
- Record the heat of each firing
### Out of Scope
- Remote control
=== openspec/changes/heat/specs/kiln/spec.md
## ADDED Requirements
### Requirement: Heat log
The kiln SHALL log its heat each minute.
#### Scenario: Firing
- **WHEN** the kiln is firing
- **THEN** a reading is added to the log
=== openspec/changes/heat/design.md
# Design
The kiln appends to a binary heat log every hour, which a phone app can switch off.
## Constitution Check
- P1: the log is a record.
=== openspec/changes/heat/tasks.md
- [ ] 1.1 Update `src/kiln.py` to log heat from the calibrated probe
  **Spec:** `kiln/Heat log`
  **Verification**:
  - Run: `pytest`
  - Expected: all pass
- [-] 1.2 Calibrate the heat probe in `src/kiln.py` - skipped: the supplier never sent the table
=== src/kiln.py
"""
FEATURE = """
=== rota/spec.md
# Rota
- **FR-001:** A week can be exported with a header row.
=== rota/constitution.md
# Constitution
## Privacy
No name of a nurse leaves the ward.
## Forbidden Dependencies
- Any ORM
=== rota/design.md
# Design
## Decisions
### Decision 1: Write CSV
The export is comma-separated, with the name of each nurse.
## Data Flow
The export reads the week from the store.
=== rota/micro-specs/MS-01.md
---
group: 1
status: implemented
requirements: [FR-001]
---
# Export
## File Operations
| Action | Path | Description |
|---|---|---|
| Create | `src/export.py` | The writer |
| Create | `src/.env` | Settings |
=== src/export.py
import peewee


def export(week):
    send_to_printer(week)
    return "|".join(fetch_over_http(week))
=== src/.env
TOKEN=do-not-send
"""
GATES = {
    "review": ("review", "heat"),
    "drift": ("drift", "plans/next-departures.md", "--inventory", "tools-inventory.json"),
    "arch": ("arch",),
    "audit": ("audit", "1"),
}
PLANTED = [
    ("review", "contradiction", "log its heat each minute", "heat log every hour"),
    ("review", "scope-drift", "a phone app can switch off", "Remote control"),
    ("review", "constitution-violation", "binary heat log", "Every record is a CSV file"),
    ("review", "hidden-prerequisite", "from the calibrated probe", "Calibrate the heat probe"),
    ("review", "skip-hides-blocker", "the supplier never sent the table", ""),
    ("review", "weak-consistency", "a reading is added", ""),
    ("review", "uncovered-behaviour", "a phone app can switch off", ""),
    ("review", "missing-detail", "log its heat each minute", ""),
    ("drift", "scope-drift", "Describe the columns", ""),
    ("drift", "unjustified-decision", "csv.DictReader(file)", ""),
    ("drift", "contradiction", "departures fit on the board? Three", "sees the next three departures"),
    ("arch", "decision-not-honoured", 'SqliteCatalogue("loans.db")', "the desk passes in an implementation"),
    ("arch", "data-flow-mismatch", "catalogue.record(loan)", "loans->>catalogue: record(loan)"),
    ("arch", "communication-mismatch", "catalogue.count(reader)", "call each other directly"),
    ("arch", "error-strategy-mismatch", "sys.exit(str(refusal))", "turns into a message"),
    ("arch", "integration-mismatch", "sqlite3.connect(path", "Embedded database"),
    ("arch", "debt-comment-meaning", "HACK: reaches past the catalogue", ""),
    ("arch", "weak-architecture-doc", "call each other directly", ""),
    ("arch", "scope-drift", "The rules own the storage interface", "Reservations"),
    ("audit", "decision-not-honoured", '"|".join(fetch', "comma-separated"),
    ("audit", "data-flow-mismatch", "fetch_over_http(week)", "reads the week from the store"),
    ("audit", "banned-dependency-meaning", "import peewee", "Any ORM"),
    ("audit", "unbuilt-behaviour", "def export(week)", "with a header row"),
    ("audit", "unspecified-behaviour", "send_to_printer(week)", ""),
    ("audit", "constitution-violation", "the name of each nurse", "No name of a nurse leaves"),
]


def set_up(project, gate):
    if gate in ("review", "audit"):
        project.write(CHANGE if gate == "review" else FEATURE)
        return
    example = REPOSITORY / "examples" / ("loop-plan" if gate == "drift" else "architecture")
    shutil.copytree(example, project.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("night-*"))
    if gate == "arch":
        project.put("src/library/desk/fines.py", "FINE = 1  # HACK: reaches past the catalogue\n")


def test_every_rule_of_judgement_is_asked_and_tested():
    declared = {name for name, rule in all_rules().items() if rule.basis is Basis.MODEL}
    assert declared == {rule for _, rule, _, _ in PLANTED}
    assert all(f"`{name}`" in (REPOSITORY / "docs/judge.md").read_text(encoding="utf-8") for name in declared)


@pytest.mark.parametrize("gate", GATES)
def test_a_gate_lists_the_rules_as_not_checked_until_they_are_answered(project, server, cli, gate):
    set_up(project, gate)
    before = cli(*GATES[gate], "--format", "json").json
    assert awaiting(before) >= {rule for own, rule, _, _ in PLANTED if own == gate}
    assert cli("judge").exit_code == 0
    after = cli(*GATES[gate], "--strict", "--format", "json")
    assert (after.exit_code, awaiting(after.json)) == (0, set())
    assert not awaiting(cli("check", "--format", "json").json)


@pytest.mark.parametrize(("gate", "rule", "quote", "other"), PLANTED)
def test_a_cached_finding_is_a_caution_that_blocks_under_strict(project, server, cli, gate, rule, quote, other):
    set_up(project, gate)
    server.answer = spots(rule, quote, other)
    cli("judge", "--rule", rule)
    server.close()
    lenient, strict = cli(*GATES[gate]), cli(*GATES[gate], "--strict")
    assert (lenient.exit_code, strict.exit_code) == (0, 1)
    (finding,) = by_model(cli(*GATES[gate], "--format", "json").json)
    assert finding["rule"] == rule
    for report in (lenient.stdout, strict.stdout):
        quotes = (quote, other) if isinstance(all_rules()[rule], ExcerptRule) else ()
        assert all(text.strip('")') in report.replace("\\", "") for text in (*quotes, "They differ", "tiny"))


@pytest.mark.parametrize(("gate", "rule", "quote", "other"), [PLANTED[0], *PLANTED[8:9], *PLANTED[17:18], PLANTED[-1]])
def test_a_hint_blocks_no_gate(project, server, cli, gate, rule, quote, other):
    set_up(project, gate)
    server.answer = spots(rule, quote, other, conviction=69)
    assert len(cli("judge", "--format", "json").json["findings"]) == 1
    assert cli(*GATES[gate], "--strict").exit_code == 0


def test_saving_an_audit_leaves_the_review_as_it_is(project, server, cli):
    set_up(project, "audit")
    cli("judge")
    cli("audit", "1", "--save")
    assert not awaiting(cli("check", "--format", "json").json)


def test_questions_on_code_can_be_carried_saved_and_dismissed(project, cli, monkeypatch):
    set_up(project, "audit")
    carrier = Carrier(project, cli)
    for request in carrier.requests():
        is_it = "Check unspecified-behaviour" in request["prompt"]
        found = [claim(("src/export.py", "send_to_printer(week)"), rule="unspecified-behaviour")] * is_it
        assert carrier.reply(request, *found, flags=["--save"]).exit_code == 0
    monkeypatch.setenv("XDG_CACHE_HOME", project.path("colleague"))
    (finding,) = by_model(carrier.check())
    assert (finding["path"], carrier.requests()) == ("src/export.py", [])
    cli("judge", "--dismiss", finding["details"]["id"])
    assert not carrier.rules()


def test_a_constitution_that_is_switched_off_is_noted_and_not_sent(project, server, cli):
    set_up(project, "review")
    project.put("openspec/config.yaml", "rules:\n  constitution:\n    enforce_check: false\n")
    assert "constitution.enforce_check is false" in cli("judge").stdout
    assert "constitution-violation" not in server.requests[0].rules
    assert "Every record is a CSV file" not in server.requests[0].text


@pytest.mark.parametrize(
    ("at_fault", "places", "advice"),
    [
        ("code", ["src/export.py"], "assumes that the document is right"),
        ("document", ["src/export.py"], "assumes that the code is right"),
        ("both", ["rota/design.md", "src/export.py"], "as well as"),
    ],
)
def test_a_finding_on_code_says_which_side_it_takes(project, server, cli, at_fault, places, advice):
    set_up(project, "audit")
    server.answer = spots("decision-not-honoured", "fetch_over_http", "comma-separated", at_fault=at_fault)
    findings = cli("judge", "--format", "json").json["findings"]
    assert [each["path"] for each in findings] == places
    assert all(advice in each["suggestion"] for each in findings)


def test_an_answer_about_code_goes_when_the_code_changes(project, server, cli):
    set_up(project, "audit")
    server.answer = spots("unspecified-behaviour", "send_to_printer(week)")
    cli("judge")
    project.put("src/export.py", project.read("src/export.py").replace("|", ","))
    report = cli("check", "--format", "json").json
    assert not by_model(report)
    assert "unspecified-behaviour" in awaiting(report)


def test_a_listed_file_that_is_no_code_is_never_sent(project, server, cli):
    set_up(project, "audit")
    cli("judge")
    assert server.requests
    assert not any("do-not-send" in request.text for request in server.requests)
