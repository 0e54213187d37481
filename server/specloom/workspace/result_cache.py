"""The results of the last `check` of some places, in one file of the user's cache folder."""

import io
import os
import pickle
import sys
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256

import specloom
from specloom.model import Location, Result
from specloom.text import paths
from specloom.text.cache import cache_home, digest
from specloom.text.disk import write_atomically
from specloom.workspace.witness import Answers
from specloom.workspace.workspace import Workspace

Kept = dict[Location, tuple[Result, Answers]]
MOST_FILES = 200
MOST_BYTES = 100_000_000
_FORMAT = 1
_DATA = ("specloom.model.", "specloom.text.")
_PACKAGE = os.path.dirname(specloom.__file__)


class ResultCache:
    def __init__(self, workspace: Workspace) -> None:
        options = workspace.options
        settings = sorted(each for each in os.environ.items() if each[0].startswith("SPECLOOM_"))
        run = workspace.disk.roots, sorted(options.named), replace(options, named=frozenset()), settings
        self._folder = f"{cache_home()}/results"
        self._file = f"{self._folder}/{digest(repr((_PACKAGE, os.path.expanduser('~'), run)))[:32]}"
        self._program = _program().encode()
        # A repository must not be able to bring its own results, as where CI keeps its caches in the checkout.
        self._is_ours = not any(
            paths.really_within(self._folder, workspace.disk.boundary(root)) for root in workspace.disk.roots
        )

    def load(self) -> Kept:
        """A file that is damaged, or from another build of specloom, is as good as none."""
        if self._is_ours:
            with suppress(OSError, pickle.UnpicklingError), open(self._file, "rb") as file:
                seal, body = file.read(sha256().digest_size), file.read(MOST_BYTES)
                if seal == self._seal(body):
                    kept: Kept = _OfResults(io.BytesIO(body)).load()
                    os.utime(self._file)
                    return kept
        return {}

    def save(self, kept: Kept) -> None:
        """A folder that cannot be written only makes the next run slower."""
        if self._is_ours and len(body := pickle.dumps(kept)) < MOST_BYTES:
            with suppress(OSError):
                os.makedirs(self._folder, mode=0o700, exist_ok=True)  # Findings quote private specs.
                write_atomically(self._file, self._seal(body) + body)
                self._drop_oldest()

    def _seal(self, body: bytes) -> bytes:
        return sha256(self._program + body).digest()

    def _drop_oldest(self) -> None:
        with os.scandir(self._folder) as entries:
            files = sorted(((each.stat(), each.path) for each in entries), key=lambda each: -each[0].st_mtime_ns)
        size = 0
        for number, (status, path) in enumerate(files):
            size += status.st_size
            if number >= MOST_FILES or size > MOST_BYTES:
                os.remove(path)


class _OfResults(pickle.Unpickler):
    """It makes only what a result is made of, so a file cannot run code."""

    def find_class(self, module: str, name: str) -> type:
        found = super().find_class(module, name) if module.startswith(_DATA) else None
        if not isinstance(found, type) or found.__module__ != module:
            raise pickle.UnpicklingError(f"{module}.{name} is no part of a result")
        return found


def _program() -> str:
    """Differs for each build, which the version does not for an install from git, and when a library is replaced."""
    libraries = [each for each in sys.path if os.path.basename(each) in ("site-packages", "dist-packages")]
    files = []
    for folder, below, names in os.walk(_PACKAGE):
        below[:] = sorted(each for each in below if each != "__pycache__")
        files += [os.path.join(folder, name) for name in sorted(names)]
    statuses = (os.stat(each) for each in (*filter(os.path.isdir, libraries), *files))
    return repr((_FORMAT, specloom.__version__, sys.version, [(each.st_mtime_ns, each.st_size) for each in statuses]))
