"""Where two items share an ID, earlier texts tell which of them its citations were written for."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from specloom.git.repository import GitError, repository_at
from specloom.git.snapshot import Snapshot
from specloom.matching.terms import key_terms
from specloom.model import Bundle, Finding, Fix, Item, Naming
from specloom.text import Source, UnreadableError
from specloom.workspace.workspace import Workspace

# A file's earlier texts, newest first.
History = Callable[[str], Iterable[Source]]
_COMMITS = 10
_KEPT_VERSIONS = 16


def saved_and_committed(workspace: Workspace, path: str) -> Iterator[Source]:
    from specloom.text.disk import read_source

    try:
        yield read_source(path)
        view = workspace.view(path)
        if not (repository := repository_at(view.boundary, path)) or not (head := repository.commit("HEAD")):
            return

        def commits() -> list[str]:
            listed = repository.run("log", f"-{_COMMITS}", "--format=%H", head, "--", f":(literal){path}")
            return listed.decode().split()

        for commit in view.remembered("commits of a file", (head, path), commits, _KEPT_VERSIONS):
            read = partial(Snapshot(repository, commit).source, path)
            if committed := view.remembered("version of a file", (commit, path), read, _KEPT_VERSIONS):
                yield committed
    except (FileNotFoundError, UnreadableError, GitError):
        return


def claimants(bundle: Bundle, series: Iterable[Item]) -> dict[str, list[Item]]:
    """The IDs that several items have, by their position or by what is written before them."""
    found: dict[str, list[Item]] = defaultdict(list)
    for item in series:
        ids = {item.id}
        if item.naming is Naming.POSITION and (outline := bundle.outline(item.span.path)):
            ids.add(f"{item.id.rpartition('.')[0]}.{outline.source.slice(item.span)}")
        for id_ in ids:
            found[id_].append(item)
    return {id_: items for id_, items in found.items() if len(items) > 1}


def older_of(workspace: Workspace, id_: str, items: Sequence[Item], history: History) -> Item | None:
    """The one that had the ID before the others were inserted."""
    from rapidfuzz.fuzz import ratio

    path = items[0].span.path
    for source in history(path):
        read = partial(_items_in, workspace, source)
        earlier = workspace.view(path).remembered("earlier items", (path, source.text), read, _KEPT_VERSIONS)
        holders = [item for item in earlier if item.id == id_ and item.kind is items[0].kind]
        is_before_insertion = not {each.text for each in items} <= {item.text for item in earlier}
        if len(holders) == 1 and is_before_insertion:
            return max(items, key=lambda each: ratio(each.text, holders[0].text))
    return None


def keeping_meaning(
    workspace: Workspace, bundle: Bundle, finding: Finding, fixes: Sequence[Fix], history: History
) -> list[Fix]:
    """The fixes of a repeated number, led by the one that leaves it to the item that was being cited."""
    places = [finding.span, *(each.span for each in finding.related[:1])]
    items = [item for item in bundle.items if item.span in places]
    if len(items) != 2 or items[0].id != items[1].id or items[0].naming is Naming.NAME:
        return list(fixes)
    cited = older_of(workspace, items[0].id, items, history) or _described(bundle, items)
    if cited is not items[1]:
        return list(fixes)
    return sorted(fixes, key=lambda fix: all(edit.span != items[0].span for edit in fix.edits))


def _described(bundle: Bundle, items: Sequence[Item]) -> Item:
    """With no earlier text, the one whose words the citing items have. The first wins a tie."""
    citing = {each.source for each in bundle.citations if each.target in items and each.source not in items}
    words = [key_terms(each.text) for each in citing if each]
    return max(items, key=lambda item: sum(len(key_terms(item.text) & each) for each in words))


def _items_in(workspace: Workspace, source: Source) -> list[Item]:
    bundle = workspace.snapshot([source]).view(source.path).neighbour(source.path)
    return [item for item in bundle.items if item.span.path == source.path] if bundle else []
