"""Bytes, lines, spans and edits. Paths are absolute with `/`; lines and columns count code points from 0."""

from specloom.text.advice import Advice, Surface, worded
from specloom.text.escape import markdown_text, one_line, printable
from specloom.text.limits import (
    MAX_CITATIONS,
    MAX_FILE_BYTES,
    MAX_LINE_LENGTH,
    MAX_LINES,
    MAX_LIST_DEPTH,
    MAX_TABLE_CELLS,
    LimitError,
    UnreadableError,
)
from specloom.text.regexes import regex
from specloom.text.source import Read, Source, decode
from specloom.text.span import Edit, Span, place_label, place_name
from specloom.text.words import Message, abridged, count, listing, shorten

__all__ = [
    "MAX_CITATIONS", "MAX_FILE_BYTES", "MAX_LINES", "MAX_LINE_LENGTH", "MAX_LIST_DEPTH", "MAX_TABLE_CELLS", "Advice",
    "Edit", "LimitError", "Message", "Read", "Source", "Span", "Surface", "UnreadableError", "abridged", "count",
    "decode", "listing", "markdown_text", "one_line", "place_label", "place_name", "printable", "regex", "shorten",
    "worded",
]  # fmt: skip
