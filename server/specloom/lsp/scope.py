"""What is published while `diagnostics.scope` is `open`."""

from typing import NamedTuple, Self

from specloom.model import Location
from specloom.workspace.workspace import Workspace


class OpenScope(NamedTuple):
    """Every finding in an open file, and every finding of the bundle that such a file is part of.

    A bundle that only reads an open file is not in scope, or a constitution or a source file would bring them all.
    """

    files: frozenset[str]
    bundles: frozenset[Location]

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        store = workspace.disk.store
        files = frozenset([*store.buffers, *store.links.leading_to(store.buffers)])
        return cls(files, frozenset(filter(None, map(workspace.location_of, files))))
