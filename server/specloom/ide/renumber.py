"""Numbers a series from the top, with no gaps and no repeats."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import count

from specloom.ide.earlier import History, claimants, older_of
from specloom.ide.refactoring import Refactoring, Rewrite
from specloom.ide.relations import noun
from specloom.ide.rename import family, numbered_parents
from specloom.ide.rewriter import Plan, definition_text
from specloom.model import Analysis, Bundle, Item, Kind, Naming, Tag
from specloom.read.ids import Spelling
from specloom.text import Span, regex
from specloom.text.words import plural
from specloom.workspace.workspace import Workspace

Series = tuple[str, Kind]
_LIKE_A_NAME = regex(r"[A-Z]{1,2}\d{1,2}")


def renumbering(workspace: Workspace, cursor: Span, history: History = lambda _: ()) -> Rewrite | None:
    """For the series of the item around the cursor, if any of its numbers would change."""
    if not (location := workspace.location_of(cursor.path)):
        return None
    analysis = workspace.analysis(location)
    around = [item for item in analysis.bundle.items if item.extent.overlaps(cursor) and family(item)]
    series = family(max(around, key=lambda item: item.extent.start)) if around else None
    return series and series_renumbering(workspace, analysis, series, history)


def series_renumbering(workspace: Workspace, analysis: Analysis, series: Series, history: History) -> Rewrite | None:
    bundle = analysis.bundle
    parents = numbered_parents(bundle, series)
    new_ids = _in_order(parents, _reserved(bundle, parents))
    named = [(item, _written(bundle, item)) for item in parents if item.naming is not Naming.NONE]
    if _is_counted_elsewhere(series, parents) or all(
        definition_text(item, written, new_ids[item]) == written for item, written in named
    ):
        return None

    def make() -> Refactoring:
        from specloom.ide.relabel import relabel

        shared = claimants(bundle, parents)
        meant: dict[Span, Item] = {}
        for id_, items in shared.items():
            if older := older_of(workspace, id_, items, history):
                meant |= {item.span: older for item in items if item.id == id_}
        sharing = {item for items in shared.values() for item in items}
        return relabel(workspace, Plan(analysis, new_ids, meant, sharing=sharing))

    return Rewrite(f"Renumber the {series_name(series)} and update every citation", make, needs_index=True)


def all_series(bundle: Bundle) -> list[Series]:
    return list(dict.fromkeys(filter(None, map(family, bundle.items))))


def series_name(series: Series) -> str:
    """As in "FR requirements" and "tasks"."""
    lead = series[0].strip("-_ ")
    things = plural(noun(series[1]))
    return f"{lead} {things}" if lead.isupper() else things


def _is_counted_elsewhere(series: Series, items: Iterable[Item]) -> bool:
    """A lone "R2: holds the logs" is about a product, and decision records are numbered by the whole project."""
    ids = {item.id for item in items if item.kind in (Kind.NOTE, Kind.DECISION)}
    return series[0].startswith("ADR") or (len(ids) == 1 and bool(_LIKE_A_NAME.fullmatch(ids.pop())))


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
