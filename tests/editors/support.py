"""What every editor's driver needs: programs, patience, a clean environment and processes that end."""

import contextlib
import os
import shutil
import signal
import subprocess
import sysconfig
import time
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
# Only a failing test waits this long, so it can be generous to a loaded machine.
PATIENCE_SECONDS = 180


def unavailable(reason):
    """Skips the test, except where the editors are promised, as in CI."""
    if os.environ.get("SPECLOOM_REQUIRE_EDITORS") == "1":
        pytest.fail(f"{reason}, and SPECLOOM_REQUIRE_EDITORS=1", pytrace=False)
    pytest.skip(reason)


def require(program):
    return shutil.which(program) or unavailable(f"{program} is not on PATH (see .ci/install-editors)")


def require_posix():
    if os.name != "posix":
        unavailable("the editor drivers need Linux or macOS")


def wait_for(probe, what, seconds=PATIENCE_SECONDS):
    """Returns the probe's first true value. `what` describes it, or is a function that does so at the end."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what() if callable(what) else what}")
        time.sleep(0.1)
    return value


def environment(home):
    """An empty home folder, none of the user's specloom settings, and the server under test first on PATH."""
    home.mkdir(parents=True, exist_ok=True)
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "SPECLOOM_", "TMUX"))}
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return kept | {"HOME": str(home), "PATH": path, "LANG": "C.UTF-8"}


@contextlib.contextmanager
def background(command, log, **options):
    """Runs a command, and at the end stops it and every process in its group."""
    with log.open("w") as output:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True, **options
        )
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(20)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
