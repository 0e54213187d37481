from copy import deepcopy
from dataclasses import astuple, replace

from hypothesis import given, settings
from hypothesis import strategies as st

from specloom.markdown import blocks
from specloom.markdown.links import relative_links
from specloom.markdown.outline import Outline
from specloom.text.source import Source

LINES = [
    "# A",
    "- a [b](c.md)",
    "  - d",
    "text",
    "",
    "  ",
    "**bold**",
    "> quote",
    "| a | b |",
    "---",
    "1. e",
    "```",
    "<!--",
    "-->",
]
documents = st.lists(st.sampled_from(LINES), min_size=1, max_size=60)
seeded = settings(derandomize=True, database=None, deadline=None)


@seeded
@given(st.sampled_from(LINES[:2]), st.lists(st.sampled_from(LINES[3:9]), max_size=8))
def test_flat_chunks_have_the_shapes_that_the_parser_gives(first, rest):
    chunk = "\n".join([first, *rest])
    assert blocks._plain_shapes(chunk, first.count("#")) == blocks._parsed_shapes(chunk)


@seeded
@given(documents, st.integers(0, 59), st.lists(st.sampled_from(LINES), max_size=2))
def test_a_scan_after_an_edit_equals_a_fresh_one(lines, place, replacement):
    before = Outline(Source("/a.md", "\n".join(lines)))
    relative_links(before)
    edited = Source("/a.md", "\n".join([*lines[:place], *replacement, *lines[place + 1 :]]))
    assert relative_links(Outline(edited, before)) == relative_links(Outline(edited))


def test_a_scan_runs_again_only_on_the_part_that_changed():
    scanned = []

    def find(_outline, lines):
        scanned.append(lines)
        return []

    before = Outline(Source("/a.md", "- item\n" * 200))
    before.scan(find)
    scanned.clear()
    Outline(Source("/a.md", "- edited\n" + "- item\n" * 199), before).scan(find)
    assert [lines.start for lines in scanned] == [0]


TYPED = [
    *LINES,
    *(
        "- a `b` c",
        "- a `b",
        "c` d",
        "    code",
        "    more code",
        "## B",
        "## B `c`",
        "===",
        "key: a",
        "- [ ] a",
        "1,当",
        "> text",
    ),
    *("text two", "  - e f", "- ａ：b", "a <!-- b -->", "- a \\[b", "a | b", "-|-", "- ```", "  wrapped", "- - -"),
]


def all_of(outline):
    def place(block):
        return block and block.line

    shapes = [
        (*astuple(replace(each, header=None, parent=None, heading=None)), *map(place, (each.header, each.parent)))
        for each in outline.blocks
    ]
    views = outline.visible, outline.lines, outline.prose, outline.code_spans, outline.front_matter
    return shapes, views, outline.fences, outline.comments, relative_links(outline)


@settings(seeded, max_examples=3000)
@given(st.lists(st.sampled_from(TYPED), min_size=1, max_size=7), st.integers(0, 6), st.sampled_from(TYPED), st.data())
def test_retyping_one_line_gives_what_a_fresh_parse_gives(lines, number, other, data):
    number %= len(lines)
    before = Outline(Source("/a.md", "\n".join(lines)))
    untouched = deepcopy(all_of(before))
    lines[number] = data.draw(st.sampled_from([other, lines[number] + other, lines[number][:-1]]))
    source = Source("/a.md", "\n".join(lines))
    assert all_of(Outline(source, before)) == all_of(Outline(source))
    assert all_of(before) == untouched


def test_typing_within_a_line_keeps_the_blocks():
    before = Outline(Source("/a.md", "# A\n\n- a `b`\n  - c\n"))
    assert Outline(Source("/a.md", "# A\n\n- a `b` and `d`\n  - c\n"), before).blocks is before.blocks
    assert Outline(Source("/a.md", "# A\n\n- a `b`\n- c\n"), before).blocks is not before.blocks


@seeded
@given(st.lists(st.sampled_from(["  - b", "    * [ ] c", "  + **d**", "  - _e_", "", "  "]), max_size=8))
def test_a_list_of_short_entries_needs_no_parser(lines):
    chunk = "\n".join(["- a", *lines])
    assert blocks._NESTED_LIST.fullmatch(chunk)
    assert blocks._list_shapes(chunk) == blocks._parsed_shapes(chunk)
