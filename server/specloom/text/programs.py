"""Finds a program, never in the current folder."""

import os
import shutil


def find_program(name: str) -> str | None:
    """Only absolute entries of PATH count: Windows would otherwise take a git.exe from the repository itself."""
    if os.path.dirname(name) and not os.path.isabs(name):
        return None
    endings = (".exe", ".cmd") if os.name == "nt" and not os.path.splitext(name)[1] else ("",)
    folders = filter(os.path.isabs, os.get_exec_path())
    files = (os.path.join(folder, name + ending) for folder in folders for ending in endings)
    return next(filter(None, map(shutil.which, files)), None)
