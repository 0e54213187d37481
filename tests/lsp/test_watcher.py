"""The watcher's other modes, which the tests of the real process do not reach on one system."""

import os
import platform
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from specloom.lsp import poller

WSL = "5.15.167.4-microsoft-standard-WSL2"
# The watcher's thread lasts as long as its process.
SCRIPT = """
import errno, os, pathlib, queue, sys, time, watchfiles
from specloom.lsp import watcher

folder, mode = sys.argv[1:]

def without_watches(*folders, **more):
    raise OSError(errno.ENOSPC, "no watches left")

if mode in ("no watches", "asked to poll"):
    watchfiles.watch = without_watches
if mode == "asked to poll":
    os.environ["WATCHFILES_FORCE_POLLING"] = "1"
if mode == "no library":
    sys.modules["watchfiles"] = None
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


@pytest.mark.parametrize("mode", ["folders", "trees", "no watches", "no library", "asked to poll"])
def test_changes_before_and_during_the_watch_are_reported_and_unread_folders_are_not(project, mode):
    for name in ("specs", "node_modules"):
        os.mkdir(project.path(name))
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, project.path("."), mode], capture_output=True, text=True, timeout=90
    )
    assert done.stdout.split() == ["early.md", "late.md"], done.stderr
    assert ("polling them" in done.stderr) == mode.startswith("no ")


def test_polling_gives_a_file_again_that_may_have_been_written_twice_in_one_tick(project, monkeypatch):
    clock = SimpleNamespace(now=0.0, time=time.time)
    clock.monotonic = lambda: clock.now
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(poller, "time", clock)
    for name in ("old.md", "gone.md", "fresh.md", "below/deep.md"):
        project.put(name, "one")
    for name in ("old.md", "gone.md"):
        os.utime(project.path(name), (1e9, 1e9))
    stream = poller.poll([project.path(".")], step=1)

    def look():
        return sorted(map(os.path.basename, next(stream)))

    assert [look(), look(), look()] == [[], ["fresh.md"], []]
    project.put("old.md", "two")
    project.put("below/more.md", "")
    os.remove(project.path("gone.md"))
    assert [look(), look(), look(), look()] == [["gone.md", "old.md"], [], ["old.md"], []]


@pytest.mark.skipif(sys.platform != "linux", reason="imitates WSL")
@pytest.mark.parametrize(
    ("kernel", "system", "is_polled"),
    [(WSL, "9p", True), (WSL, "ext4", False), ("6.1.0-18-amd64", "9p", False)],
)
def test_wsl_polls_only_the_drives_of_windows(project, monkeypatch, kernel, system, is_polled):
    device = os.stat(project.root).st_dev
    project.put(
        "mounts",
        "71 80 0:9999 / /mnt/d rw,noatime - 9p drvfs rw\n"
        f"72 80 {os.major(device)}:{os.minor(device)} / /mnt/my\\040disk rw shared:1 - {system} none rw\n",
    )
    monkeypatch.delenv("WATCHFILES_FORCE_POLLING", raising=False)
    monkeypatch.setattr(poller, "_MOUNTS", project.root / "mounts")
    monkeypatch.setattr(platform, "release", lambda: kernel)
    assert poller.without_events([project.path(".")]) == ({project.path(".")} if is_polled else set())
