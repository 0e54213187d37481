"""Decisions and stories that lack a part."""

from collections.abc import Iterator

from specloom.model import Bundle, Family, Fix, Item, Kind, Pass, Report, Severity, Tag, Unchecked
from specloom.model.stage import Stage
from specloom.rules.registry import Results, rule
from specloom.text import Message


def _section_fix(title: str, item: Item, bundle: Bundle, text: str) -> list[Fix]:
    """Adds text at the end of an item, indented if that is a list item. A table row has no room."""
    outline = bundle.outline(item.span.path)
    block = outline.block_at(item.span.line) if outline else None
    if not outline or not block or block.cells:
        return []
    indent = " " * block.column if block.marker and not block.level else ""
    lines = "\n".join(indent + line if line else "" for line in text.split("\n"))
    return [Fix.of(title, outline.source.insert_after(item.extent.end_line, "\n" + lines))]


def _decisions_without(tag: Tag, bundle: Bundle) -> Iterator[Item]:
    if bundle.conventions.decisions_are_argued and bundle.stage is not Stage.DONE:
        yield from (item for item in bundle.live(Kind.DECISION) if tag not in item.tags)


def _design_gap(bundle: Bundle) -> Iterator[Unchecked]:
    if bundle.conventions.decisions_are_argued and (reason := bundle.why_undefined(Kind.DECISION)):
        yield Unchecked(reason)


@rule("missing-rationale", Pass.UNDERSPEC, Severity.LOW)
def missing_rationale(bundle: Bundle) -> Results:
    """A decision does not say why.

    ## Why it matters
    Nobody can tell later whether the reason still holds. It applies to an unfinished feature whose format asks for
    reasons.

    ## Fix
    Add a Rationale section, or a sentence with "because".
    """
    yield from _design_gap(bundle)
    for item in _decisions_without(Tag.HAS_RATIONALE, bundle):
        fixes = _section_fix("Add a Rationale section", item, bundle, "**Rationale**: TODO say why")
        yield Report(item.span, Message("{name} gives no rationale", name=item.label), "Say why it was chosen", fixes)


@rule("missing-alternatives", Pass.UNDERSPEC, Severity.LOW)
def missing_alternatives(bundle: Bundle) -> Results:
    """A decision names no alternatives.

    ## Why it matters
    It may be the first idea rather than the best. It applies to an unfinished feature whose format asks for
    alternatives.

    ## Fix
    Add an options table of two rows, two `**Option A**:` markers, an Alternatives section with two entries, or a link
    to an ADR.
    """
    yield from _design_gap(bundle)
    for item in _decisions_without(Tag.HAS_ALTERNATIVES, bundle):
        text = "**Alternatives**:\n\n- TODO name one option\n- TODO name another"
        fixes = _section_fix("Add an Alternatives section", item, bundle, text)
        yield Report(item.span, f"{item.label} names no alternatives", "List two options, or link an ADR", fixes)


@rule("missing-scenario", Pass.UNDERSPEC, Severity.MEDIUM, family=Family.NO_SCENARIO)
def missing_scenario(bundle: Bundle) -> Iterator[Report]:
    """A user story has no acceptance scenario.

    ## Why it matters
    Nothing says when the story is done. It applies to an unfinished feature whose format asks for scenarios. Where no
    story has one, that is the author's way of writing, and there is one LOW finding.

    ## Fix
    Add a Given, When, Then scenario.
    """
    is_asked = bundle.conventions.stories_have_scenarios and bundle.stage is not Stage.DONE
    stories = bundle.live(Kind.STORY) if is_asked else []
    lacking = [story for story in stories if Tag.HAS_SCENARIO not in story.tags]
    is_habit = len(lacking) == len(stories) > 1
    for story in lacking:
        text = "**Acceptance Scenarios**:\n\n1. **Given** TODO, **When** TODO, **Then** TODO"
        yield Report(
            story.span,
            f"{story.label} has no acceptance scenario",
            "Add Given, When, Then",
            _section_fix("Add an acceptance scenario", story, bundle, text),
            severity=Severity.LOW if is_habit else None,
            cause="no scenarios" if is_habit else None,
        )
