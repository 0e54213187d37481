"""Signs, in the words around it, that what looks like a bundle's ID may be something else."""

from collections.abc import Sequence
from functools import cached_property

from specloom.matching.terms import key_terms
from specloom.model import Bundle, Item, Kind
from specloom.read.any_index import id_of
from specloom.read.every_mention import Written
from specloom.read.foreign import is_said_to_be_elsewhere
from specloom.read.ids import NUMBERED
from specloom.read.mentions import RANGE_JOINT
from specloom.read.standards import STANDARD, could_be_a_standards, product_names
from specloom.text import regex

SHORT = regex(r"(?:[RDT]|AC)\d\d?")
CLAUSE_END = regex(r"[.;!?] |[。|]")
NEARBY = 60
_GLUED = regex(r"(?<![Pp]re)(?<![Pp]ost)(?<![Nn]on)(?<=[a-z])-$")
# The reader takes no range that ends on a late letter, as "T019A - T019K" does.
_LETTERED_RANGE = regex(rf"\b([A-Z]{{1,4}}-?)\d+[A-Z]? ?(?:{RANGE_JOINT}) ?\1\d+[I-Z]\b")
_AFTER_LABEL = regex(r":[*_ ]*[\d., ]*$")
_ENOUGH_WORDS = 3


class LookAlikes:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle

    def doubt(self, written: Written, line: str, target: Item | None, *, is_home: bool) -> str:
        """Empty where there is none."""
        first = written.mentions[0]
        before = CLAUSE_END.split(line[max(0, first.span.column - NEARBY) : first.span.column])[-1]
        text = line[first.span.column : first.span.end_column]
        if written.is_guess:
            return "may be the number of something else"
        if is_said_to_be_elsewhere(line, first.run or first.span):
            return "may be of another document, or a former ID"
        if SHORT.fullmatch(text) and not first.run and text in self.products:
            return "is also the name of a product"
        if first.id.stem == "R" and first.id.number in self._groups and target and target.span.path != first.span.path:
            return "may be short for a requirement"
        if SHORT.fullmatch(text) and not is_home:
            return "may be the name of something else"
        if not first.run and any(
            each.start() <= first.span.column < each.end() for each in _LETTERED_RANGE.finditer(line)
        ):
            return "may be the end of a range"
        if _GLUED.search(before) and text[:1].isupper():
            return "is part of a longer name"
        is_respelt = target is not None and text.startswith(("SC-", "AC-")) and text != target.id
        is_near_standard = STANDARD.search(before) and not _AFTER_LABEL.search(before)
        return "may be a standard's" if could_be_a_standards(text) and (is_respelt or is_near_standard) else ""

    @cached_property
    def products(self) -> set[str]:
        return {name for each in self._bundle.documents for name in product_names(each.outline.source.text)}

    @cached_property
    def _groups(self) -> set[tuple[int, ...]]:
        return {id_.number for each in self._bundle.of_kind(Kind.GROUP) if (id_ := id_of(each.id, each.kind))}


def has_own_list(entries: Sequence[tuple[Written, Item | None]]) -> bool:
    """Whether a file words its entries for one series so unlike the bundle's that it must count a list of its own."""
    worded = [(key_terms(each.defines), item) for each, item in entries if each.defines]
    fits = [bool(item and words & key_terms(item.text)) for words, item in worded if len(words) >= _ENOUGH_WORDS]
    return bool(fits) and 2 * sum(fits) < len(fits)


def is_weak(written: Written) -> bool:
    """Any text may speak of "task 2" or "R1"."""
    first = written.mentions[0]
    is_counted = (
        len(first.id.number) == 1 and first.id.stem in ("TASK", "DECISION", NUMBERED) and "-" not in first.shown
    )
    return written.is_guess or is_counted or bool(SHORT.fullmatch(first.shown))
