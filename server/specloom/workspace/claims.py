"""Whether an ID that a bundle defines is, at some place in the project, a citation of that bundle."""

from collections.abc import Collection
from typing import NamedTuple

from specloom.code.languages import language_of
from specloom.markdown.normalise import normalise
from specloom.matching.terms import key_terms
from specloom.model import Analysis, Item, Location
from specloom.read.any_index import id_of
from specloom.read.every_mention import Written
from specloom.read.feature_names import number_key
from specloom.read.ids import Id
from specloom.read.mentions import Mention
from specloom.text import Source, Span, abridged, paths, regex
from specloom.workspace.features import Features
from specloom.workspace.look_alikes import CLAUSE_END, NEARBY, SHORT, LookAlikes, is_weak
from specloom.workspace.view import View


class Claim(NamedTuple):
    """A place that is someone else's has none."""

    doubt: str = ""  # Why it may not be ours.


OURS = Claim()
# What may stand between a feature's name and its ID.
_TO_THE_ID = regex(
    r"(?:[\s*`'\"\])(:#§,/&的の의–-]|\.\.|\w+\.md|s\b|(?i:spec|feature|req|task|propert|user|stor|validates|and)\w*+\.?"
    r"|[A-Z]{0,8}-?\d[\d.]*+[a-z]?)*+"
)
_TO_THE_NAME = regex(r"[*`]*(?:\]\([^\s)]*| (?:of|in|from) (?:the )?(?:(?:spec|feature) )?[`*\[]*[\w./-]*)")
_HEADER_LINES = 15


class Claims:
    def __init__(self, home: Analysis, features: Features, view: View) -> None:
        self._us = home.location
        self._features = features
        self._view = view
        self._look_alikes = LookAlikes(home.bundle)

    def on(self, source: Source, written: Written, target: Item | None, *, is_read: bool = False) -> Claim | None:
        """`is_read` says that the bundle's reader takes it for a citation."""
        first = written.mentions[0]
        span = first.run or first.span
        line = normalise(source.lines[span.line])
        wanted = (id_of(target.id, target.kind) if target else None) or first.id
        if written.is_guess and first.shown in self._look_alikes.products:
            return None
        beside = self._named_beside(first, span, line)
        holder = self._features.around(source.path)
        if beside and self._us not in beside:
            is_loose = holder == self._us and not (first.feature or first.folder)  # As in "like 002-glaze (FR-002)".
            return Claim(f"may be of {_names(beside)}") if is_read or is_loose else None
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
        is_sure = beside and not written.is_guess
        return OURS if is_sure else Claim(self._look_alikes.doubt(written, line, target, is_home=holder == self._us))

    def _named_beside(self, mention: Mention, span: Span, line: str) -> frozenset[Location] | None:
        for naming in reversed(self._features.namings(span.path).get(span.line, ())):
            if naming.start >= span.end_column and _TO_THE_NAME.fullmatch(line, span.end_column, naming.start):
                return naming.bundles
            if naming.end <= span.column and _TO_THE_ID.fullmatch(line, naming.end, span.column):
                return naming.bundles
        if mention.feature and (key := number_key(mention.feature)):
            # The "Feature 3" of a PRD is a part of it, unless a folder has that number.
            gone = frozenset([Location(f"feature {mention.feature}", "")] if mention.feature[0] == "0" else [])
            return self._features.called(key) or gone or None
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
        return OURS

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
                theirs = [key_terms(features.title(each, wanted)) for each in nearest & rivals]
                is_copy = target and any(2 * len(each & key_terms(target.text)) > len(each) for each in theirs)
                is_coined = "-" in wanted.stem  # Two features do not come to AC-SYNC-01 by chance.
                return None if theirs and not (is_copy or is_coined) else Claim(f"may be of {_names(nearest)}")
            in_doubt = (nearest or named) & rivals if is_close else rivals
            if in_doubt:
                return Claim(f"may be of {_names(in_doubt)}")
            return Claim("stands far from this feature's name") if is_weak(written) and not is_close else OURS
        if not target or self._us not in definers:
            return None
        if not rivals:
            # A feature that is archived or gone has no items here, and may have had the ID too.
            could_be_gone = wanted.stem == "TASK" or any(map(features.is_blank, features.near(path)))
            is_sure = is_code and (not could_be_gone or self._points_to_us(source, first, target))
            return self._when_unnamed(written, path, is_sure=is_sure)
        if not is_code or is_weak(written) or self._is_a_rivals(source, first, wanted, target, rivals):
            return None
        return Claim(f"may be of {_names(rivals)}")

    def _when_unnamed(self, written: Written, path: str, *, is_sure: bool) -> Claim | None:
        """No other bundle defines it."""
        if written.is_guess or SHORT.fullmatch(written.mentions[0].shown) or self._us not in self._features.near(path):
            return None
        return OURS if is_sure and not is_weak(written) else Claim("is in a file that does not name this feature")

    def _points_to_us(self, source: Source, mention: Mention, target: Item) -> bool:
        shared = _words_after(mention, source) & key_terms(target.text)
        return len(shared) > 1 or self._features.works_on(self._us, source.path)

    def _is_a_rivals(self, source: Source, mention: Mention, wanted: Id, target: Item, rivals: set[Location]) -> bool:
        """Only another bundle's tasks name the file, or only another's item has the comment's words."""
        features, words = self._features, _words_after(mention, source)
        return not self._points_to_us(source, mention, target) and any(
            features.works_on(each, source.path) or len(words & key_terms(features.title(each, wanted))) > 2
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

    def _named_before(self, span: Span, line: str) -> set[Location]:
        namings = self._features.namings(span.path).get(span.line, ())
        close = (each for each in namings if 0 <= span.column - each.end <= NEARBY)
        return {one for each in close if not CLAUSE_END.search(line, each.end, span.column) for one in each.bundles}

    def _is_in_sibling(self, path: str) -> bool:
        """The folder of a feature that is not yet, or no longer, a bundle."""
        above = paths.parent(self._us.path)
        return paths.name(above) in ("specs", "changes") and paths.is_within(paths.parent(paths.parent(path)), above)


def _words_after(mention: Mention, source: Source) -> frozenset[str]:
    return key_terms(source.lines[mention.span.line][mention.span.end_column :])


def _names(locations: Collection[Location]) -> str:
    return abridged(sorted(paths.name(each.path) for each in locations), 2).replace(" and ", " or ")
