"""Checks many bundles on all cores, with a progress bar on a terminal."""

import gc
import os
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence

from specloom.model.config import Options
from specloom.workspace.analysis import Result
from specloom.workspace.view import Location
from specloom.workspace.workspace import Workspace

# Below this, starting the workers costs more than they save.
_BUNDLES_FOR_WORKERS = 24
_CHUNK = 2
_worker_workspace: Workspace | None = None


def check_all(workspace: Workspace, locations: Sequence[Location]) -> list[Result]:
    results = _results(workspace, locations)
    if sys.stderr.isatty() and len(locations) >= _BUNDLES_FOR_WORKERS:
        return list(_with_progress(results, len(locations)))
    return list(results)


def _results(workspace: Workspace, locations: Sequence[Location]) -> Iterator[Result]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, len(locations) * 2 // _BUNDLES_FOR_WORKERS, 60)
    if workers < 2:
        return (workspace.analysis(location).result(with_symbols=False) for location in locations)
    from concurrent.futures import ProcessPoolExecutor

    gc.freeze()  # A forked worker's collections would otherwise copy every page of this process.
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(workspace.disk.roots, workspace.options))
    # Submitting starts the workers now, before the progress bar starts a thread.
    pending = pool.map(_check, locations, chunksize=_CHUNK)

    def collect() -> Iterator[Result]:
        try:
            yield from pending
        finally:
            pool.shutdown(cancel_futures=True)

    return collect()


def _start_worker(roots: Sequence[str], options: Options) -> None:
    global _worker_workspace
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _worker_workspace = Workspace(roots, options)


def _check(location: Location) -> Result:
    assert _worker_workspace
    return _worker_workspace.analysis(location).result(with_symbols=False)


def _with_progress(results: Iterable[Result], total: int) -> Iterable[Result]:
    from rich.console import Console
    from rich.progress import track

    return track(results, "Checking", total=total, console=Console(stderr=True), transient=True)
