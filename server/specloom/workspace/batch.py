"""Checks many bundles on all cores."""

import gc
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from specloom.model import Location, Options, Result
from specloom.workspace.workspace import Workspace

# Below this, starting the workers costs more than they save.
_BUNDLES_FOR_WORKERS = 24
_CHUNK = 2
T = TypeVar("T")
_worker_workspace: Workspace | None = None


def check_all(workspace: Workspace, locations: Sequence[Location]) -> Iterator[Result]:
    return for_each(workspace, locations, _result)


def for_each(
    workspace: Workspace, locations: Sequence[Location], job: Callable[[Workspace, Location], T]
) -> Iterator[T]:
    """The job and what it gives may have to pass between processes."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, len(locations) * 2 // _BUNDLES_FOR_WORKERS, 60)
    if workers < 2:
        return (job(workspace, location) for location in locations)
    from concurrent.futures import ProcessPoolExecutor

    gc.freeze()  # A forked worker's collections would otherwise copy every page of this process.
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(workspace.disk.roots, workspace.options))
    # Submitting starts the workers now, before a progress bar starts a thread.
    pending = pool.map(partial(_run, job), locations, chunksize=_CHUNK)

    def collect() -> Iterator[T]:
        try:
            yield from pending
        finally:
            pool.shutdown(cancel_futures=True)

    return collect()


def _start_worker(roots: Sequence[str], options: Options) -> None:
    global _worker_workspace
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _worker_workspace = Workspace(roots, options)


def _run(job: Callable[[Workspace, Location], T], location: Location) -> T:
    assert _worker_workspace
    return job(_worker_workspace, location)


def _result(workspace: Workspace, location: Location) -> Result:
    return workspace.analysis(location).result(with_symbols=False)
