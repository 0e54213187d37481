"""A small consistent plan, and ways to spoil it."""

import json
import textwrap

PLAN = """\
# Timetable — Loop Plan

## Task statement
Show departures.

## Exploration findings
_Filled in Phase 1_

## Clarifications
1. Which format? Comma-separated rows.

## Research findings
### iteration 1
1. Spreadsheets add a byte order mark.

## Plan
### Task 1 — Parse the timetable
Create `src/timetable.py`, per clarification 1 and research finding 1; see ADR-0004.
Test files: `tests/test_timetable.py`
Test assertions: a blank row is skipped
Cross-vendor validation: a second model reads the diff

### Task 2 — Describe the columns
Modify `README.md`; see ADR-0004.
TDD: skipped — docs-only
Test files: N/A (opted out)

## Architecture & clean-code design
### 1. Architecture decisions
| ADR-ID | Title | Status | Origin |
|---|---|---|---|
| ADR-0004 | Use the csv module | proposed | Q1 |

## Test plan
### Test file inventory
- `tests/test_timetable.py`

## Orchestration design
### Task → agent table
| # | Task | Agent | Model | Background | Stack | Notes |
|---|---|---|---|---|---|---|
| 1 | Parse the timetable | main session | large | no | — | — |
| 2 | Describe the columns | doc-writer | small | no | — | — |

### Pipeline DAG
```
[Task 1] → [Task 2]
```

## Drift check
_Filled in Phase 6_
"""
STATE = {
    "current_phase": "6",
    "rigor": "tdd-only",
    "goal": "Departures are shown",
    "must_haves": {"truths": ["Blank rows are skipped"], "artifacts": [], "key_links": []},
    "adrs_created": [{"adr_id": "0004", "slug": "csv-module", "status": "proposed", "skipped": False}],
    "drift_check": None,
}
AGENTS = [
    {"name": "doc-writer", "tools": ["Read", "Edit"], "model": "small", "description": "Writes the manual."},
    {"name": "reviewer", "tools": ["Read", "Grep"], "description": "Reviews any code, such as Swift."},
    {"name": "swiftui-builder", "tools": "Read, Write", "description": "Builds screens."},
]
NAME, STATE_NAME = "plans/timetable.md", "plans/timetable.state.json"
SEQUENCE = "[Task 1] → [Task 2]"
FORK = "[Start] ─┬→ [Task 1] ┐\n         └→ [Task 2] ┴→ [Review gate]"


def write(project, *changes, text=PLAN, **state):
    """Each change is a text that the plan has once, and what takes its place."""
    text = textwrap.dedent(text)
    for old, new in changes:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    project.put(NAME, text)
    project.put(STATE_NAME, json.dumps(STATE | state, indent=2) + "\n")
    project.put("README.md", "# Board\n")
    project.put("src/stops.py", "")
    return project


def in_task_1(text):
    return "Test files: `tests", f"{text}\nTest files: `tests"


def in_task_2(text):
    return "TDD: skipped", f"{text}\nTDD: skipped"


def rules(project):
    return sorted(finding.rule for finding in project.findings())
