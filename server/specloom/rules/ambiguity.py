"""What is still open or unclear."""

import re
from collections.abc import Iterator

from specloom.markdown import Outline
from specloom.model import Basis, Bundle, Family, Kind, Pass, Related, Report, Severity
from specloom.read import words
from specloom.rules.registry import rule
from specloom.text import Message, Span, count, shorten

_CLARIFICATION = re.compile(
    r"\[ ?(?i:NEEDS[ _-]CLARIFICATION)\b(?P<question>(?:[^\[\]]|\[[^\[\]]{0,80}\]){0,600}+)\]?"
    # A plan's field, as in `**Storage**: NEEDS CLARIFICATION`.
    r"|(?:(?<=\*\*: )|(?<=:\*\* ))NEEDS CLARIFICATION(?= ?(?:$|[(:—–-]))"
)
_NONE_BEFORE = re.compile(
    r"(?:\b(?:no|zero|0|all|any|without|resolved?|remaining|sin|sem|nenhum)|无|没有|所有|全部|不含|모든)[\s*_]*$", re.I
)
_NONE_AFTER = re.compile(
    r"[\s*_]*(?:markers?|tags?|tokens?|items?|remain|(?:are|were|have been) resolved|标记|项|均?已|残留"
    r"|マーカー|마커|항목|없)",
    re.I,
)
_PLACEHOLDER = re.compile(
    r"(?<![A-Za-z0-9_./\\#@=-])(?:TBD|TODO|XXX)(?![A-Za-z0-9/\\]|[_.-]\w)|(?<!\?)\?{3,}|<(?i:insert\b)[^<>]{0,80}>"
)
_PLACEHOLDER_HINT = re.compile(r"TBD|TODO|XXX|\?\?\?|<[Ii]")
# The word as a noun, or as one value among others: "a TODO list", "TODO, DOING, DONE".
_NOUN_AFTER = re.compile(
    r" ?(?:comments?|markers?|items?|lists?|apps?|application|notes?|placeholders?|stubs?|tokens?|status|state"
    r"|column|entr(?:y|ies)"
    r"|注释|列表|コメント|リスト|주석)(?![a-z])| ?(?:,|→|->|or|and) ?(?:FIXME|HACK|DOING|DONE|IN.PROGRESS)"
)
_NAMED_AS_ONE = re.compile(r" (?:placeholder|marker|stub)s?\b")
_NOUN_BEFORE = re.compile(
    r"(?:\b(?:no|any|an?|the|all|each|remov\w+|remaining|without)|无|没有|FIXME(?:,| or| and)) ?$", re.I
)
_SLOTS_LISTED = 10
VAGUE_WORD = re.compile(rf"{words.VAGUE}|(?<=be )(?:secure|reliable|responsive)\b", re.IGNORECASE)
_MEASURE = re.compile(r"(?<![A-Za-z\d.-])\d|\b(?:one|two|three|five|ten)\b|\b(?:SC|NFR)-\d", re.IGNORECASE)


def _is_quoted(line: str, start: int, end: int) -> bool:
    return line[start - 1 : start] in ('"', "'", "「") and line[end : end + 1] in ('"', "'", "」")


def clarification_markers(outline: Outline) -> list[tuple[Span, str]]:
    """Each open marker with its question. A line that says none remain has none."""
    return outline.scan(_markers)


def _markers(outline: Outline, lines: range) -> list[tuple[Span, str]]:
    found = []
    for number in lines:
        line = outline.prose[number]
        for match in _CLARIFICATION.finditer(line) if "CLARIF" in line or "larification" in line else ():
            question = outline.visible[number][slice(*match.span("question"))].strip(" :：—–-")
            before = line[max(0, match.start() - 20) : match.start()]
            speaks_of_markers = (
                _NONE_BEFORE.search(before) or _NONE_AFTER.match(line, match.end()) or _is_quoted(line, *match.span())
            )
            # "specific question" is the instruction that Spec Kit's template leaves in every spec.
            if question != "specific question" and (question.strip(".…") or not speaks_of_markers):
                found.append((Span.on_line(outline.path, number, *match.span()), question))
    return found


@rule("needs-clarification", Pass.AMBIGUITY, Severity.CRITICAL, supersedes=("placeholder",))
def needs_clarification(bundle: Bundle) -> Iterator[Report]:
    """A `[NEEDS CLARIFICATION]` marker is still open.

    ## Why it matters
    Whoever builds this has to guess. Markers in code and comments, and lines that say none remain, do not count.

    ## Fix
    Replace the marker with the answer.
    """
    for document in bundle.documents:
        for span, question in document.outline.derive(clarification_markers):
            template = (
                "NEEDS CLARIFICATION is still open: {text}" if question.strip() else "NEEDS CLARIFICATION is still open"
            )
            message = Message(template, text=shorten(question, 100))
            yield Report(span, message, "Replace the marker with the answer")


def _placeholders(outline: Outline, lines: range) -> list[Span]:
    found = []
    for number in lines:
        line = outline.prose[number]
        for match in _PLACEHOLDER.finditer(line) if _PLACEHOLDER_HINT.search(line) else ():
            before = line[max(0, match.start() - 200) : match.start()]
            is_noun = _NAMED_AS_ONE.match(line, match.end()) or (
                match[0] == "TODO" and (_NOUN_AFTER.match(line, match.end()) or _NOUN_BEFORE.search(before[-20:]))
            )
            if not is_noun and not _is_quoted(line, *match.span()) and not re.search(r"://\S*$", before):
                found.append(Span.on_line(outline.path, number, *match.span()))
    return found


@rule("placeholder", Pass.AMBIGUITY, Severity.MEDIUM)
def placeholder(bundle: Bundle) -> Iterator[Report]:
    """`TBD`, `TODO`, `???`, `XXX` or `<insert here>` stands where text should be.

    ## Why it matters
    The spec looks finished and is not. Code, comments, patterns such as `FR-XXX`, and "TODO" as a noun do not count.

    ## Fix
    Write what belongs there.
    """
    for document in bundle.documents:
        for span in document.outline.scan(_placeholders):
            message = Message("{text} is a placeholder", text=document.outline.source.slice(span))
            yield Report(span, message, "Write what belongs here")


@rule("unfilled-template", Pass.AMBIGUITY, Severity.HIGH)
def unfilled_template(bundle: Bundle) -> Iterator[Report]:
    """A document still has its template's slots, such as `[FEATURE NAME]`.

    ## Why it matters
    Its sample text is not the spec. A blank template gets this one finding and counts as not written; a document with
    only a few slots left gets it as MEDIUM.

    ## Fix
    Fill it in, or delete it.
    """
    for document in (each for each in bundle.documents if each.slots):
        first, *others = document.slots
        slot = shorten(document.outline.source.slice(first), 40)
        left = f"{slot} and {count(len(others), 'other slot')}" if others else slot
        related = [Related(span, "Not filled in") for span in others[:_SLOTS_LISTED]]
        if document.is_blank_template:
            markers = [Related(span, "An open marker") for span, _ in document.outline.derive(clarification_markers)]
            message = f"{document.name} is an unfilled template: it still has {left}"
            yield Report(first, message, "Fill it in, or delete it", (), [*markers, *related])
        else:
            message = f"{document.name} still has {left} from its template"
            yield Report(first, message, "Fill in or remove what is left", (), related, Severity.MEDIUM)


@rule("vague-requirement", Pass.AMBIGUITY, Severity.LOW, family=Family.VAGUE, basis=Basis.APPROXIMATE)
def vague_requirement(bundle: Bundle) -> Iterator[Report]:
    """A requirement uses a word such as "fast" or "intuitive" and gives no number.

    ## Why it matters
    Nobody can tell when it is met.

    ## Fix
    Give the measure, or cite the success criterion that does.
    """
    for item in bundle.live(Kind.REQUIREMENT) if bundle.conventions.requirements_are_measurable else ():
        outline = bundle.outline(item.span.path)
        if not outline or not VAGUE_WORD.search(item.text) or _MEASURE.search(item.text):
            continue
        lines = range(item.extent.line, item.extent.end_line + 1)
        for line, word in [(n, word) for n in lines if (word := VAGUE_WORD.search(outline.prose[n]))][:1]:
            span = Span.on_line(outline.path, line, *word.span())
            yield Report(span, f'{item.label} says "{word[0]}" and gives no measure', "Say how much, in numbers")
