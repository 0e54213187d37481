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
