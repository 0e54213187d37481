"""Reads who may import whom from a sentence."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import pairwise

from specloom.boundaries.facts import Arrow, Prohibition, Statement
from specloom.boundaries.names import components_meant, key_of
from specloom.boundaries.wording import reduce

_LEAD = r"(?:(?:must|may|not|only) )"
_PREDICATE = re.compile(
    rf"(?<!\S)(?:({_LEAD}{{1,4}})(import|use|call)|(import))(?!\S)((?: (?:from|to|only)(?!\S)){{0,3}})"
)
_CLAUSE_BREAK = re.compile(r"(.*)(?:^| )(?:but|—|, ,)(?: |$)(.*)|(.*)(?:^| ),(?: |$)(.*)")
_ASIDE = re.compile(r" (?:because|since|so|only that|to keep|to avoid|which|as that|porque|pois|para)(?: |$)")
_CONDITION = re.compile(r"\b(?:unless|if|when|until|through|via|at runtime|at import time|salvo se|quando|cuando)\b")
_DENIED_TAIL = re.compile(r"(?: (?:,|but|—|\())+ (?:not|must not) ")
_SPARED_TAIL = re.compile(r"(?:(?: (?:,|—|\())* (except|but)|(?: (?:,|—|\())+ only)(?: |$)")
_FILLERS = frozenset(
    {"part", "from", "in", "to", "any", "all", "every", "each", "both", "either", "anything", "(", ")"}
)
_VIEWS = frozenset({"interface", "interfaces", "types", "ports", "abstractions", "sdk", "api", "'s"})
_EVERYTHING = frozenset({"other", "else", "internal", "outside", "itself", "rest", "this", "outer"})
_STANDARD = re.compile(r"standard|stdlib|std\b|padrao|estandar")
_REVERSE = re.compile(r"reverse|other way|opposite|vice versa|contrario|inverso|reves")
_NAME = re.compile(r"[\w@./*:-]+(?: [\w-]+){0,2}")


@dataclass
class _Names:
    """What a noun phrase stands for."""

    known: list[str] = field(default_factory=list)  # Components.
    quoted: list[str] = field(default_factory=list)  # Other names in code spans.
    loose: list[str] = field(default_factory=list)  # Plain words that may be a name.
    internal: bool = False
    third_party: bool = False
    standard: bool = False
    unread: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.known, *self.quoted, *self.loose)


@dataclass
class Reading:
    arrows: list[Arrow] = field(default_factory=list)
    prohibitions: list[Prohibition] = field(default_factory=list)
    complete: bool = True

    @property
    def understood(self) -> bool:
        return self.complete and bool(self.arrows or self.prohibitions)


def _chains(words: str) -> list[str]:
    """`a → b, c → d` is two chains, while in `a → b, c → d → e` one step has two names."""
    middles = re.split("[→←↔↛]", words)[1:-1]
    if not middles or not all(" , " in middle for middle in middles):
        return [words]
    return re.split(r" , (?=[^,→←↔↛]*[→←↔↛])", words)


class Grammar:
    """Reads the sentences of one document in order, so that "it" can mean the previous subject."""

    def __init__(self, components: Collection[str]) -> None:
        self._components = components
        self._keep = frozenset(key[-1] for key in map(key_of, components) if key) - {"code", "a", "import", "from"}
        self.subject = ""
        self._code: list[str] = []
        self._reading = Reading()

    def read(self, statement: Statement, *, text: str | None = None, forbidding: bool = False) -> Reading:
        """`forbidding` says that a label such as "Forbidden:" governs the sentence."""
        wording = reduce(statement.text if text is None else text, self._keep)
        offset = len(self._code)
        self._code += wording.code
        words = re.sub(r"§(\d+)", lambda mark: f"§{int(mark[1]) + offset}", wording.text)
        self._reading = Reading()
        if re.search("[→←↔↛]", words):
            for chain in _chains(words):
                self._chain(statement, chain, forbidding)
        else:
            self._clauses(statement, words, forbidding)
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
        denied = denied or bool(re.search("[❌✗✘🚫⛔]", statement.text))
        for (left, right), sign in zip(pairwise(map(self._names, pieces[::2])), pieces[1::2], strict=True):
            pairs = {"←": [(right, left)], "↔": [(left, right), (right, left)]}.get(sign, [(left, right)])
            for source, target in pairs:
                if not source.known or source.unread:
                    self._reading.complete = False
                elif denied or sign == "↛":
                    self._deny(statement, source, target)
                else:
                    self._allow(statement, source, target)

    def _clauses(self, statement: Statement, words: str, forbidding: bool) -> None:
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
            if subject not in ("", "it", "they", "ele", "ela"):
                self.subject = subject
            elif not subject and predicate is predicates[0]:
                self.subject = ""
            lead = f"{predicate[1] or ''}{predicate[4]}".split()
            if forbidding and not {"may", "must", "not", "only"} & {*lead, *self.subject.split()[:1]}:
                lead.append("not")
            self._clause(statement, lead, predicate[2] or "import", _ASIDE.split(f" {rest.strip()} ")[0].rstrip(" ,"))
            subject = next_subject

    def _clause(self, statement: Statement, lead: list[str], verb: str, rest: str) -> None:
        first, _, others = self.subject.partition(" ")
        before = len(self._reading.prohibitions)
        if first in ("no", "nothing") or (self._is_everyone() and "not" in lead):
            self._nobody(statement, others if first in ("no", "nothing") else self.subject, rest)
        elif first == "only":
            self._nobody(statement, f"except {others}", rest)
        elif self._is_everyone() and "except" not in self.subject and "only" not in lead:
            self._positive(statement, _Names(list(self._components)), rest, only=False)
        elif not (subject := self._subject_names(self.subject)):
            self._reading.complete = False
        elif "not" in lead:
            self._negative(statement, subject, rest)
        else:
            self._positive(statement, subject, rest, only="only" in lead)
        for index, rule in enumerate(self._reading.prohibitions[before:], before):
            unknown = tuple(name for name in rule.targets if name not in self._components)
            doubtful = rule.doubtful if verb == "import" else (*rule.doubtful, *unknown)
            doubtful = tuple(name for name in doubtful if not components_meant(name, self._components))
            firm = verb != "call" and not _CONDITION.search(rest)
            self._reading.prohibitions[index] = replace(rule, firm=firm, doubtful=tuple(dict.fromkeys(doubtful)))

    def _is_everyone(self) -> bool:
        names = self._names(re.split(r"\bexcept\b", self.subject)[0])
        return bool(self.subject) and names.internal and not names.names and not names.unread

    def _subject_names(self, phrase: str) -> _Names | None:
        # An opening remark, as in "To keep it pure, X must not", is no part of the subject.
        opening, comma, remainder = phrase.partition(" , ")
        if comma and "(" not in opening and len(opening.split()) > 1 and "§" not in opening:
            phrase = phrase if self._names(opening).known else remainder
        names = self._names(phrase)
        return names if (names.known or names.quoted) and not names.unread else None

    def _nobody(self, statement: Statement, subject: str, rest: str) -> None:
        """ "Nothing may import X", "No component except Y may import X", "Nothing in Y may import X"."""
        subject, *spared = re.split(r"\b(?:except|but|outside)\b", subject, maxsplit=1)
        who = self._names(subject)
        if who.known or who.quoted:
            self._negative(statement, who, rest)
            return
        rest, *tail = _SPARED_TAIL.split(rest, maxsplit=1)
        exempt = self._names(" , ".join([*spared, *tail[-1:]]))
        targets = self._names(rest)
        if who.names or who.unread or exempt.unread or exempt.loose or (targets.internal and not targets.names):
            self._reading.complete = False
            return
        self._deny(statement, _Names(), targets, exempt=exempt.names)
        self._allow(statement, exempt, _Names(known=targets.known))

    def _negative(self, statement: Statement, subject: _Names, rest: str) -> None:
        if "each other" in rest and len(subject.names) > 1:
            for name in subject.names:
                self._deny(statement, _Names([name]), _Names([other for other in subject.names if other != name]))
            return
        denied, *tail = _SPARED_TAIL.split(rest, maxsplit=1)
        spared = self._names(tail[-1], views=True) if tail else _Names()
        targets = self._names(denied)
        if tail and tail[0] and (spared.unread or (spared.loose and not (targets.internal or targets.third_party))):
            self._reading.complete = False  # An exception that we cannot read would give false alarms.
            return
        targets.third_party |= targets.internal and spared.standard
        self._deny(statement, subject, targets, allowed=spared.names)
        self._allow(statement, subject, _Names(known=spared.known))

    def _positive(self, statement: Statement, subject: _Names, rest: str, *, only: bool) -> None:
        rest, *denied = _DENIED_TAIL.split(rest, maxsplit=1)
        only = only or "only" in rest.split()
        targets = self._names(rest.replace(" only", ""), views=True)
        if targets.unread or targets.internal or not (targets.names or targets.standard):
            self._reading.complete = False
            if targets.internal and not targets.names and not targets.unread and not only:
                self._reading.complete = True
                self._allow(statement, subject, _Names(list(self._components)))
            return
        self._allow(statement, subject, _Names(targets.known, targets.quoted) if only else targets)
        if only:
            everything = _Names(internal=True, third_party=targets.standard and not targets.third_party)
            self._deny(statement, subject, everything, allowed=targets.names)
        if denied and _REVERSE.search(denied[0]):
            self._deny(statement, _Names(targets.known), subject)
        elif denied:
            self._deny(statement, subject, self._names(denied[0]))

    def _allow(self, statement: Statement, subject: _Names, targets: _Names) -> None:
        self._reading.complete &= not targets.unread and not targets.loose
        self._reading.arrows += [
            Arrow(source, target, statement)
            for source in (*subject.known, *subject.quoted)
            for target in (*targets.known, *targets.quoted)
            if source != target
        ]

    def _deny(
        self,
        statement: Statement,
        subject: _Names,
        targets: _Names,
        *,
        allowed: tuple[str, ...] = (),
        exempt: tuple[str, ...] = (),
    ) -> None:
        self._reading.complete &= not targets.unread
        if not (targets.names or targets.internal or targets.third_party):
            self._reading.complete = False
            return
        slips = [name for name in targets.quoted if get_close_matches(name.rpartition("/")[2], self._keep, 1, 0.75)]
        doubtful = (*subject.quoted, *subject.loose, *targets.loose, *slips)
        self._reading.prohibitions.append(
            Prohibition(
                statement,
                subject.names,
                targets.names,
                targets.internal,
                targets.third_party,
                allowed,
                exempt,
                True,
                doubtful,
            )
        )

    def _names(self, phrase: str, *, views: bool = False) -> _Names:
        """With `views`, "domain interfaces" counts as `domain`: right for what is allowed, too wide for a ban."""
        found = _Names()
        phrase = _CONDITION.split(phrase)[0]
        if listed := re.search(r"(?:\(|such as|like|including) ([^()]*§[^()]*)", phrase):
            outside = phrase[: listed.start()]
            phrase = outside if "§" in outside else re.sub(r"^(?:e\.g|i\.e) ", "", listed[1])
        for piece in re.split("[—:]", re.sub(r"\([^()]*\)", "", phrase))[0].split(","):
            if piece.strip():
                self._piece(piece.split(), found, views)
        return found

    def _piece(self, piece: list[str], found: _Names, views: bool) -> None:
        words = [word for word in piece if word not in _FILLERS and not (views and word in _VIEWS)]
        quoted = [self._code[int(word[1:])] for word in words if word.startswith("§")]
        text = " ".join(words)
        if len(quoted) == len(words) == 1 and _NAME.fullmatch(quoted[0]):
            known = components_meant(quoted[0], self._components)
            found.known += known
            # A folder is more than the components in it.
            found.quoted += [] if len(known) == 1 and key_of(known[0])[-1:] == key_of(quoted[0])[-1:] else quoted
        elif len(quoted) == 1 and words[:-1] == ["other"] and self._holds_all(quoted[0]):
            found.internal = True  # "Any other `shop` package".
        elif quoted:
            found.unread = True
        elif known := self._spelt(piece, words):
            found.known += known
            found.loose += [text] if len(known) > 1 and not views else []
        elif _STANDARD.search(text):
            found.standard = True
        elif "external" in words and set(words) <= {"external", "dependencies", "other", "import"}:
            found.third_party = True
        elif set(words) <= _EVERYTHING:
            found.internal |= bool(words) or not {"anything", "any", "all", "every", "part"}.isdisjoint(piece)
        elif _NAME.fullmatch(text) and text not in ("it", "them"):
            found.loose.append(" ".join(word for word in words if word not in _VIEWS) or text)
        else:
            found.unread = True

    def _holds_all(self, name: str) -> bool:
        return len(components_meant(name, self._components)) == len(self._components)

    def _spelt(self, piece: list[str], words: list[str]) -> list[str]:
        """The components that plain words name. "Data Layer" has lost its second word to `reduce`."""
        text = " ".join(words)
        by_words = [
            name for name in self._components if " " in name and reduce(name, self._keep).text == " ".join(piece)
        ]
        return by_words or (components_meant(text, self._components) if text else [])
