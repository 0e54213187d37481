"""Hostile spec text stays text."""

from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from specloom.ide.hover import Card
from specloom.ide.hover_text import HoverText
from specloom.ide.relations import Relation
from specloom.model import LinkBasis
from specloom.model.items import Item, Kind, Note
from specloom.text.span import Span

PLACE = Span.point("/my specs (old)/prd.md")
PIECES = [
    *("[run](command:workbench.action.quit)", "![x](https://example.invalid/x.png)", "<img src=x>", "<command:x>"),
    *(
        "[a]: command:x",
        "[a]",
        "`",
        "``",
        "```",
        "~~~",
        "**",
        "*",
        "\\",
        "\n",
        "\r",
        " ",
        "#",
        "- ",
        "&lt;",
        "a",
        "\x1b",
    ),
]


def hover(text):
    item = Item(text or "x", Kind.REQUIREMENT, PLACE, PLACE, text, text)
    notes = [Note(text, text, places=((text, PLACE),)), Note("Diff", text, is_diff=True)]
    related = [Relation(item, LinkBasis.INFERRED, None)]
    return HoverText(plain=False).of_card(Card(item, [item], related, related, notes, [text]))


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
@example("- # A")
@example("```\n[run](command:x)")
def test_no_text_makes_a_link_an_image_or_html(text):
    parser = MarkdownIt("commonmark")
    parser.validateLink = lambda _: True
    tokens = [each for block in parser.parse(hover(text)) for each in (block, *(block.children or ()))]
    assert not {each.type for each in tokens} & {"image", "html_inline", "html_block", "heading_open"}
    assert {each.attrs["href"] for each in tokens if each.type == "link_open"} == {
        "file:///my%20specs%20%28old%29/prd.md#L1"
    }
    assert "\x1b" not in hover(text)


def test_bold_and_code_are_kept():
    assert "It **MUST** call `a<b>[0]` with \\<care\\>" in hover("It **MUST** call `a<b>[0]` with <care>")
