"""Resolves the file paths that tasks name."""

from specloom.dialects.paths_in_text import resolve_path, written_paths
from specloom.enrich.base import Enricher
from specloom.model.bundle import Bundle
from specloom.model.items import Item, Kind
from specloom.model.project import Project
from specloom.text import paths


def add_path_mentions(bundle: Bundle, project: Project) -> None:
    if bundle.path_mentions or bundle.is_archived:  # The reader knew better, or the paths have aged.
        return
    for document in bundle.documents:
        tasks = [task for task in bundle.of_kind(Kind.TASK) if task.span.path == document.path]
        by_line = document.outline.derive(written_paths) if tasks else {}
        if not by_line:
            continue
        # Nested tasks come later, so the innermost one wins.
        owners: dict[int, Item] = {n: task for task in tasks for n in range(task.extent.line, task.extent.end_line + 1)}
        bases = list(dict.fromkeys([bundle.root, paths.parent(document.path), project.boundary]))
        for line, found in by_line.items():
            for written in found if line in owners else ():
                if mention := resolve_path(written, owners[line], bases, project):
                    bundle.path_mentions.append(mention)


ENRICHER = Enricher("missing-path", 30, add_path_mentions)
