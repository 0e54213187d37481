"""The watcher's other modes, which the tests of the real process do not reach on one system."""

import os
import subprocess
import sys

import pytest

# The watcher's thread lasts as long as its process.
SCRIPT = """
import errno, os, pathlib, queue, sys, time, watchfiles
from specloom.lsp import watcher

folder, mode = sys.argv[1:]
watch = watchfiles.watch

def without_watches(*folders, force_polling, **more):
    if not force_polling:
        raise OSError(errno.ENOSPC, "no watches left")
    return watch(*folders, force_polling=True, **more)

if mode == "polling":
    watchfiles.watch = without_watches
watcher._WATCH_TREES = mode == "trees"
reports = queue.Queue()
since = time.time()
pathlib.Path(folder, "specs/early.md").write_text("Before the watch")
coverage = watcher.Coverage(frozenset([folder, folder + "/specs"]), frozenset([folder]), {})
watcher.Watcher(lambda files, topics: reports.put(files)).cover(coverage, since)
seen = reports.get(timeout=30)
for name in ("node_modules/noise.md", "specs/late.md"):
    pathlib.Path(folder, name).write_text("During the watch")
while folder + "/specs/late.md" not in seen:
    seen |= reports.get(timeout=30)
print(*sorted(path.rpartition("/")[2] for path in seen if path.endswith(".md")), flush=True)
os._exit(0)
"""


@pytest.mark.parametrize("mode", ["folders", "trees", "polling"])
def test_changes_before_and_during_the_watch_are_reported_and_unread_folders_are_not(project, mode):
    for name in ("specs", "node_modules"):
        os.mkdir(project.path(name))
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, project.path("."), mode], capture_output=True, text=True, timeout=90
    )
    assert done.stdout.split() == ["early.md", "late.md"], done.stderr
    assert ("polling them" in done.stderr) == (mode == "polling")
