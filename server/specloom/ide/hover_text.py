"""A hover as Markdown. Spec text keeps its bold and code spans, and can make no link, image or HTML."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from specloom.ide.hover import Card
from specloom.ide.named import Named
from specloom.ide.relations import Relation, counted, noun
from specloom.markdown.writing import code_block
from specloom.model import Item, Kind, Naming, Note, State, Tag
from specloom.text import Span, markdown_text, one_line, place_label, place_name, printable, regex, shorten
from specloom.text.uris import uri_of

_MOST_ENTRIES = 12
_MOST_LINES = 30
_LONGEST_LINE = 1_000
_TITLE_WIDTH = 70
_KEPT_MARKUP = regex(r"(?<!`)`([^`]+)`(?!`)|\*\*([^\s*`](?:[^*`]*[^\s*`])?)\*\*")
_BLOCK_MARK = regex(r"^((?:[-+] |\d{1,9}[.)] )*+)(?=[#=]|-+$)")
_BULLET = regex(r"^[*+] ")
_SHOWN_TAGS = (Tag.RETIRED, Tag.DEFERRED, Tag.DEFECT, Tag.OPTIONAL, Tag.PARALLEL)
_MARKS = {State.DONE: "✓", State.IN_PROGRESS: "◐", State.PENDING: "○", State.SKIPPED: "–"}


class HoverText:
    def __init__(self, *, plain: bool, whole_from: str | None = None) -> None:
        """A terminal has room, and no links. With `whole_from`, nothing is left out and paths start at that folder."""
        self._plain = plain
        self._base = whole_from
        self._most_entries, self._most_lines = (sys.maxsize,) * 2 if whole_from else (_MOST_ENTRIES, _MOST_LINES)

    def of_card(self, card: Card) -> str:
        blocks = [self._heading(card.item), *(self._note(note) for note in card.notes if note.is_diff or note.leads)]
        blocks += [self._wording(card.item), self._entries(card.parts)]
        blocks += self._relations("Traces to", card.serves)
        blocks += self._relations("Traced from", card.served_by)
        blocks += [self._note(note) for note in card.notes if not (note.is_diff or note.leads)]
        if card.missing:
            blocks.append(f"{self._bold('Missing:')} {self._text(' '.join(card.missing))}")
        return "\n\n".join(block for block in blocks if block)

    def of_named(self, named: Named) -> str:
        places = (self._link(place_name(each), each) for each in named.definitions[:1])
        heading = " · ".join([self._bold(self._escape(shorten(named.name, _TITLE_WIDTH))), named.noun, *places])
        blocks = [heading, self._lines(named.summary), *map(self._note, named.notes)]
        if named.tasks:
            blocks += [self._bold(counted(len(named.tasks), Kind.TASK)), self._entries(named.tasks)]
        return "\n\n".join(block for block in blocks if block)

    def of_items(self, items: Sequence[Item]) -> str:
        return f"{self._bold(counted(len(items), items[0].kind))}\n\n{self._entries(items)}"

    def _heading(self, item: Item) -> str:
        state = [item.state.value.replace("-", " ")] if item.state else []
        place = self._link(place_label(item.span, self._base) if self._base else place_name(item.span), item.span)
        name = self._bold(self._escape(shorten(item.id, _TITLE_WIDTH)))
        return " · ".join(
            [name, noun(item.kind), *state, *(tag.value for tag in _SHOWN_TAGS if tag in item.tags), place]
        )

    def _wording(self, item: Item) -> str:
        text = item.text or item.title
        return "" if text == item.id and len(text) <= _TITLE_WIDTH else self._lines(text)

    def _lines(self, text: str) -> str:
        lines = [_without_table(line.strip()) for line in text.split("\n") if line.strip(" \t|:-")]
        shown = [self._text(_BULLET.sub("- ", shorten(line, _LONGEST_LINE))) for line in lines[: self._most_lines]]
        return ("\n" if self._plain else "  \n").join(shown + ["…"] * (len(lines) > self._most_lines))

    def _relations(self, label: str, relations: Sequence[Relation]) -> Iterator[str]:
        order = list(Kind)
        ranked = sorted(relations, key=lambda each: order.index(each.item.kind))
        for kind, group in groupby(ranked, key=lambda each: each.item.kind):
            found = list(group)
            remarks = {each.item: f" ({each.basis.remark})" for each in found if each.basis.remark}
            yield self._bold(f"{label} {counted(len(found), kind)}")
            yield self._entries([each.item for each in found], remarks)

    def _entries(self, items: Sequence[Item], remarks: Mapping[Item, str] | None = None) -> str:
        lines = [f"- {self._entry(item)}{(remarks or {}).get(item, '')}" for item in items[: self._most_entries]]
        return "\n".join(lines + [f"- and {len(items) - self._most_entries} more"] * (len(items) > self._most_entries))

    def _entry(self, item: Item) -> str:
        mark = f"{_MARKS[item.state]} " if item.state else ""
        state = f" ({item.state.value.replace('-', ' ')})" if item.state else ""
        is_titled = (item.naming is not Naming.NONE or item.key) and item.title != item.id
        title = f" {self._escape(shorten(item.title, _TITLE_WIDTH))}" if is_titled else ""
        return f"{mark}{self._link(shorten(item.id, _TITLE_WIDTH), item.span)}{title}{state}"

    def _note(self, note: Note) -> str:
        places = [f"- {self._link(label, span)}" for label, span in note.places[: self._most_entries]]
        places += [f"- and {len(note.places) - self._most_entries} more"] * (len(note.places) > self._most_entries)
        body = self._diff(note.text) if note.is_diff else self._lines(note.text)
        return "\n\n".join(filter(None, [self._bold(self._escape(note.label)), body, "\n".join(places)]))

    def _diff(self, text: str) -> str:
        return printable(text) if self._plain else code_block(text, "diff")

    def _text(self, line: str) -> str:
        if self._plain:
            return one_line(line)
        pieces, done = [], 0
        for match in _KEPT_MARKUP.finditer(line):
            kept = f"`{one_line(match[1])}`" if match[1] else f"**{markdown_text(match[2])}**"
            pieces += [markdown_text(line[done : match.start()]), kept]
            done = match.end()
        return _BLOCK_MARK.sub(r"\1\\", "".join([*pieces, markdown_text(line[done:])]))

    def _escape(self, text: str) -> str:
        return one_line(text) if self._plain else markdown_text(text)

    def _bold(self, text: str) -> str:
        return text if self._plain else f"**{text}**"

    def _link(self, label: str, span: Span) -> str:
        return one_line(label) if self._plain else f"[{markdown_text(label)}]({uri_of(span.path)}#L{span.line + 1})"


def _without_table(line: str) -> str:
    """A row reads better as a list entry than as a line of escaped pipes."""
    return "- " + " · ".join(cell.strip() for cell in line.strip("|").split("|")) if line.startswith("|") else line
