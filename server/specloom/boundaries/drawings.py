"""Reads the rules in a block of plain text: lines of `a → b`, names with arrows between, or notes under names."""

import re

from specloom.boundaries.components import fence_lines
from specloom.boundaries.facts import Architecture, Unverified
from specloom.boundaries.prose import ProseReader, Setting
from specloom.boundaries.sections import Sections
from specloom.markdown.masking import Fence
from specloom.text import Message, regex

_DOWNWARDS = regex(r"[\s|│]*+[↓▼⬇v][\s|│↓▼⬇v]*")
_BOX = regex(r"[┌╔]|\+-{3,}\+")
_DRAWING = Message("a drawing of boxes is not read")


def read_drawing(architecture: Architecture, sections: Sections, reader: ProseReader, fence: Fence) -> None:
    lines = [(number, text) for number, text in fence_lines(sections, fence) if text.strip(" |│")]
    if architecture.is_ordinary and any(_BOX.search(text) for _, text in lines):
        architecture.unverified.append(Unverified(sections.line_statement(lines[0][0]), True, _DRAWING))
        return
    arrows, unverified = len(architecture.arrows), len(architecture.unverified)
    owner = ""
    for index, (number, text) in enumerate(lines):
        statement = sections.line_statement(number)
        if _DOWNWARDS.fullmatch(text) and 0 < index < len(lines) - 1:
            above, below = (lines[index + step][1].strip(" []") for step in (-1, 1))
            if not re.search("→|->", above + below):  # From which of a line's names it starts cannot be told.
                reader.read(statement._replace(text=f"{above} → {below}"), Setting())
        elif text.rstrip().endswith(":"):
            owner = re.sub(r"(?i) layer$", "", statement.text.rstrip(":"))
        else:
            words = re.sub("─+[>▶►→]", "→", statement.text.partition(" #")[0])
            reader.read(statement._replace(text=words), Setting(owner=owner if text[:1].isspace() else ""))
    if len(architecture.arrows) > arrows:
        architecture.draws_all_arrows |= len(architecture.unverified) == unverified
    elif lines and len(architecture.unverified) == unverified and not architecture.prohibitions:
        architecture.unverified.append(Unverified(sections.line_statement(lines[0][0]), True, _DRAWING))
