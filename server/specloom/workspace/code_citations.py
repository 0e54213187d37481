"""Requirements that code cites in comments and test names.

Found only when someone asks, and never as part of a check, so that no bundle depends on any source file for it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from specloom.code.citing_files import citing_files
from specloom.code.facts import SourceFile
from specloom.code.languages import language_of
from specloom.code.read import parse
from specloom.code.requirement_ids import Key, Mention, key_of, mentions
from specloom.model import Analysis, Item, Kind, Link, Location, Naming
from specloom.text import Span, paths, place_label, shorten
from specloom.workspace.view import View
from specloom.workspace.workspace import Workspace

_CITABLE = (Kind.REQUIREMENT, Kind.STORY, Kind.OUTCOME, Kind.SCENARIO)
_searched: WeakKeyDictionary[Workspace, set[str]] = WeakKeyDictionary()


class CodeCitation(NamedTuple):
    span: Span  # The ID in the source file.
    text: str  # The line of the comment, or the test's name.
    is_test: bool
    location: Location  # The bundle that defines the item.
    target: Item


def citation_at(workspace: Workspace, path: str, line: int, column: int) -> CodeCitation | None:
    """What the ID under the cursor in a source file stands for."""
    view = workspace.view(path)
    file = view.derived(path, parse) if language_of(path) else None
    here = [each for each in mentions(file) if Span(path, *each.place).touches(line, column)] if file else []
    return next(_resolve(workspace, _owners(workspace, view.root), path, file, here), None) if file and here else None


def citations_of(
    workspace: Workspace, location: Location, items: Iterable[Item], files: Sequence[str] | None = None
) -> list[CodeCitation]:
    """The places in code that cite some items of a bundle: in some files, or in all."""
    found = _search(workspace, workspace.view(location.path), _keys(items), files=files)
    return [each for each in found if each.location == location]


def with_code(workspace: Workspace, locations: Sequence[Location]) -> list[Analysis]:
    return add_code(workspace, [workspace.analysis(location) for location in locations])


def add_code(workspace: Workspace, analyses: Sequence[Analysis]) -> list[Analysis]:
    """Analyses for a trace: each place in code that cites a requirement is an item too, with a link to it."""
    known = {analysis.location: analysis for analysis in analyses}
    keys_by_root: dict[str, set[Key]] = defaultdict(set)
    for analysis in analyses:
        keys_by_root[analysis.bundle.root] |= _keys(analysis.bundle.items)
    cited = defaultdict(list)
    for root, keys in keys_by_root.items():
        for citation in _search(workspace, workspace.view(root), keys, known):
            cited[citation.location].append(citation)
    return [
        _linked(workspace, each.location, cited[each.location]) if cited[each.location] else each for each in analyses
    ]


def discover_all(workspace: Workspace, root: str) -> None:
    """Doubt can be ruled out only by knowing every bundle, and a command or a starting server may know just one."""
    if root not in _searched.setdefault(workspace, set()):
        _searched[workspace].add(root)
        workspace.discover(root)


def _linked(workspace: Workspace, location: Location, citations: Sequence[CodeCitation]) -> Analysis:
    analysis = workspace.fork(workspace.options).analysis(location)  # A copy that is ours to add to.
    bundle = analysis.bundle
    targets = {(item.id, item.span): item for item in bundle.items}
    places: dict[str, Item] = {}
    for span, text, _, _, target in citations:
        name = place_label(span, bundle.root)
        place = places.setdefault(name, Item(name, Kind.CODE, span, span, text, text, Naming.NONE))
        bundle.add_link(Link(place, targets[target.id, target.span]))
    bundle.items = [*bundle.items, *places.values()]
    return analysis


def _keys(items: Iterable[Item]) -> set[Key]:
    return {key for item in items if item.kind in _CITABLE and (key := key_of(item.id))}


def _search(
    workspace: Workspace,
    view: View,
    keys: set[Key],
    known: Mapping[Location, Analysis] | None = None,
    files: Sequence[str] | None = None,
) -> Iterator[CodeCitation]:
    if not keys:
        return
    owners = None
    for path, file in citing_files(view, keys, view.files_under(view.root) if files is None else files):
        if found := [each for each in mentions(file) if each.key in keys]:
            if owners is None:
                owners = _owners(workspace, view.root, known)
            yield from _resolve(workspace, owners, path, file, found, known)


def _owners(
    workspace: Workspace, root: str, known: Mapping[Location, Analysis] | None = None
) -> dict[Key, set[Location]]:
    discover_all(workspace, root)
    owners = defaultdict(set)
    for location in workspace.locations():
        result = workspace.results.get(location) or _analysis(workspace, location, known).result()
        for symbol in result.symbols:
            if symbol.kind in _CITABLE and (key := key_of(symbol.id)):
                owners[key].add(location)
    return owners


def _analysis(workspace: Workspace, location: Location, known: Mapping[Location, Analysis] | None) -> Analysis:
    return known[location] if known and location in known else workspace.analysis(location)


def _resolve(
    workspace: Workspace,
    owners: Mapping[Key, set[Location]],
    path: str,
    file: SourceFile,
    found: Iterable[Mention],
    known: Mapping[Location, Analysis] | None = None,
) -> Iterator[CodeCitation]:
    everyone = {location for locations in owners.values() for location in locations}
    roots = {location: reach(workspace, location) for location in everyone}
    # A file belongs to the innermost project around it.
    root = max((each for each in roots.values() if paths.is_within(path, each)), key=len, default=None)
    near = [location for location in everyone if roots[location] == root]
    by_file = _named(near, "\n".join(comment.text for comment in file.comments))
    for mention in found:
        candidates = owners.get(mention.key, set()).intersection(_named(near, mention.line) or by_file or near)
        if len(candidates) == 1:
            location = candidates.pop()
            items = _analysis(workspace, location, known).bundle.of_kind(*_CITABLE)
            if target := next((item for item in items if key_of(item.id) == mention.key), None):
                text = shorten(mention.line.strip(" \t\r#/*\"'`"), 120)
                yield CodeCitation(Span(path, *mention.place), text, mention.is_test, location, target)


def reach(workspace: Workspace, location: Location) -> str:
    """The folder whose code a bundle is about. One package's `docs/specs` does not speak for the others."""
    root = workspace.view(location.path).root
    package, has_own_docs, _ = location.path.rpartition("/docs/specs/")
    return package if has_own_docs and paths.is_within(package, root) else root


def _named(locations: Iterable[Location], text: str) -> list[Location]:
    """The bundles that a comment names. A name that is a plain word has to stand in a path or right before an ID."""

    def is_named(name: str) -> bool:
        word = rf"(?<![\w-]){re.escape(name)}(?![\w-])"
        shape = rf"(?:specs/|Feature: ){word}|{word}[/:# ]{{1,2}}[A-Z]{{2,}}-?\d" if name.isalpha() else word
        return name in text and re.search(shape, text) is not None

    return [location for location in locations if is_named(paths.name(location.path))]
