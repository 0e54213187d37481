"""The refactorings that a bundle offers, and what each does to its text."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from benchmarks.plain_ids import Number, members, number_of, runs, without_digits_of
from benchmarks.refactoring_check import Feature, Renumbered
from specloom.ide.cursor import Mention
from specloom.ide.earlier import saved_and_committed
from specloom.ide.refactoring import Refactoring
from specloom.ide.rename import family, renamable_from, rename
from specloom.ide.renumber import series_renumbering
from specloom.model import Analysis, Item, Kind, Naming
from specloom.text import Edit
from specloom.workspace.workspace import Workspace


class Attempt(NamedTuple):
    what: str
    item: Item
    new_id: str  # Empty for a renumbering.
    make: partial[Refactoring]


def attempts(workspace: Workspace, home: Analysis) -> Iterator[Attempt]:
    items = [each for each in home.bundle.items if each.naming is not Naming.NONE]
    highest: Counter[object] = Counter()
    for item in (each for each in items if family(each)):
        highest[family(item)] = max(highest[family(item)], (number_of(item.id) or ((0,),))[0][-1])
    for position, item in enumerate(items):
        target = renamable_from(workspace, Mention(item.span, (item,), home))
        if target.item.span == item.span:  # A copy is renamed with its original.
            new = "XXXIX" if item.kind is Kind.PRINCIPLE else f"{item.id} anew"
            if family(item) and item.kind is not Kind.PRINCIPLE:
                new = re.sub(r"(\d+)[A-Za-z]?$", partial(_padded, highest[family(item)] + 50 + position), item.id)
            yield Attempt("rename", item, new, partial(rename, workspace, target, new))
    for series, item in {family(each): each for each in items}.items():
        if series and (offer := series_renumbering(workspace, home, series, partial(saved_and_committed, workspace))):
            yield Attempt("renumber", item, "", partial(offer.make))


def _padded(number: int, old: re.Match[str]) -> str:
    return str(number).zfill(len(old[1]))


def applied(texts: dict[str, list[str]], edits: Iterable[Edit]) -> dict[str, list[str]]:
    edited: dict[str, list[str]] = {}
    for (path, line, start, _, end), text in sorted(edits, reverse=True):
        lines = edited[path] if path in edited else edited.setdefault(path, list(texts[path]))
        lines[line] = lines[line][:start] + text + lines[line][end:]
    return edited


def renumbered(attempt: Attempt, home: Analysis, feature: Feature, edited: dict[str, list[str]]) -> Renumbered:
    """Each item's new number is read off its own line. A repeated number means the first item that has it."""
    series = family(attempt.item)
    assert series
    before: dict[Number, int] = {}
    after: dict[Number, int] = {}
    groups: dict[tuple[int, ...], tuple[int, ...]] = {}
    items = [each for each in home.bundle.items if family(each) == series]
    for index, item in enumerate(items):
        old = new = number_of(item.id) or ((), "")
        path, line, column = item.span[:3]
        above = groups.get(old[0][:-1], old[0][:-1])
        if item.naming is not Naming.NONE and path in edited and edited[path][line] != feature.texts[path][line]:
            new = members(runs(without_digits_of(series[0], edited[path][line][column:]))[0].text)[0][0]
        if item.naming is not Naming.WRITTEN:
            new = ((*above, new[0][-1]), "")
        groups[old[0]] = new[0]
        before.setdefault(old, index)
        after.setdefault(new, index)
    lines = {item.span[:2] for item in items}
    return Renumbered(series[0], series[1].value, before, after, lines, attempt.what == "rename")


def planted(edits: list[Edit], home: Analysis, chance: random.Random) -> tuple[str, list[Edit]] | None:
    """The same edits with one fault."""
    defined = {item.span[:2] for item in home.bundle.items}
    cited = [each for each in edits if each.span[:2] not in defined and each.text[-1:].isdigit()]
    if not cited:
        return None
    one, fault = chance.choice(cited), chance.choice(["dropped edit", "wrong number", "stray word"])
    spoilt = {"wrong number": one.text[:-1] + str((int(one.text[-1]) + 1) % 10), "stray word": one.text + " too"}
    others = [each for each in edits if each is not one]
    return fault, others if fault == "dropped edit" else [*others, one._replace(text=spoilt[fault])]
