"""Turns answers into reports, keeping only the claims whose quotes are in the files."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from specloom.judge.cache import Answer
from specloom.judge.passages import Passage, Piece
from specloom.judge.question import Question
from specloom.judge.replies import Claim
from specloom.model import Bundle, Related, Report, Subject, Unchecked
from specloom.model.judgement import NEEDS_JUDGE, Judgement
from specloom.text import Span, paths, shorten

# Models drop markup, rewrap lines and straighten quotation marks. They may not change a word or a number.
_IGNORED = frozenset("*_`\"'‘’“”\\")
_DASHES = dict.fromkeys("‐‑–—", "-")
_ELLIPSIS_AT_EDGE = re.compile(r"^(?:\.\.\.|…)|(?:\.\.\.|…)$")
_SHORTEST = 6  # Letters and digits; those of CJK count double. A shorter quote is found by chance.
_GAP = "\0"
_QUOTE_WIDTH = 120
_REASONING_WIDTH = 300
# By what is at fault: the reading that a finding assumes, and its advice.
_DIRECTIONS = {
    "code": ("the document is right", "Change the code"),
    "document": ("the code is right", "Update the document"),
    "either": ("the document is right, though the code may be", ""),
}


class Quote(NamedTuple):
    span: Span
    text: str  # As the file has it.


def locate(quote: str, passages: Sequence[Passage]) -> Iterator[Quote]:
    """Each place where it stands: in the passages themselves, and then in their headings."""
    wanted = _folded(_ELLIPSIS_AT_EDGE.sub("", quote.strip()).replace(_GAP, ""))[0].rstrip(".。")
    if sum(1 + (each >= "\u3040") for each in wanted if each.isalnum()) < _SHORTEST:
        return
    for with_leads in (False, True):
        for path, own in groupby(passages, key=lambda passage: passage.path):
            pieces = {piece for each in own for piece in (*each.lead * with_leads, *each.body) if piece.line >= 0}
            yield from _occurrences(wanted, path, sorted(pieces))


def _occurrences(wanted: str, path: str, pieces: Sequence[Piece]) -> Iterator[Quote]:
    text, starts = "", []
    for position, piece in enumerate(pieces):
        # A quote may run over a blank line, but not over text that was left out.
        text += _GAP * (position > 0 and piece.line - pieces[position - 1].line > 2)
        starts.append(len(text))
        text += _folded(piece.text)[0]

    def place(offset: int) -> tuple[int, int]:
        position = max(each for each, start in enumerate(starts) if start <= offset)
        return position, _folded(pieces[position].text)[1][offset - starts[position]]

    for match in re.finditer(re.escape(wanted), text):
        (first, start), (last, end) = place(match.start()), place(match.end() - 1)
        head, tail = pieces[first], pieces[last]
        if not _splits_number(head.text, start) and not _splits_number(tail.text, end + 1):
            lines = [piece.text for piece in pieces[first:last]] + [tail.text[: end + 1]]
            span = Span(path, head.line, head.column + start, tail.line, tail.column + end + 1)
            yield Quote(span, " ".join(" ".join(lines)[start:].split()))


def _splits_number(text: str, edge: int) -> bool:
    """ "5 minutes" is not in "15 minutes"."""
    return 0 < edge < len(text) and text[edge - 1].isdigit() and text[edge].isdigit()


@lru_cache(maxsize=2048)
def _folded(text: str) -> tuple[str, tuple[int, ...]]:
    """The characters that count, and the column of each."""
    kept = [
        (folded, column)
        for column, char in enumerate(text)
        for folded in unicodedata.normalize("NFKD", _DASHES.get(char, char)).casefold()
        if folded not in _IGNORED and not folded.isspace()
    ]
    return "".join(char for char, _ in kept), tuple(column for _, column in kept)


class Evidence(NamedTuple):
    a: Quote
    b: Quote | None

    def repeats(self, other: "Evidence") -> bool:
        """Two questions often meet the same pair of statements, each from its own side."""
        if self.b and other.b:
            pairings = ((other.a, other.b), (other.b, other.a))
            return any(self.a.span.overlaps(a.span) and self.b.span.overlaps(b.span) for a, b in pairings)
        return self.a.span.overlaps(other.a.span)


def evidence_for(claim: Claim, question: Question) -> Evidence | None:
    """None when a quote is not in the text that the question was about."""
    if not claim.quote_b.strip():
        found = next(locate(claim.quote_a, question.a), None)
        return Evidence(found, None) if found and question.brief.alone else None
    # A model may mix up the two sides.
    for first, second in ((claim.quote_a, claim.quote_b), (claim.quote_b, claim.quote_a)):
        others = list(locate(second, question.b))
        others += locate(second, question.a) if question.brief.b_may_be_in_a and first != second else ()
        for a in locate(first, question.a):
            if b := next((each for each in others if not each.span.overlaps(a.span)), None):
                return Evidence(a, b)
    return None


def judgement_of(
    bundle: Bundle,
    agenda: Mapping[str, Sequence[Question | Unchecked]],
    model: str,
    answer_to: Callable[[Question], Answer | None],
) -> Judgement:
    results: dict[str, list[Report | Unchecked]] = defaultdict(list)
    answered, waiting = set(), set()
    for rule, entries in agenda.items():
        seen: list[Evidence] = []
        for entry in entries:
            if isinstance(entry, Unchecked):
                results[rule].append(entry)
            elif (answer := answer_to(entry)) is None:
                results[rule].append(NEEDS_JUDGE)
                waiting.add((rule, entry.subject))
            else:
                answered.add((rule, entry.subject))
                for claim in answer:
                    if (evidence := evidence_for(claim, entry)) and not any(map(evidence.repeats, seen)):
                        seen.append(evidence)
                        results[rule] += _reports(bundle, entry, claim, evidence, model)
    return Judgement(model, dict(results), answered - waiting)


def _reports(bundle: Bundle, question: Question, claim: Claim, evidence: Evidence, model: str) -> Iterator[Report]:
    brief, (a, b) = question.brief, evidence
    subject = question.subject or _holder(bundle, a.span) or shorten(a.text)
    other = f"{_quoted(b)} ({paths.name(b.span.path)}, line {b.span.line + 1})" if b else ""
    fault = (brief.message if b else brief.alone).format(a=_quoted(a), b=other, subject=subject)
    reasoning = " ".join(claim.reasoning.split())
    details: dict[str, str | int] = {"model": model, "reasoning": reasoning, "conviction": claim.conviction}
    details |= {"subject": subject, "quote": a.text, "object": a.text}
    if b:
        details["other_quote"] = b.text
    details |= question.details
    if b and brief.about_code:
        details |= {"spec_text": b.text, "spec_line": b.span.line + 1}
    message = f"{fault}. According to {model}: {shorten(reasoning, _REASONING_WIDTH) or 'no reason given'}"
    about = Subject(subject, headline=fault)
    stale_document = about._replace(blames_document=True)
    report = Report(
        a.span, message, brief.suggestion, related=[_related(b)] if b else (), details=details, subject=about
    )
    if not brief.about_code:
        yield report
    elif claim.at_fault == "both" and b:
        report = replace(report, details=details | {"assumes": "both are wrong"})
        yield replace(report, suggestion="Change the code, as well as the document")
        advice = "Update the document, as well as the code"
        yield replace(report, span=b.span, related=[_related(a)], suggestion=advice, subject=stale_document)
    else:
        assumes, advice = _DIRECTIONS.get(claim.at_fault, _DIRECTIONS["either"])
        suggestion = f"{advice}. This assumes that {assumes}" if advice else brief.suggestion
        about = stale_document if claim.at_fault == "document" else about
        yield replace(report, suggestion=suggestion, details=details | {"assumes": assumes}, subject=about)


def _quoted(quote: Quote) -> str:
    return f'"{shorten(quote.text, _QUOTE_WIDTH)}"'


def _related(quote: Quote) -> Related:
    return Related(quote.span, _quoted(quote))


def _holder(bundle: Bundle, span: Span) -> str | None:
    holders = [item for item in bundle.items if item.extent.overlaps(span)]
    return max(holders, key=lambda item: item.extent.start).id if holders else None
