import pytest

from specloom.markdown import Outline, Titles, header_fields, sections_of, tables_of
from specloom.markdown.flowchart import read_flowchart
from specloom.markdown.labels import Labels
from specloom.markdown.writing import add_row, code_span, remove_row
from specloom.text import Source

TABLE = "| **Nº** | Descrição | Task notes |\n|---|---|---|\n| `T1` | — | a<br>b |\n| ~~T2~~ | x |"
COLUMNS = Titles({"id": "^no$|^nº$", "about": "descricao|task", "notes": "notes"})


def outline(text):
    return Outline(Source("/p/a.md", text))


def table(text):
    (only,) = tables_of(parsed := outline(text), parsed.blocks, COLUMNS)
    return only


def test_a_column_takes_the_first_free_name_whatever_its_markup_and_accents():
    first, second = table(TABLE).rows
    assert {name: first.text(name) for name in first.cells} == {"id": "T1", "about": "", "notes": "a b"}
    assert (first.written("id"), first.is_struck, second.is_struck, second.text("notes")) == ("`T1`", False, True, "")


@pytest.mark.parametrize("text", [TABLE, TABLE.partition("\n| `")[0], "- x\n\n  " + TABLE.replace("\n", "\n  ")])
def test_a_row_that_is_added_is_read_back_and_can_be_removed(text):
    before = table(text)
    source = before.outline.source.edited([add_row(before.outline, [before.header, *before.body][-1], {0: "a|b"}, "?")])
    added = table(source.text).rows[-1]
    assert [added.text(name) for name in before.columns] == ["a\\|b", "?", "?"]
    assert source.edited([remove_row(source, added.block.line)]).text == text


def test_fields_come_from_front_matter_labels_and_rows_and_the_first_stands():
    text = "---\nspec_id: 'A-1'\n---\n**Situação:** Draft · **Owner**: desk\n\n"
    text += "| Group | 2 |\n|---|---|\n\n- Owner: other\n"
    found = {label: field.value for label, field in header_fields(outline(text)).items()}
    assert found == {"spec id": "A-1", "situacao": "Draft", "owner": "desk", "group": "2"}


def test_a_label_opens_a_section_only_when_asked():
    parsed, titles = (
        outline("## Risks\n_Filled in later_\n## Other\n**Risks:**\n- one\n\n**More:**\n"),
        Titles({"r": "^risks"}),
    )
    assert [(each.lines, each.is_written) for _, each in sections_of(parsed, titles)] == [(range(1, 2), False)]
    assert [each.lines for _, each in sections_of(parsed, titles, labels=True)] == [range(1, 2), range(3, 6)]


@pytest.mark.parametrize(("are_distinct", "expected"), [(False, [["", "  - a"]]), (True, [["", "  - a"], ["b"]])])
def test_an_ordinary_label_counts_only_where_a_field_can_start(are_distinct, expected):
    parsed = outline("### Task\n**Run:**\n  - a\n\nThen we run: b")
    found = Labels({"run": "run"}, are_distinct=are_distinct).read(parsed, range(len(parsed.lines)))
    assert [[piece.value for piece in each.pieces] for each in found] == expected


def test_a_flowchart_gives_its_links_and_what_it_could_not_read():
    chart = read_flowchart(enumerate(['A["web: the UI"] & B -->|never| C --- D', "E ~~~ F", "G --> ?"]))
    assert [(each.sources, each.targets, each.head) for each in chart.links if each.line < 2] == [
        (["A", "B"], ["C"], ">"),
        (["C"], ["D"], ""),
    ]
    assert (chart.nodes["A"].label, chart.unread) == ("web", {2: "?"})


@pytest.mark.parametrize(("text", "shown"), [("a", "`a`"), ("a`b", "`` a`b ``"), ("a\nb", "`a b`"), ("", "")])
def test_a_code_span_holds_any_text(text, shown):
    assert code_span(text) == shown
