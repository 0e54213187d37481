"""The options that a feature's research turns down, held against the libraries that its design lists."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specloom.markdown import Block, Outline, Titles, sections_of, strip_markup
from specloom.model import Bundle, Kind, Role
from specloom.read import words
from specloom.read.planned_changes import lines_with
from specloom.read.technologies import Listed, listed_libraries, name_key
from specloom.text import Span, regex

_ALTERNATIVES = Titles({"alternatives": r"^\W*(?:alternativ|rejected|代替案|备选|替代方案)"})
_REJECTED = regex(r"\brejected\b|\bnot (?:chosen|selected)|rechazad|rejeitad|descartad|❌|拒绝|不採用|却下", re.I)
_CHOSEN = regex(r"(?<!not )\b(?:selected|chosen|adopted|accepted|kept|keep)\b|✅|(?<!不)採用|(?<!不)采用", re.I)
# "X alone", "X 4" and "X's cache" turn down one use of X, and not X.
_OPTION = regex(
    r"[^\w@]*+(?:(?:use|using) )?([@A-Za-z][\w./@-]*+(?: (?-i:[A-Z])[\w.]*+){0,2})"
    r"(?: with [^:—–(]{1,40})?(?: \([^()]*\))? *+(?:$|[:—–→]|- )",
    re.IGNORECASE,
)
_DROPPED = regex(
    r"(?<![\w./-])([A-Za-z]\w*+(?:[._-]\w++)++|(?<=`)[A-Za-z]\w++(?=`))[`*]*+[ :—–-]*+"
    r"(?:is |was )?(?:left (?:for|to|as) a |留[给到作待]? ?)?"
    r"(?i:rejected|deferred|postponed|out of scope|follow-up|推迟|暂不|不采用|后续)"
)
_LATER = regex(r"\b(?:future|later|follow-up|deferred)\b|未来|将来|后续|升级", re.IGNORECASE)
_DENIAL = regex(words.DENIAL, re.IGNORECASE)
_DECISION = regex(r"decision|decisi[oó]n|decis[aã]o|chosen|selected|决策|决定|決定|결정")


class Rejection(NamedTuple):
    listed: Listed
    span: Span
    demanded_by: str = ""  # The requirement that names it, if it is not the design.


def rejected_libraries(bundle: Bundle) -> Iterator[Rejection]:
    design = bundle.document(Role.DESIGN)
    research = next((each.outline for each in bundle.documents if each.name.lower() == "research.md"), None)
    if not design or not (listed := design.outline.derive(listed_libraries)):
        return
    for outline in filter(None, (research, design.outline)):
        options = outline.derive(_rejected_options)
        for each in listed if options else ():
            if (span := options.get(each.key)) and not _is_wanted(each.name.lower(), bundle):
                yield Rejection(each, span)


def _is_wanted(name: str, bundle: Bundle) -> bool:
    """A library that one decision turns down may be chosen by another."""
    return any(each.outline.derive(_chooses, name) for each in bundle.documents if each.role is not Role.TASKS)


def _chooses(outline: Outline, name: str) -> bool:
    return any(map(_DECISION.search, lines_with(outline, name)))


def _rejected_options(outline: Outline) -> dict[str, Span]:
    sections = sections_of(outline, _ALTERNATIVES, labels=True)
    alternatives = {line for _, section in sections for line in section.lines}
    found: dict[str, Span] = {}
    for block in outline.blocks:
        if not (block.marker or block.header) or block.parent:
            continue
        text = " ".join(outline.lines[block.line : block.end])
        is_turned_down = block.line in alternatives or _REJECTED.search(text)
        name = _option(outline, block, text) if is_turned_down and not _CHOSEN.search(text) else None
        if name and not _is_used_elsewhere(name.lower(), outline, block):
            found.setdefault(name_key(name), outline.span(block))
    return found


def _option(outline: Outline, block: Block, text: str) -> str | None:
    if block.header and not _REJECTED.search(text + outline.lines[block.header.line]):
        return None  # A table of options holds the winner too.
    option = _OPTION.match(strip_markup(block.cells[0].text if block.cells else outline.first_line(block)))
    return option[1] if option else None


def _is_used_elsewhere(name: str, outline: Outline, block: Block) -> bool:
    """Whether another topic of the document speaks of it."""
    topic = next((each for each in block.headings() if not _ALTERNATIVES.name(outline.title(each))), None)
    own = outline.source.lines[topic.line : topic.extent] if topic else outline.source.lines
    return len(lines_with(outline, name)) > sum(name in line.lower() for line in own)


def demanded_in_vain(bundle: Bundle) -> Iterator[Rejection]:
    """What a requirement names in code, and the research names only to turn it down or put it off."""
    research = next((each.outline for each in bundle.documents if each.name.lower() == "research.md"), None)
    if not research or not (dropped := research.derive(_dropped_names)):
        return
    for item in bundle.live(Kind.REQUIREMENT):
        for name in (each for each in dropped if f"`{each}`" in item.text):
            outline, line = bundle.outline(item.span.path), item.span.line
            if outline and (column := outline.lines[line].find(f"`{name}`") + 1) and _is_demand(item.text):
                span = Span.on_line(outline.path, line, column, column + len(name))
                yield Rejection(Listed(name, name_key(name), span), dropped[name], item.label)


def _is_demand(text: str) -> bool:
    return "MUST" in text and not _DENIAL.search(text) and not _LATER.search(text)


def _dropped_names(outline: Outline) -> dict[str, Span]:
    said = ((number, found) for number, line in enumerate(outline.lines) for found in _DROPPED.finditer(line))
    spans = {found[1]: Span.on_line(outline.path, number, *found.span(1)) for number, found in said}
    return {name: span for name, span in spans.items() if outline.source.text.count(name) == 1}
