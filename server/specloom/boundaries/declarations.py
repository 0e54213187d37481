"""The components that an ordinary document names in its headings and lists, with the blocks that describe each."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from specloom.boundaries.facts import Architecture, Component
from specloom.boundaries.names import Key, components_ending_in, ends_with, key_of
from specloom.boundaries.sections import Sections
from specloom.code.languages import language_of
from specloom.markdown import Block, BlockKind
from specloom.text import Span, regex

Owners = dict[Block, tuple[str, ...]]

_NOUN = r"(?:layer|module|package|crate|component|folder|directory|tier)s?"
_SPANS = r"`[^`]+`(?:(?:,|,? and| &| \+| /| or) `[^`]+`)*"
_LABEL = r"(?P<label>[^\W\d_][\w/&-]*(?: [\w/&-]+){0,3}?)"
_END = r"(?:$|[.:]| ?[—–→]| -+>? )"
_OPENING = regex(r"[^\w`]*(?:(?:layer |level |tier |l)?\d[\d.]*[.):]? (?:[—–-] )?)?(?:the )?", re.IGNORECASE)
_BY_PLACE = regex(
    rf"(?P<spans>{_SPANS})(?: {_NOUN})?(?: \((?P<alias>[^()`]{{1,40}})\))?(?:{_END}| (?!must|may|can"
    r"|never|should)[a-z]+s )",
    re.IGNORECASE,
)
_BRACKETED = regex(rf"{_LABEL} \((?P<spans>{_SPANS})\)")
_FOLLOWED = regex(rf"{_LABEL}(?::| [—–→-]) (?P<spans>{_SPANS})(?:{_END}| \()")
_BARE = regex(rf"{_LABEL}(?:{_END}| \()")
_LOCATION = regex(r"(?:locations?|paths?|director(?:y|ies)|folders?|packages?|lives in|source|code)", re.IGNORECASE)
_ON_PARTS = regex(rf"\b(?:{_NOUN}|layering|layered|structure|layout|code ?map|workspaces?)\b", re.IGNORECASE)
ON_LAYERS = regex(r"\b(?:layers|layering|layered|tiers)\b", re.IGNORECASE)
_NO_LABEL = regex(
    r"\b(?:import\w*|depend\w*|use[sd]?|allowed|forbidden|rules?|must|may|can|never|not|no|only|each|every|all|see|notes?"
    r"|examples?|files?|locations?|paths?|tests?|exceptions?|purpose|responsibilit\w+|why|what|contains|exports?)\b",
    re.IGNORECASE,
)
_PLACE = regex(r"(?:\./|/)?(@?[\w*-][\w.*-]*(?:(?:/|::)[\w.*@-]+)*)/?")


class _Declared(NamedTuple):
    name: str
    locations: tuple[str, ...] = ()
    alias: str = ""


def add_declared(architecture: Architecture, sections: Sections) -> Owners:
    outline = sections.outline
    owners: Owners = {}
    by_end: dict[Key, list[str]] = defaultdict(list)
    for name in architecture.components:
        by_end[key_of(name)[-1:]].append(name)
    for block in outline.blocks:
        is_title = block.level == 1 and block is outline.headings[0]
        is_bold = (
            block.kind is BlockKind.PARAGRAPH and not block.parent and outline.first_line(block).startswith(("**", "`"))
        )
        if (
            not (is_bold or block.kind in (BlockKind.HEADING, BlockKind.ITEM))
            or is_title
            or not sections.is_in_force(block.line)
        ):
            continue
        if names := tuple(_add(architecture, sections, block, each, by_end) for each in _declared(sections, block)):
            owners[block] = names
    return owners


def owner_of(block: Block | None, owners: Owners, sections: Sections) -> tuple[str, ...]:
    """What the nearest list item, bold lead or heading around a block describes."""
    while block and block not in owners:
        is_listed = block.kind is BlockKind.ITEM and not block.parent
        block = block.parent or (sections.introducer(block) if is_listed else block.heading)
    return owners[block] if block else ()


def is_on_layers(sections: Sections, block: Block) -> bool:
    return bool(ON_LAYERS.search(sections.introduction(block)))


def _declared(sections: Sections, block: Block) -> Iterator[_Declared]:
    text = sections.written(block)
    opening = _OPENING.match(text)
    text = text[opening.end() if opening else 0 :]
    is_heading = block.kind is BlockKind.HEADING
    introduction = sections.introduction(block)
    is_listed = is_heading or (
        block.kind is BlockKind.ITEM
        and not block.parent
        and bool(_ON_PARTS.search(introduction) or "/" in introduction)
    )
    if match := _BY_PLACE.match(text):
        places = [each for each in _places(match["spans"], is_listed) if is_heading or not language_of(each)]
        alias = re.sub(r"(?i) only$", "", match["alias"] or "") if len(places) == 1 else ""
        yield from (_Declared(place, alias=alias.lower()) for place in places)
    elif match := _BRACKETED.match(text) or (_FOLLOWED.match(text) if is_listed else None):
        if (places := _places(match["spans"], is_listed)) and (name := _name(match["label"])):
            yield _Declared(name, tuple(places))
    elif (match := _BARE.match(text)) and (name := _name(match["label"])):
        places = _stated_places(sections, block)
        is_layer = match["label"].lower().endswith(" layer") or (
            not (is_heading or block.parent) and is_on_layers(sections, block)
        )
        if places or (is_layer and len(name.split()) < 3):
            yield _Declared(name, tuple(places))


def _name(label: str) -> str:
    name = re.sub(rf"(?i) {_NOUN}$", "", label)
    return "" if _NO_LABEL.search(name) else name


def _places(spans: str, is_listed: bool) -> list[str]:
    """A word without a slash is a place only where the document lists its parts, and if it looks like no class."""
    places = []
    for written in re.findall(r"`([^`]+)`", spans):
        if (match := _PLACE.fullmatch(written)) and key_of(match[1]):
            is_path = "/" in written and (is_listed or not written.startswith(("/", "@")))
            is_other_file = re.search(r"\.[a-z]{1,5}$", match[1]) and "/" in match[1] and not language_of(match[1])
            if not is_other_file and (is_path or (is_listed and (written.islower() or "." in written))):
                places.append(match[1])
    return places


def _stated_places(sections: Sections, block: Block) -> list[str]:
    """From a line such as "Location: `src/web`" right under a heading or an item."""
    for inner in sections.outline.inside(block)[:4]:
        if inner.kind is BlockKind.HEADING:
            break
        for line in sections.outline.lines[inner.line : inner.end]:
            label, _, value = line.replace("**", "").lstrip(" -*").partition(":")
            if _LOCATION.fullmatch(label):
                return _places(value, True)
    return []


def _add(
    architecture: Architecture, sections: Sections, block: Block, declared: _Declared, by_end: dict[Key, list[str]]
) -> str:
    """A component that is named again keeps its first name, and the fuller of its paths."""
    components, (name, locations, alias) = architecture.components, declared
    alike = by_end[key_of(name)[-1:]]
    same = [each for each in alike if key_of(each) == key_of(name)]
    if not same and not locations and len(shorter := components_ending_in(name, alike)) == 1:
        same = shorter
    if not same:
        alike.append(name)
        column = sections.outline.lines[block.line].find(name)
        span = sections.outline.span(block)
        span = Span.on_line(span.path, block.line, column, column + len(name)) if column >= 0 else span
        statement = sections.line_statement(block.line)
        components[name] = Component(name, span, statement, sections.outline.title(block), firm=False)
    known = components[same[0] if same else name]
    places = dict.fromkeys((*known.locations, *locations))
    fullest = (a for a in places if not any(key_of(a) != key_of(b) and ends_with(key_of(b), key_of(a)) for b in places))
    aliases = (*known.aliases, alias) if alias else known.aliases
    components[known.name] = replace(known, locations=tuple(fullest), aliases=aliases)
    return known.name
