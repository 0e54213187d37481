"""Whether an ID that a bundle defines is, at some place in the project, a citation of that bundle."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from specloom.code.languages import language_of
from specloom.markdown.normalise import normalise
from specloom.matching.terms import key_terms
from specloom.model import Analysis, Item, Location
from specloom.read.every_mention import ANY_NUMBER, Written, id_of
from specloom.read.feature_names import number_key
from specloom.read.foreign import is_said_to_be_elsewhere
from specloom.read.ids import Id
from specloom.read.mentions import Mention
from specloom.read.standards import STANDARD, could_be_a_standards, product_names
from specloom.text import Source, Span, abridged, paths
from specloom.workspace.features import Features
from specloom.workspace.view import View


class Claim(NamedTuple):
    """A place that is someone else's has none."""

    doubt: str = ""  # Why it may not be ours.


OURS = Claim()
_SHORT = re.compile(r"(?:[RDT]|AC)\d\d?")
# What may stand between a feature's name and its ID.
_TO_THE_ID = re.compile(
    r"(?:[\s*`'\"\])(:#§,/&的の의–-]|\.\.|\w+\.md|s\b|(?i:spec|feature|req|task|propert|user|stor|validates|and)\w*+\.?"
    r"|[A-Z]{0,8}-?\d[\d.]*+[a-z]?)*+"
)
_TO_THE_NAME = re.compile(r"[*`]*(?:\]\([^\s)]*| (?:of|in|from) (?:the )?(?:(?:spec|feature) )?[`*\[]*[\w./-]*)")
_CLAUSE_END = re.compile(r"[.;!?] |[。|]")
_NEARBY = 60
_HEADER_LINES = 15
_ENOUGH_WORDS = 3


class Claims:
    def __init__(self, home: Analysis, features: Features, view: View) -> None:
        self._home = home
        self._us = home.location
        self._features = features
        self._view = view

    def on(self, source: Source, written: Written, target: Item | None, *, is_read: bool = False) -> Claim | None:
        """`is_read` says that the bundle's reader takes it for a citation."""
        first = written.mentions[0]
        span = first.run or first.span
        line = normalise(source.lines[span.line])
        wanted = (id_of(target.id, target.kind) if target else None) or first.id
        beside = self._named_beside(first, span, line)
        holder = self._features.around(source.path)
        if beside and self._us not in beside:
            return Claim(f"may be of {_names(beside)}") if is_read else None
        if beside:
            claim: Claim | None = self._when_named(source.path, wanted, beside, holder)
        elif holder == self._us:
            claim = self._at_home(span, line, wanted, is_firm=is_read and first.firm)
        elif holder or self._is_in_sibling(source.path):
            claim = self._in_another(span, line, wanted, holder)
        else:
            claim = self._in_project(source, written, wanted, target)
        if claim != OURS:
            return claim
        return self._by_wording(written, line, target, is_named=bool(beside), is_read=is_read)

    def _named_beside(self, mention: Mention, span: Span, line: str) -> frozenset[Location] | None:
        for naming in reversed(self._features.namings(span.path).get(span.line, ())):
            if naming.start >= span.end_column and _TO_THE_NAME.fullmatch(line, span.end_column, naming.start):
                return naming.bundles
            if naming.end <= span.column and _TO_THE_ID.fullmatch(line, naming.end, span.column):
                return naming.bundles
        if mention.feature and (key := number_key(mention.feature)):
            return self._features.called(key) or frozenset([Location(f"feature {mention.feature}", "")])
        return None

    def _when_named(self, path: str, wanted: Id, named: Collection[Location], holder: Location | None) -> Claim:
        rivals = [each for each in self._features.defining(wanted) if each != self._us] if len(named) > 1 else []
        if holder != self._us and (alike := [each for each in rivals if each in named]):
            return Claim(f"may be of {_names(alike)}")
        if holder and holder != self._us and holder in self._features.defining(wanted) and self._view.locate(path):
            return Claim(f"is read as an ID of {_names([holder])}")
        return OURS

    def _at_home(self, span: Span, line: str, wanted: Id, *, is_firm: bool) -> Claim:
        others = self._named_before(span, line) - {self._us}
        if not is_firm and (rivals := [each for each in others if each in self._features.defining(wanted)]):
            return Claim(f"may be of {_names(rivals)}")
        return Claim("may be of another document, or a former ID") if is_said_to_be_elsewhere(line, span) else OURS

    def _in_another(self, span: Span, line: str, wanted: Id, holder: Location | None) -> Claim | None:
        is_theirs = not holder or holder in self._features.defining(wanted)
        named = self._named_before(span, line) if is_theirs else self._features.named_in(span.path, [span.line])
        return Claim("stands in another feature's documents") if self._us in named else None

    def _in_project(self, source: Source, written: Written, wanted: Id, target: Item | None) -> Claim | None:
        path, first = source.path, written.mentions[0]
        is_code, features = bool(language_of(path)), self._features
        definers = features.near(path).intersection(features.defining(wanted))
        rivals = definers - {self._us}
        if named := features.named_in(path):
            if self._us not in named:
                return None if named & rivals or rivals else self._when_unnamed(written, path, is_sure=False)
            nearest, is_close = self._nearest_named(source, first.span.line, is_code=is_code)
            if nearest and self._us not in nearest:
                return None if nearest & rivals else Claim(f"may be of {_names(nearest)}")
            in_doubt = (nearest or named) & rivals if is_close else rivals
            return Claim(f"may be of {_names(in_doubt)}") if in_doubt else OURS
        if not target or self._us not in definers:
            return None
        if not rivals:
            return self._when_unnamed(written, path, is_sure=is_code)
        if not is_code or _is_weak(written) or self._is_a_rivals(source, first, wanted, target, rivals):
            return None
        return Claim(f"may be of {_names(rivals)}")

    def _when_unnamed(self, written: Written, path: str, *, is_sure: bool) -> Claim | None:
        """No other bundle defines it."""
        if written.is_guess or _SHORT.fullmatch(written.mentions[0].shown) or self._us not in self._features.near(path):
            return None
        return OURS if is_sure and not _is_weak(written) else Claim("is in a file that does not name this feature")

    def _is_a_rivals(self, source: Source, mention: Mention, wanted: Id, target: Item, rivals: set[Location]) -> bool:
        """Only another bundle's tasks name the file, or only another's item has the comment's words."""
        features, words = self._features, key_terms(source.lines[mention.span.line][mention.span.end_column :])
        ours = len(words & key_terms(target.text))
        if ours > 1 or features.works_on(self._us, source.path):
            return False
        return any(
            features.works_on(each, source.path) or len(words & key_terms(features.title(each, wanted))) > ours + 1
            for each in rivals
        )

    def _nearest_named(self, source: Source, line: int, *, is_code: bool) -> tuple[set[Location], bool]:
        """The bundles named on the line, in its passage, in a heading above or at the top, and whether any are."""
        start = line
        while start and source.lines[start - 1].strip() and line - start < _HEADER_LINES:
            start -= 1
        outline = None if is_code else self._view.outline(source.path)
        heading = next((each for each in reversed(outline.headings) if each.line <= line), None) if outline else None
        above = [[each.line] for each in (heading, *heading.headings())] if heading else []
        passage = [[number] for number in range(line, start - 1, -1)] if is_code else [range(start, line + 1)]
        for lines in ([line], *passage, *above, range(_HEADER_LINES)):
            if named := self._features.named_in(source.path, lines):
                return named, True
        return set(), False

    def _by_wording(self, written: Written, line: str, target: Item | None, *, is_named: bool, is_read: bool) -> Claim:
        first = written.mentions[0]
        before = _CLAUSE_END.split(line[max(0, first.span.column - _NEARBY) : first.span.column])[-1]
        text = line[first.span.column : first.span.end_column]
        if written.is_guess:
            return Claim("may be a number of something else" if first.id.stem == ANY_NUMBER else "may be a count")
        if is_named:
            return OURS
        if _SHORT.fullmatch(text) and not first.run and text in self._products:
            return Claim("is also the name of a product")
        if _SHORT.fullmatch(text) and self._features.around(first.span.path) != self._us:
            return Claim("may be the name of something else")
        if not is_read and re.search(r"(?<!pre)(?<!post)(?<!non)(?<=[a-z])-$", before, re.IGNORECASE):
            return Claim("is part of a longer name")
        is_respelt = target is not None and "-" in text and text != target.id
        may_be_standards = could_be_a_standards(text) and not re.search(r":[*_ ]*[\d., ]*$", before)
        if may_be_standards and (re.search(STANDARD, before) or (is_respelt and text.startswith(("SC", "AC")))):
            return Claim("may be a standard's")
        return OURS

    def _named_before(self, span: Span, line: str) -> set[Location]:
        namings = self._features.namings(span.path).get(span.line, ())
        close = (each for each in namings if 0 <= span.column - each.end <= _NEARBY)
        return {one for each in close if not _CLAUSE_END.search(line, each.end, span.column) for one in each.bundles}

    def _is_in_sibling(self, path: str) -> bool:
        """The folder of a feature that is not yet, or no longer, a bundle."""
        above = paths.parent(self._us.path)
        return paths.name(above) in ("specs", "changes") and paths.is_within(paths.parent(paths.parent(path)), above)

    @cached_property
    def _products(self) -> set[str]:
        return {name for each in self._home.bundle.documents for name in product_names(each.outline.source.text)}


def has_own_list(entries: Sequence[tuple[Written, Item | None]]) -> bool:
    """Whether a file words its entries for one series so unlike the bundle's that it must count a list of its own."""
    worded = [(key_terms(each.defines), item) for each, item in entries if each.defines]
    fits = [bool(item and words & key_terms(item.text)) for words, item in worded if len(words) >= _ENOUGH_WORDS]
    return bool(fits) and 2 * sum(fits) < len(fits)


def _is_weak(written: Written) -> bool:
    """Any text may speak of "task 2" or "R1"."""
    first = written.mentions[0]
    is_counted = len(first.id.number) == 1 and first.id.stem in ("TASK", "DECISION", "#") and "-" not in first.shown
    return written.is_guess or is_counted or bool(_SHORT.fullmatch(first.shown))


def _names(locations: Collection[Location]) -> str:
    return abridged(sorted(paths.name(each.path) for each in locations), 2).replace(" and ", " or ")
