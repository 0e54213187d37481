"""What `rename`, `renumber` and `show` share."""

from collections import defaultdict
from collections.abc import Sequence

import click

from specloom.cli.output import emit, emit_diff, json_text
from specloom.ide.refactoring import Doubt, Refactoring, place_label
from specloom.model import UserError
from specloom.text import Edit, Source, Span, count, paths, printable
from specloom.workspace.targets import Selection, current_folder, options_from_environment, select
from specloom.workspace.workspace import Workspace
from specloom.workspace.writing import save_changes

diff_option = click.option("--diff", is_flag=True, help="Print what would change, and write nothing.")


def select_in_project(targets: Sequence[str]) -> Selection:
    """The bundles named, in a workspace that knows all the others too, since any may cite them."""
    selection = select(targets, options_from_environment())
    for problem in (finding for result in selection.empty for finding in result.findings):
        raise UserError(f"{problem.message}. {problem.suggestion}")
    workspace = selection.workspace
    workspace.set_roots([*workspace.disk.roots, *(workspace.view(each.path).root for each in selection.locations)])
    workspace.settle()
    return selection


class Changes:
    """Refactorings that are made one after another in memory, and saved together."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._files: dict[str, tuple[Source, Source]] = {}
        self._made: list[str] = []
        self._edits: list[dict[str, object]] = []
        self._left: list[Doubt] = []

    def add(self, description: str, refactoring: Refactoring) -> None:
        by_path: dict[str, list[Edit]] = defaultdict(list)
        for edit in refactoring.edits:
            by_path[edit.span.path].append(edit)
        for path, edits in by_path.items():
            if not (before := self._workspace.read(path)):
                raise UserError(f"Nothing was changed: {path} can no longer be read.")
            self._edits += [place_json(span) | {"old": before.slice(span), "new": text} for span, text in edits]
            self._files[path] = self._files.get(path, (before,))[0], before.edited(edits)
            self._workspace.set_buffer(self._files[path][1])
        self._workspace.settle()
        self._made += [description] if by_path else []
        self._left += refactoring.doubts

    def finish(self, output_format: str, *, diff: bool) -> None:
        changes, base = [self._files[path] for path in sorted(self._files)], current_folder()
        if not diff:
            for path in self._files:
                self._workspace.close_buffer(path)
            save_changes(self._workspace, changes)
        if output_format == "json":
            files = [paths.relative(before.path, base) for before, _ in changes]
            written, left = bool(changes) and not diff, list(map(_doubt, self._left))
            emit(
                json_text({"made": self._made, "written": written, "files": files, "edits": self._edits, "left": left})
            )
            return
        if diff and changes:
            emit_diff(changes)
        size = f"{count(len(self._edits), 'edit')} in {count(len(changes), 'file')}" + ", not written" * diff
        lines = [*self._made, size] if changes else ["Nothing to change"]
        if self._left:
            lines.append(f"Look at {count(len(self._left), 'doubtful place')}:")
        lines += [f"  {place_label(each.span, base)}: {each.written} {each.reason}" for each in self._left]
        click.echo("\n".join(map(printable, lines)), err=diff)  # A diff must be all that is on stdout.


def place_json(span: Span) -> dict[str, object]:
    return {"file": paths.relative(span.path, current_folder()), "line": span.line + 1, "column": span.column + 1}


def _doubt(doubt: Doubt) -> dict[str, object]:
    edits = [place_json(span) | {"new": text} for span, text in doubt.edits]
    return place_json(doubt.span) | {"text": doubt.written, "reason": doubt.reason, "edits": edits}
