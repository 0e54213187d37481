"""Reads the sentences of an ordinary document, which leave more unsaid than a spec's, and mostly state no rule."""

import re
from dataclasses import replace

from specloom.boundaries.declarations import Owners, owner_of
from specloom.boundaries.directions import Reading
from specloom.boundaries.facts import Architecture, Statement, Unverified
from specloom.boundaries.gist import Gist
from specloom.boundaries.nouns import Nouns
from specloom.boundaries.policies import Policies
from specloom.boundaries.prose import ProseReader, Setting, is_empty
from specloom.boundaries.rewording import quoted
from specloom.boundaries.rule_like import MODAL, STATES_RULES, is_rule_in_prose, may_hold_a_rule
from specloom.boundaries.sections import Sections
from specloom.markdown import Block, Row
from specloom.markdown.normalise import plain


class LooseProseReader(ProseReader):
    def __init__(
        self, architecture: Architecture, nouns: Nouns, policies: Policies, sections: Sections, owners: Owners
    ) -> None:
        super().__init__(architecture, nouns, policies)
        self._nouns, self._sections, self._owners = nouns, sections, owners
        self._gist = Gist(architecture.components, nouns)
        self._block: Block | None = None
        self._owner = ""
        self._is_worth_reading = True

    def read(self, statement: Statement, setting: Setting) -> None:
        if setting.block is not self._block or setting.block is None:
            self._enter(setting)
        if self._is_worth_reading:
            super().read(statement, setting._replace(owner=setting.owner or self._owner))

    def read_row(self, statement: Statement, row: Row) -> None:
        """The document is not held to its arrows, so a cell of what may be imported is a closed list."""
        subject = quoted(self._owners[row.block], "and") if row.block in self._owners else row.block.cells[0].text
        allowed, denied = row.written("allowed"), row.written("denied")
        if "allowed" in row.cells and not re.match(r"(?i)\W*(?:any|all|every)", allowed):
            says_may = MODAL.search(" ".join(cell.text for cell in (row.block.header or row.block).cells))
            rest = "import nothing" if is_empty(allowed) else f"only import {allowed}"
            self._read_cell(statement, f"{subject} may {rest}", firm=bool(says_may))
        elif re.search(r"(?i)\b(?:except|but)\b", allowed):
            self._read_cell(statement, f"{subject} may import {allowed}")
        if not is_empty(denied):
            self._read_cell(statement, f"{subject} must not import {denied}")

    def finish(self) -> None:
        """No such document sets out to forbid the reverse of its arrows, or the code that is in none of its layers."""
        architecture = self._architecture
        layers = {name for name, each in architecture.components.items() if each.locations}
        architecture.arrows = [arrow._replace(firm=False) for arrow in architecture.arrows]
        architecture.prohibitions = [
            replace(rule, among_components=bool(rule.allowed) and layers.issuperset(rule.allowed))
            for rule in architecture.prohibitions
        ]
        super().finish()

    def _enter(self, setting: Setting) -> None:
        block = self._block = setting.block
        lines = self._sections.outline.lines[block.line : block.end] if block else ()
        self._is_worth_reading = not block or may_hold_a_rule(" ".join([setting.label, setting.lead_in, *lines]))
        names = owner_of(block, self._owners, self._sections)
        self._owner = ", ".join(f"`{name}`" for name in names)
        self._grammar.subject = ""
        self._gist.enter(names)
        self._nouns.within = [place for name in names for place in self._architecture.components[name].written_places]

    def _read_own_words(self, statement: Statement, setting: Setting) -> None:
        if self._policies.read(statement, statement.text, setting.block):
            return
        sentence = f"{setting.label} {statement.text}"
        strict = self._reading(statement, setting)
        forbids = setting.forbids(statement.text)
        gist = self._gist.read(statement, forbidding=forbids)
        is_meant = bool(statement.topic in STATES_RULES or MODAL.search(sentence))
        is_loose = strict.is_guess or not is_meant
        if not strict.understood or (is_loose and not forbids and _says_too_little(sentence, strict)):
            strict = Reading(ambiguous=strict.ambiguous)
        # The grammar takes any words for a name, so where it had to guess, the gist is the safer.
        is_better = gist and (not strict.prohibitions or (is_loose and gist.prohibitions and gist.complete))
        reading = gist if gist and is_better else strict
        is_unread = not reading.understood and (
            gist or is_rule_in_prose(self._architecture, statement, setting.label, setting.owner)
        )
        doubt = Unverified(statement, True) if is_unread else None
        self._take(statement, setting, reading, doubt, firm=is_meant and not reading.is_guess)


def _says_too_little(sentence: str, reading: Reading) -> bool:
    """ "It does not use sessions" describes, and "independent of the rest" need not be about imports."""
    text = plain(sentence)
    if not reading.prohibitions or MODAL.search(text) or re.search(r"\b(?:import|depend|standard lib|stdlib)", text):
        return False
    return any(rule.all_internal for rule in reading.prohibitions) or not re.search(r"\bknow|\bindependent", text)
