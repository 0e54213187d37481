"""All that may cite an item in one file, be it text or code."""

from collections.abc import Iterator

from specloom.code.facts import SourceFile
from specloom.code.read import parse
from specloom.code.requirement_ids import mentions
from specloom.read.every_mention import Shapes, Written, every_mention
from specloom.read.ids import Id, Spelling
from specloom.read.mentions import Mention
from specloom.text import Source, Span, regex
from specloom.text.source import split_lines

MARKDOWN = (".md", ".mdx", ".markdown")
_COMMENT_MARK = regex(r"^\s*(?:/[/*!]+|\*(?!\*)|#+|--)")


def mentions_in_text(source: Source, shapes: Shapes) -> list[Written]:
    return every_mention(source, shapes, is_prose=source.path.lower().endswith(MARKDOWN))


def mentions_in_comments(source: Source, shapes: Shapes) -> list[Written]:
    """And in the names of tests."""
    file = parse(source)
    if file.generated:
        return []
    lines = [""] * len(source.lines)
    for snippet in sorted((*file.comments, *file.tests), key=lambda each: each.place):
        for offset, text in enumerate([] if snippet.text.isidentifier() else split_lines(snippet.text)):
            number, bare = snippet.place.line + offset, _COMMENT_MARK.sub(lambda mark: " " * len(mark[0]), text)
            column = 0 if offset else snippet.place.column
            lines[number] = lines[number][:column].ljust(column) + bare
    return [*every_mention(Source(source.path, "\n".join(lines)), shapes, is_prose=False), *_test_names(source, file)]


def _test_names(source: Source, file: SourceFile) -> Iterator[Written]:
    for each in mentions(file):
        if each.within.text.isidentifier() and (spelling := Spelling.of(each.written)):
            yield Written((Mention(Id(each.key[0], spelling.number), each.written, Span(source.path, *each.place)),))
