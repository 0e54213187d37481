"""Decides what each sentence of a document may say, and keeps those that look like rules but cannot be read."""

import re
from dataclasses import replace

from specloom.boundaries.conventions import read_claims, read_naming
from specloom.boundaries.declarations import Owners, owner_of
from specloom.boundaries.directions import Grammar, Reading
from specloom.boundaries.facts import Architecture, Prohibition, Statement, Topic, Unverified
from specloom.boundaries.gist import Gist
from specloom.boundaries.layers import EITHER_WAY, Layers
from specloom.boundaries.names import components_mentioned
from specloom.boundaries.nouns import Nouns
from specloom.boundaries.rewording import NO_CYCLES, restatement, spelt_out, wordings_for
from specloom.boundaries.rule_like import FORBIDDING, MODAL, RESTRICTS, STATES_RULES, as_rule, may_hold_a_rule
from specloom.boundaries.sections import Sections
from specloom.boundaries.types_only import types_allowed_from
from specloom.boundaries.wording import reduce
from specloom.markdown import Block, Row
from specloom.markdown.normalise import plain
from specloom.read import words
from specloom.text import Message, listing

# Elsewhere an arrow is a call at run time.
_GIVES_ARROWS = (Topic.DIRECTION, Topic.DECISIONS, Topic.CONSTRAINTS, Topic.BOUNDARIES, Topic.CONVENTIONS)
_ALLOWING = re.compile(r"^(?:allowed|permit)")
_RESTATES_ARROWS = re.compile(
    r"(?:all )?(?:dependencies|imports) (?:must |may |only |always )*(?:flow|point|go|run)\b[a-z ]{0,40}$"
    r"|(?:lower|inner) \w+ (?:must |do |may )?(?:not|never) (?:import|depend on|know) (?:higher|outer|upper) \w+$"
)
_EXCEPTION = re.compile(r"^(?:accepted )?(?:exception|excecao|excecoes|excepcion)")
_CYCLE = re.compile(r"\bcycl|circular|\bciclo|ciclic|acyclic|mutual")
_AMONG_COMPONENTS = re.compile(r"\b(?:layers|packages|crates|components)\b")
_ACCEPTED = re.compile(r"accept|acknowledg|intention|deliberate|known|allowed|tolerat|aceit|acept|permit|conhecid")
_TRANSITIVE = re.compile(
    r"transitiv|(?:any|all|every)\b.{0,30}\b(?:below|beneath|lower)|layers (?:below|beneath)|may skip"
    r"|(?:qualquer|cualquier)\b.{0,30}\b(?:abaixo|debajo|inferior)"
)
_MAX_SENTENCE = 1500
_WHICH_WAY = Message("the list of layers may be written either way up")
_WHICH_CYCLES = Message("it may mean cycles among files or among components")


class ProseReader:
    def __init__(self, architecture: Architecture, sections: Sections, owners: Owners) -> None:
        self._architecture = architecture
        self._owners = owners
        self._sections = sections
        self._layers = Layers(sections, owners)
        self._nouns = Nouns(
            architecture.components,
            re.findall(r"`([^`\n]+)`", "\n".join(sections.outline.lines)),
            is_ordinary=architecture.is_ordinary,
        )
        self._grammar = Grammar(architecture.components, self._nouns, is_ordinary=architecture.is_ordinary)
        self._gist = Gist(architecture.components, self._nouns)
        self._block: Block | None = None
        self._typed: list[tuple[Statement, list[str]]] = []  # "Type imports are fine", with the names that it gives.

    def read(
        self, statement: Statement, block: Block, label: str = "", lead_in: str = "", *, tentative: bool = False
    ) -> None:
        """`lead_in` introduces the list that the sentence is in; `tentative` is for a proposed decision."""
        if self._architecture.is_ordinary and not may_hold_a_rule(
            f"{label} {lead_in} {' '.join(self._sections.outline.lines[block.line : block.end])}"
        ):
            self._architecture.statements.append(statement)
            return
        components = self._architecture.components
        names = owner_of(block, self._owners, self._sections) if self._architecture.is_ordinary else ()
        if self._architecture.is_ordinary and block is not self._block:
            self._grammar.subject = ""
            self._gist.enter(names)
            self._nouns.within = [place for name in names for place in components[name].written_places]
        self._block = block
        self._read(statement, label, lead_in, ", ".join(f"`{name}`" for name in names), tentative)

    def read_line(self, statement: Statement, owner: str = "") -> None:
        """A line of a plain-text block, under the name of its owner."""
        self._read(statement, "", "", owner, False)

    def read_row(self, statement: Statement, row: Row) -> None:
        """A row of a table with a "May depend on" or "Must not depend on" column."""
        architecture = self._architecture
        names = self._owners.get(row.block) if architecture.is_ordinary else None
        subject = row.block.cells[0].text if "component" not in row.cells else row.written("component")
        subject = ", ".join(f"`{name}`" for name in names) if names else subject
        for column, verb in (("allowed", "may import"), ("denied", "must not import")):
            text = row.written(column)
            is_empty = not re.search(r"\w", text) or re.fullmatch(rf"\W*{words.NOTHING}\W*", plain(text))
            is_list = column == "allowed" and column in row.cells
            architecture.draws_all_arrows |= is_list
            # An ordinary document is not held to its arrows, so there the cell is a closed list.
            if is_list and architecture.is_ordinary and not re.match(r"(?i)\W*(?:any|all|every)", text):
                verb, text = ("may import", "nothing") if is_empty else ("may only import", text)
            elif is_empty:
                continue
            reading = self._grammar.read(statement, text=f"{subject} {verb} {text}")
            is_described = is_list and not MODAL.search(" ".join(c.text for c in (row.block.header or row.block).cells))
            self._add(reading, arrows=True, firm=not (architecture.is_ordinary and (reading.is_guess or is_described)))
            if not reading.understood:
                architecture.unverified.append(Unverified(statement, True))

    def finish(self) -> None:
        """Applies the sentences that soften others, wherever they stand."""
        architecture = self._architecture
        shared = [arrow.target for arrow in architecture.arrows if arrow.is_general]
        architecture.prohibitions = [
            self._closed(rule, shared) if rule.all_internal else rule for rule in architecture.prohibitions
        ]
        for statement, names in self._typed:
            if not self._spare_types(statement, names) and (rule := as_rule(architecture, statement, "", "", "")):
                architecture.unverified.append(rule)

    def _closed(self, rule: Prohibition, shared: list[str]) -> Prohibition:
        """A list of layers by their names says nothing of the code that belongs to none of them."""
        components = self._architecture.components
        is_of_layers = bool(rule.allowed) and all(
            name in components and components[name].locations for name in rule.allowed
        )
        allowed = tuple(dict.fromkeys([*rule.allowed, *shared]))
        return replace(rule, allowed=allowed, among_components=self._architecture.is_ordinary and is_of_layers)

    def _read(self, statement: Statement, label: str, lead_in: str, owner: str, tentative: bool) -> None:
        architecture = self._architecture
        architecture.statements.append(statement)
        if len(statement.text) > _MAX_SENTENCE:
            architecture.unverified.append(Unverified(statement, False, is_on_code=not architecture.is_ordinary))
            return
        restated = restatement(statement.text)
        if restated:
            label = lead_in = ""
        elif (typed := types_allowed_from(statement.text)) is not None:
            self._typed.append((statement, components_mentioned(typed, architecture.components)))
            return
        claims = [] if architecture.is_ordinary else list(read_claims(statement, architecture))
        naming = [] if architecture.is_ordinary else read_naming(statement, architecture.components)
        architecture.claims += claims
        architecture.naming += naming
        text = restated or statement.text
        if naming or self._read_layers(statement, text) or self._read_policy(statement, text):
            return
        reading = self._reading(statement, text, label, lead_in, owner)
        is_rule = bool(restated)
        if architecture.is_ordinary and not restated:
            reading, is_rule = self._with_gist(statement, label, reading)
        if reading.ambiguous:
            name, several = next(iter(reading.ambiguous.items()))
            reason = Message("{name} may be {names}", name=name, names=listing(several, "or"))
            architecture.unverified.append(Unverified(statement, True, reason, spelt_out(reading, name, several)))
            return
        is_loose = architecture.is_ordinary and not restated and self._is_loose(statement, label, reading)
        self._keep(reading, statement, is_exception=bool(_EXCEPTION.match(label)), firm=not (tentative or is_loose))
        if not reading.understood and not claims:
            rule = Unverified(statement, True) if is_rule else as_rule(architecture, statement, label, lead_in, owner)
            if rule:
                wordings = wordings_for(statement.text, architecture.components, owner) if rule.is_on_code else ()
                architecture.unverified.append(rule._replace(wordings=() if restated else wordings))

    def _with_gist(self, statement: Statement, label: str, strict: Reading) -> tuple[Reading, bool]:
        """The better of the two readings, and whether the sentence is surely a rule."""
        gist = self._gist.read(statement, forbidding=_is_forbidding(statement.text, label))
        is_loose = self._is_loose(statement, label, strict)
        if not strict.understood or (is_loose and _says_too_little(f"{label} {statement.text}", strict)):
            strict = Reading(ambiguous=strict.ambiguous)
        # The grammar takes any words for a name, so where it had to guess, the gist is the safer.
        is_better = gist and (not strict.prohibitions or (is_loose and gist.prohibitions and gist.complete))
        return (gist if gist and is_better else strict), gist is not None

    def _is_loose(self, statement: Statement, label: str, reading: Reading) -> bool:
        is_meant = statement.topic in STATES_RULES or MODAL.search(f"{label} {statement.text}")
        return reading.is_guess or not is_meant

    def _reading(self, statement: Statement, text: str, label: str, lead_in: str, owner: str) -> Reading:
        """A list item may be only the end of a sentence that its label or the line above it begins."""
        forbidding = _is_forbidding(text, label)
        alone = self._grammar.read(statement, text=text, forbidding=forbidding, owner=owner)
        subject = self._grammar.subject
        verb = "must not import" if forbidding else "may import" if _ALLOWING.match(label) else label
        for start in () if alone.understood else dict.fromkeys([label, lead_in, f"{lead_in} {verb}"]):
            if start.strip() and (start != " must not import" or not owner or FORBIDDING.search(label)):
                reading = self._grammar.read(statement, text=f"{start} {text}", forbidding=forbidding, owner=owner)
                if reading.understood:
                    return reading
        self._grammar.subject = subject
        return alone

    def _keep(self, reading: Reading, statement: Statement, *, is_exception: bool, firm: bool) -> None:
        # A decision may also trace a request with arrows, so there it has to speak of dependencies.
        is_restated = statement.topic is Topic.DIRECTION or re.search(
            r"depend|import|dire[cç]|layer", plain(statement.text)
        )
        is_general = any(arrow.is_general for arrow in reading.arrows)
        gives_arrows = reading.prohibitions or is_general or (statement.topic in _GIVES_ARROWS and is_restated)
        reading.arrows = [arrow._replace(is_exception=is_exception) for arrow in reading.arrows]
        self._add(reading, arrows=bool(is_exception or gives_arrows), firm=firm)

    def _add(self, reading: Reading, *, arrows: bool, firm: bool) -> None:
        architecture = self._architecture
        for arrow in reading.arrows if arrows else ():
            architecture.arrows.append(arrow._replace(firm=False) if architecture.is_ordinary else arrow)
        architecture.prohibitions += [rule if firm else replace(rule, firm=False) for rule in reading.prohibitions]

    def _read_layers(self, statement: Statement, text: str) -> bool:
        # A diagram gives the order itself.
        reading = self._layers.read(statement, text, self._block) if self._block else None
        if reading is None or (
            self._architecture.draws_all_arrows and not (reading.complete and self._architecture.is_ordinary)
        ):
            return False
        if reading.complete:
            self._add(reading, arrows=True, firm=True)
        else:
            self._architecture.unverified.append(Unverified(statement, True, _WHICH_WAY, EITHER_WAY))
        return True

    def _read_policy(self, statement: Statement, written: str) -> bool:
        """Sentences about the graph as a whole: cycles, and whether a layer may skip the next."""
        architecture, text = self._architecture, plain(written)
        restricts = bool(RESTRICTS.search(reduce(written).text))
        if _CYCLE.search(text) and re.search(r"depend|import|between|entre|cycles", text):
            members = components_mentioned(written, architecture.components)
            if len(members) > 1 and _ACCEPTED.search(text) and not restricts:
                architecture.accepted_cycles[frozenset(members)] = statement
                return True
            if restricts and not members:
                self._ban_cycles(statement, text)
            return restricts and not members
        if architecture.draws_all_arrows and _RESTATES_ARROWS.match(text.rstrip(".;")):
            return True
        if architecture.arrows and statement.topic is Topic.DIRECTION and _TRANSITIVE.search(text) and "`" not in text:
            is_denial = re.search(r"\b(?:not|never|no)\b.{0,30}(?:transitiv|skip|below|beneath|lower)", text)
            architecture.arrows_are_transitive |= not is_denial
            return True
        return False

    def _ban_cycles(self, statement: Statement, text: str) -> None:
        architecture = self._architecture
        has_components = len(architecture.components) > 1
        if not architecture.is_ordinary or (has_components and _AMONG_COMPONENTS.search(text)):
            architecture.cycle_bans.append(statement)
        else:
            architecture.unverified.append(Unverified(statement, True, _WHICH_CYCLES, (NO_CYCLES,) * has_components))

    def _spare_types(self, statement: Statement, names: list[str]) -> bool:
        """It softens the bans on what it names; with no name, those on its own line, or else all in its section."""
        rules = self._architecture.prohibitions
        if names:
            meant = [rule for rule in rules if not set(names).isdisjoint(rule.targets)]
        else:
            meant = [rule for rule in rules if rule.statement.span.end_line == statement.span.line]
            meant = meant or [rule for rule in rules if rule.statement.section == statement.section]
        rules[:] = [part for rule in rules for part in (_sparing_types(rule, names) if rule in meant else [rule])]
        return bool(meant)


def _sparing_types(rule: Prohibition, names: list[str]) -> list[Prohibition]:
    others = tuple(name for name in rule.targets if names and name not in names)
    spared = replace(rule, targets=tuple(name for name in rule.targets if name not in others), spares_types=True)
    return [spared, replace(rule, targets=others)] if others else [spared]


def _is_forbidding(text: str, label: str) -> bool:
    opening = plain(text.partition(":")[0]) if ":" in text else ""
    return bool(FORBIDDING.search(label) or FORBIDDING.search(opening) or re.match("[❌✗✘🚫⛔]", text))


def _says_too_little(sentence: str, reading: Reading) -> bool:
    """ "It does not use sessions" describes, and "independent of the rest" need not be about imports."""
    text = plain(sentence)
    if not reading.prohibitions or MODAL.search(text) or re.search(r"\b(?:import|depend|standard lib|stdlib)", text):
        return False
    return any(rule.all_internal for rule in reading.prohibitions) or not re.search(r"\bknow|\bindependent", text)
