"""The first text of a change. What is left to write is a comment."""

from collections.abc import Iterator
from datetime import date

from specloom.formats.openspec import layout
from specloom.formats.openspec.metadata import read_metadata
from specloom.formats.openspec.settings import BUILT_IN_SCHEMA, read_settings, task_file_name
from specloom.model import Bundle, Project
from specloom.model.formats import Page, Skeleton
from specloom.text import paths, regex

_PROPOSAL = """\
# Proposal: {title}

## Why

<!-- The problem, who has it, and why it is worth solving now. -->

## What Changes

<!-- A line for each thing that users or callers will notice. -->

## Capabilities

{capabilities}\
## Impact

<!-- The code, interfaces and data that this touches. -->
"""
_DELTA = """\
## ADDED Requirements

### Requirement: {title}

The system SHALL <!-- do one thing that a test can show -->

#### Scenario: Usual case

- **WHEN** <!-- an event -->
- **THEN** <!-- a result -->
"""
_DESIGN = """\
# Design: {title}

<!-- A section for each decision, with the options and why this one won. -->
"""
# OpenSpec would count a sample on a line of its own as a task, even in a comment.
_TASKS = """\
# Tasks: {title}

<!-- A group for each area, as `## 1. The area`, and a line for each task, as `- [ ] 1.1 What to do`. -->
"""
_NO_PART_OF_A_NAME = regex(r"^(?:\d+-)*(?:(?:add|update|change|improve|fix|remove|refactor)-)?(?=.)")
_SCHEMA_NAME = regex(r"[\w.-]+")


def _pages(change: str, title: str, project: Project, _model: Bundle | None) -> Iterator[Page]:
    place = layout.place_of(change)
    if not place or place.area != "changes":  # A main spec is written by archiving a change.
        return
    metadata = read_metadata(change, project)
    schema = metadata.schema or read_settings(place.home, project).schema or BUILT_IN_SCHEMA
    deltas = {path: name for path in layout.spec_files(change, project) if (name := layout.capability_of(path, change))}
    if not deltas and not metadata.skip_specs:
        name = _NO_PART_OF_A_NAME.sub("", paths.name(change))
        deltas = {f"{change}/specs/{name}/spec.md": name}

    def page(name: str, text: str, *, is_optional: bool = False) -> Page:
        return Page(layout.file_in(change, name, project) or paths.join(change, name), text, is_optional)

    capabilities = "".join(_listed(list(deltas.values()), place.home, project))
    yield page("proposal.md", _PROPOSAL.format(title=title, capabilities=capabilities))
    yield from (Page(path, _DELTA.format(title=title)) for path in deltas)
    yield page("design.md", _DESIGN.format(title=title), is_optional=True)
    tasks = task_file_name(place.home, schema, project)
    yield page(tasks if tasks == paths.name(tasks) else "tasks.md", _TASKS.format(title=title))
    if _SCHEMA_NAME.fullmatch(schema):
        yield page(layout.METADATA, f"schema: {schema}\ncreated: {date.today()}\n")


def _listed(capabilities: list[str], home: str, project: Project) -> Iterator[str]:
    for heading, exists in (("New", False), ("Modified", True)):
        names = [name for name in capabilities if project.exists(f"{home}/specs/{name}/spec.md") is exists]
        entries = "".join(f"- `{name}`: <!-- What it does for its users. -->\n" for name in names)
        yield f"### {heading} Capabilities\n\n{entries}\n" if entries else ""


SKELETONS = (Skeleton("openspec", "an OpenSpec change", "openspec/changes", _pages, "openspec", is_strict=True),)
