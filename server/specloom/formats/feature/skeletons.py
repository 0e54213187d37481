"""The first text of a PRD bundle, a Spec Kit feature and a Kiro spec.

What is left to write is a comment. So a check has nothing to report, and takes the design and tasks for unwritten.
"""

from collections.abc import Iterator, Mapping
from datetime import date
from functools import partial

from specloom.model import Bundle, Kind, Project, Role
from specloom.model.formats import Page, Skeleton
from specloom.read.documents import bundle_files, parse_name
from specloom.read.ids import with_last_number
from specloom.text import paths, regex

_PRD = """\
# PRD: {title}

<!-- The problem, and who has it. -->

## In scope

## Out of scope

## Requirements

- **{requirement}**: <!-- One thing that the product must do, and that a test can show. -->
"""
_PRD_DESIGN = """\
# Design: {title}

<!-- A section for each decision:

### Decision-1: What was decided

**Decision-1 covers**: {requirement}

**Option A**: One way. **Option B**: Another.

**Rationale**: Why the first won.
-->
"""
_PRD_TASKS = """\
# Tasks: {title}

<!-- A line for each task, in the order of the work:

- [ ] Task #1 implements: Decision-1 ({requirement}) — What to do
-->
"""
_SPEC = """\
# Feature Specification: {title}

**Created**: {today}

**Status**: Draft

## User Scenarios & Testing

### User Story 1 - {title} (Priority: P1)

<!-- Who wants what, and why it comes first. -->

**Acceptance Scenarios**:

1. **Given** <!-- a state -->, **When** <!-- an action -->, **Then** <!-- a result -->

## Requirements

- **{requirement}**: <!-- One thing that the system MUST do, and that a test can show. -->

## Success Criteria

- **SC-001**: <!-- A result for the user, with a number. -->
"""
_PLAN = """\
# Implementation Plan: {title}

<!-- The approach, the languages and libraries, and the files to add or change. -->
"""
_SPEC_TASKS = """\
# Tasks: {title}

<!-- A phase for each story, and a line for each task:

## Phase 1: User Story 1

- [ ] T001 [US1] What to do, and in which file
-->
"""
_CRITERIA = """\
# Requirements: {title}

## Introduction

<!-- The problem, and who has it. -->

## Requirements

### Requirement 1

**User Story:** <!-- Who wants what, and why. -->

#### Acceptance Criteria

1. WHEN <!-- an event --> THEN the system SHALL <!-- a response -->
"""
_DESIGN = """\
# Design: {title}

<!-- The components, their data, and how errors are handled and tested. -->
"""
_KIRO_TASKS = """\
# Implementation Plan: {title}

<!-- A line for each task, as `- [ ] 1. What to do`, and below it what it meets, as `- _Requirements: 1.1_`. -->
"""
_FIRST_REQUIREMENT = "FR-001"
_PLAIN_ID = regex(r"(?!NFR|RNF)[A-Z]{1,8}-?\d{1,4}")


def _pages(
    texts: Mapping[Role, tuple[str, str]], location: str, title: str, project: Project, model: Bundle | None
) -> Iterator[Page]:
    """A document that is there keeps its name, and a new one is named as the model's or the configuration's is."""
    own = {role: path for path, role in reversed(bundle_files(location, project).items())}
    words = {"title": title, "today": date.today(), "requirement": _first_requirement(model)}
    is_file = location in own.values()  # One of `x-prd.md` and its like, whose others could be anywhere.
    for role, (usual, text) in texts.items():
        path = own.get(role) or paths.join(location, _name(role, project, model) or usual)
        if (role in own or not is_file) and not _is_bug_report(path):
            yield Page(path, text.format_map(words))


def _name(role: Role, project: Project, model: Bundle | None) -> str | None:
    for document in (each for each in (model.documents if model else ()) if each.role is role):
        name = parse_name(document.name, project.config)
        if name and not name.prefix and not name.version and not _is_bug_report(document.path):
            return document.name
    return next((name for name in project.config.files.get(role, ()) if name == paths.name(name)), None)


def _is_bug_report(path: str) -> bool:
    return paths.name(path).lower() == "bugfix.md"


def _first_requirement(model: Bundle | None) -> str:
    ids = (item.id for item in (model.of_kind(Kind.REQUIREMENT) if model else ()))
    return with_last_number(next(filter(_PLAIN_ID.fullmatch, ids), _FIRST_REQUIREMENT), 1)


def _texts(*pages: tuple[str, str]) -> dict[Role, tuple[str, str]]:
    return dict(zip((Role.REQUIREMENTS, Role.DESIGN, Role.TASKS), pages, strict=True))


SKELETONS = (
    Skeleton(
        "prd",
        "a PRD bundle",
        "docs/specs",
        partial(_pages, _texts(("prd.md", _PRD), ("design.md", _PRD_DESIGN), ("tasks.md", _PRD_TASKS))),
    ),
    Skeleton(
        "speckit",
        "a Spec Kit feature",
        "specs",
        partial(_pages, _texts(("spec.md", _SPEC), ("plan.md", _PLAN), ("tasks.md", _SPEC_TASKS))),
        marker=".specify",
        is_numbered=True,
    ),
    Skeleton(
        "kiro",
        "a Kiro spec",
        ".kiro/specs",
        partial(_pages, _texts(("requirements.md", _CRITERIA), ("design.md", _DESIGN), ("tasks.md", _KIRO_TASKS))),
        marker=".kiro",
    ),
)
