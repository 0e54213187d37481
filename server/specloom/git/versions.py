"""The versions that some Markdown files have been through together. Every function raises GitError."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from specloom.git.folders import own_and_shared
from specloom.git.repository import GitError, Repository, lacking_text
from specloom.git.snapshot import decode_blob, read_blobs
from specloom.text import Source, UnreadableError, regex
from specloom.text.disk import read_source

Blobs = Mapping[str, str]  # By path. A file that is not there has none.
_WRITTEN_BLOB = regex(r"\n:\d+ 100\d+ \w+ (\w+) ")


class Version(NamedTuple):
    commit: str
    day: str
    blobs: Blobs


@lru_cache(maxsize=8)
def commits_by_file(repository: Repository, head: str, folder: str, _cut: frozenset[str]) -> Mapping[str, list[str]]:
    """The commits that wrote each Markdown file below a folder, newest first. One process serves all its bundles."""
    found = defaultdict(list)
    for commit, files in _files_changed(repository, head, "--", f":(literal){folder}"):
        for path in (each for each in files if each.lower().endswith(".md")):
            found[path].append(commit)
    return dict(found)


def files_changed_by(repository: Repository, commits: Sequence[str]) -> dict[str, list[str]]:
    """A merge has none."""
    return dict(_files_changed(repository, "--no-walk", *commits, "--")) if commits else {}


def _files_changed(repository: Repository, *arguments: str) -> Iterator[tuple[str, list[str]]]:
    listing = "--format=%x01%H", "--name-only", "-z", "--root", "--no-renames", "--no-relative"
    for entry in os.fsdecode(repository.run("log", *listing, *arguments)).split("\x01")[1:]:
        commit, *names = entry.replace("\0\n", "\0").split("\0")
        yield commit, [f"{repository.top}/{name}" for name in names if name]


def shallow_ends(repository: Repository) -> frozenset[str]:
    """The commits whose parents a shallow clone lacks."""
    try:
        return frozenset(read_source(f"{own_and_shared(repository.top)[1]}/shallow").text.split())
    except (FileNotFoundError, UnreadableError):
        return frozenset()


def versions(repository: Repository, head: str, files: Sequence[str], base: str | None = None) -> list[Version]:
    """Oldest first, along one line of descent: into a merged branch if only that changed them, else past it."""
    span = [head, f"^{base}"] if base else [head]
    listing = "--parents", "--topo-order", "--format=%x01%H %cs %P", "--raw", "--no-abbrev", "--no-renames", "--root"
    log = os.fsdecode(repository.run("log", *listing, *span, "--", *(f":(literal){each}" for each in files)))
    known, written = {}, {}
    for entry in log.split("\x01")[1:]:
        commit, day, *parents = entry.partition("\n")[0].split()
        known[commit], written[commit] = (day, parents), _WRITTEN_BLOB.findall(entry)
    line, commit = [], next(iter(known), "")
    while commit in known:
        day, parents = known[commit]
        line.append((commit, day))
        commit = parents[0] if parents else ""
    line += [(base, "")] if base else []
    blobs = blobs_at(repository, [commit for commit, _ in line], files)
    # A blob that git lacks gets the same answer as a file that was not there.
    if any(each not in found.values() for commit, found in blobs.items() for each in written.get(commit, ())):
        raise lacking_text()
    return [Version(commit, day, blobs[commit]) for commit, day in reversed(line)]


def blobs_at(repository: Repository, commits: Iterable[str], files: Sequence[str]) -> dict[str, Blobs]:
    if any("\n" in each for each in files):
        raise GitError("git cannot be asked about a file with a line break in its name")
    found: dict[str, dict[str, str]] = {commit: {} for commit in commits}
    wanted = [(commit, path) for commit in found for path in files]
    names = "".join(f"{commit}:{path.removeprefix(repository.top + '/')}\n" for commit, path in wanted)
    answers = repository.run("cat-file", "--batch-check=%(objecttype) %(objectname)", stdin=os.fsencode(names))
    for (commit, path), answer in zip(wanted, answers.split(b"\n"), strict=False):
        if answer.startswith(b"blob "):
            found[commit][path] = answer[5:].decode()
    return dict(found)


class Texts:
    """The files of one version."""

    def __init__(self, blobs: Blobs, contents: Mapping[str, bytes]) -> None:
        self._blobs = blobs
        self._contents = contents

    @classmethod
    def of_each(cls, repository: Repository, wanted: Sequence[Version]) -> "list[Texts]":
        contents = dict(read_blobs(repository, sorted({blob for each in wanted for blob in each.blobs.values()})))
        return [cls(each.blobs, contents) for each in wanted]

    def has(self, path: str) -> bool:
        return path in self._blobs

    def source(self, path: str) -> Source | None:
        """Raises UnreadableError."""
        return decode_blob(path, self._contents[self._blobs[path]]) if self.has(path) else None


def written_in(repository: Repository, head: str, path: str) -> dict[str, str]:
    """The commit that wrote each line of a file as a commit has it, by the line's text without its margins."""
    name, found, commit = path.removeprefix(repository.top + "/"), {}, ""
    if not blobs_at(repository, [head], [path])[head]:
        return {}
    for row in repository.run("blame", "--porcelain", "-w", "--ignore-revs-file=", head, "--", name).split(b"\n"):
        if row.startswith(b"\t"):
            found[row.decode(errors="replace").strip()], commit = commit, ""
        elif not commit:
            commit = row.partition(b" ")[0].decode()
    return found
