"""Whether anything touched the files that an implemented micro spec says it modifies."""

import os
from collections.abc import Iterator, Sequence

from specloom.formats.audit.facts import Action, Audit, MicroSpec, Operation, Touch
from specloom.git.branch import changed_files
from specloom.git.repository import GitError, Repository, repository_at
from specloom.git.versions import shallow_ends
from specloom.model import Project


def read_touches(audit: Audit, project: Project) -> dict[Operation, Touch]:
    """It starts several processes for each micro spec, so it is only for the gate."""
    rows = {spec: [each for each in spec.by_action[Action.MODIFY] if each.exists] for spec in audit.built_specs}
    every = [operation for operations in rows.values() for operation in operations]
    if not every:
        return {}
    try:
        if not (repository := repository_at(project.boundary, audit.folder)):
            raise GitError("the project is not in a git repository")
        if not (head := repository.commit("HEAD")):
            raise GitError("the git repository has no commit yet")
        past = _Past(repository, head, audit.branch.base or head)
        return {each: touch for spec in rows if rows[spec] for each, touch in past.touches(spec, rows[spec])}
    except GitError as error:
        return dict.fromkeys(every, Touch(None, str(error)))


class _Past:
    def __init__(self, repository: Repository, head: str, base: str) -> None:
        self._repository = repository
        self._head = head
        self._base = base
        self._uncommitted = set(changed_files(repository, head))
        self._committed = set(self._paths(repository.run("ls-tree", "-r", "--name-only", "-z", head)))

    def touches(self, spec: MicroSpec, operations: Sequence[Operation]) -> Iterator[tuple[Operation, Touch]]:
        """The work may be anywhere after the micro spec was added, or on this branch before that."""
        born = self._birth(spec.path)
        earlier = [f"{born}^@"] * bool(born) + [self._base] * (self._base != self._head)
        modified = [path for before in earlier for path in self._changed_after(before, "MT")]
        added = [path for before in earlier for path in self._changed_after(before, "A")]
        for operation in operations:
            yield operation, self._touch(operation, spec, born, modified, added)

    def _touch(
        self, operation: Operation, spec: MicroSpec, born: str, modified: Sequence[str], added: Sequence[str]
    ) -> Touch:
        if any(map(operation.covers, self._uncommitted & self._committed)):
            return Touch(True, "it has uncommitted changes")
        if any(map(operation.covers, modified)):
            return Touch(True, f"a commit changed it on this branch, or since {spec.id} was added")
        if born in shallow_ends(self._repository):
            return Touch(None, "the git clone is shallow")
        if any(map(operation.covers, [*added, *self._uncommitted])):
            # A folder is modified by a new file, if it had others before.
            had_files = any(map(operation.covers, self._committed.difference(added)))
            return Touch(True, "a file was added to it") if had_files else Touch(None, "git has only its first version")
        if self._committed.isdisjoint(operation.files):
            return Touch(None, "this git repository does not track it")
        if not born and self._base == self._head:
            return Touch(None, f"{spec.id} is not committed, so git cannot tell when the work began")
        since = f"since {spec.id} was added in {born[:8]}" if born else "on this branch"
        return Touch(False, f"nothing has touched it {since}")

    def _birth(self, path: str) -> str:
        """The commit that added a file, under this name or an earlier one. A copy of another is new."""
        if path not in self._committed:
            return ""
        listing = "--format=%H", "--follow", "--root", "--diff-filter=AC"
        found = self._repository.run("log", *listing, "-s", self._head, "--", f":(literal){path}").split()
        return found[0].decode() if found else ""

    def _changed_after(self, before: str, statuses: str) -> list[str]:
        listing = "--format=", "--name-only", "-z", "--root", "--no-renames", "--no-relative"
        found = self._repository.run("log", *listing, f"--diff-filter={statuses}", self._head, "--not", before, "--")
        return self._paths(found)

    def _paths(self, output: bytes) -> list[str]:
        return [f"{self._repository.top}/{os.fsdecode(name)}" for name in output.split(b"\0") if name]
