"""Reads one source file."""

import importlib
import re
from dataclasses import replace

from specloom.code.classify import announces_generated
from specloom.code.facts import Snippet, SourceFile
from specloom.code.languages import Language, language_of
from specloom.code.positions import Positions, with_plain_breaks
from specloom.text import Message, Source

MAX_CHARACTERS = 1_000_000
_MINIFIED_LINE = 500
_HEADER_LINES = 30


def parse(source: Source) -> SourceFile:
    """The one function to hand to `Project.derived`, so that every reader shares a parse."""
    return read_source(source.path, source.text)


def read_source(path: str, text: str) -> SourceFile:
    """Everything that `text` says. The path only chooses the language."""
    language = language_of(path)
    if language is None:
        return SourceFile(unread="it is in no known language")
    if len(text) > MAX_CHARACTERS:
        return SourceFile(unread=Message("it has more than {number} characters", number=f"{MAX_CHARACTERS:,}"))
    text = with_plain_breaks(text)
    if len(text) > 10 * _MINIFIED_LINE and len(text) > _MINIFIED_LINE * (text.count("\n") + 1):
        return SourceFile(generated=True, unread="it is minified")
    file = _with_grammar(path, text, language) if language.family else _scan(text, language)
    return replace(file, lines=text.count("\n"), generated=_has_generated_header(file))


def _with_grammar(path: str, text: str, language: Language) -> SourceFile:
    # Loaded here so that a project pays only for the grammars that it uses.
    parser = importlib.import_module(f"specloom.code.parsers.{language.family}")
    try:
        file: SourceFile = parser.read(path, text)
    except TimeoutError:
        return SourceFile(unread=Message("it has too many syntax errors to parse"))
    return file


def _scan(text: str, language: Language) -> SourceFile:
    """Finds comments without a grammar, stepping over one-line strings."""
    shapes = [re.escape(marker) + r"[^\r\n]*" for marker in language.line_comments]
    if language.block_comment:
        opening, closing = map(re.escape, language.block_comment)
        shapes.insert(0, rf"{opening}(?s:.*?)(?:{closing}|\Z)")
    strings = r""""(?:[^"\\\n]|\\.)*+"?|(?<!\w)'(?:[^'\\\n]|\\.){0,200}+'"""
    positions = Positions(text)
    comments = tuple(
        Snippet(match[0], positions.place(*match.span()))
        for match in re.finditer(f"({'|'.join(shapes)})|{strings}", text)
        if match[1]
    )
    return SourceFile(comments=comments, unread=Message("imports are not read in {language}", language=language.name))


def _has_generated_header(file: SourceFile) -> bool:
    end = min([_HEADER_LINES, *(definition.place.line for definition in file.definitions[:1])])
    return announces_generated(" ".join(comment.text for comment in file.comments[:12] if comment.place.line < end))
