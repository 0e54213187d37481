from tests.judge.server import claim, spots

KEY = "sk-test-4f9c2e71b0a8"
PRD, DESIGN, TASKS = (f"docs/specs/login/{name}.md" for name in ("prd", "design", "tasks"))
LOGIN = f"""
=== {PRD}
# Sign-in
## Out of scope
- Social sign-in

## Requirements
- **FR-001**: A session MUST end after **15 minutes** without activity.
- **FR-002**: An account MUST lock after five wrong passwords.
- **FR-003**: Auditors MUST get a monthly report.
=== {DESIGN}
# Design
## Decisions
### Decision-1: Keep sessions in Redis (FR-001)
The store expires a session after 60 minutes.

### Decision-2: Count wrong passwords (FR-002)
A counter on the account row locks it.
=== {TASKS}
# Tasks
- [ ] T001 Expire sessions (FR-001)
- [ ] T002 Lock the account (FR-002)
- [ ] T003 Add a Continue with Google button
"""
REQUIRED, DESIGNED = "15 minutes** without activity", "expires a session after 60 minutes"
spots_timeout = spots("contradiction", REQUIRED, DESIGNED)
TIMEOUT = claim(("prd.md", REQUIRED), ("design.md", DESIGNED))
REPORT = claim(("prd.md", "Auditors MUST get a monthly report"), rule="uncovered-behaviour", message="No task reports.")
ON_DOCUMENTS = {"contradiction", "scope-drift", "uncovered-behaviour", "hidden-prerequisite", "missing-detail"}


def by_model(report):
    return [each for each in report["findings"] if each["basis"] == "model"]


def awaiting(report):
    return {each["rule"] for each in report["not_checked"] if each["reason"] == "needs specloom judge"}
