"""Cuts documents and code into the small parts that questions are made of, and picks from them."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import NamedTuple

from specloom.markdown import Block, BlockKind, Outline
from specloom.matching.index import Index
from specloom.text import Source, Span, regex

_LONGEST_PASSAGE = 1200  # Characters.
_SHORTEST_CODE = 300
_LONGEST_LABEL = 80
_MEMBER_INDENT = 4
_TICKED = regex(r"^(\s*(?:[-*+]|\d{1,9}[.)]) *\[)[xX~/](?=\])")
_OWN_ITEM = regex(r"\[.\]|[*_]*[A-Z]{1,8}-\d")
_RANKED = 12
_REMEMBERED_QUERIES = 2048


class Piece(NamedTuple):
    """A line, or a part of one. Each character stands in the file at its own column."""

    line: int
    column: int
    text: str


@dataclass(frozen=True, eq=False)
class Passage:
    path: str
    body: tuple[Piece, ...]
    lead: tuple[Piece, ...] = ()  # The headings, label and table header that it stands under.
    is_first: bool = False  # It says what its heading announces.
    is_code: bool = False

    @property
    def line(self) -> int:
        return self.body[0].line

    @cached_property
    def size(self) -> int:
        return sum(len(piece.text) for piece in self.body)

    @cached_property
    def words(self) -> str:
        """What it is matched by."""
        return "\n".join(piece.text for piece in (*self.lead[-1:] * self.is_first, *self.body))

    @cached_property
    def text(self) -> str:
        # Padding is left out, so that reformatting a table or adding a comment changes no question.
        return "\n".join(piece.text if self.is_code else " ".join(piece.text.split()) for piece in self.body)


# A keystroke leaves the other passages of its file the same objects, with all that is known of them.
_passage = lru_cache(maxsize=4096)(Passage)


def document_passages(outline: Outline) -> list[Passage]:
    """Paragraphs, list items with their details, table rows and fences, in order."""
    found = [*_block_passages(outline), *_fence_passages(outline)]
    return sorted(found, key=lambda passage: passage.body[0])


def _block_passages(outline: Outline) -> Iterator[Passage]:
    groups = _groups(outline)
    label: list[Piece] = []
    for position, group in enumerate(groups):
        block, following = group[0], groups[position + 1][0] if position + 1 < len(groups) else None
        body = [piece for each in group for piece in _prose(outline, each.line, each.end)]
        if block.kind in (BlockKind.HEADING, BlockKind.PARAGRAPH):
            label = body if _is_label(block, body, following) else []
        if label is body or _introduces(block, following):
            continue
        header = _prose(outline, block.header.line, block.header.line + 1) if block.header else []
        is_first = position > 0 and groups[position - 1][0] is block.heading
        lead = (*_headings(outline, block.heading), *label, *header)
        yield from (_passage(outline.path, part, lead, is_first) for part in _parts(body))


def _groups(outline: Outline) -> list[list[Block]]:
    """A nested block stays with its list item, unless it is a task or has an ID of its own."""
    groups: list[list[Block]] = []
    for block in outline.blocks:
        if block.parent and groups and not block.cells and not _OWN_ITEM.match(outline.first_line(block)):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _is_label(block: Block, body: list[Piece], following: Block | None) -> bool:
    if block.kind is not BlockKind.PARAGRAPH or len(body) != 1 or not following or not following.marker:
        return False
    return len(body[0].text) <= _LONGEST_LABEL and body[0].text.endswith((":", "：", "**"))


def _introduces(block: Block, following: Block | None) -> bool:
    if block.kind is BlockKind.HEADING:
        return block.level == 1 or (following is not None and following.line < block.extent)
    return block.kind is BlockKind.ROW and block.header is None


def _headings(outline: Outline, nearest: Block | None) -> list[Piece]:
    chain = [each for each in (nearest, *nearest.headings()) if each.level > 1] if nearest else []
    return [piece for each in reversed(chain) for piece in _prose(outline, each.line, each.line + 1)[:1]]


def _prose(outline: Outline, start: int, end: int) -> list[Piece]:
    # Ticking a box changes nothing that a question is about.
    lines = ((line, _TICKED.sub(r"\1 ", outline.visible[line])) for line in range(start, end))
    return [piece for line, text in lines for piece in _pieces(line, text)]


def _fence_passages(outline: Outline) -> Iterator[Passage]:
    for fence in outline.fences:
        heading = next((each for each in reversed(outline.headings) if each.line < fence.line), None)
        body = [piece for line in fence.body for piece in _pieces(line, outline.source.lines[line])]
        lead = tuple(_headings(outline, heading))
        yield from (_passage(outline.path, part, lead, is_code=True) for part in _parts(body))


def code_passages(source: Source) -> list[Passage]:
    """Breaks before a definition, as far as blank lines and indentation show one."""
    groups: list[list[Piece]] = [[]]
    size, after_blank = 0, False
    for line, text in enumerate(source.lines):
        if after_blank and size >= _SHORTEST_CODE and text[: _MEMBER_INDENT + 1].expandtabs(4)[:5].strip():
            groups.append([])
            size = 0
        groups[-1] += _pieces(line, text)
        size, after_blank = size + len(text), not text.strip()
    return [Passage(source.path, part, is_code=True) for group in groups for part in _parts(group)]


def _pieces(line: int, text: str) -> Iterator[Piece]:
    text, start = text.rstrip(), 0
    while start < len(text):
        end = start + _LONGEST_PASSAGE
        if end < len(text):
            end = max(text.rfind(" ", start + _LONGEST_PASSAGE // 2, end), 0) or end
        if text[start:end].strip():
            yield Piece(line, start, text[start:end])
        start = end


def _parts(pieces: Iterable[Piece]) -> Iterator[tuple[Piece, ...]]:
    part: list[Piece] = []
    size = 0
    for piece in pieces:
        if part and size + len(piece.text) > _LONGEST_PASSAGE:
            yield tuple(part)
            part, size = [], 0
        part.append(piece)
        size += len(piece.text)
    if part:
        yield tuple(part)


def batches(passages: Sequence[Passage], size: int) -> Iterator[list[Passage]]:
    """All of the passages, in runs of at most so many characters."""
    batch: list[Passage] = []
    used = 0
    for passage in passages:
        if batch and used + passage.size > size:
            yield batch
            batch, used = [], 0
        batch.append(passage)
        used += passage.size
    if batch:
        yield batch


class EvenIndex(Index):
    """Every term weighs the same, so a score depends on its two texts alone.

    With weights from the whole file, an edit anywhere could change the picks, and so the questions, everywhere.
    """

    def rarity(self, term: str) -> float:
        return 1.0


class Pool:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self._lines = [passage.line for passage in passages]
        self._ranked: dict[str, list[tuple[float, Passage]]] = {}

    @cached_property
    def _index(self) -> Index:
        return EvenIndex([passage.words for passage in self.passages])

    def within(self, span: Span) -> Sequence[Passage]:
        """The passages that share a line with a span."""
        start = bisect_left(self._lines, span.line)
        if start and self.passages[start - 1].body[-1].line >= span.line:
            start -= 1
        return self.passages[start : bisect_right(self._lines, span.end_line)]

    def ranked(self, query: str) -> list[tuple[float, Passage]]:
        if query not in self._ranked:
            if len(self._ranked) >= _REMEMBERED_QUERIES:
                self._ranked.clear()
            scored = filter(itemgetter(0), zip(self._index.scores(query), self.passages, strict=True))
            self._ranked[query] = sorted(scored, key=itemgetter(0), reverse=True)[:_RANKED]
        return self._ranked[query]


def document_pool(outline: Outline) -> Pool:
    return Pool(document_passages(outline))


def code_pool(source: Source) -> Pool:
    return Pool(code_passages(source))


def nearest(
    pools: Iterable[Pool], query: str, limit: int, minimum: float = 0.0, without: Collection[Passage] = ()
) -> list[Passage]:
    scored = [each for pool in pools for each in pool.ranked(query) if each[0] >= minimum and each[1] not in without]
    scored.sort(key=itemgetter(0), reverse=True)
    return [passage for _, passage in scored[:limit]]


def words_of(passages: Iterable[Passage]) -> str:
    return "\n".join(passage.words for passage in passages)
