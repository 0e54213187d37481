"""What is still open or unclear."""

import re
from collections.abc import Hashable, Iterator

from specloom.markdown import Outline
from specloom.model import Basis, Bundle, Family, Kind, Pass, Related, Report, Severity
from specloom.model.documents import Document, Role
from specloom.model.items import LinkBasis, State
from specloom.model.stage import Stage
from specloom.read import words
from specloom.read.markers import clarification_markers, placeholders
from specloom.rules.registry import rule
from specloom.text import Message, Span, count, regex, shorten

_DECIDES = regex(
    r"\b(?:decision|resolution|resolved|answer|chosen|decisión|decisão)\b|决[策定]|结论|決定|結論|결정", re.IGNORECASE
)
_STILL_OPEN = regex(
    r"\b(?:open (?:questions?|issues?|items?|points?)|unresolved|future|deferred|out of scope)\b"
    r"|未决|待定|未解決|今後|미결",
    re.IGNORECASE,
)
_PASSAGE = 40  # Lines below a question in which research may answer it.
_SLOTS_LISTED = 10
_VAGUE_WORD = regex(rf"{words.VAGUE}|(?<=be )(?:secure|reliable)\b", re.IGNORECASE)
# The word gives a reason, or is part of a name or a term of art. Either way it is not what is asked for.
_EXPLAINED_BEFORE = regex(
    r"\b(?:for|para|enabling|allowing|ensuring|to (?:enable|allow|ensure|support|keep|make)|so that)(?: [\w-]+){0,3} $"
    r"|\b(?:horizontally|vertically) $|以便.{0,6}$",
    re.IGNORECASE,
)
_EXPLAINED_AFTER = regex(
    r"(?<=quick) (?!and\b|to\b|enough|respon)\w|(?<=seamlessly) \w| ?[(:（：]| (?:by|using|via|through|without)\b"
    r"| (?:path|refresh|forward|mode|read|vector)s?\b|开始|入门|安装|启动|操作|访问|链接|模式|キャッシュ|缓存",
    re.IGNORECASE,
)
_ALL_RESOLVED = regex(r"\[[xX]\] All NEEDS CLARIFICATION resolved")  # A gate of Spec Kit's plan template.
_MEASURE = regex(r"(?<![A-Za-z\d.-])\d|\b(?:one|two|three|five|ten)\b|\b(?:SC|NFR)-\d", re.IGNORECASE)


def _is_research(document: Document) -> bool:
    return document.role is Role.SIDE and document.name.lower().startswith("research")


def _is_listed_as_open(outline: Outline, span: Span) -> bool:
    block = outline.block_at(span.line)
    return bool(
        block and block.heading and block.heading.level > 1 and _STILL_OPEN.search(outline.title(block.heading))
    )


def _is_answered(document: Document, span: Span) -> bool:
    """Research quotes each marker that it goes on to resolve."""
    outline = document.outline
    if not _is_research(document) or _is_listed_as_open(outline, span):
        return False
    block = outline.block_at(span.line)
    start = block.heading.line if block and block.heading else span.line
    return any(map(_DECIDES.search, [outline.prose[start], *outline.prose[span.line : span.line + _PASSAGE]]))


def _says_all_are_resolved(outline: Outline) -> bool:
    return any("CLARIF" in line and _ALL_RESOLVED.search(line) for line in outline.lines)


def _is_awaited(span: Span, bundle: Bundle) -> bool:
    """Whether it is in a requirement that one of a finished feature's last open tasks cites."""
    links = (each for each in bundle.links if each.source.state is State.PENDING and each.basis is LinkBasis.CITED)
    return bundle.stage is Stage.DONE and any(
        each.target.kind is Kind.REQUIREMENT and each.target.extent.overlaps(span) for each in links
    )


def _cause(bundle: Bundle, outline: Outline, span: Span, question: str = "") -> Hashable:
    """All that a finished feature left, one question, one table, or one line that is repeated."""
    if bundle.stage is Stage.DONE:
        return "leftovers"
    if question:
        return question.casefold()
    if (block := outline.block_at(span.line)) and block.header:
        return outline.path, block.header.line
    line = outline.lines[span.line]
    return line.strip() if re.search(r"[:：]", line[max(0, span.column - 6) : span.column]) else span


@rule("needs-clarification", Pass.AMBIGUITY, Severity.CRITICAL, supersedes=("placeholder",))
def needs_clarification(bundle: Bundle) -> Iterator[Report]:
    """A `[NEEDS CLARIFICATION]` marker is still open.

    ## Why it matters
    Whoever builds this has to guess. Markers in code, comments and quotations do not count, nor do those that a
    research document answers, nor lines that say none remain. A question that is repeated is one finding. It is LOW in
    a finished feature, once the plan has ticked them all off, and for a field of a plan whose research is written.

    ## Fix
    Replace the marker with the answer.
    """
    is_researched = any(_is_research(each) and each.is_written for each in bundle.documents)
    plan = bundle.document(Role.DESIGN)
    is_past = bundle.stage is Stage.DONE or bool(plan and plan.outline.derive(_says_all_are_resolved))
    for document in bundle.documents:
        for span, question in document.outline.derive(clarification_markers):
            if _is_answered(document, span):
                continue
            # A plan hands its fields to the research, and seldom gets the answers copied back.
            is_field = document.role is Role.DESIGN and not document.outline.source.slice(span).startswith(("[", "【"))
            template = (
                "NEEDS CLARIFICATION is still open: {text}" if question.strip() else "NEEDS CLARIFICATION is still open"
            )
            message = Message(template, text=shorten(question, 100))
            yield Report(
                span,
                message,
                "Replace the marker with the answer. If nobody has given one, ask and do not guess",
                severity=Severity.LOW
                if (is_past and not _is_awaited(span, bundle)) or (is_field and is_researched)
                else None,
                cause=("needs-clarification", _cause(bundle, document.outline, span, question)),
            )


@rule("placeholder", Pass.AMBIGUITY, Severity.MEDIUM)
def placeholder(bundle: Bundle) -> Iterator[Report]:
    """`TBD`, `TODO`, `???`, `XXX` or `<insert here>` stands where text should be.

    ## Why it matters
    The spec looks finished and is not. These do not count: code, comments and quotations, masks such as `FR-XXX`,
    "TODO" as a noun, a status, a table's value, the prefix of a written box or a note after written text, a remark on a
    ticked task, a mention of a settled point, and owners, dates and results that are yet to be filled in. Those of one
    table are one finding. In a feature about to-dos, "TODO" before a name is the product's word. It is LOW in a
    finished feature, in research, in a list of open questions, and in brackets after a written sentence.

    ## Fix
    Write what belongs there.
    """
    for document in bundle.documents:
        outline = document.outline
        for span in (each for each in outline.derive(placeholders) if not _is_answered(document, each)):
            from specloom.read.marker_context import is_aside, is_the_products_word

            if is_the_products_word(outline, span, (each.outline for each in bundle.documents)):
                continue
            can_wait = bundle.stage is Stage.DONE or _is_research(document) or _is_listed_as_open(outline, span)
            yield Report(
                span,
                Message("{text} is a placeholder", text=outline.source.slice(span)),
                "Write what belongs here",
                severity=Severity.LOW if can_wait or is_aside(outline, span) else None,
                cause=("placeholder", _cause(bundle, outline, span)),
            )


@rule("unfilled-template", Pass.AMBIGUITY, Severity.HIGH)
def unfilled_template(bundle: Bundle) -> Iterator[Report]:
    """A document still has its template's slots, such as `[FEATURE NAME]`.

    ## Why it matters
    Its sample text is not the spec. A blank template gets this one finding and counts as not written; a document with
    only a few slots left gets it as MEDIUM. It is LOW in a finished feature, and for the constitution, which
    `specify init` writes whether or not the project wants one.

    ## Fix
    Fill it in, or delete it.
    """
    for document in (each for each in bundle.documents if each.slots):
        first, *others = document.slots
        quiet = Severity.LOW if bundle.stage is Stage.DONE or document.name == "constitution.md" else None
        slot = shorten(document.outline.source.slice(first), 40)
        left = f"{slot} and {count(len(others), 'other slot')}" if others else slot
        related = [Related(span, "Not filled in") for span in others[:_SLOTS_LISTED]]
        if document.is_blank_template:
            markers = [Related(span, "An open marker") for span, _ in document.outline.derive(clarification_markers)]
            message = f"{document.name} is an unfilled template: it still has {left}"
            yield Report(
                first,
                message,
                "Replace each bracketed slot with real text, or delete the file",
                (),
                [*markers, *related],
                quiet,
            )
        else:
            message = f"{document.name} still has {left} from its template"
            yield Report(first, message, "Fill in or remove what is left", (), related, quiet or Severity.MEDIUM)


@rule("vague-requirement", Pass.AMBIGUITY, Severity.LOW, family=Family.VAGUE, basis=Basis.APPROXIMATE)
def vague_requirement(bundle: Bundle) -> Iterator[Report]:
    """A requirement or a success criterion uses a word such as "fast" or "intuitive" and gives no number.

    ## Why it matters
    Nobody can tell when it is met. It applies to an unfinished feature whose format asks for measures. A name such as
    "quick start", a reason such as "for efficient lookups", and a word that the sentence explains do not count.

    ## Fix
    Give the measure, or cite the success criterion that does.
    """
    is_asked = bundle.conventions.requirements_are_measurable and bundle.stage is not Stage.DONE
    for item in bundle.live(Kind.REQUIREMENT, Kind.OUTCOME) if is_asked else ():
        outline = bundle.outline(item.span.path)
        if not outline or not _VAGUE_WORD.search(item.text) or _MEASURE.search(item.text):
            continue
        for line, word in [(n, word) for n in item.extent.lines for word in _vague_words(outline.prose[n])][:1]:
            span = Span.on_line(outline.path, line, *word.span())
            yield Report(span, f'{item.label} says "{word[0]}" and gives no measure', "Say how much, in numbers")


def _vague_words(line: str) -> Iterator[re.Match[str]]:
    for word in _VAGUE_WORD.finditer(line):
        start, end = word.span()
        if not (_EXPLAINED_BEFORE.search(line[max(0, start - 80) : start]) or _EXPLAINED_AFTER.match(line, end)):
            yield word
