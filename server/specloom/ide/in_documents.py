"""IDs in the Markdown that no check reads, such as checklists, decision records and fenced examples."""

import re
from collections.abc import Sequence

from specloom.ide.in_code import MOST_FILES_FOR_HOVER, is_nearly_indexed
from specloom.model import Analysis, Citation, Form, Item, Naming, Note
from specloom.text import Span, place_label
from specloom.workspace.workspace import Workspace

_REACH = 24


def cited_in_document(workspace: Workspace, cursor: Span) -> tuple[Analysis, list[Citation]] | None:
    """What the ID under the cursor surely stands for."""
    source = workspace.read(cursor.path) if cursor.path.lower().endswith((".md", ".mdx", ".markdown")) else None
    around = (
        source.slice(
            cursor._replace(
                column=max(0, cursor.column - _REACH), end_line=cursor.line, end_column=cursor.column + _REACH
            )
        )
        if source
        else ""
    )
    if not re.search(r"\d", around) or not is_nearly_indexed(workspace):
        return None
    from specloom.workspace.features import Features
    from specloom.workspace.wider_citations import WiderSearch

    features = Features(workspace, workspace.view(cursor.path).root)
    holder, named = features.around(cursor.path), features.named_in(cursor.path, [cursor.line])
    for location in [
        *([holder] if holder else []),
        *sorted(named if holder else named or features.named_in(cursor.path)),
    ]:
        search = WiderSearch(workspace, analysis := workspace.analysis(location))
        ids = [id_ for item in analysis.bundle.items if (id_ := search.id_of(item))]
        for place in search.places(ids, [cursor.path], cursor.line):
            here = [each for each in place.citations if each.target and each.span.touches(*cursor.start)]
            if here and not place.doubt:
                return analysis, [each for each in here if each.form is not Form.IMPLIED] or here
    return None


def places_in_documents(
    workspace: Workspace, home: Analysis, items: Sequence[Item], readers: Sequence[Analysis]
) -> list[Span]:
    """With the comments in code that surely cite them."""
    if not is_nearly_indexed(workspace):
        return []
    from specloom.workspace.name_citations import places_by_name
    from specloom.workspace.wider_citations import WiderSearch

    search = WiderSearch(workspace, home, readers)
    ids = [id_ for item in items if (id_ := search.id_of(item))]
    places = [*(search.places(ids) if ids else ()), *places_by_name(workspace, search, [home, *readers], items[0])]
    return [each.span for place in places if not place.doubt for each in place.citations if each.target in items]


def places_of_record(workspace: Workspace, record: Item) -> list[Span]:
    """In any file, source code included."""
    from specloom.workspace.record_citations import places_naming

    places = (each.reference for each in places_naming(workspace.view(record.span.path), record.span.path))
    return [each.span for each in places if not each.owner and each.span != record.span]


def document_notes(workspace: Workspace, home: Analysis, items: Sequence[Item]) -> list[Note]:
    """The files that cite the items and are no documents of a bundle. In a large project, those in its folder."""
    root = home.bundle.root
    if items[0].naming is Naming.FILE:
        if workspace.view(root).has_more_files(root, MOST_FILES_FOR_HOVER):
            return []
        spans = [each for each in places_of_record(workspace, items[0]) if not home.bundle.outline(each.path)]
        return [Note("Also cited in", places=tuple((place_label(each, root), each) for each in spans))] if spans else []
    if not is_nearly_indexed(workspace):
        return []
    from specloom.workspace.wider_citations import WiderSearch

    search = WiderSearch(workspace, home)
    ids = [id_ for item in items if (id_ := search.id_of(item))]
    files = workspace.view(root).files_under(root) if ids else []
    folder = home.location.path if len(files) > MOST_FILES_FOR_HOVER else root
    others = [
        each for each in files if each.startswith(folder) and each.endswith(".md") and not home.bundle.outline(each)
    ]
    found = (each for place in search.places(ids, others) if not place.doubt for each in place.citations)
    places = {place_label(each.span, root): each.span for each in found if each.target in items}
    return [Note("Also cited in", places=tuple(places.items()))] if places else []
