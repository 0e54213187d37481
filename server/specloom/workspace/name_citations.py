"""Mentions, outside what a reader takes in, of items that go by a name or a numeral."""

import re
from collections.abc import Iterator, Sequence

from specloom.model import Analysis, Citation, Item, Kind, Naming, Role
from specloom.text import Source, Span, regex
from specloom.workspace.file_mentions import MARKDOWN
from specloom.workspace.wider_citations import Place, WiderSearch
from specloom.workspace.workspace import Workspace

_LABEL = regex(r"\b(?:Requirement|Scenario)[*]*:[ *]*$")
_LABEL_END = regex(r"[ *`\"”)\]]*(?:$|[.,;|)])")
_QUOTES = {("`", "`"), ('"', '"'), ("“", "”"), ("「", "」")}
_PRINCIPLE = r"(?:\b(?:Principles?|Articles?|Constitution)|原则|原則|원칙)[ §*]{0,3}"
_MORE_NUMERALS = r"(?:[IVX\d]{1,6}(?: \([^()]{1,60}\))?(?:,? and |, ?| ?[&+/] ?))*"


def places_by_name(
    workspace: Workspace, search: WiderSearch, analyses: Sequence[Analysis], item: Item
) -> Iterator[Place]:
    """`analyses` are the item's bundle, and then those that cite it."""
    if item.naming is not Naming.NAME and item.kind is not Kind.PRINCIPLE:
        return
    view, bundles = workspace.view(item.span.path), [each.bundle for each in analyses]
    locations = {each.location for each in analyses}
    taken = [each.span for bundle in bundles for each in bundle.citations]
    taken += [each.span for bundle in bundles for each in bundle.items if each.naming is not Naming.NONE]
    specs = {each.path for bundle in bundles for each in bundle.documents if each.role is Role.REQUIREMENTS}
    namesakes = {each.parent and each.parent.id for bundle in bundles for each in bundle.items if each.id == item.id}
    folders = tuple(each.path for each in locations) if item.naming is Naming.NAME else ("",)
    for path in (each for each in view.files_under(view.root) if each.startswith(folders) and each.endswith(MARKDOWN)):
        holder = search.features.around(path)
        if (
            (holder and holder not in locations)
            or workspace.disk.store.is_link(path)
            or not (source := view.readable(path))
        ):
            continue
        found = _names(source, item) if item.naming is Naming.NAME else _numerals(source, item)
        for span, doubt in found:
            if any(each.path == path and each.start < span.end and span.start < each.end for each in taken):
                continue
            if not holder:
                doubt = doubt or "may be of another set of principles"
            elif item.naming is Naming.NAME and (path in specs or len(namesakes) > 1):
                doubt = doubt or "may be the wording of a spec, or a namesake"
            yield Place((Citation(item.id, item.kind, span, item, firm=False),), doubt)


def _names(source: Source, item: Item) -> Iterator[tuple[Span, str]]:
    for match in re.finditer(rf"(?<![\w-]){re.escape(item.id)}(?![\w-])", source.text):
        span = source.span_of(*match.span())
        line = source.lines[span.line]
        before, after = line[: span.column], line[span.end_column :]
        if (_LABEL.search(before) and _LABEL_END.match(after)) or (
            (before[-1:], after[:1]) in _QUOTES and " " in item.id
        ):
            yield span, ""
        elif " " in item.id or not item.id.isascii():
            yield span, "may be plain words"


def _numerals(source: Source, item: Item) -> Iterator[tuple[Span, str]]:
    numeral, title = re.escape(item.id), re.escape(item.title.partition(" ")[0])
    before_title = rf"(?<![\w.])({numeral})[.:]?[ *—–(-]{{1,4}}{title}"
    pattern = rf"{_PRINCIPLE}{_MORE_NUMERALS}({numeral})(?![A-Za-z\d]|\.\d)|{before_title}"
    for match in re.finditer(pattern, source.text):
        yield (
            source.span_of(*match.span(1 if match[1] else 2)),
            "may be a list's own number" * bool(match[2] and item.id.isdigit()),
        )
