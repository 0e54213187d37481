"""Markdown as HTML in which the text itself can make no link, image or element."""

import os
import re
from collections.abc import Sequence


def inert_html(text: str, anchors: Sequence[tuple[int, int]]) -> str:
    """Each anchor, a start and an end in the order of the text, becomes `<a data-place="its index">`."""
    from markdown_it import MarkdownIt

    mark, pieces, done = os.urandom(8).hex(), [], 0
    for index, (start, end) in enumerate(anchors):
        pieces += [text[done:start], f"{mark}<{index}>{text[start:end]}{mark}"]
        done = end
    parser = MarkdownIt("zero", {"breaks": True})
    parser.enable(["heading", "list", "blockquote", "table", "emphasis", "backticks", "escape", "newline"])
    html: str = parser.render("".join([*pieces, text[done:]]))
    return re.sub(rf"{mark}&lt;(\d+)&gt;(.*?){mark}", r'<a href="#" data-place="\1">\2</a>', html)
