"""Decides what each sentence of a document may say, and keeps those that look like rules but cannot be read."""

import re
from dataclasses import replace

from specloom.boundaries.conventions import is_about_naming, read_claims, read_naming
from specloom.boundaries.directions import Grammar, Reading
from specloom.boundaries.facts import Architecture, Statement, Topic, Unverified
from specloom.boundaries.names import components_mentioned
from specloom.boundaries.wording import reduce
from specloom.markdown import Row
from specloom.markdown.normalise import plain
from specloom.read import words

# Elsewhere an arrow is a call at run time.
_GIVES_ARROWS = (Topic.DIRECTION, Topic.DECISIONS, Topic.CONSTRAINTS, Topic.BOUNDARIES, Topic.CONVENTIONS)
_FORBIDDING = re.compile(r"forbid|prohibit|proh?ibid|not allowed|disallowed|banned|^never|^avoid|^bad|^wrong|violation")
_ALLOWING = re.compile(r"^(?:allowed|permit)")
_RESTATES_ARROWS = re.compile(
    r"(?:all )?(?:dependencies|imports) (?:must |may |only |always )*(?:flow|point|go|run)\b[a-z ]{0,40}$"
    r"|(?:lower|inner) \w+ (?:must |do |may )?(?:not|never) (?:import|depend on|know) (?:higher|outer|upper) \w+$"
)
_EXCEPTION = re.compile(r"^(?:accepted )?(?:exception|excecao|excecoes|excepcion)")
_CYCLE = re.compile(r"\bcycl|circular|\bciclo|ciclic|acyclic|mutual")
_ACCEPTED = re.compile(r"accept|acknowledg|intention|deliberate|known|allowed|tolerat|aceit|acept|permit|conhecid")
_TRANSITIVE = re.compile(
    r"transitiv|(?:any|all|every)\b.{0,30}\b(?:below|beneath|lower)|layers (?:below|beneath)|may skip"
    r"|(?:qualquer|cualquier)\b.{0,30}\b(?:abaixo|debajo|inferior)"
)
_LEGEND = re.compile(r"\b(?:arrows?|setas?|flechas?|diagrama?)\b")
_RESTRICTS = re.compile(r"\b(?:not|no|only|forbidden|nothing)\b")
_OBLIGES = re.compile(r"\b(?:must|may|import|allowed|always|point|flow)\b|[→←↔↛]")
_DEPENDS = re.compile(r"\b(?:import|imported|dependencies)\b")
_MAX_SENTENCE = 1500


class ProseReader:
    def __init__(self, architecture: Architecture) -> None:
        self._architecture = architecture
        self._grammar = Grammar(architecture.components)

    def read(self, statement: Statement, label: str = "", lead_in: str = "", *, tentative: bool = False) -> None:
        """`lead_in` introduces the list that the sentence is in; `tentative` is for a proposed decision."""
        architecture = self._architecture
        architecture.statements.append(statement)
        if len(statement.text) > _MAX_SENTENCE:
            architecture.unverified.append(Unverified(statement, False))
            return
        claims = list(read_claims(statement, architecture))
        naming = read_naming(statement, architecture.components)
        architecture.claims += claims
        architecture.naming += naming
        if naming or self._read_policy(statement):
            return
        reading = self._reading(statement, label, lead_in)
        self._keep(reading, statement, is_exception=bool(_EXCEPTION.match(label)), tentative=tentative)
        if not reading.understood and not claims:
            self._note_unread(statement, label, lead_in)

    def _reading(self, statement: Statement, label: str, lead_in: str) -> Reading:
        """A list item may be only the end of a sentence that its label or the line above it begins."""
        opening = plain(statement.text.partition(":")[0]) if ":" in statement.text else ""
        forbidding = bool(
            _FORBIDDING.search(label) or _FORBIDDING.search(opening) or re.match("[❌✗✘🚫⛔]", statement.text)
        )
        alone = self._grammar.read(statement, forbidding=forbidding)
        subject = self._grammar.subject
        verb = "must not import" if forbidding else "may import" if _ALLOWING.match(label) else label
        for start in () if alone.understood else dict.fromkeys([label, lead_in, f"{lead_in} {verb}"]):
            if start.strip():
                reading = self._grammar.read(statement, text=f"{start} {statement.text}", forbidding=forbidding)
                if reading.understood:
                    return reading
        self._grammar.subject = subject
        return alone

    def read_row(self, statement: Statement, row: Row) -> None:
        """A row of a table with a "May depend on" or "Must not depend on" column."""
        subject = row.block.cells[0].text if "component" not in row.cells else row.written("component")
        for column, verb in (("allowed", "may import"), ("denied", "must not import")):
            text = row.written(column)
            self._architecture.draws_all_arrows |= column == "allowed" and column in row.cells
            if re.search(r"\w", text) and not re.fullmatch(rf"\W*{words.NOTHING}\W*", plain(text)):
                reading = self._grammar.read(statement, text=f"{subject} {verb} {text}")
                self._architecture.arrows += reading.arrows
                self._architecture.prohibitions += reading.prohibitions
                if not reading.understood:
                    self._architecture.unverified.append(Unverified(statement, True))

    def _keep(self, reading: Reading, statement: Statement, *, is_exception: bool, tentative: bool) -> None:
        architecture = self._architecture
        # A decision may also trace a request with arrows, so there it has to speak of dependencies.
        is_restated = statement.topic is Topic.DIRECTION or re.search(
            r"depend|import|dire[cç]|layer", plain(statement.text)
        )
        if is_exception or reading.prohibitions or (statement.topic in _GIVES_ARROWS and is_restated):
            architecture.arrows += [arrow._replace(is_exception=is_exception) for arrow in reading.arrows]
        architecture.prohibitions += [replace(rule, firm=False) if tentative else rule for rule in reading.prohibitions]

    def _read_policy(self, statement: Statement) -> bool:
        """Sentences about the graph as a whole: cycles, and whether a layer may skip the next."""
        text = plain(statement.text)
        restricts = bool(_RESTRICTS.search(reduce(statement.text).text))
        if _CYCLE.search(text) and re.search(r"depend|import|between|entre|cycles", text):
            members = components_mentioned(statement.text, self._architecture.components)
            if len(members) > 1 and _ACCEPTED.search(text) and not restricts:
                self._architecture.accepted_cycles[frozenset(members)] = statement
                return True
            return restricts and not members
        if self._architecture.draws_all_arrows and _RESTATES_ARROWS.match(text.rstrip(".;")):
            return True
        if statement.topic is Topic.DIRECTION and _TRANSITIVE.search(text) and "`" not in text:
            is_denial = re.search(r"\b(?:not|never|no)\b.{0,30}(?:transitiv|skip|below|beneath|lower)", text)
            self._architecture.arrows_are_transitive |= not is_denial
            return True
        return False

    def _note_unread(self, statement: Statement, label: str, lead_in: str) -> None:
        words = reduce(statement.text).text
        restricts = bool(_RESTRICTS.search(words) or _FORBIDDING.search(label))
        if statement.text.endswith(":"):
            return  # What follows it says the rule.
        if statement.topic is Topic.DIRECTION:
            obliges = _OBLIGES.search(words) and not _LEGEND.search(words)
            if restricts or obliges or _OBLIGES.search(reduce(f"{lead_in} {label}").text):
                self._architecture.unverified.append(Unverified(statement, True))
        elif statement.topic in (Topic.STRUCTURE, Topic.CONVENTIONS) and is_about_naming(statement.text):
            self._architecture.unverified.append(Unverified(statement, True))
        elif (
            statement.topic is Topic.CONSTRAINTS
            or (restricts and _DEPENDS.search(words))
            or re.search(r"\bforbidden\b", words)
            or (statement.topic in (Topic.STRUCTURE, Topic.CONVENTIONS, Topic.BOUNDARIES) and "must" in words.split())
            or (
                re.search(r"\b(?:must|may) not\b", words)
                and not re.search(r"\bdo(?:es)? not\b", statement.text)
                and components_mentioned(statement.text, self._architecture.components)
            )
        ):
            self._architecture.unverified.append(Unverified(statement, False))
