"""What reading git's history costs a check and a keystroke, as ratios of processor time in one run.

    python -m benchmarks.history_cost REPOSITORY...

Without it, a bundle is held against HEAD alone, as it is for the editor's first diagnostics. Git's own time counts.
"""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from time import process_time

import click

from specloom.model import Kind, Location
from specloom.text import Source
from specloom.workspace.workspace import Workspace

_KEYS = 15


def _seconds(work: Callable[[], object]) -> float:
    def now() -> float:
        return process_time() + os.times().children_user + os.times().children_system

    start = now()
    work()
    return now() - start


def _workspace(root: Path, *, has_history: bool) -> Workspace:
    workspace = Workspace([str(root)])
    workspace.disk.store.errands.are_put_off = not has_history
    workspace.discover()
    return workspace


def _keystroke_ratio(pair: list[Workspace], location: Location) -> float | None:
    """Of typing in a task. Each gets other letters, or the second would find the first one's work cached."""
    tasks = pair[0].analysis(location).bundle.of_kind(Kind.TASK)
    if not tasks or not (source := pair[0].read(tasks[0].span.path)):
        return None
    times: list[list[float]] = [[], []]
    for count in range(1, _KEYS):
        for workspace, own, letter in zip(pair, times, "xy", strict=True):
            lines = list(source.lines)
            lines[tasks[len(tasks) // 2].span.line] += " " + letter * count
            workspace.set_buffer(Source(source.path, "\n".join(lines)))
            own.append(_seconds(partial(workspace.analysis, location)))
    for workspace in pair:
        workspace.close_buffer(source.path)
    return median(times[1]) / median(times[0])


@click.command(help=__doc__)
@click.argument("roots", nargs=-1, required=True, type=click.Path(exists=True, resolve_path=True, path_type=Path))
def main(roots: tuple[Path, ...]) -> None:
    checks, keys, bundles = [], [], 0
    for root in roots:
        _workspace(root, has_history=False).settle()  # So that neither pays for imports.
        pair = [_workspace(root, has_history=each) for each in (False, True)]
        without, with_it = (_seconds(each.settle) for each in pair)
        checks.append(with_it / without)
        done = pair[1].disk.store.errands.done
        changed = {path for (path, name), (_, result) in done.items() if name == "chronicle" and result.ledger}
        bundles += len(locations := pair[1].locations())
        keys += filter(None, (_keystroke_ratio(pair, each) for each in locations if each.path in changed))
    print(f"Checking a repository: median {median(checks):.2f}, at most {max(checks):.2f}, of {len(checks)}")
    print(f"{len(keys)} of {bundles} bundles have tasks and a past that a keystroke is held against")
    if len(keys) > 1:
        print(f"A keystroke: median {median(keys):.2f}, 90% {quantiles(keys, n=10)[-1]:.2f}, at most {max(keys):.2f}")


if __name__ == "__main__":
    main()
