"""Sentences about the graph as a whole: the order of layers, whether one may be skipped, and cycles."""

import re

from specloom.boundaries.facts import Architecture, Statement, Topic, Unverified
from specloom.boundaries.layers import EITHER_WAY, Layers
from specloom.boundaries.names import components_mentioned
from specloom.boundaries.rewording import NO_CYCLES
from specloom.boundaries.rule_like import RESTRICTS
from specloom.boundaries.wording import reduce
from specloom.markdown import Block
from specloom.markdown.normalise import plain
from specloom.text import Message, regex

_RESTATES_ARROWS = regex(
    r"(?:all )?(?:dependencies|imports) (?:must |may |only |always )*(?:flow|point|go|run)\b[a-z ]{0,40}$"
    r"|(?:lower|inner) \w+ (?:must |do |may )?(?:not|never) (?:import|depend on|know) (?:higher|outer|upper) \w+$"
)
_CYCLE = regex(r"\bcycl|circular|\bciclo|ciclic|acyclic|mutual")
_AMONG_COMPONENTS = regex(r"\b(?:layers|packages|crates|components)\b")
_ACCEPTED = regex(r"accept|acknowledg|intention|deliberate|known|allowed|tolerat|aceit|acept|permit|conhecid")
_TRANSITIVE = regex(
    r"transitiv|(?:any|all|every)\b.{0,30}\b(?:below|beneath|lower)|layers (?:below|beneath)|may skip"
    r"|(?:qualquer|cualquier)\b.{0,30}\b(?:abaixo|debajo|inferior)"
)
_WHICH_WAY = Message("the list of layers may be written either way up")
_WHICH_LAYER = Message("an item of the list of layers names no folder")
_WHICH_CYCLES = Message("it may mean cycles among files or among components")


class Policies:
    def __init__(self, architecture: Architecture, layers: Layers) -> None:
        self._architecture = architecture
        self._layers = layers
        self._on_arrows: list[Statement] = []

    def read(self, statement: Statement, written: str, block: Block | None) -> bool:
        """Whether the sentence is one of them."""
        architecture, text = self._architecture, plain(written)
        if block and self._read_layers(statement, written, block):
            return True
        if _CYCLE.search(text) and re.search(r"depend|import|between|entre|cycles", text):
            return self._read_cycles(statement, written)
        if architecture.draws_all_arrows and _RESTATES_ARROWS.match(text.rstrip(".;")):
            return True
        if statement.topic is Topic.DIRECTION and _TRANSITIVE.search(text) and "`" not in text:
            is_denial = re.search(r"\b(?:not|never|no)\b.{0,30}(?:transitiv|skip|below|beneath|lower)", text)
            architecture.arrows_are_transitive |= not is_denial
            self._on_arrows.append(statement)
            return True
        return False

    def finish(self) -> None:
        """With no list and no arrows, nothing says which layer is below which."""
        if not self._architecture.arrows:
            self._architecture.unverified += [Unverified(each, True) for each in self._on_arrows]

    def _read_layers(self, statement: Statement, text: str, block: Block) -> bool:
        architecture, reading = self._architecture, self._layers.read(statement, text, block)
        # A diagram gives the order itself, and a spec is held to that.
        if reading is None or (architecture.draws_all_arrows and not (reading.complete and architecture.is_ordinary)):
            return False
        architecture.arrows += reading.arrows
        architecture.prohibitions += reading.prohibitions
        if not reading.complete:
            why = (_WHICH_LAYER, ()) if reading.prohibitions else (_WHICH_WAY, EITHER_WAY)
            architecture.unverified.append(Unverified(statement, True, *why))
        return True

    def _read_cycles(self, statement: Statement, written: str) -> bool:
        architecture, text = self._architecture, plain(written)
        restricts = RESTRICTS.search(reduce(written).text)
        members = components_mentioned(written, architecture.components)
        has_components = len(architecture.components) > 1
        if len(members) > 1 and _ACCEPTED.search(text) and not restricts:
            architecture.accepted_cycles[frozenset(members)] = statement
        elif members or not restricts:
            return False
        elif not architecture.is_ordinary or (has_components and _AMONG_COMPONENTS.search(text)):
            architecture.cycle_bans.append(statement)
        else:
            architecture.unverified.append(Unverified(statement, True, _WHICH_CYCLES, (NO_CYCLES,) * has_components))
        return True
