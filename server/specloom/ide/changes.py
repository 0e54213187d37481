"""Rename and renumber for front ends that have no cursor, and write the files themselves."""

from collections import defaultdict
from functools import partial

from specloom.ide.earlier import saved_and_committed
from specloom.ide.lookup import item_called
from specloom.ide.refactoring import Doubt, Move, Refactoring
from specloom.ide.rename import renamable_from, rename
from specloom.ide.renumber import Series, all_series, series_name, series_renumbering
from specloom.model import UserError
from specloom.text import Edit, Source, count, listing, paths, place_label
from specloom.workspace.targets import Selection, current_folder
from specloom.workspace.workspace import Workspace
from specloom.workspace.writing import save_changes


class Changes:
    """Refactorings that are made one after another in memory, and saved together."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._files: dict[str, tuple[Source, Source]] = {}
        self.made: list[str] = []
        self.edits: list[tuple[Edit, str]] = []  # Each with the text that it replaces.
        self.left: list[Doubt] = []
        self.moves: list[Move] = []

    @property
    def files(self) -> list[tuple[Source, Source]]:
        """Each before and after. One that moves has its new path after."""
        moved = dict(self.moves)
        pairs = (self._files[path] for path in sorted(self._files))
        return [(old, Source(moved.get(old.path, old.path), new.text, new.encoding, new.bom)) for old, new in pairs]

    def add(self, description: str, refactoring: Refactoring) -> None:
        by_path: dict[str, list[Edit]] = defaultdict(list)
        for edit in refactoring.edits:
            by_path[edit.span.path].append(edit)
        for path, edits in by_path.items():
            if not (before := self._workspace.read(path)):
                raise UserError(f"Nothing was changed: {path} can no longer be read.")
            self.edits += [(edit, before.slice(edit.span)) for edit in edits]
            self._files[path] = self._files.get(path, (before,))[0], before.edited(edits)
            self._workspace.set_buffer(self._files[path][1])
        self._workspace.settle()
        for old, _ in refactoring.moves:
            if old not in self._files and (source := self._workspace.read(old)):
                self._files[old] = source, source
        self.moves += refactoring.moves
        self.made += [description] if by_path or refactoring.moves else []
        self.left += refactoring.doubts

    def save(self) -> None:
        for path in self._files:
            self._workspace.close_buffer(path)
        save_changes(self._workspace, self.files)

    def summary(self, base: str, *, is_saved: bool) -> list[str]:
        size = f"{count(len(self.edits), 'edit')} in {count(len(self._files), 'file')}"
        lines = [*self.made, size if is_saved else f"{size}, not written"] if self._files else ["Nothing to change"]
        lines += [f"{paths.relative(old, base)} becomes {paths.name(new)}" for old, new in self.moves]
        if self.left:
            lines.append(f"Look at {count(len(self.left), 'doubtful place')}:")
        return lines + [f"  {place_label(each.span, base)}: {each.written} {each.reason}" for each in self.left]


def renamed(selection: Selection, old: str, new: str) -> Changes:
    workspace = selection.workspace
    found = renamable_from(workspace, item_called(selection, old))
    changes = Changes(workspace)
    changes.add(f"{found.item.label} becomes {new}", rename(workspace, found, new))
    return changes


def renumbered(selection: Selection, wanted: str | None) -> Changes:
    """Every series, or those that `wanted` names by prefix or kind."""
    workspace = selection.workspace
    bundles = {each: workspace.analysis(each).bundle for each in selection.locations}
    known = [
        (each, series) for each, bundle in bundles.items() if not bundle.is_archived for series in all_series(bundle)
    ]
    chosen = [(location, series) for location, series in known if wanted is None or wanted.casefold() in _names(series)]
    if wanted is not None and not chosen:
        there = listing(sorted({series_name(series) for _, series in known})) or "none"
        raise UserError(f"There is no series {wanted}. The bundles have {there}.")
    changes, history = Changes(workspace), partial(saved_and_committed, workspace)
    for location, series in chosen:
        if offer := series_renumbering(workspace, workspace.analysis(location), series, history):
            what = f"the {series_name(series)} of {paths.relative(location.path, current_folder())}"
            try:
                changes.add(f"Renumber {what}", offer.make())
            except UserError as error:
                raise UserError(
                    f"Could not renumber {what}. {error} Choose the others with PATH or --series."
                ) from error
    return changes


def _names(series: Series) -> set[str]:
    name = series_name(series).casefold()
    return {name, *name.split(), series[0].strip("-_ #").casefold(), series[1].value} - {""}
