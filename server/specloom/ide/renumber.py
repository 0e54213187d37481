"""Numbers a series from the top, with no gaps and no repeats."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count

from specloom.git.repository import GitError, repository_at
from specloom.git.snapshot import Snapshot
from specloom.ide.actions import Rewrite
from specloom.ide.relabel import Plan, definition_text, relabel
from specloom.ide.relations import plural
from specloom.ide.rename import family, numbered_parents
from specloom.model import Bundle, Item, Naming, Tag
from specloom.read.ids import Spelling
from specloom.text import Edit, Source, Span, UnreadableError
from specloom.workspace.workspace import Workspace

# A file's earlier texts, newest first.
History = Callable[[str], Iterable[Source]]


def renumbering(workspace: Workspace, cursor: Span, history: History = lambda _: ()) -> Rewrite | None:
    """For the series of the item around the cursor, if any of its numbers would change."""
    if not (location := workspace.location_of(cursor.path)):
        return None
    analysis = workspace.analysis(location)
    bundle = analysis.bundle
    around = [item for item in bundle.items if item.extent.overlaps(cursor) and family(item)]
    series = family(max(around, key=lambda item: item.extent.start)) if around else None
    parents = numbered_parents(bundle, series)
    new_ids = _in_order(parents, _reserved(bundle, parents))
    named = [(item, _written(bundle, item)) for item in parents if item.naming is not Naming.NONE]
    if not series or all(definition_text(item, written, new_ids[item]) == written for item, written in named):
        return None

    def edits() -> list[Edit]:
        meant = dict(_meant(workspace, bundle, parents, history))
        return relabel(workspace, Plan(analysis, new_ids, meant))

    lead = f" {series[0].strip('-_ ')}" if series[0].strip("-_ ").isupper() else ""
    return Rewrite(f"Renumber the{lead} {plural(series[1])} and update every citation", edits, needs_index=True)


def saved_and_committed(workspace: Workspace, path: str) -> Iterator[Source]:
    from specloom.text.disk import read_source

    try:
        yield read_source(path)
        repository = repository_at(workspace.view(path).boundary, path)
        commit = repository.commit("HEAD") if repository else None
        if repository and commit and (committed := Snapshot(repository, commit).source(path)):
            yield committed
    except (FileNotFoundError, UnreadableError, GitError):
        return


def _reserved(bundle: Bundle, series: Iterable[Item]) -> set[tuple[int, ...]]:
    """Reusing a retired number, or one that a dangling citation names, would give old text a new meaning."""
    members = list(series)
    of = family(members[0]) if members else None
    ids = [item.id for item in members if Tag.RETIRED in item.tags]
    for citation in bundle.citations if of else ():
        spelling = Spelling.of(citation.id)
        is_ours = of and spelling and citation.kind is of[1] and (spelling.lead == of[0] or not of[0])
        ids += [citation.id] if is_ours and not citation.target and not citation.elsewhere else []
    return {spelling.number for spelling in map(Spelling.of, ids) if spelling and not spelling.suffix}


def _in_order(parents: Mapping[Item, Item | None], reserved: set[tuple[int, ...]]) -> dict[Item, str]:
    spellings = {item: spelling for item in parents if (spelling := Spelling.of(item.id))}
    padded = [each.parts for each in spellings.values() if each.parts[-1].startswith("0")]
    widths = {len(parts): len(parts[-1]) for parts in padded}
    new: dict[Item, Spelling] = {}
    counters: dict[tuple[int, ...], Iterator[int]] = {}
    latest: dict[tuple[int, ...], Item] = {}
    for item, old in spellings.items():
        parent = parents[item]
        above = new[parent] if parent else old._replace(parts=old.parts[:-1])
        numbers = counters.setdefault(above.number, count(min(old.number[-1], 1)))
        sibling, latest[above.number] = latest.get(above.number), item
        if Tag.RETIRED in item.tags or item.naming is Naming.NONE:
            last = old.parts[-1]
        elif sibling and spellings[sibling].number == old.number and spellings[sibling].suffix < old.suffix:
            last = new[sibling].parts[-1]  # 4a and 4b stay beside 4.
        else:
            number = next(each for each in numbers if (*above.number, each) not in reserved)
            last = str(number).zfill(widths.get(len(old.parts), 0))
        new[item] = old._replace(parts=(*above.parts, last))
    return {item: str(spelling) for item, spelling in new.items()}


def _written(bundle: Bundle, item: Item) -> str:
    outline = bundle.outline(item.span.path)
    return outline.source.slice(item.span) if outline else item.id


def _meant(
    workspace: Workspace, bundle: Bundle, series: Iterable[Item], history: History
) -> Iterator[tuple[Span, Item]]:
    """Where an inserted item took an ID that another had, the earlier text tells which one was being cited."""
    claimants: dict[str, list[Item]] = defaultdict(list)
    for item in series:
        as_written = (
            f"{item.id.rpartition('.')[0]}.{_written(bundle, item)}" if item.naming is Naming.POSITION else item.id
        )
        for id_ in {item.id, as_written}:
            claimants[id_].append(item)
    versions: dict[str, list[Sequence[Item]]] = {}
    for id_, items in ((id_, items) for id_, items in claimants.items() if len(items) > 1):
        path = items[0].span.path
        if path not in versions:
            versions[path] = list(_earlier_items(workspace, path, history))
        if original := _original(id_, items, versions[path]):
            yield from ((item.span, original) for item in items if item.id == id_ and item is not original)


def _earlier_items(workspace: Workspace, path: str, history: History) -> Iterator[Sequence[Item]]:
    for source in history(path):
        if bundle := workspace.snapshot([source]).view(path).neighbour(path):
            yield [item for item in bundle.items if item.span.path == path]


def _original(id_: str, claimants: Sequence[Item], versions: Iterable[Sequence[Item]]) -> Item | None:
    from rapidfuzz.fuzz import ratio

    for items in versions:
        holders = [item for item in items if item.id == id_]
        is_before_insertion = not {each.text for each in claimants} <= {item.text for item in items}
        if len(holders) == 1 and is_before_insertion:
            return max(claimants, key=lambda each: ratio(each.text, holders[0].text))
    return None
