"""The files of one commit, by default its Markdown, read with few git processes however many bundles ask."""

import os
import string
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from weakref import WeakKeyDictionary

from specloom.git.repository import GitError, Repository, lacking_text
from specloom.text import MAX_FILE_BYTES, Source, UnreadableError, decode
from specloom.text.disk import TOO_LARGE

_READ_AHEAD = 200  # Files. Bundles are checked in about the order of their paths.
_KEPT_BYTES = 8_000_000
_OF_IDS = (string.digits + string.ascii_uppercase + string.whitespace + ",.-~/*`").encode()
_REGULAR_FILE = b"100"


def read_blobs(repository: Repository, blobs: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """One that is too large is cut a byte past the limit. Raises GitError."""
    output = repository.run("cat-file", "--batch", stdin="".join(f"{blob}\n" for blob in blobs).encode())
    position = 0
    for blob in blobs:
        end = output.index(b"\n", position)
        size = output[position:end].split()[-1]
        if not size.isdigit():
            raise lacking_text()
        yield blob, output[end + 1 : end + 1 + min(int(size), MAX_FILE_BYTES + 1)]
        position = end + int(size) + 2


def decode_blob(path: str, data: bytes) -> Source:
    """Raises UnreadableError, also for one that was cut."""
    if len(data) > MAX_FILE_BYTES:
        raise UnreadableError(TOO_LARGE)
    return decode(path, data)


def content_at(repository: Repository, commit: str, path: str) -> bytes | None:
    """Of one file of any kind; None where the commit has no such regular file. Raises GitError."""
    name = path.removeprefix(f"{repository.top}/")
    entry = repository.run("ls-tree", "-z", commit, "--", f":(literal){name}").split()
    if not entry or not entry[0].startswith(_REGULAR_FILE):
        return None
    return next(read_blobs(repository, [entry[2].decode()]))[1]


def has_stored(repository: Repository, commit: str, source: Source) -> bool:
    """Whether this very text was ever staged, stashed or fetched. Raises GitError."""
    asked = "".join(f"{_id(commit, 'blob', each)}\n" for each in _forms(source))
    return b" blob " in repository.run("cat-file", "--batch-check", stdin=asked.encode())


def _forms(source: Source) -> list[bytes]:
    """Git may have changed the line ends on the way out."""
    written = source.to_bytes()
    return [written, written.replace(b"\r\n", b"\n")]


def _id(like: str, kind: str, data: bytes) -> str:
    """By the algorithm that gave another ID."""
    import hashlib

    header = f"{kind} {len(data)}\0".encode()
    return hashlib.new("sha1" if len(like) == 40 else "sha256", header + data, usedforsecurity=False).hexdigest()


class Snapshot:
    def __init__(self, repository: Repository, commit: str, pattern: str = "*.md") -> None:
        self.commit = commit
        self._pattern = pattern
        self.repository = repository
        self._contents: OrderedDict[str, bytes] = OrderedDict()
        self._size = 0
        self._compared: WeakKeyDictionary[Source, bool] = WeakKeyDictionary()
        self._failures: dict[str, str] = {}  # By what was asked for, so that no keystroke asks again.
        self._blobs: dict[str, str] | None = None

    @property
    def paths(self) -> Iterable[str]:
        return self._listing().keys()

    def has(self, path: str) -> bool:
        return path in self._listing()

    def blobs_of(self, paths: Iterable[str]) -> dict[str, str]:
        return {path: self._listing()[path] for path in paths if self.has(path)}

    def equals(self, source: Source) -> bool:
        """Whether the commit holds this very text. If so it is kept, so the first keystroke needs no process."""
        if (blob := self._listing().get(source.path)) is None:
            return False
        if source not in self._compared:
            forms, held = _forms(source), self._contents.get(blob)
            same = (
                each for each in forms if (_id(self.commit, "blob", each) == blob if held is None else each == held)
            )
            data = next(same, None)
            self._compared[source] = data is not None
            if data is not None:
                self._keep(blob, data)
        return self._compared[source]

    def differs_only_as_ids_do(self, source: Source) -> bool:
        """In digits, capitals and what joins them, and in more than blanks. Quick to rule out. Raises GitError."""
        if not self.has(source.path):
            return False
        old, new = self._content(source.path), source.to_bytes()
        return old.translate(None, _OF_IDS) == new.translate(None, _OF_IDS) and old.split() != new.split()

    def source(self, path: str) -> Source | None:
        """None when the commit has no such file. Raises UnreadableError and GitError."""
        return decode_blob(path, self._content(path)) if self.has(path) else None

    def _content(self, path: str) -> bytes:
        if (blob := self._listing()[path]) not in self._contents:
            with self._trying(blob):
                self._fetch(blob)
        self._contents.move_to_end(blob)
        return self._contents[blob]

    def _listing(self) -> dict[str, str]:
        if self._blobs is None:
            # Unlike ls-tree, a comparison with the empty tree can select by pattern.
            trees = _id(self.commit, "tree", b""), self.commit
            with self._trying(self.commit):
                parts = self.repository.run("diff-tree", "-r", "-z", *trees, "--", f":(icase){self._pattern}").split(
                    b"\0"
                )
            self._blobs = {
                f"{self.repository.top}/{os.fsdecode(name)}": change.split()[3].decode()
                for change, name in zip(parts[:-1:2], parts[1::2], strict=True)
                if change.split()[1].startswith(_REGULAR_FILE)
            }
        return self._blobs

    def _fetch(self, wanted: str) -> None:
        blobs = list(self._listing().values())
        start = blobs.index(wanted)
        ahead = [blob for blob in blobs[start + 1 : start + _READ_AHEAD] if blob not in self._contents]
        try:
            self._read([*reversed(ahead), wanted])
        except GitError:  # One of the others may be huge, or missing from a partial clone.
            self._read([wanted])

    def _read(self, blobs: list[str]) -> None:
        for blob, data in read_blobs(self.repository, blobs):
            self._keep(blob, data)

    @contextmanager
    def _trying(self, wanted: str) -> Iterator[None]:
        if wanted in self._failures:
            raise GitError(self._failures[wanted])
        try:
            yield
        except GitError as error:
            self._failures[wanted] = str(error)
            raise

    def _keep(self, blob: str, data: bytes) -> None:
        self._size += len(data) - len(self._contents.pop(blob, b""))
        self._contents[blob] = data
        while self._size > _KEPT_BYTES:
            self._size -= len(self._contents.popitem(last=False)[1])
