"""Decides what each sentence of a spec may say, and keeps those that look like rules but cannot be read."""

import re
from dataclasses import replace
from typing import NamedTuple

from specloom.boundaries.conventions import read_claims, read_naming
from specloom.boundaries.directions import Grammar, Reading
from specloom.boundaries.facts import CROSS, Architecture, Statement, Topic, Unverified
from specloom.boundaries.names import components_mentioned
from specloom.boundaries.nouns import Nouns
from specloom.boundaries.policies import Policies
from specloom.boundaries.rewording import restatement, spelt_out, wordings_for
from specloom.boundaries.rule_like import FORBIDDING, as_rule_of_spec
from specloom.boundaries.softening import doubt_the_last_ban, open_closed_lists, spare_types
from specloom.boundaries.types_only import types_allowed_from
from specloom.markdown import Block, Row
from specloom.markdown.normalise import plain
from specloom.read import words
from specloom.text import Message, listing, regex

# Elsewhere an arrow is a call at run time.
_GIVES_ARROWS = (Topic.DIRECTION, Topic.DECISIONS, Topic.CONSTRAINTS, Topic.BOUNDARIES, Topic.CONVENTIONS)
_ALLOWING = regex(r"^(?:allowed|permit)")
_EXCEPTION = regex(r"^(?:accepted )?(?:exception|excecao|excecoes|excepcion)")
_EXCUSES = regex(r"(?i)(?<!no )(?<!without )\b(?:exceptions?(?: is| are| to|:|  ?`)|^exception|exempt)")
_MAX_SENTENCE = 1500


class Setting(NamedTuple):
    """What stands around a sentence."""

    block: Block | None = None  # None in a block of plain text.
    label: str = ""
    lead_in: str = ""  # What introduces the list that it is in.
    owner: str = ""  # What its heading or list item describes.
    is_tentative: bool = False  # It is in a proposed decision.

    def forbids(self, text: str) -> bool:
        opening = plain(text.partition(":")[0]) if ":" in text else ""
        return bool(FORBIDDING.search(self.label) or FORBIDDING.search(opening) or re.match(CROSS, text))


class ProseReader:
    def __init__(self, architecture: Architecture, nouns: Nouns, policies: Policies) -> None:
        self._architecture = architecture
        self._policies = policies
        self._grammar = Grammar(architecture.components, nouns, is_ordinary=architecture.is_ordinary)
        self._typed: list[tuple[Statement, list[str]]] = []  # "Type imports are fine", with the names that it gives.

    def read(self, statement: Statement, setting: Setting) -> None:
        architecture = self._architecture
        architecture.statements.append(statement)
        if len(statement.text) > _MAX_SENTENCE:
            architecture.unverified.append(Unverified(statement, False))
        elif restated := restatement(statement.text):
            if not self._policies.read(statement, restated, setting.block):
                reading = self._grammar.read(statement, text=restated)
                self._take(statement, setting, reading, None if reading.understood else Unverified(statement, True))
        elif (
            typed := types_allowed_from(statement.text, is_exception=bool(_EXCEPTION.match(setting.label)))
        ) is not None:
            self._typed.append((statement, components_mentioned(typed, architecture.components)))
        else:
            known = len(architecture.prohibitions), len(architecture.arrows)
            self._read_own_words(statement, setting)
            is_unread = known == (len(architecture.prohibitions), len(architecture.arrows))
            if is_unread and _EXCUSES.search(f"{setting.label} {statement.text}"):
                doubt_the_last_ban(architecture, statement)

    def read_row(self, statement: Statement, row: Row) -> None:
        """A row of a table with a "May depend on" or "Must not depend on" column."""
        subject = row.block.cells[0].text if "component" not in row.cells else row.written("component")
        self._architecture.draws_all_arrows |= "allowed" in row.cells
        for column, verb in (("allowed", "may import"), ("denied", "must not import")):
            if not is_empty(text := row.written(column)):
                self._read_cell(statement, f"{subject} {verb} {text}")

    def finish(self) -> None:
        self._policies.finish()
        open_closed_lists(self._architecture)
        for statement, names in self._typed:
            spare_types(self._architecture, statement, names)

    def _read_own_words(self, statement: Statement, setting: Setting) -> None:
        architecture = self._architecture
        claims = list(read_claims(statement, architecture))
        naming = read_naming(statement, architecture.components)
        architecture.claims += claims
        architecture.naming += naming
        if not naming and not self._policies.read(statement, statement.text, setting.block):
            reading = self._reading(statement, setting)
            is_read = reading.understood or claims
            doubt = None if is_read else as_rule_of_spec(architecture, statement, setting.label, setting.lead_in)
            self._take(statement, setting, reading, doubt)

    def _reading(self, statement: Statement, setting: Setting) -> Reading:
        """A list item may be only the end of a sentence that its label or the line above it begins."""
        label, lead_in, owner, forbidding = (
            setting.label,
            setting.lead_in,
            setting.owner,
            setting.forbids(statement.text),
        )
        alone = self._grammar.read(statement, forbidding=forbidding, owner=owner)
        subject = self._grammar.subject
        verb = "must not import" if forbidding else "may import" if _ALLOWING.match(label) else label
        # Under a component's name, a cross before a remark does not make the remark a name.
        is_remark = owner and forbidding and not (lead_in or FORBIDDING.search(label))
        starts = [label, lead_in, "" if is_remark else f"{lead_in} {verb}"]
        for start in () if alone.understood else filter(str.strip, dict.fromkeys(starts)):
            reading = self._grammar.read(
                statement, text=f"{start} {statement.text}", forbidding=forbidding, owner=owner
            )
            if reading.understood:
                return reading
        self._grammar.subject = subject
        return alone

    def _read_cell(self, statement: Statement, sentence: str, *, firm: bool = True) -> None:
        reading = self._grammar.read(statement, text=sentence)
        self._add(reading, firm=firm and not (self._architecture.is_ordinary and reading.is_guess))
        if not reading.understood:
            self._architecture.unverified.append(Unverified(statement, True))

    def _take(
        self, statement: Statement, setting: Setting, reading: Reading, doubt: Unverified | None, *, firm: bool = True
    ) -> None:
        architecture = self._architecture
        if reading.ambiguous:
            name, several = next(iter(reading.ambiguous.items()))
            reason = Message("{name} may be {names}", name=name, names=listing(several, "or"))
            architecture.unverified.append(Unverified(statement, True, reason, spelt_out(reading, name, several)))
            return
        is_exception = bool(_EXCEPTION.match(setting.label))
        # A decision may also trace a request with arrows, so there it has to speak of dependencies.
        is_restated = statement.topic is Topic.DIRECTION or re.search(
            r"depend|import|dire[cç]|layer", plain(statement.text)
        )
        gives_arrows = is_exception or reading.prohibitions or (statement.topic in _GIVES_ARROWS and is_restated)
        reading.arrows = [
            each._replace(is_exception=is_exception) for each in reading.arrows if gives_arrows or each.is_general
        ]
        self._add(reading, firm=firm and not setting.is_tentative)
        if doubt:
            may_reword = doubt.is_on_code and not restatement(statement.text)
            wordings = wordings_for(statement.text, architecture.components, setting.owner) if may_reword else ()
            architecture.unverified.append(doubt._replace(wordings=wordings))

    def _add(self, reading: Reading, *, firm: bool) -> None:
        self._architecture.arrows += reading.arrows
        self._architecture.prohibitions += [
            rule if firm else replace(rule, firm=False) for rule in reading.prohibitions
        ]


def is_empty(cell: str) -> bool:
    return not re.search(r"\w", cell) or bool(re.fullmatch(rf"\W*{words.NOTHING}\W*", plain(cell)))
