"""Tells a field that lists IDs, such as `_Requirements: 1.2_`, from a sentence or a list's label with its words."""

import re
from typing import NamedTuple

from specloom.model import Bundle, Kind
from specloom.text import Span, regex

# After one of these labels, or after IDs that follow it, an ID is what comes next.
_LABEL = regex(
    r"(?P<marks>[*_]{0,2})"
    r"(?P<name>(?P<needs>depends(?: on)?|blocked by)|requirements?|requisitos?|validates|covers|implements"
    r"|需求|要件|요구 ?사항)"
    r"(?P<rest>[*_]{0,2}:[*_]{0,2}"
    r"(?P<values>(?: ?[A-Za-z #-]{0,16}\d[\d.]{0,12}\)?(?:,| \())*|(?<=Validates:) Requirements(?= )) ?)$",
    re.IGNORECASE,
)
_OPENS_A_PART = regex(r"(?:^\s*(?:[-*+] )?|[(\[|;—–] ?| - )$")
_AFTER_AN_ID = regex(r"[-#T]\d+[a-z]?[*_:]* $")
_HOLDERS = (Kind.TASK, Kind.DECISION, Kind.PROPERTY)


class Label(NamedTuple):
    wants_tasks: bool
    is_field: bool
    is_unclosed: bool  # Its emphasis or bracket is still open, so the line cannot end here.
    is_bare: bool  # It may head a list, or wrap, as it stands.


def label_before(bundle: Bundle, cursor: Span, before: str, after: str) -> Label | None:
    """The label whose next value would start at the end of `before`."""
    if not (match := _LABEL.search(before)):
        return None
    lead, name, marks = before[: match.start()], match["name"], match["marks"]
    is_unclosed = (bool(marks) and marks not in match["rest"]) or match["rest"].count("(") > match["rest"].count(")")
    follows_id = bool(_AFTER_AN_ID.search(lead))
    is_trace = follows_id and name.lower() in ("implements", "covers")
    stands_apart = follows_id or _OPENS_A_PART.search(lead) or (lead.endswith(" ") and marks)
    stands_apart = stands_apart or (lead.endswith(". ") and name[0].isupper())
    is_field = bool(stands_apart) and (
        is_unclosed or is_trace or bool(match["values"]) or _takes_ids_inline(bundle, cursor, marks + name)
    )
    if before.endswith(":"):
        is_bare = not (is_unclosed or (is_trace and name == "implements"))
    else:
        is_bare = not before.endswith((" ", "(")) and not (is_unclosed and after.strip())
    return Label(bool(match["needs"]), is_field, is_unclosed, is_bare)


def _takes_ids_inline(bundle: Bundle, cursor: Span, name: str) -> bool:
    """By what follows the same label in the rest of the file. With no example, a task's or a decision's label does."""
    outline = bundle.outline(cursor.path)
    label = re.compile(rf"(?<![*_]){re.escape(name)}[*_]*:[*_ ]*(?:(?P<id>[\[(`]?[A-Za-z #-]{{0,16}}\d)|$)")
    lines = enumerate(outline.visible if outline else ())
    uses = [use for number, line in lines if name in line and number != cursor.line and (use := label.search(line))]
    if uses:
        return 2 * sum(bool(use["id"]) for use in uses) > len(uses)
    return any(item.extent.overlaps(cursor) for item in bundle.of_kind(*_HOLDERS))
