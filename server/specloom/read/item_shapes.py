"""Writes a new item with the marker, box, emphasis and punctuation of another."""

import re

from specloom.markdown import Outline, box
from specloom.read.drafts import Definition
from specloom.read.stubs import Stub
from specloom.text import regex

_AFTER_ID = regex(r"(?P<closing>[*`\]]*)(?P<mark>[:：.)]| [—–-](?= ))?(?P<late>\*\*)?")
_BOLD_TITLE = regex(r"(?: ?\[[^\]]{1,24}\]| ?\(P\))* \*\*[^*]{4,}\*\*")


def written_like(model: Definition, new_id: str, stub: Stub, outline: Outline) -> str:
    """It is open and has none of the other's marks, as `[P]` and `*` are claims about the work."""
    item, block = model.item, model.block
    if block.cells:
        return _row(model, new_id, stub, outline)
    line = outline.source.lines[item.span.line]
    lead = line[: item.span.column]
    if ticked := box(outline, block, any_mark=True):
        lead = f"{lead[: block.column]}[ ] {lead[ticked.end :]}"
    lead = re.sub(r"\[[^\]]{2,}\] ?|\[P\] ?|✅ ?|~~", "", lead).replace("**** ", "")
    if block.marker[:1].isdigit():
        lead = lead.replace(block.marker, f"{int(block.marker[:-1]) + 1}{block.marker[-1]}", 1)
    if not new_id:
        return "\n".join([lead.replace("**", "") + stub.line, *stub.below])
    after = _AFTER_ID.match(line, item.span.end_column)
    assert after
    opening = lead + new_id + after[0] + ("" if after["mark"] or stub.leading or not block.level else ":")
    title, end, body = stub.text.partition("\n")
    if opening.count("**") % 2:  # The bold runs on to the end of the title.
        stub = stub._replace(text=f"{title}**{end}{body}")
    elif _BOLD_TITLE.match(line, after.end()):
        stub = stub._replace(text=f"**{title}**{end}{body}")
    if stub.leading.startswith(("implements", "covers")):
        opening = opening.removesuffix(":")
    return "\n".join([f"{opening} {stub.line}", *stub.below])


def _row(model: Definition, new_id: str, stub: Stub, outline: Outline) -> str:
    cells, own = model.block.cells, model.block.cell_index(model.item.span.column)
    texts = ["[ ]" if re.fullmatch(r"\[.?\]", cell.text) else "" for cell in cells]
    if new_id:
        emphasis = re.match(r"[*`]*", cells[own].text)
        texts[own] = f"{emphasis[0]}{new_id}{emphasis[0]}" if emphasis else new_id
    for number, text in stub.cells:
        if number < len(texts):
            texts[number] = text
    free = (number for number in range(own, len(texts)) if not texts[number])
    title = next(free, len(texts) - 1)
    texts[title] = " ".join(f"{texts[title]} {stub.line}".split())
    return "|" + "".join(f" {text} |" if text else " |" for text in texts)
