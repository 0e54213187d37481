"""What someone has looked at and found to hold: the files under `.specloom/accepted/`.

A file holds one wording and the items that were checked against it. It is named by its content and has no date, so two
branches never write different text to one file. It keeps words and no fingerprints, so a later reader cannot void it.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from specloom.history.editions import Edition, Holder
from specloom.matching.wording import without_ids
from specloom.model import Project
from specloom.model.saved import saved_place
from specloom.text import Source, UnreadableError, paths

VERSION = 1


class Record(NamedTuple):
    id: str
    wording: str
    checked: tuple[str, ...]  # The text of each item, line or comment that was held against it.

    def source(self, folder: str) -> Source:
        fields = {"version": VERSION, "id": self.id, "wording": self.wording, "checked": sorted(set(self.checked))}
        text = json.dumps(fields, indent=2, ensure_ascii=False).encode(errors="backslashreplace").decode() + "\n"
        name = "-".join(re.findall(r"[A-Za-z0-9.]+", self.id))[:40].strip(".-") or "item"
        return Source(f"{folder}/{name}-{sha256(text.encode()).hexdigest()[:10]}.json", text)


class Reviews(NamedTuple):
    records: tuple[tuple[str, Record], ...] = ()  # Each with its file.
    faults: tuple[str, ...] = ()  # For each file that could not be read, a sentence that says why.

    def matches(self, edition: Edition) -> Iterator[tuple[Holder, int]]:
        """The holders and targets that read as they did when they were accepted."""
        if not self.records:
            return
        holders: dict[str, list[Holder]] = defaultdict(list)
        for holder in (*range(len(edition.entries)), *(each for each in edition.cites if isinstance(each, str))):
            holders[holder_key(edition.text_of(holder))].append(holder)
        checked = _checked_by_wording(self.records)
        for position, entry in enumerate(edition.entries):
            for key in checked.get(wording_key(entry.former.text), ()):
                yield from ((holder, position) for holder in holders.get(key, ()))

    def has(self, wording: str, holder: str) -> bool:
        return holder_key(holder) in _checked_by_wording(self.records).get(wording_key(wording), ())


@lru_cache(maxsize=16)
def _checked_by_wording(records: tuple[tuple[str, Record], ...]) -> dict[str, set[str]]:
    checked: dict[str, set[str]] = defaultdict(set)
    for _, record in records:
        checked[wording_key(record.wording)].update(map(holder_key, record.checked))
    return checked


@lru_cache(maxsize=4096)
def wording_key(text: str) -> str:
    """Equal after a reflow, a change of markup or a renumbering."""
    return "".join(re.findall(r"[^\W_]+|(?<=\d)\.(?=\d)|[<>=≤≥%]", without_ids(text))).casefold()


@lru_cache(maxsize=4096)
def holder_key(text: str) -> str:
    """Without any number. An item whose own numbers change is newer than the wording, and needs no record."""
    return "".join(re.findall(r"[^\W\d_]+", without_ids(text))).casefold()


def folder_of(bundle: str, project: Project) -> str:
    return saved_place("accepted", bundle, project)


def read_reviews(bundle: str, project: Project) -> Reviews:
    folder = folder_of(bundle, project)
    if not project.is_dir(paths.parent(folder)):
        return Reviews()
    records, faults = [], []
    for path in (f"{folder}/{name}" for name in project.children(folder) if name.endswith(".json")):
        found = project.derived(path, _record) or UnreadableError("is not UTF-8 text of at most 1 MB")
        if isinstance(found, Record):
            records.append((path, found))
        else:
            faults.append(f"{paths.relative(path, project.root)} {found.cause}")
    return Reviews(tuple(records), tuple(faults))


def _record(source: Source) -> Record | UnreadableError:
    try:
        data = json.loads(source.text)
        if data["version"] != VERSION:
            return UnreadableError(f"has version {data['version']!r}, which this specloom does not know")
        if isinstance(data["checked"], list) and _are_texts([data["id"], data["wording"], *data["checked"]]):
            return Record(data["id"], data["wording"], tuple(data["checked"]))
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    return UnreadableError("is not a record that specloom accept wrote")


def _are_texts(values: Iterable[object]) -> bool:
    return all(isinstance(each, str) for each in values)


def superseded(
    reviews: Reviews, new: Record, earlier: Iterable[str], standing: Iterable[str]
) -> Iterator[tuple[str, Record]]:
    """The records of an item's earlier wordings, each without what the new record checks."""
    keys = set(map(holder_key, new.checked))
    own, kept = set(map(wording_key, earlier)), set(map(wording_key, standing))
    for path, old in reviews.records:
        rest = tuple(each for each in old.checked if holder_key(each) not in keys)
        key = wording_key(old.wording)
        if key not in kept and (key in own or old.id == new.id) and rest != old.checked:
            yield path, old._replace(checked=rest)
