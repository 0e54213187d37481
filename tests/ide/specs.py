"""Small bundles that the tests of the features and of the server share."""

PRD, DESIGN, TASKS = (f"docs/specs/kiln/{name}.md" for name in ("prd", "design", "tasks"))

KILN = f"""
=== {PRD}
# Kiln

## Requirements

- **FR-001**: The kiln MUST log its heat every minute.
- **FR-002**: The kiln MUST stop heating when the door opens.
- **FR-003**: The kiln MUST cool slowly after a firing.
=== {DESIGN}
# Design

### Decision-1: Keep the heat log in SQLite

Decision-1 covers: FR-001, FR-002, FR-003
=== {TASKS}
# Tasks

- [x] Task #1: Write the heat log in `src/log.py`. Task #1 implements: Decision-1 (FR-001)
- [ ] Task #2: Wire the door switch 🔥 é. Task #2 implements: Decision-1 (FR-002)
- [ ] Task #3: Ramp the cooling. Task #3 implements: Decision-1 (FR-003)
=== src/log.py
HEAT = []
"""

CRITERIA, PLAN = (f".kiro/specs/kiln/{name}.md" for name in ("requirements", "tasks"))

KIRO = f"""
=== {CRITERIA}
# Requirements Document

## Requirements

### Requirement 1: Logging

#### Acceptance Criteria

1. WHEN a firing starts THEN the kiln SHALL open a log
2. WHEN a minute passes THEN the kiln SHALL record its heat
3. WHEN a firing ends THEN the kiln SHALL close the log

### Requirement 2: Safety

#### Acceptance Criteria

1. WHEN the door opens THEN the kiln SHALL stop heating
2. WHEN the probe fails THEN the kiln SHALL sound an alarm
=== {PLAN}
# Implementation Plan

- [ ] 1. Build the log
- [x] 1.1 Open and close it
  - _Requirements: 1.1, 1.3_
- [ ] 1.2 Record the heat
  - _Requirements: 1.1-1.3_
- [ ] 2. Wire the door
  - _Requirements: 2.1_
"""
