"""The disk as the engine sees it: cached, with unsaved buffers on top."""

import os
import stat
import sys
from collections import OrderedDict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from contextlib import suppress
from enum import Enum
from hashlib import sha256
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from specloom.markdown import Outline
from specloom.text import MAX_FILE_BYTES, LimitError, Source, UnreadableError, paths
from specloom.text.disk import TOO_LARGE, read_source
from specloom.workspace.errands import Errands
from specloom.workspace.followers import Followers
from specloom.workspace.symlinks import Symlinks

T = TypeVar("T")
_RECENT_SOURCES = 256
_RECENT_OUTLINES = 32


class Entry(Enum):
    FILE = "file"
    FOLDER = "folder"
    FOLDER_LINK = "folder link"  # Never walked, so loops are harmless.


class FileStore:
    def __init__(self) -> None:
        self.buffers: dict[str, Source] = {}
        self.errands = Errands()
        self.followers = Followers()
        self.links = Symlinks()
        self._listings: dict[str, dict[str, Entry]] = {}
        self._sources: OrderedDict[str, Source | None] = OrderedDict()
        # An outline lives as long as a loaded bundle uses it, or it is recent.
        self._outlines: WeakValueDictionary[str, Outline] = WeakValueDictionary()
        self._outdated: WeakValueDictionary[str, Outline] = WeakValueDictionary()
        self._recent_outlines: deque[Outline] = deque(maxlen=_RECENT_OUTLINES)
        self._derived: dict[str, dict[Hashable, Any]] = {}
        self._fingerprints: dict[str, bytes] = {}
        self._remembered: dict[str, dict[Hashable, Any]] = {}

    def listing(self, folder: str) -> Mapping[str, Entry]:
        if folder not in self._listings:
            self._listings[folder] = self._scan(folder)
        return self._listings[folder]

    @property
    def folders_listed(self) -> Collection[str]:
        """Every folder that some answer came from, inside the roots or not: what a watcher must cover. Only grows."""
        return self._listings.keys()

    def entry(self, path: str) -> Entry | None:
        """Case-sensitive on every system, so that results do not depend on the machine."""
        return self.listing(paths.parent(path)).get(paths.name(path))

    def is_link(self, path: str) -> bool:
        self.listing(paths.parent(path))
        return path in self.links.seen

    def holder(self, path: str) -> str:
        """The file whose text this one has: itself, but for a link that is closed while its target is open."""
        target = self.links.target(path)
        return target if target in self.buffers and path not in self.buffers else path

    def source(self, path: str) -> Source | None:
        if buffer := self.buffers.get(self.holder(path)):
            if len(buffer.text) > MAX_FILE_BYTES:
                raise LimitError(TOO_LARGE)
            return buffer if buffer.path == path else Source(path, buffer.text, buffer.encoding, buffer.bom)
        if outline := self._outlines.get(path):
            return outline.source
        if path not in self._sources:
            self._sources[path] = self._read(path)
            if len(self._sources) > _RECENT_SOURCES:
                self._sources.popitem(last=False)
        return self._sources[path]

    def fingerprint(self, path: str) -> bytes:
        """Of the file on disk, as all that was made of it has seen it."""
        if path not in self._fingerprints:
            with suppress(UnreadableError):
                self._read(path)
        return self._fingerprints[path]

    def outline(self, path: str) -> Outline | None:
        outline = self._outlines.get(path)
        if outline is None and (source := self.source(path)):
            outline = self._outlines[path] = Outline(source, self._outdated.pop(path, None))
            if self.holder(path) not in self.buffers:  # Or each keystroke would keep one more version alive.
                self._recent_outlines.append(outline)
        return outline

    def derived(self, path: str, compute: Callable[[Source], T]) -> T | None:
        known = self._derived.setdefault(path, {})
        if compute not in known:
            try:
                source = self.source(path)
            except UnreadableError:
                source = None
            known[compute] = compute(source) if source else None
        return cast("T | None", known[compute])

    def remembered(self, topic: str, key: Hashable, compute: Callable[[], T], keep: int) -> T:
        known = self._remembered.setdefault(topic, {})
        known[key] = value = known.pop(key) if key in known else compute()
        if len(known) > keep:
            del known[next(iter(known))]
        return cast(T, value)

    def derived_so_far(self, path: str) -> Mapping[Any, Any]:
        """By the function that made each. Forgetting the text leaves this mapping as it is."""
        return self._derived.get(path, {})

    def forget_text(self, path: str) -> None:
        self._sources.pop(path, None)
        if outdated := self._outlines.pop(path, None):
            self._outdated[path] = outdated
        self._derived.pop(path, None)
        self._fingerprints.pop(path, None)

    def rescan(self, changed: Iterable[str]) -> set[str]:
        """Looks again at the folders around changed paths. Returns each known path that came, went or changed kind."""
        changed = set(changed)
        folders = {folder for path in changed for folder in (path, *paths.ancestors(path)) if folder in self._listings}
        moved = self._relist(folders)
        # A folder that was renamed or replaced is often reported without its contents.
        if tops := tuple(path + "/" for path in moved | changed if path in self._listings or os.path.isdir(path)):
            below = {folder for folder in self._listings if (folder + "/").startswith(tops)}
            moved |= self._relist(below - folders)
        return moved

    def files_listed_under(self, folder: str) -> list[str]:
        if folder not in self._listings:
            return []
        below = [each for each in self._listings if paths.is_within(each, folder)]
        return [f"{each}/{name}" for each in below for name, kind in self._listings[each].items() if kind is Entry.FILE]

    def _read(self, path: str) -> Source | None:
        seen = b""
        try:
            source = read_source(path)
            seen = b"text " + source.to_bytes()
            return source
        except FileNotFoundError:
            return None
        except UnreadableError as error:
            seen = error.cause.encode()
            raise
        finally:
            fingerprint = sha256(seen).digest()
            if self._fingerprints.setdefault(path, fingerprint) != fingerprint:
                self._fingerprints[path] = os.urandom(len(fingerprint))  # It changed between two readings.

    def _relist(self, folders: Iterable[str]) -> set[str]:
        moved = set()
        for folder in folders:
            before, self._listings[folder] = self._listings[folder], self._scan(folder)
            moved |= {paths.join(folder, name) for name, _ in before.items() ^ self._listings[folder].items()}
        return moved

    def _scan(self, folder: str) -> dict[str, Entry]:
        try:
            with os.scandir(folder) as found:
                entries = {paths.composed(each.name): self._classify(folder, each) for each in found}
        except (OSError, ValueError):
            entries = {}
        prefix = folder.rstrip("/") + "/"
        for path in self.buffers:
            if path.startswith(prefix):
                name, deeper, _ = path[len(prefix) :].partition("/")
                entries.setdefault(name, Entry.FOLDER if deeper else Entry.FILE)
        return dict(sorted(entries.items()))

    def _classify(self, folder: str, entry: os.DirEntry[str]) -> Entry:
        if not (entry.is_symlink() or _is_junction(entry)):
            return Entry.FOLDER if entry.is_dir() else Entry.FILE
        self.links.seen.add(paths.join(folder, paths.composed(entry.name)))
        return Entry.FOLDER_LINK if os.path.isdir(entry.path) else Entry.FILE


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Windows' other link to a folder. `DirEntry.is_junction` needs Python 3.12."""
    if sys.platform != "win32":
        return False
    return entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
