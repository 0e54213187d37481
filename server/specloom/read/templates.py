"""The slots that the templates of Spec Kit and cc-sdd leave for the author."""

from dataclasses import replace

from specloom.markdown import Outline
from specloom.model import Document
from specloom.text import Span, regex

_HEADER_SLOT = (
    r"FEATURE(?: NAME)?|DATE|###-feature(?:-name)?|PROJECT[_ ]NAME|[A-Z]+(?:_[A-Z0-9]+)*_(?:NAME|DESCRIPTION"
    r"|CONTENT|DATE|VERSION|RULES)"
)
_BODY_SLOT = (
    r"e\.g\.,[^\]]{0,200}|Brief Title|Title|initial state|action|expected outcome|boundary condition|error scenario"
    r"|Entity ?\d|endpoint|user journey|name|language|framework|link|(?:Describe|Explain|Extract|Measurable"
    r"|specific|domain-specific)\b[^\]]{0,200}"
)
# Only cc-sdd's own names: a spec about templates has slots such as `{{USER_NAME}}` for its subject.
_BRACED_SLOT = (
    r"INTRODUCTION|PROJECT_DESCRIPTION|REQUIREMENT_(?:AREA_\d|IDS)|(?:MAJOR_|SUB_)?TASK_(?:DESCRIPTION|SUMMARY)"
    r"|DETAIL_ITEM_\d|(?:MAJOR|SUB)_NUMBER"
)
_SLOT = regex(
    rf"\[(?:({_HEADER_SLOT})|{_BODY_SLOT})\](?![(\[])|\{{\{{(?:({_BRACED_SLOT})|ROLE|CAPABILITY|BENEFIT|NUMBER)\}}\}}"
)
_SAMPLE = "[REMOVE IF UNUSED]"
_SLOTS_IN_A_BLANK = 6


def with_template_slots(document: Document) -> Document:
    header, body = document.outline.derive(_slots)
    is_blank = bool(header) and len(header) + len(body) >= _SLOTS_IN_A_BLANK
    # A bracketed word is ordinary text, unless it is plainly the template's or stands among many that are.
    slots = sorted([*header, *body]) if header or len(body) >= _SLOTS_IN_A_BLANK else []
    return replace(document, slots=tuple(slots), is_blank_template=is_blank) if slots else document


def sample_layouts(outline: Outline) -> list[Span]:
    """The labels of the trees in Spec Kit's plan, of which an author is to keep one."""
    found = ((n, outline.source.lines[n].find(_SAMPLE)) for fence in outline.fences for n in fence.body)
    return [Span.on_line(outline.path, n, column, column + len(_SAMPLE)) for n, column in found if column >= 0]


def _slots(outline: Outline) -> tuple[list[Span], list[Span]]:
    header: list[Span] = []
    body: list[Span] = []
    for is_header, span in outline.scan(_slots_in):
        (header if is_header else body).append(span)
    return header, body


def _slots_in(outline: Outline, lines: range) -> list[tuple[bool, Span]]:
    matches = [(number, match) for number in lines for match in _SLOT.finditer(outline.prose[number])]
    return [
        (bool(match[1] or match[2]), Span.on_line(outline.path, number, *match.span())) for number, match in matches
    ]
