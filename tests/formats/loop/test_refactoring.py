import pytest

from tests.formats.loop.plans import write

FULL = """\
# Stops — Loop Plan

## Refactoring candidates (per touched file)

- src/stops.py:1-20
    Smell / concern: long method
    Risk level: HIGH
    Suggested decision: Address-as-prereq
- `src/stops.py:40`
  - **Risk level:** LOW
  - **Suggested decision:** Address-after
  - **Suggested char-test scope:** unknown codes
- src/old.py
    Risk level: MED

## Plan
### T0a-char-test-stops — Pin the look-up down
### T1 — Add routes
### T2 — Characterization tests for the codes
### T3 — Split the codes out

## Architecture & clean-code design
### 5b. Refactoring decision
| # | Candidate (file:line) | Risk | Decision | Char-test plan | Mutation floor | ADR-ID (tech-debt only) |
|---|---|---|---|---|---|---|
| 1 | src/stops.py:1-20 | HIGH | Address-as-prerequisite-task | T0a covers it | post ≥ pre | — |
| 2 | src/stops.py:40 | LOW | Address-after | the codes | post ≥ pre | — |
| 3 | src/old.py | MED | Document-as-tech-debt-and-defer | n/a | n/a | ADR-0021 |
"""
RULES = {
    "undecided-refactoring",
    "missing-characterization",
    "missing-refactoring-pair",
    "missing-debt-adr",
    "deferred-high-risk",
}
DEBT = {"adr_id": "0021", "slug": "tech-debt-old"}
ROW_2 = "| 2 | src/stops.py:40 | LOW | Address-after | the codes | post ≥ pre | — |\n"
FIRST = "### T0a-char-test-stops — Pin the look-up down\n"
RISKY = "| MED |", "| HIGH |"


def found(project, *changes, rigor="full", adr=DEBT):
    write(project, *changes, text=FULL, rigor=rigor, adrs_created=[adr])
    return [(each.rule, each.message) for each in project.findings() if each.rule in RULES]


@pytest.mark.parametrize(
    ("rule", "text", "changes"),
    [
        ("undecided-refactoring", "src/stops.py:40 has no row", [(ROW_2, "")]),
        ("undecided-refactoring", "no Risk", [("| LOW |", "| — |")]),
        ("undecided-refactoring", "no known Decision", [("| Address-after |", "| Later |")]),
        ("undecided-refactoring", "no Char-test plan", [("| the codes |", "| n/a |")]),
        ("undecided-refactoring", "no ADR-ID", [("ADR-0021", "—")]),
        ("missing-characterization", "src/stops.py:1-20", [(FIRST, "")]),
        ("missing-characterization", "src/stops.py:1-20", [(FIRST, ""), ("### T2", FIRST + "### T2")]),
        ("missing-refactoring-pair", "src/stops.py:40", [("### T3 — Split the codes out\n", "")]),
        ("missing-refactoring-pair", "src/stops.py:40", [("codes out\n", "codes out\n### T4 — Add maps\n")]),
        ("missing-debt-adr", "not in adrs_created", [("ADR-0021", "ADR-0022")]),
        ("deferred-high-risk", "src/old.py", [RISKY]),
    ],
)
def test_a_fault_gives_one_finding_at_full_rigor_only(project, rule, text, changes):
    ((name, message),) = found(project, *changes)
    assert name == rule
    assert text in message
    assert found(project, *changes, rigor="tdd-only") == []


@pytest.mark.parametrize(
    "changes",
    [
        [],
        [("codes out\n", "codes out\n### T4 — Review gate\n")],
        [RISKY, ("## Plan\n", "## Plan\nUser override: old.py stays as it is.\n")],
        [(ROW_2, ""), (" (per touched file)", ": None — touched files are clean.")],
    ],
)
def test_a_near_miss_is_quiet(project, changes):
    assert found(project, *changes) == []


def test_the_debt_title_may_be_in_the_adr_file_alone(project):
    plain = {"adr_id": "0021", "slug": "old-module"}
    assert "title" in found(project, adr=plain)[0][1]
    project.put(".claude/decisions/0021-old-module.md", "# Tech debt: the old module\n")
    assert found(project, adr=plain) == []


def test_a_missing_row_is_made_from_the_candidate(project):
    found(project, (ROW_2, ""))
    project.fix("undecided-refactoring", "Add a row")
    assert "| src/stops.py:40 | LOW | Address-after | unknown codes |" in project.read("plans/timetable.md")
