"""Keeps a repository's text from acting as anything but text."""

import re

from specloom.text.regexes import regex

# Terminal escapes, other controls, the marks that reorder text, and halves of characters.
_CONTROL = regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = regex(r"[\\`*\[\]<>|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<=\w):(?=//)")


def printable(text: str) -> str:
    """Keeps line ends and tabs, and puts one stand-in for each control character, so that columns hold."""
    return _CONTROL.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(re.sub(r"[\r\n\t]+", " ", text))


def markdown_text(text: str) -> str:
    """One line that makes no link, image, HTML or table cell."""
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))
