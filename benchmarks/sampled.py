"""Runs specloom on one core, and notes what it is doing at each tick of its processor time: `LOG ARGUMENT...`."""

import os
import signal
import sys
import time

# The first with a frame anywhere on the stack. Each is a file's end and a function's name.
STAGES = {
    "Importing lsprotocol and pygls": [("lsprotocol/types.py", "<module>"), ("pygls/server.py", "<module>")],
    "Importing the rest": [("<frozen importlib._bootstrap>", "_find_and_load")],
    "Compiling patterns": [("re/_compiler.py", "compile")],
    "Finding the bundles": [("workspace.py", "locations"), ("workspace.py", "location_of"), ("view.py", "locate")],
    "Reading the documents": [("analysis.py", "read_bundle")],
    "Rules": [("runner.py", "run_rules")],
    "Links, paths and history": [("analysis.py", "analyse")],
    "The cache": [("cached_batch.py", "check_changed"), ("witness.py", "_answer"), ("result_cache.py", "save")],
}
OTHER = "Protocol, output and the rest"


def main() -> None:
    log = os.open(sys.argv.pop(1), os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def note(_signal, frame) -> None:
        stack = []
        while frame:
            stack.append((frame.f_code.co_filename, frame.f_code.co_name))
            frame = frame.f_back
        found = (
            stage
            for stage, marks in STAGES.items()
            if any(name == function and file.endswith(end) for end, function in marks for file, name in stack)
        )
        os.write(log, f"{time.perf_counter()}\t{next(found, OTHER)}\n".encode())

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # So no worker starts, which would not be sampled.
    signal.signal(signal.SIGPROF, note)
    signal.setitimer(signal.ITIMER_PROF, 0.004, 0.004)
    try:
        from specloom.cli.main import main as specloom

        specloom()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


if __name__ == "__main__":
    main()
