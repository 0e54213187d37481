"""Ordered lists of layers, and the sentence that says which way imports run between them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from specloom.boundaries.declarations import ON_LAYERS, Owners, is_on_layers
from specloom.boundaries.directions import Reading
from specloom.boundaries.facts import Arrow, Prohibition, Statement
from specloom.boundaries.names import key_of
from specloom.boundaries.sections import Sections
from specloom.markdown import Block, BlockKind, Outline
from specloom.markdown.normalise import plain
from specloom.text import regex

EITHER_WAY = tuple(f"a layer may import only those listed {side} it" for side in ("after", "before"))
_MOST_LAYERS = 50  # Each is held against every other.
_DOWN = r"below|beneath|under(?:neath)?(?= it| them)|lower|down(?:wards?)?|top[- ](?:to[- ]bottom|down)"
_UP = r"above|higher|upper|up(?:wards?)?|bottom[- ](?:to[- ]top|up)"
_WAY = regex(
    rf"\b(?:(?P<down>{_DOWN})|(?P<up>{_UP})|(?P<inward>inwards?|inner)|(?P<outward>outwards?|outer)"
    r"|(?P<later>after (?:it|them)|later)|(?P<earlier>before (?:it|them)|earlier))\b"
)
_VERB = regex(r"\b(?:import|depend|use|know|call|reference|flow|point|go|run|reach)(?:s|es)?\b")
_ON_ALL = regex(r"\b(?:layers?|tiers?|levels?|dependenc(?:y|ies)|imports|each|nothing)\b")
_NEGATED = regex(r"\b(?:not|never|no|nothing|cannot|can't|don't|doesn't|mustn't)\b")
_NEXT_ONLY = regex(r"\b(?:directly|immediately) (?:below|beneath|above|under|after|before)|\bthe (?:next|adjacent)\b")
_NO_SKIPPING = regex(r"\b(?:not|never|no|cannot)\b[\w ]{0,20}\bskip|\bskip\w*[\w ]{0,20}\b(?:not allowed|forbidden)")
_PEERS = regex(
    r"\b(?:one|same) (?:row|layer|level|tier)\b.{0,20}\b(?:not|never|cannot)\b.{0,20}\b(?:each other|one another)"
)
_QUALIFIED = regex(r"\b(?:except|unless|apart from|other than|generally|usually|mostly|ideally)\b")
_IN_THE_LIST = regex(r"\blisted\b|\bin (?:this|the) (?:list|table)\b")
_HIGH, _LOW = (
    r"(?:top|high(?:est)?|outer(?:most)?|outside)(?:[- ]level)?",
    r"(?:bottom|low(?:est)?|inner(?:most)?|inside)",
)
_TOP_FIRST = regex(rf"\b{_HIGH}(?: layer)?[- ](?:to (?:the )?{_LOW}|to-{_LOW}|first|down|in)\b")
_BOTTOM_FIRST = regex(rf"\b{_LOW}(?:[- ]level| layer)?[- ](?:to (?:the )?{_HIGH}|to-{_HIGH}|first|up|out)\b")
_USUAL_TOPS = frozenset(
    {
        "ui",
        "web",
        "presentation",
        "cli",
        "cmd",
        "app",
        "apps",
        "pages",
        "views",
        "routes",
        "handlers",
        "controllers",
        "api",
    }
)


class _Stack(NamedTuple):
    first: Block
    layers: list[tuple[str, ...]]
    around: str  # The words of its section.
    is_whole: bool  # Each item of the list names a layer.


class Layers:
    def __init__(self, sections: Sections, owners: Owners) -> None:
        self._directed: dict[Block, list[tuple[str, ...]]] = {}  # From the top down, once a sentence has said so.
        self._sections = sections
        lists: dict[object, list[Block]] = defaultdict(list)
        for block in owners:
            if block.parent is None:
                lists[block.kind, block.header or sections.introducer(block)].append(block)
        items: dict[Block | None, list[Block]] = defaultdict(list)
        for block in sections.outline.blocks if lists else ():
            if block.kind is BlockKind.ITEM and not block.parent:
                items[sections.introducer(block)].append(block)
        self._stacks = [
            _Stack(
                blocks[0],
                [owners[block] for block in blocks],
                sections.outline.derive(_words_under, blocks[0].heading),
                _is_whole(sections, blocks, items[sections.introducer(blocks[0])]),
            )
            for blocks in lists.values()
            if 1 < len({owners[block] for block in blocks}) <= _MOST_LAYERS and is_on_layers(sections, blocks[0])
        ]

    def read(self, statement: Statement, text: str, block: Block) -> Reading | None:
        """None unless the sentence gives the direction for a list. An empty reading has two meanings."""
        if "`" in text or not (stack := self._stack_for(block)) or not _ON_ALL.search(words := plain(text)):
            return None
        if _PEERS.search(words):
            pairs = ((a, tuple(b for b in layer if b != a)) for layer in stack.layers if layer[1:] for a in layer)
            bans = [Prohibition(statement, (name,), others) for name, others in pairs]
            return Reading(prohibitions=bans) if bans else None
        verb = _VERB.search(words)
        # In "lower layers never import higher ones" the word after the verb is where imports would lead.
        if not (way := _WAY.search(words, verb.end()) if verb else None):
            layers = self._directed.get(stack.first) if _NO_SKIPPING.search(words) else None
            return _reading(statement, layers, True) if layers else None
        is_negated = bool(_NEGATED.search(words, 0, way.start()))
        runs_to_later = _runs_to_later(way, words, stack)
        if runs_to_later is None or _QUALIFIED.search(words):
            return Reading(complete=False)
        layers = stack.layers if runs_to_later != is_negated else stack.layers[::-1]
        self._directed[stack.first] = layers
        is_stepwise = (_NEXT_ONLY.search(words) and not is_negated) or _NO_SKIPPING.search(words)
        reading = _reading(statement, layers, bool(is_stepwise))
        reading.complete = stack.is_whole
        return reading

    def _stack_for(self, block: Block) -> _Stack | None:
        """The list under the nearest heading that has one. Under the title, that is only if there is no other."""
        for heading in block.headings():
            near = [each for each in self._stacks if heading in each.first.headings()]
            if near and (heading is block.heading or heading.level > 1):
                return min(near, key=lambda each: abs(each.first.line - block.line))
        is_elsewhere = any(
            ON_LAYERS.search(self._sections.outline.title(each)) for each in block.headings() if each.level > 1
        )
        return self._stacks[0] if len({tuple(each.layers) for each in self._stacks}) == 1 and not is_elsewhere else None


def _is_whole(sections: Sections, blocks: Sequence[Block], items: Sequence[Block]) -> bool:
    """`items` are all those with the same introduction."""
    first = blocks[0]
    if first.kind is not BlockKind.ITEM:
        return True
    others = {each for each in items if each.marker[-1] == first.marker[-1]}.difference(blocks)
    # A rule may stand in the list too.
    return all(_VERB.search(plain(sections.outline.title(each))) for each in others)


def _words_under(outline: Outline, heading: Block | None) -> str:
    blocks = [heading, *outline.inside(heading)] if heading else outline.blocks
    own = (each for each in blocks if each is heading or each.heading is heading)
    return plain(" ".join(outline.title(each) for each in own if each.kind is not BlockKind.ROW))


@lru_cache(maxsize=1)  # Each sentence of a section asks it of the whole section.
def _stated_ends(around: str) -> tuple[bool, bool]:
    return bool(_TOP_FIRST.search(around)), bool(_BOTTOM_FIRST.search(around))


def _runs_to_later(way: re.Match[str], words: str, stack: _Stack) -> bool | None:
    """Whether a word such as "below" means later in the list. None where the list may be written either way up."""
    is_downwards = way.lastgroup in ("down", "inward", "later")
    is_place = way[0] in ("below", "above")
    if way.lastgroup in ("later", "earlier") or (is_place and _IN_THE_LIST.search(words)):
        return is_downwards
    top_first, bottom_first = _stated_ends(stack.around)
    if top_first == bottom_first and way.lastgroup in ("down", "up"):
        # No such guess for "inward": the innermost layer is often listed before the infrastructure.
        top_first, bottom_first = (_is_usual_top(stack.layers[end]) for end in (0, -1))
        if is_place and bottom_first:
            return None
        top_first = top_first or not (bottom_first or way[0] in ("lower", "higher", "upper"))
    return None if top_first == bottom_first else is_downwards == top_first


def _is_usual_top(layer: Sequence[str]) -> bool:
    return any(key_of(name)[-1] in _USUAL_TOPS for name in layer)


def _reading(statement: Statement, layers: Sequence[tuple[str, ...]], is_stepwise: bool) -> Reading:
    reading = Reading()
    for index, own in enumerate(layers):
        end = index + 2 if is_stepwise else len(layers)
        allowed = [name for layer in layers[index + 1 : end] for name in layer]
        denied = [name for layer in (*layers[:index], *layers[end:]) for name in layer if name not in own]
        reading.arrows += [Arrow(source, target, statement) for source in own for target in allowed if source != target]
        reading.prohibitions += [Prohibition(statement, own, tuple(denied))] if denied else []
    return reading
