"""Reads who may import whom from a sentence."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import pairwise

from specloom.boundaries.facts import CROSS, Arrow, Component, Prohibition, Statement
from specloom.boundaries.names import components_meant
from specloom.boundaries.nouns import CONDITION, Names, Nouns
from specloom.boundaries.rule_like import MODAL
from specloom.boundaries.types_only import split_typed, without_spared_types
from specloom.text import regex

_LEAD = r"(?:(?:must|may|not|only) )"
_PREDICATE = regex(rf"(?<!\S)(?:({_LEAD}{{1,4}})(import|use|call)|(import))(?!\S)((?: (?:from|to|only)(?!\S)){{0,3}})")
_CLAUSE_BREAK = regex(r"(.*)(?:^| )(?:but|—|, ,)(?: |$)(.*)|(.*)(?:^| ),(?: |$)(.*)")
_ASIDE = regex(r" (?:because|since|so|only that|to keep|to avoid|which|as that|porque|pois|para)(?: |$)")
_DENIED_TAIL = regex(r"(?: (?:,|but|—|\())+ (?:not|must not) ")
_SPARED_TAIL = regex(r"(?:(?: (?:,|—|\())* (except|but)|(?: (?:,|—|\())+ only)(?: |$)")
_REVERSE = regex(r"reverse|other way|opposite|vice versa|contrario|inverso|reves")
_HOW = regex(r"\b(?:with|for|as|through|via|when|if)\b.* only\b|\bonly (?:with|for|as|through|via|when|if)\b")
_ANYTHING_BUT = regex(r"(?: (?:anything|any|all|every|other|else|part|,))+ (?:except|but)( (?!not|must).*)")
_PRONOUNS = ("it", "they", "ele", "ela")
_OWNER = regex(r"(?:this|these|its)(?: part)*|part(?: here| in this part)?|here|.* ,")


@dataclass
class Reading:
    arrows: list[Arrow] = field(default_factory=list)
    prohibitions: list[Prohibition] = field(default_factory=list)
    complete: bool = True
    is_guess: bool = False  # Some words were taken for names that they only resemble.
    restates: bool = False  # It says again what an earlier sentence did.
    ambiguous: dict[str, list[str]] = field(default_factory=dict)  # Names that fit several components.

    @property
    def understood(self) -> bool:
        return self.complete and bool(self.arrows or self.prohibitions or self.restates)


def _chains(words: str) -> list[str]:
    """`a → b, c → d` is two chains, while in `a → b, c → d → e` one step has two names."""
    middles = re.split("[→←↔↛]", words)[1:-1]
    if not middles or not all(" , " in middle for middle in middles):
        return [words]
    return re.split(r" , (?=[^,→←↔↛]*[→←↔↛])", words)


def _as_predicate(words: str) -> str:
    """The notes that stand under a component's name, as predicates."""
    words = re.sub(r"^no (?:import|dependencies)(?: :)? from\b", "not import", words)
    words = re.sub(r"^(?:import|dependencies)(?: :)? (?:none|not anything|nothing)\b.*", "not import anything", words)
    words = re.sub(r"^no (external|internal) (?:import|dependencies)\b", r"not import \1 part", words)
    return re.sub(r"(?:^|.* : )(standard part|stdlib) only$", r"only import \1", words)


class Grammar:
    """Reads the sentences of one document in order, so that "it" can mean the previous subject."""

    def __init__(self, components: Mapping[str, Component], nouns: Nouns, *, is_ordinary: bool = False) -> None:
        self._components = components
        self._is_ordinary = is_ordinary
        self._nouns = nouns
        self.subject = ""
        self._owner = ""
        self._reading = Reading()

    def read(
        self, statement: Statement, *, text: str | None = None, forbidding: bool = False, owner: str = ""
    ) -> Reading:
        """`forbidding` says that a label such as "Forbidden:" governs the sentence.

        `owner` names what the heading or list item around it describes, which is the subject where it has none.
        """
        text, spares_types = without_spared_types(statement.text if text is None else text)
        self._owner = self._nouns.words(owner)
        words = self._nouns.words(text)
        self._reading = Reading()
        if self._owner and (predicate := _as_predicate(words)) != words:
            words, self._reading.is_guess = predicate, True
        if re.search("[→←↔↛]", words):
            for chain in _chains(words):
                self._chain(statement, chain, forbidding)
        else:
            self._clauses(statement, words, forbidding)
        if spares_types:
            self._reading.prohibitions = [replace(rule, spares_types=True) for rule in self._reading.prohibitions]
        if not _PREDICATE.search(words) or self.subject.startswith(("no", "only")):
            opening = re.split(r" (?:be|has|must|may)\b", words)[0]
            self.subject = opening if self._subject_names(opening) else ""
        return self._reading

    def _chain(self, statement: Statement, words: str, forbidding: bool) -> None:
        pieces = re.split(r" ?([→←↔↛]) ?", words)
        before, _, pieces[0] = pieces[0].rpartition(":")
        pieces[-1], *after = re.split(r" (?:[:(—]|be\b|, not\b)", pieces[-1], maxsplit=1)
        remark = f"{before} {' '.join(after)}"
        one_way = bool(_REVERSE.search(remark))
        denied = not one_way and (forbidding or bool(re.search(r"\b(?:forbidden|not allowed|not *$)", remark)))
        denied = denied or bool(re.search(CROSS, statement.text))
        for (left, right), sign in zip(pairwise(map(self._nouns.read, pieces[::2])), pieces[1::2], strict=True):
            pairs = {"←": [(right, left)], "↔": [(left, right), (right, left)]}.get(sign, [(left, right)])
            for source, target in pairs:
                is_named = source.known or (self._is_ordinary and (source.quoted or (denied and source.loose)))
                if not is_named or source.unread:
                    self._reading.complete = False
                elif denied or sign == "↛":
                    self._deny(statement, source, target)
                else:
                    self._allow(statement, source, target)

    def _clauses(self, statement: Statement, words: str, forbidding: bool) -> None:
        if forbidding and not _PREDICATE.search(words):
            words = re.sub(r"(?<= )(?=(?:use|call) )", "not ", words, count=1)
        predicates = list(_PREDICATE.finditer(words))
        subject = words[: predicates[0].start()] if predicates else ""
        for predicate, following in zip(predicates, [*predicates[1:], None], strict=False):
            rest = words[predicate.end() : following.start() if following else None].rstrip()
            next_subject = ""
            if following and (split := _CLAUSE_BREAK.fullmatch(rest)):
                rest, next_subject = (part for part in split.groups() if part is not None)
            elif following:  # One clause inside another: what the inner one limits is beyond this grammar.
                self._reading.complete = False
                return
            subject = re.split("[:—]", subject.strip(" :—"))[-1].strip()
            self._take_subject(subject, is_first=predicate is predicates[0])
            lead = f"{predicate[1] or ''}{predicate[4]}".split()
            if forbidding and not {"may", "must", "not", "only"} & {*lead, *self.subject.split()[:1]}:
                lead.append("not")
            self._clause(statement, lead, predicate[2] or "import", _ASIDE.split(f" {rest.strip()} ")[0].rstrip(" ,"))
            subject = next_subject

    def _take_subject(self, words: str, *, is_first: bool) -> None:
        if words in _PRONOUNS:
            self._reading.is_guess |= not self.subject
            self.subject = self.subject or self._owner
        elif self._owner and _OWNER.fullmatch(words) and (words.endswith(",") or not self._subject_names(words)):
            self._reading.is_guess |= words.endswith(",")
            self.subject = self._owner
        elif words or is_first:
            self.subject = words or self._owner

    def _clause(self, statement: Statement, lead: list[str], verb: str, rest: str) -> None:
        first, _, others = self.subject.partition(" ")
        before = len(self._reading.prohibitions)
        if first in ("no", "nothing") or (self._is_everyone() and "not" in lead):
            self._nobody(statement, others if first in ("no", "nothing") else self.subject, rest)
        elif first == "only":
            self._nobody(statement, f"except {others}", rest)
        elif self._is_everyone() and "only" not in lead:
            self._share(statement, rest)
        elif not (subject := self._subject_names(self.subject, loosely=verb == "import" or "§" in rest)):
            self._reading.complete = False
        elif "not" in lead:
            self._negative(statement, subject, rest)
        elif self._is_ordinary and "only" in lead and verb != "import" and not MODAL.search(statement.text):
            self._reading.complete = False  # "It only uses the cache" tells what it does, and closes no list.
        else:
            self._positive(statement, subject, rest, only="only" in lead)
        for index, rule in enumerate(self._reading.prohibitions[before:], before):
            unknown = tuple(name for name in rule.targets if name not in self._components)
            doubtful = rule.doubtful if verb == "import" else (*rule.doubtful, *unknown)
            doubtful = tuple(name for name in doubtful if not components_meant(name, self._components))
            at_run_time = bool(re.search(r"\bat (?:runtime|run time)\b", rest))
            self._reading.prohibitions[index] = replace(
                rule,
                firm=verb != "call" and (rule.spares_types or not CONDITION.search(rest)),
                doubtful=tuple(dict.fromkeys(doubtful)),
                spares_types=rule.spares_types or at_run_time,
            )

    def _is_everyone(self) -> bool:
        names = self._nouns.read(re.split(r"\bexcept\b", self.subject)[0])
        return bool(self.subject) and names.internal and not names.names and not names.unread

    def _subject_names(self, phrase: str, *, loosely: bool = False) -> Names | None:
        """With `loosely`, an ordinary document's plain words count, as they may be the names of folders."""
        # An opening remark, as in "To keep it pure, X must not", is no part of the subject.
        opening, comma, remainder = phrase.partition(" , ")
        if comma and "(" not in opening and len(opening.split()) > 1 and "§" not in opening:
            phrase = phrase if self._nouns.read(opening).known else remainder
        names = self._nouns.read(phrase)
        is_named = names.known or names.quoted or (loosely and self._is_ordinary and names.loose)
        return names if is_named and not names.unread else None

    def _share(self, statement: Statement, rest: str) -> None:
        """ "Everything may use X", and "except Y" after either."""
        rest, *tail = _SPARED_TAIL.split(rest, maxsplit=1)
        targets = self._nouns.read(rest, views=True)
        if barred := " , ".join([*re.split(r"\bexcept\b", self.subject)[1:], *tail[-1:]]):
            who = self._nouns.read(barred)
            if not who.names or who.unread:
                self._reading.complete = False
                return
            self._deny(statement, who, targets)
        self._reading.complete &= bool(targets.known or targets.quoted) and not targets.unread and not targets.loose
        self._reading.arrows += [
            Arrow(source, target, statement, firm=False, is_general=True)
            for target in (*targets.known, *targets.quoted)
            for source in self._components or (target,)
            if source != target or len(self._components) < 2
        ]

    def _nobody(self, statement: Statement, subject: str, rest: str) -> None:
        """ "Nothing may import X", "No component except Y may import X", "Nothing in Y may import X"."""
        subject, *spared = re.split(r"\b(?:except|but|outside)\b", subject, maxsplit=1)
        who = self._nouns.read(subject)
        is_within = who.known or who.quoted or (self._is_ordinary and who.loose and not who.unread)
        if is_within and not spared:
            self._negative(statement, who, rest)
            return
        rest, *tail = _SPARED_TAIL.split(rest, maxsplit=1)
        exempt = self._nouns.read(" , ".join([*spared, *tail[-1:]]))
        targets = self._nouns.read(rest)
        is_exempt_unsaid = not exempt.names and not {"other", "else"}.isdisjoint(subject.split())
        if (
            is_exempt_unsaid
            or (who.names and not is_within)
            or who.unread
            or exempt.unread
            or (exempt.loose and not self._is_ordinary)
            or (targets.internal and not targets.names)
        ):
            self._reading.complete = False
            return
        self._deny(statement, who, targets, exempt=exempt)
        self._allow(statement, exempt, Names(known=targets.known))

    def _negative(self, statement: Statement, subject: Names, rest: str) -> None:
        if "each other" in rest and len(subject.names) > 1:
            for name in subject.names:
                self._deny(statement, Names([name]), Names([other for other in subject.names if other != name]))
            return
        if self._nouns.means_siblings(subject, rest):
            self._reading.is_guess |= subject.is_guess
            doubtful = (*subject.quoted, *subject.loose)
            self._reading.prohibitions.append(Prohibition(statement, subject.names, doubtful=doubtful, apart=True))
            return
        denied, *tail = _SPARED_TAIL.split(rest, maxsplit=1)
        spared = self._nouns.read(tail[-1], views=True) if tail else Names()
        targets = self._nouns.read(denied, is_direct="directly" in statement.text)
        if tail and tail[0] and (spared.unread or (spared.loose and not (targets.internal or targets.third_party))):
            self._reading.complete = False  # An exception that we cannot read would give false alarms.
            return
        if tail and tail[0] and tail[-1].startswith("in "):
            self._deny(statement, subject, targets, exempt=spared)
            return
        targets.third_party |= targets.internal and spared.standard
        self._deny(statement, subject, targets, allowed=spared)
        self._allow(statement, subject, Names(known=spared.known))

    def _positive(self, statement: Statement, subject: Names, rest: str, *, only: bool) -> None:
        if but := _ANYTHING_BUT.fullmatch(rest):
            self._deny(statement, subject, self._nouns.read(but[1]))
            return
        rest, typed_words, only = split_typed(rest, only=only)
        typed = self._nouns.read(typed_words)
        if typed_words:
            self._deny(statement, subject, typed, spares_types=True)
            self._allow(statement, subject, Names(typed.known))
            if not rest.strip():
                return
        rest, *denied = _DENIED_TAIL.split(rest, maxsplit=1)
        only = only or "only" in re.sub(r"\( \S[^()]* only \)", "", rest).split()
        targets = self._nouns.read(rest.replace(" only", ""), views=True)
        # "Only" may be said of the way to import, and close no list.
        targets.unread |= only and bool(_HOW.search(rest)) and not typed_words
        if targets.unread or targets.internal or not (targets.names or targets.standard):
            self._reading.complete = False
            if targets.internal and not targets.names and not targets.unread and not only:
                self._reading.complete = True
                self._allow(statement, subject, Names(list(self._components)))
            return
        self._allow(statement, subject, Names(targets.known, targets.quoted) if only else targets)
        if only:
            everything = Names(internal=True, third_party=targets.standard and not targets.third_party)
            self._deny(
                statement,
                subject,
                everything,
                allowed=Names([*targets.known, *typed.known], [*targets.quoted, *typed.quoted], targets.loose),
            )
        if denied and _REVERSE.search(denied[0]):
            self._deny(statement, Names(targets.known), subject)
        elif denied:
            self._deny(statement, subject, self._nouns.read(denied[0]))

    def _allow(self, statement: Statement, subject: Names, targets: Names) -> None:
        self._reading.complete &= not targets.unread and not targets.loose
        self._reading.ambiguous |= subject.ambiguous | targets.ambiguous
        self._reading.arrows += [
            Arrow(source, target, statement)
            for source in (*subject.known, *subject.quoted)
            for target in (*targets.known, *targets.quoted)
            if source != target
        ]

    def _deny(
        self,
        statement: Statement,
        subject: Names,
        targets: Names,
        *,
        allowed: Names | None = None,
        exempt: Names | None = None,
        spares_types: bool = False,
    ) -> None:
        allowed, exempt = allowed or Names(), exempt or Names()
        for names in (subject, targets, allowed, exempt):
            self._reading.is_guess |= names.is_guess
            self._reading.ambiguous |= names.ambiguous
        self._reading.complete &= not targets.unread
        if not (targets.names or targets.internal or targets.third_party):
            self._reading.complete = False
            return
        slips = [
            name
            for name in targets.quoted
            if get_close_matches(name.rpartition("/")[2], self._nouns.last_words, 1, 0.75)
        ]
        doubtful = (*subject.quoted, *subject.loose, *targets.loose, *exempt.loose, *slips)
        self._reading.prohibitions.append(
            Prohibition(
                statement,
                subject.names,
                targets.names,
                targets.internal,
                targets.third_party,
                allowed.names,
                exempt.names,
                doubtful=doubtful,
                spares_types=spares_types,
            )
        )
