"""Turns the answers on code into reports, keeping only the claims whose quotes are in the files."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from specloom.judge.model_rule import Agenda
from specloom.judge.passages import Passage
from specloom.judge.prompt import Sifted, require_sound
from specloom.judge.question import Question
from specloom.judge.quotes import Quote, occurrences
from specloom.judge.record import Record, id_of
from specloom.judge.replies import Claim, Place, Reply
from specloom.model import Bundle, Item, Related, Report, Subject, Unchecked
from specloom.model.judgement import NEEDS_JUDGE
from specloom.text import Span, paths, shorten

_EXTENT = attrgetter("extent")
_QUOTE_WIDTH = 120
_REASONING_WIDTH = 300
# By what is at fault: the reading that a finding assumes, and its advice.
_DIRECTIONS = {
    "code": ("the document is right", "Change the code"),
    "document": ("the code is right", "Update the document"),
    "either": ("the document is right, though the code may be", ""),
}


class Holders:
    """Names the innermost item at a place."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle

    @cached_property
    def _items(self) -> list[Item]:
        return sorted(self._bundle.items, key=_EXTENT)

    def at(self, span: Span) -> str | None:
        position = bisect_right(self._items, (span.path, span.line + 1), key=_EXTENT)
        item = self._items[position - 1] if position else None
        while item and not item.extent.overlaps(span):
            item = item.parent
        return item.id if item else None


def locate(quote: str, passages: Sequence[Passage]) -> Iterator[Quote]:
    """Each place where it stands: in the passages themselves, and then in their headings."""
    for with_leads in (False, True):
        for path, own in groupby(passages, key=lambda passage: passage.path):
            pieces = {piece for each in own for piece in (*each.lead * with_leads, *each.body)}
            yield from occurrences(quote, path, sorted(pieces))


class Evidence(NamedTuple):
    a: Quote
    b: Quote | None

    def repeats(self, other: "Evidence") -> bool:
        """Two questions may meet the same pair of statements."""
        if self.b and other.b:
            pairings = ((other.a, other.b), (other.b, other.a))
            return any(self.a.span.overlaps(a.span) and self.b.span.overlaps(b.span) for a, b in pairings)
        return self.a.span.overlaps(other.a.span)


@lru_cache(maxsize=512)
def _evidence(claim: Claim, question: Question) -> Evidence | None:
    """None when a quote is not in the text that the question was about."""
    quotes = [each.quote for each in claim.places[:2]]
    if len(quotes) == 1:
        found = next(locate(quotes[0], question.a), None)
        return Evidence(found, None) if found and question.brief.alone else None
    for first, second in (quotes, reversed(quotes)):  # A model may mix up the two sides.
        others = list(locate(second, question.b))
        for a in locate(first, question.a):
            if b := next((each for each in others if not each.span.overlaps(a.span)), None):
                return Evidence(a, b)
    return None


def sift(reply: Reply, question: Question) -> Sifted:
    """Raises BadReplyError if most of it fails."""
    kept, faults = [], []
    for number, claim in enumerate(reply.claims, 1):
        if _evidence(claim, question):
            places = tuple(Place("", each.quote) for each in claim.places[:2])
            kept.append(claim._replace(rule=question.rule, places=places, model=reply.model))
        else:
            second = "one from B or none" if question.brief.alone else "one from B"
            faults.append(f"Finding {number} needs a quote that is in A, and then {second}")
    require_sound(faults, len(reply.claims), 0, 0)
    return Sifted(kept, faults)


def answered(
    agenda: Agenda, record: Record, holders: Holders
) -> tuple[defaultdict[str, list[Report | Unchecked]], set[tuple[str, str]]]:
    """The results by rule, and each rule with the subjects of which all its questions are answered."""
    results: defaultdict[str, list[Report | Unchecked]] = defaultdict(list)
    done, waiting = set(), set()
    for rule, entries in agenda.items():
        seen: list[Evidence] = []
        for entry in entries:
            if isinstance(entry, Unchecked):
                results[rule].append(entry)
            elif (claims := record.answers.get(entry.key)) is None:
                results[rule].append(NEEDS_JUDGE)
                waiting.add((rule, entry.subject))
            else:
                done.add((rule, entry.subject))
                for claim in claims:
                    if (evidence := _evidence(claim, entry)) and not any(map(evidence.repeats, seen)):
                        seen.append(evidence)
                        is_open = id_of(claim) not in record.dismissed
                        results[rule] += _reports(holders, entry, claim, evidence) if is_open else ()
    return results, done - waiting


def details_of(claim: Claim, subject: str, quotes: Sequence[str]) -> dict[str, str | int]:
    return {
        "id": id_of(claim),
        "model": claim.model,
        "reasoning": claim.message,
        "conviction": claim.conviction,
        "subject": subject,
        "quote": quotes[0],
        "object": quotes[0],
        **({"other_quote": quotes[1]} if len(quotes) > 1 else {}),
    }


def _reports(holders: Holders, question: Question, claim: Claim, evidence: Evidence) -> Iterator[Report]:
    brief, (a, b) = question.brief, evidence
    subject = question.subject or holders.at(a.span) or shorten(a.text)
    other = f"{_quoted(b.text)} ({paths.name(b.span.path)}, line {b.span.line + 1})" if b else ""
    fault = (brief.message if b else brief.alone).format(a=_quoted(a.text), b=other, subject=subject)
    details = details_of(claim, subject, [each.text for each in evidence if each]) | dict(question.details)
    if b:
        details |= {"spec_text": b.text, "spec_line": b.span.line + 1}
    message = f"{fault}. According to {claim.model}: {shorten(claim.message, _REASONING_WIDTH)}"
    about = Subject(subject, headline=fault)
    stale_document = about._replace(blames_document=True)
    report = Report(a.span, message, brief.suggestion, related=[related_to(*b)] if b else (), subject=about)
    if claim.at_fault == "both" and b:
        report = replace(report, details=details | {"assumes": "both are wrong"})
        yield replace(report, suggestion="Change the code, as well as the document")
        advice = "Update the document, as well as the code"
        yield replace(report, span=b.span, related=[related_to(*a)], suggestion=advice, subject=stale_document)
    else:
        assumes, advice = _DIRECTIONS.get(claim.at_fault, _DIRECTIONS["either"])
        suggestion = f"{advice}. This assumes that {assumes}" if advice else brief.suggestion
        about = stale_document if claim.at_fault == "document" else about
        yield replace(report, suggestion=suggestion, details=details | {"assumes": assumes}, subject=about)


def _quoted(text: str) -> str:
    return f'"{shorten(text, _QUOTE_WIDTH)}"'


def related_to(span: Span, text: str) -> Related:
    return Related(span, _quoted(text))
