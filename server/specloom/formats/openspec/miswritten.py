"""Finds the requirements and scenarios that are written in bold, at the wrong level or without their label."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from specloom.formats.openspec.facts import Miswritten, SpecFile
from specloom.markdown import Block
from specloom.markdown.normalise import normalise
from specloom.model import Kind
from specloom.text import regex

_OPENER = regex(
    r"(?:(?P<hashes>#{1,6}+) *+|[-*+] ++)?(?P<bold>\*\*|__)?"
    r"(?:(?P<requirement>Requirement)|Scenario)(?P<number> [\d.]++)?(?:\*\*|__)? *+:"
)


def miswritten(file: SpecFile, lines: Sequence[str], headings: Sequence[Block]) -> list[Miswritten]:
    found = {each.span.line: each for each in (*_unlabelled(file, lines, headings), *_misshapen(file, lines))}
    return [found[line] for line in sorted(found)]


def _misshapen(file: SpecFile, lines: Sequence[str]) -> Iterator[Miswritten]:
    # In a requirement that is read well, bold text is only text.
    sound = [each.item.extent for each in file.requirements if each.has_scenario]
    settled = {line for extent in sound for line in extent.lines}
    has_labels = any(each.is_labelled for each in file.requirements)
    for number, line in enumerate(lines):
        if not (("Scenario" in line or "Requirement" in line) and (match := _OPENER.match(normalise(line)))):
            continue
        level = len(match["hashes"] or "")
        if match["requirement"]:
            is_title = not has_labels and match["bold"] and line.rstrip().endswith(match["bold"])
            is_wrong = level != 3 if level else is_title
        else:
            is_wrong = level != 4 if level else number not in settled
        name = file.source.lines[number][match.end() :].strip().removeprefix(match["bold"] or "")
        name = (name.replace(match["bold"], "") if match["bold"] else name).strip()
        if is_wrong and name:
            kind, label = (
                (Kind.REQUIREMENT, "### Requirement") if match["requirement"] else (Kind.SCENARIO, "#### Scenario")
            )
            title = f"{match['number'] or ''} {name}"
            yield Miswritten(kind, file.source.line_span(number), f"{label}:{title}")


def _unlabelled(file: SpecFile, lines: Sequence[str], headings: Sequence[Block]) -> Iterator[Miswritten]:
    """A stray heading of a delta is meant as a requirement if a scenario follows it."""
    following = {each.line: after for each, after in pairwise(headings)}
    for name, span in file.stray_headings:
        after = following.get(span.line)
        if after and after.level == 4 and "Requirement" not in lines[after.line] and not name.startswith("Scenario"):
            yield Miswritten(Kind.REQUIREMENT, file.source.line_span(span.line), f"### Requirement: {name}")
