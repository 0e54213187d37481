"""Mentions of clarifications and research findings."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from specloom.formats.loop.evidence import Numbered
from specloom.markdown import Outline
from specloom.matching.index import containment
from specloom.model import Citation, Form, Item, Kind
from specloom.text import Span, regex

# A citation may wrap, but a number that opens a list item is not part of it.
_GAP = r"[*_]{0,2}(?: {1,3}| ?\n {0,12}(?!\d+[.)] ))[*_]{0,2}"
_NUMBER = r"#?[QCF]?\d{1,3}(?![\w%]|[.:-]\d{2}[:-]|\.\d)"
_NUMBERS = rf"(?P<numbers>{_NUMBER}(?:(?:, and |, ?| and | & | ?[/+–-] ?| to ){_NUMBER}){{0,30}})"
_ITERATION = rf"iter(?:ation)?{_GAP}#?(\d{{1,3}})"
_WHERE = rf"(?:{_ITERATION}(?:[ ,—–-]{{1,3}}domain [^,()\n]{{1,40}}?)?[,:]?{_GAP})?"
_TAIL = rf"(?:(?: \(|, | of | in | from ){_ITERATION}(?![\d,]* ?(?:finding|clarification)))?"
_RESEARCH = rf"(?:research{_GAP})?"
_PATTERNS = {
    Kind.CLARIFICATION: rf"\b{_WHERE}(?P<noun>clarifications?{_GAP}|(?=(?-i:[QC]\d))){_NUMBERS}{_TAIL}",
    Kind.RESEARCH: rf"\b{_RESEARCH}{_WHERE}(?P<noun>{_RESEARCH}findings?{_GAP}|research (?=#)){_NUMBERS}{_TAIL}",
}
_CITATION = {kind: regex(pattern, re.IGNORECASE) for kind, pattern in _PATTERNS.items()}
_TRUTHS = regex(rf"\b(?:must[-_ ]haves?|truths?){_GAP}{_NUMBERS}|\btruths\[(?P<index>\d{{1,3}})\]", re.IGNORECASE)
_MEMBER = regex(r"(?P<range>[–-]|to)?\D{0,3}?(?P<number>\d+)")
_INTRODUCED = regex(r"\b(?:per|see|cites?|by)\s+$|\($", re.IGNORECASE)
_OTHER_FINDINGS = regex(r"(?:exploration|review|audit|security|explorer)\s+$", re.IGNORECASE)
_MAX_RANGE = 100


class Mention(NamedTuple):
    kind: Kind
    span: Span
    number: int
    iteration: int | None
    form: Form
    firm: bool


def find_mentions(outline: Outline) -> list[Mention]:
    text = "\n".join(outline.lines)
    starts = [0, *accumulate(len(line) + 1 for line in outline.lines)]

    def span(start: int, end: int) -> Span:
        line = bisect_right(starts, end - 1) - 1
        return Span.on_line(outline.path, line, max(0, start - starts[line]), end - starts[line])

    found = []
    for kind, pattern in _CITATION.items():
        for match in pattern.finditer(text):
            before, words = text[max(0, match.start() - 20) : match.start()], match[0].lower()
            if kind is Kind.RESEARCH and _OTHER_FINDINGS.search(before):
                continue
            iteration = next((int(each) for each in (match[1], match[4]) if each), None)
            # "Q3" may be a quarter, and "finding 3 bugs" cites nothing.
            firm = "clarification" in words or "research" in words or bool(match["noun"] and _INTRODUCED.search(before))
            is_plural = match["noun"].rstrip(" \n*_").lower().endswith("s")
            for start, end, number, form in _members(match):
                found.append(
                    Mention(kind, span(start, end), number, iteration, form, firm and (form is Form.FULL or is_plural))
                )
    return found


def cited_truths(text: str) -> Iterator[int]:
    for match in _TRUTHS.finditer(text):
        if match["index"]:
            yield int(match["index"]) + 1
        else:
            yield from (number for _, _, number, _ in _members(match))


def _members(match: re.Match[str]) -> Iterator[tuple[int, int, int, Form]]:
    previous = None
    for member in _MEMBER.finditer(match.string, *match.span("numbers")):
        number = int(member["number"])
        if previous is None:
            yield match.start(), member.end(), number, Form.FULL
        else:
            if member["range"] and number - previous < _MAX_RANGE:
                yield from ((*member.span(), inside, Form.IMPLIED) for inside in range(previous + 1, number))
            yield *member.span("number"), number, Form.SHORT
        previous = number


def resolve(
    outline: Outline, known: Sequence[Numbered], owners: Mapping[int, Item], maybe_cited: set[Item]
) -> Iterator[Citation]:
    """Where numbers restart and a citation names no iteration, it means the item that its line is most like."""
    by_number: dict[tuple[Kind, int], list[Numbered]] = defaultdict(list)
    for each in known:
        by_number[each.item.kind, each.number].append(each)
    for mention in outline.derive(find_mentions):
        source, line = owners.get(mention.span.line), outline.lines[mention.span.line].lower()
        fitting = by_number.get((mention.kind, mention.number), [])[:_MAX_RANGE]
        fitting = [
            each
            for each in fitting
            if None in (mention.iteration, each.iteration) or each.iteration == mention.iteration
        ]
        fitting = [each for each in fitting if each.domain and each.domain.lower() in line] or fitting
        items = [each.item for each in fitting]
        if source in items or (not items and not mention.firm):
            continue
        if len(items) > 1:
            items.sort(key=lambda item: -containment(item.title, line + (source.title if source else "")))
            maybe_cited.update(items[1:] if source and source.kind is Kind.TASK else ())
        noun = "clarification" if mention.kind is Kind.CLARIFICATION else "research finding"
        name = f"{noun} {mention.number}" + ("" if mention.iteration is None else f" (iteration {mention.iteration})")
        target = items[0] if items else None
        yield Citation(
            target.id if target else name, mention.kind, mention.span, target, source, mention.form, firm=mention.firm
        )
