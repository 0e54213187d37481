import re
from collections.abc import Iterator

from specloom.model import Bundle, Constitution, Kind, Pass, Related, Report, Severity
from specloom.read.constitution import principle_mentions
from specloom.read.parts import PartMention, part_mentions, parts_of_file, scenarios_of_story
from specloom.rules.registry import rule
from specloom.rules.stages import is_unfinished
from specloom.text import Span, regex

_ROMAN = regex(r"[IVX]+")


@rule("unknown-part", Pass.INCONSISTENCY, Severity.MEDIUM, when=is_unfinished, lapses=True)
def unknown_part(bundle: Bundle) -> Iterator[Report]:
    """A scenario, a step or a principle is cited by a number that its story, file or constitution does not have.

    It reads "US2 scenario 4", "US2/AC4", "quickstart.md Step 7" and "Constitution Principle IX", where the target
    numbers its parts in that way.

    ## Why it matters
    The test or the rule that was meant has been dropped or renumbered, and the reader cannot follow it.

    ## Fix
    Correct the number, or add the part.
    """
    for document in (each for each in bundle.documents if not each.is_about_bundle):
        for mention in document.outline.scan(part_mentions):
            if (parts := _parts(mention, bundle)) and mention.number > (last := max(parts)):
                yield Report(
                    mention.span,
                    f"{mention.holder} has no {mention.word} {mention.number}: its last is {last}",
                    "Correct the number",
                    related=[Related(parts[last], f"The last {mention.word} is here")],
                    cause=("unknown-part", mention.holder, mention.word),
                )
    yield from _principles(bundle)


def _parts(mention: PartMention, bundle: Bundle) -> dict[int, Span]:
    if named := [each for each in bundle.documents if each.name.lower() == mention.holder]:
        # A spec's scenarios start again in each story.
        return named[0].outline.derive(parts_of_file, mention.word) if len(named) == 1 else {}
    if any(each.id == f"AC{mention.number}" for each in bundle.items):  # Criteria with a series of their own.
        return {}
    stories = [each for each in bundle.of_kind(Kind.STORY) if each.id == mention.holder]
    outline = bundle.outline(stories[0].span.path) if len(stories) == 1 else None
    return scenarios_of_story(outline, stories[0]) if outline else {}


def _principles(bundle: Bundle) -> Iterator[Report]:
    constitution = bundle.fact(Constitution)
    if not constitution or bundle.is_auxiliary or not (principles := constitution.principles):
        return
    known, last = {each.id for each in principles}, principles[-1]
    for outline in (each.outline for each in bundle.documents if not each.is_blank_template):
        for number, span in outline.scan(principle_mentions):
            # The word is common, so the line must say whose principle it is.
            if number in known or "onstitution" not in outline.lines[span.line] or not _is_like(number, last.id):
                continue
            if not re.search(rf"^\W*(?:\w+ )?{number}[.:)]", constitution.outline.source.text, re.MULTILINE):
                yield Report(
                    span,
                    f"The constitution has no principle {number}: its last is {last.id}",
                    "Correct the number",
                    related=[Related(last.span, "The last principle is here")],
                    cause=("unknown-part", "principle"),
                )


def _is_like(one: str, other: str) -> bool:
    return bool(_ROMAN.fullmatch(one) and _ROMAN.fullmatch(other)) or (one.isdigit() and other.isdigit())
