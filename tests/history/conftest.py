import pytest

from tests.history.specs import CRITERIA, PLAN, PRD, TASKS


@pytest.fixture
def login(project):
    project.write(
        f"""
        === {PRD}
        - **FR-001**: The system shall lock an account after repeated failures.
        - **FR-002**: The system shall email the owner.
        === docs/specs/login/design.md
        ### Decision-1: Count failures in Redis
        Decision-1 covers: FR-001
        === {TASKS}
        - [x] Task #1 implements: FR-001 — add the lockout
        - [ ] Task #2 implements: Decision-1 — add the counter
        - [ ] Task #3 implements: FR-002 — send the email
        """
    ).commit()
    return project


@pytest.fixture
def kiosk(project):
    project.write(
        f"""
        === {CRITERIA}
        ### Requirement 1: Tickets
        1. WHEN paid THEN the kiosk SHALL print a ticket
        2. WHEN paper is out THEN the kiosk SHALL call an attendant
        3. WHEN idle THEN the kiosk SHALL dim its screen
        === {PLAN}
        - [x] 1. Print
          - _Requirements: 1.1_
        - [ ] 2. Look after the machine
          - _Requirements: 1.2, 1.3_
        """
    ).commit()
    return project
