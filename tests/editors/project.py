"""The small project that the editors open. It has one planted fault for each thing that they must show."""

PRD = "docs/specs/loans/prd.md"
DESIGN = "docs/specs/loans/design.md"
TASKS = "docs/specs/loans/tasks.md"
HOLDS_PRD = "docs/specs/holds/prd.md"
HOLDS_DESIGN = "docs/specs/holds/design.md"
CHANGE_TASKS = "openspec/changes/add-reminders/tasks.md"
PLAN = "plans/timetable.md"
SOURCE = "src/library/rules/fees.py"
MICRO_SPEC = "features/export/micro-specs/MS-01.md"

FILES = {
    PRD: """\
# Loans

## Requirements

- **FR-011**: A member can borrow a book for three weeks.
- **FR-012**: A member can renew a loan twice.
- **FR-013**: A librarian can waive a late fee.
""",
    DESIGN: """\
# Loans: design

### Decision-1: Keep each loan in a ledger

Decision-1 covers: FR-011, FR-012, FR-013

**Rationale**: A ledger shows every renewal.

**Option A**: A ledger.

**Option B**: A due date on the book.
""",
    # FR-102 is a slip for FR-012, after characters that each position encoding counts differently. FR-013 has no task.
    TASKS: """\
# Loans: tasks

- [x] Task #1 implements: Decision-1 (FR-011, FR-012) Record a loan
- [ ] Task #2 Renew a loan 📚 né, implements: Decision-1 (FR-102)
""",
    # Only a model sees that the design does not keep a book for the week that FR-021 promises.
    HOLDS_PRD: """\
# Holds

## Requirements

- **FR-021**: A book on hold is kept for a week.
- **FR-022**: A member is told when the book arrives.
""",
    HOLDS_DESIGN: """\
# Holds: design

### Decision-1: Clear the shelf each night

Decision-1 covers: FR-021, FR-022

A nightly job puts an unclaimed book back after three days.

**Rationale**: Nobody has to remember it.

**Option A**: A nightly job.

**Option B**: A librarian's round.
""",
    "docs/specs/holds/tasks.md": "# Holds: tasks\n\n- [ ] Task #1 implements: Decision-1 (FR-021, FR-022) Add a job\n",
    "openspec/config.yaml": "schema: spec-driven\n",
    "openspec/changes/add-reminders/proposal.md": """\
# Add reminders

## Intent

Members forget their due dates, so we mail them when a loan is overdue.

## Success Criteria

- [ ] An overdue loan queues a reminder
""",
    # The second task has no Verification, so the review rejects the plan.
    CHANGE_TASKS: """\
## Phase 1: Reminders

- [ ] 1.1 Create `src/library/web/remind.py` to queue a reminder for an overdue loan
  **Verification**:
  - Run: `pytest`
  - Expected: all pass
- [ ] 1.2 Create `src/library/web/mail.py` to send the reminder
""",
    # No task has a Cross-vendor validation line, so the plan drifts.
    PLAN: """\
# Timetable — Loop Plan

**Loop skill:** loop-plan v1

## Task statement

Parse the opening hours.

## Plan

### Task 1 — Parse the opening hours

Create `src/library/rules/hours.py`.
""",
    "plans/timetable.state.json": '{"rigor": "minimal", "current_phase": "6", "goal": "Parse the opening hours"}\n',
    "docs/arch/library.arch.md": """\
# Library architecture

## 1. Overview

- **Name**: library
- **Status**: Approved

## 4. High-Level Design

### 4.2 Component Boundaries

| Component | Responsibility | Public Interface |
|---|---|---|
| `library/web` | Routes | `routes` |
| `library/rules` | Fees | `fees` |

## 6. Architecture Patterns & Conventions

### 6.2 Dependency Direction

```mermaid
flowchart TD
  W[library/web] --> R[library/rules]
```

**Forbidden:** `library/rules` must never import from `web`.
""",
    "src/library/__init__.py": "",
    "src/library/rules/__init__.py": "",
    SOURCE: "DAILY_FEE = 20\n",
    "src/library/web/__init__.py": "",
    "src/library/web/routes.py": "from library.rules import fees\n",
    "features/export/spec.md": "# Export\n\n- **FR-001:** A librarian can export the loans.\n",
    "features/export/design.md": "# Export: design\n\nThe export of FR-001 is one CSV file.\n",
    # The file that it claims was never written, so the audit stays open.
    MICRO_SPEC: """\
---
id: MS-01
group: 1
status: implemented
requirements: [FR-001]
---
# Export the loans

## File Operations

| Action | Path | Description |
|---|---|---|
| Create | `src/library/web/export.py` | CSV writer |
""",
}


def write(folder):
    for name, text in FILES.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return folder


def position(path, text):
    """Where that text first stands, as a line and a UTF-16 column from 1."""
    before = FILES[path][: FILES[path].index(text)].split("\n")
    return len(before), len(before[-1].encode("utf-16-le")) // 2 + 1
