"""What the noun phrases of a sentence stand for: components, other names, or whole kinds of import."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, takewhile

from specloom.boundaries.facts import Component
from specloom.boundaries.names import component_named, components_ending_in, components_meant, ends_with, key_of
from specloom.boundaries.packages import DATABASE
from specloom.boundaries.wording import reduce
from specloom.text import regex

CONDITION = regex(r"\b(?:unless|if|when|until|through|via|at run ?time|at import time|salvo se|quando|cuando)\b")
PATH_OR_PACKAGE = regex(r"(?:\./)?@?[\w*/-]{1,200}(?:(?:[./]|::)[\w*@-]+)*/?")
_FILLERS = frozenset(
    {"part", "from", "in", "to", "any", "all", "every", "each", "both", "either", "anything", "(", ")"}
)
_VIEWS = frozenset({"interface", "interfaces", "types", "ports", "abstractions", "sdk", "api", "'s"})
_EVERYTHING = frozenset({"other", "else", "internal", "outside", "itself", "rest", "this", "outer"})
_STANDARD = regex(r"standard|stdlib|std\b|padrao|estandar")
_NAME = regex(r"[\w@./*:-]+(?: [\w-]+){0,2}")
_NO_NAME = regex(
    r"(?<![\w/-])(?:it|them|we|you|they|that|these|those|which|what|some|one|be|has|must|may|not|no|how|for|so|also"
    r"|import|dependencies|rule|only|this|ours|else|allowed)(?![\w/-])"
)
_NEXT_CLAUSE = regex(r" , (?:\w+s no|has|be)\b")
_EXAMPLES = regex(r"(?:\(|such as|like|including) ([^()§]{0,500}+§[^()]*)")
_GLOSS = regex(r"(?<![^(),])([^(),]*+)\( (?:e\.g |i\.e )?([^()]*)\)")
# With no "any" or "other" before it, such a word is more often one folder than all of them.
_BARE_PLURAL = regex(
    r"`[^`]*`|(?:^\W*|\b(?:imports?|from|on|or|and|nor|only|by):? |, )"
    r"(?P<noun>components|packages|modules|libraries|crates)"
    r"(?![\w/-]| (?:in|under|of|that|outside|other|from|like|such)\b| `| \()",
    re.IGNORECASE,
)
_STORAGE = frozenset({"db", "database", "persistence"})


@dataclass
class Names:
    """What a noun phrase stands for."""

    known: list[str] = field(default_factory=list)  # Components.
    quoted: list[str] = field(default_factory=list)  # Other names in code spans.
    loose: list[str] = field(default_factory=list)  # Plain words that may be a name.
    internal: bool = False
    third_party: bool = False
    standard: bool = False
    unread: bool = False
    resembles: bool = False  # A component was known by an alias, or by a part of the phrase.
    ambiguous: dict[str, list[str]] = field(default_factory=dict)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.known, *self.quoted, *self.loose)))

    @property
    def is_guess(self) -> bool:
        return self.resembles or bool(self.loose)


class Nouns:
    def __init__(self, components: Mapping[str, Component], spans: Iterable[str], *, is_ordinary: bool) -> None:
        """`spans` are the code spans of the document."""
        self._components = components
        self._is_ordinary = is_ordinary
        self._code: list[str] = []
        self.last_words = frozenset(key[-1] for key in map(key_of, components) if key) - {"code", "a", "import", "from"}
        self.within: Sequence[str] = ()  # The folders of the section at hand.
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for name in components:
            self._by_word[_singular(name)].append(name)
        # The longest way in which each folder is written.
        for name in sorted(set(_folders_in(spans)), key=lambda each: (-len(each), each)):
            alike = self._by_word[_singular(name)]
            if not any(each in components or ends_with(key_of(each), key_of(name)) for each in alike):
                alike.append(name)
        self._aliases = {
            " ".join(word for word in self.words(alias).split() if word not in _FILLERS): name
            for name, component in components.items()
            for alias in component.aliases
        }

    def words(self, text: str) -> str:
        """Reduced, with its code spans numbered through the whole document."""
        if self._is_ordinary:
            text = _BARE_PLURAL.sub(lambda match: match[0] + "/" * (match["noun"] is not None), text)
        wording, offset = reduce(text, self.last_words), len(self._code)
        self._code += wording.code
        return re.sub(r"§(\d+)", lambda mark: f"§{int(mark[1]) + offset}", wording.text)

    def read(self, phrase: str, *, views: bool = False, is_direct: bool = False) -> Names:
        """With `views`, "domain interfaces" counts as `domain`: right for what is allowed, too wide for a ban."""
        found = Names()
        phrase = _NEXT_CLAUSE.split(CONDITION.split(phrase)[0])[0]
        if listed := _EXAMPLES.search(phrase):
            outside = phrase[: listed.start()]
            phrase = outside if "§" in outside else re.sub(r"^(?:e\.g|i\.e) ", "", listed[1])
        for piece in re.split("[—:]", _GLOSS.sub(self._glossed, phrase))[0].split(","):
            if piece.strip():
                self._piece(piece.split(), found, views)
        return self._with_storage(found, is_direct=is_direct)

    def listed(self, names: Iterable[str]) -> Names:
        """Single names, each in plain words or in a code span."""
        found = Names()
        for name in names:
            if name.startswith("`"):
                self._quoted(name.strip("`"), found)
            else:
                self._piece(self.words(name).split(), found, False)
        return self._with_storage(found, is_direct=True)

    def place_for(self, word: str) -> str | None:
        """The component or the mentioned folder that one plain word names, in the singular or the plural."""
        fitting = self._by_word.get(_singular(word), ()) if re.fullmatch(r"[\w-]+/?", word) else ()
        return self._aliases.get(word.lower()) or (self._nearest(fitting) if fitting else None)

    def _nearest(self, several: Sequence[str]) -> str | None:
        """Of components with one name, the one in the part of the project that the section is about."""
        near = [name for name in several if any(f"/{place}/" in f"/{name}" for place in self.within)]
        return several[0] if len(several) == 1 else near[0] if len(near) == 1 else None

    def means_siblings(self, subject: Names, phrase: str) -> bool:
        """ "Apps must not import other apps": the children of one folder, where that is no list of components."""
        if len(subject.names) != 1:
            return False
        words = [word for word in phrase.split() if word not in _FILLERS]
        if words[:1] != ["other"]:
            return False
        if words == ["other"]:
            return "each other" in phrase
        other = self.read(" ".join(words[1:])).names
        return [_singular(name) for name in other] == [_singular(subject.names[0])]

    def _glossed(self, match: re.Match[str]) -> str:
        """In "UI code (views)" the brackets say which components are meant. Other brackets are remarks."""
        outer, inner = self.read(match[1]), self.read(match[2])
        is_gloss = inner.known and not (inner.loose or inner.unread) and not (outer.known or outer.quoted)
        return f" {match[2]}" if is_gloss and not outer.internal else match[1]

    def _with_storage(self, found: Names, *, is_direct: bool) -> Names:
        """Who may not touch the database directly may still go through the repositories."""
        for name, each in self._components.items() if self._is_ordinary and DATABASE in found.loose else ():
            is_storage = not _STORAGE.isdisjoint([*key_of(name)[-1:], *each.aliases])
            if is_storage and not (is_direct and "repositor" in each.responsibility.lower()):
                found.known.append(name)
        return found

    def _piece(self, piece: list[str], found: Names, views: bool) -> None:
        words = [word for word in piece if word not in _FILLERS and not (views and word in _VIEWS)]
        quoted = [self._code[int(word[1:])] for word in words if word.startswith("§")]
        text = " ".join(words)
        if len(quoted) == len(words) == 1 and _NAME.fullmatch(quoted[0]):
            self._quoted(quoted[0], found)
        elif len(quoted) == 1 and words[:-1] == ["other"] and self._holds_all(quoted[0]):
            found.internal = True  # "Any other `shop` package".
        elif quoted:
            found.unread = True
        elif known := self._spelt(piece, words):
            found.known += known
            found.loose += [text] if len(known) > 1 and not views else []
        elif (
            self._is_ordinary
            and text
            and (alike := self._aliases.get(text) or (len(words) == 1 and self.place_for(text)))
        ):
            (found.known if alike in self._components else found.quoted).append(alike)
            found.resembles = True
        elif _STANDARD.search(text):
            found.standard = True
        elif "external" in words and set(words) <= {"external", "dependencies", "other", "import", "libs"}:
            found.third_party = True
        elif set(words) <= _EVERYTHING:
            found.internal |= bool(words) or not {"anything", "any", "all", "every", "part"}.isdisjoint(piece)
        elif not _NAME.fullmatch(text) or (_NO_NAME.search(text) if self._is_ordinary else text in ("it", "them")):
            found.unread = True
        elif not (self._is_ordinary and self._qualified(words, found, views)):
            found.loose.append(DATABASE if text == "db" else " ".join(w for w in words if w not in _VIEWS) or text)
            if len(several := components_ending_in(text, self._components)) > 1:
                found.ambiguous[text] = several

    def _quoted(self, name: str, found: Names) -> None:
        name = self._nearest(components_ending_in(name, self._components)) or name if self.within else name
        known = self._meant(name)
        found.known += known
        # A folder is more than the components in it.
        found.quoted += [] if len(known) == 1 and key_of(known[0])[-1:] == key_of(name)[-1:] else [name]
        if not known and len(several := components_ending_in(name, self._components)) > 1:
            found.ambiguous[name] = several

    def _meant(self, name: str) -> list[str]:
        """An ordinary document lists few folders. So `apps` is more than those, and `admin/utils` is not `utils`."""
        if not self._is_ordinary:
            return components_meant(name, self._components)
        known = component_named(name, self._components)
        return [known] if known and len(key_of(known)) >= len(key_of(name)) else []

    def _qualified(self, words: list[str], found: Names, views: bool) -> bool:
        """ "Domain models": one of the component's folders if it has that name, or else the component itself."""
        known = self._spelt(words[:-1], words[:-1])
        if len(known) != 1:
            return False
        places = self._components[known[0]].locations
        inner = [place for place in places if _singular(place) == _singular(words[-1])]
        if inner and len(places) > 1 and not views:
            found.quoted += inner
        else:
            found.known += known
            found.resembles |= not inner
        return True

    def _holds_all(self, name: str) -> bool:
        return len(components_meant(name, self._components)) == len(self._components)

    def _spelt(self, piece: list[str], words: list[str]) -> list[str]:
        """The components that plain words name. "Data Layer" has lost its second word to `reduce`."""
        text, written = " ".join(words), " ".join(piece)
        by_words = [name for name in self._components if " " in name and reduce(name, self.last_words).text == written]
        return by_words or (self._meant(text) if text else [])


def _folders_in(spans: Iterable[str]) -> Iterator[str]:
    for span in spans:
        if "/" in span and span[0].isalpha() and PATH_OR_PACKAGE.fullmatch(span):
            folders = takewhile(lambda part: re.fullmatch(r"[\w-]+", part), span.split("/"))
            yield from accumulate(folders, "{}/{}".format)


def _singular(name: str) -> str:
    return re.sub(r"ies$", "y", "".join(key_of(name)[-1:])).removesuffix("s")
