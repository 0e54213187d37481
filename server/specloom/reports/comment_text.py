"""A repository's text in a comment, where GitHub makes links of more than Markdown does."""

import re

from specloom.markdown.writing import code_span
from specloom.text import markdown_text, one_line, regex

# A mention or an address, an issue, a URL, an emoji and a commit. No backslash stops these, and a code span does.
_LINKED = regex(r"@|#\d|\bgh-\d|://|\bwww\.|:[\w+-]+:|\b(?=[a-f]*\d)[0-9a-f]{7,40}\b", re.IGNORECASE)


def plain(text: str) -> str:
    return " ".join(code_span(word) if _LINKED.search(word) else markdown_text(word) for word in one_line(text).split())
