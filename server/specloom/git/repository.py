"""The one place that runs git.

A repository's own configuration can name programs for git to run: a file monitor, filters, hooks, a remote helper that
fetches missing objects. All of these are turned off here.
"""

import os
import re
import threading
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from specloom.git.folders import own_and_shared
from specloom.text import paths, regex
from specloom.text.programs import find_program

TIME_LIMIT = 10  # Seconds.
OUTPUT_LIMIT = 64_000_000  # Bytes.
_SAFE_SETTINGS = ("core.fsmonitor=", f"core.hooksPath={os.devnull}")
_SAFE_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# A git hook that runs specloom passes these on, and they would point git at the hook's repository.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_LITERAL_PATHSPECS")
_NO_DIFF_HELPERS = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=all")
# The commands that may run, each with the flags that keep it from starting other programs.
_COMMANDS: dict[str, tuple[str, ...]] = {
    "blame": ("--no-textconv",),
    "cat-file": (),
    "checkout-index": (),  # This and read-tree write, so they are only for a scratch repository.
    "config": (),
    "diff": _NO_DIFF_HELPERS,
    "diff-tree": _NO_DIFF_HELPERS,
    "for-each-ref": (),
    "log": (*_NO_DIFF_HELPERS, "--no-show-signature", "--no-notes", "--encoding=UTF-8"),
    "ls-files": (),
    "ls-tree": (),
    "merge-base": (),
    "read-tree": ("--no-recurse-submodules",),
    "rev-parse": (),
}
_READS_WORK_TREE = ("blame", "checkout-index", "diff", "ls-files", "read-tree")
_REF = regex(r"[^\x00-\x20\x7f:^-][^\x00-\x1f\x7f:]{0,250}")
# What has happened in this process that the same commits would not bring about again.
unrepeatable: Counter[Literal["diff", "failure"]] = Counter()


class GitError(Exception):
    """Git could not answer. The message says why, and can stand as the reason that something was not checked."""


def lacking_text() -> GitError:
    """For a blob that is missing, which only older git takes for a failure of its own."""
    unrepeatable["failure"] += 1
    return GitError("git lacks the earlier text, as in a partial clone")


@dataclass(frozen=True)
class Repository:
    top: str

    def run(self, command: str, *arguments: str, stdin: bytes = b"", allow_failure: bool = False) -> bytes:
        """A command's output. With `allow_failure`, exit code 1, which git uses for "none", is no error."""
        unrepeatable["diff"] += command == "diff"  # It reads files that nobody has asked the project about.
        try:
            return self._run(command, arguments, stdin, allow_failure)
        except GitError:
            unrepeatable["failure"] += 1
            raise

    def _run(self, command: str, arguments: Sequence[str], stdin: bytes, allow_failure: bool) -> bytes:
        settings = [*_SAFE_SETTINGS, *(self._without_filters() if command in _READS_WORK_TREE else ())]
        options = ["--no-pager", f"--work-tree={self.top}", *(part for each in settings for part in ("-c", each))]
        code, output, errors = _execute(
            [git_program(), *options, command, *_COMMANDS[command], *arguments], self.top, stdin
        )
        if code and not (allow_failure and code == 1):
            cause = errors.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
            raise GitError(f"git {command} failed: {cause or f'exit code {code}'}")
        return output

    def commit(self, ref: str) -> str | None:
        """The commit that a ref names, or None. Git is asked once for each position of HEAD and of that ref."""
        if not _REF.fullmatch(ref) or ".." in ref:
            return None
        answer = _commit(self, ref, self.stamp(ref))
        if isinstance(answer, GitError):
            raise GitError(*answer.args)
        return answer

    def stamp(self, ref: str = "HEAD") -> Hashable:
        """Changes when HEAD or a ref moves. It starts no process, so it is a cheap key for caches."""
        own, shared = own_and_shared(self.top)
        head = first_line(f"{own}/HEAD")
        name = re.split(r"[~^]|@\{", ref)[0]
        others = [] if name == "HEAD" else [name, *(f"refs/{kind}/{name}" for kind in ("heads", "remotes", "tags"))]
        refs = [first_line(f"{shared}/{each}") for each in (head.removeprefix("ref: "), *others)]
        tables = (f"{shared}/packed-refs", f"{shared}/reftable/tables.list", f"{own}/reftable/tables.list")
        return head, *refs, *map(file_version, tables)

    def merging(self) -> str:
        """The commit that is being merged into HEAD, if any."""
        found = first_line(f"{own_and_shared(self.top)[0]}/MERGE_HEAD")
        return found if re.fullmatch(r"[0-9a-f]{40,64}", found) else ""

    def _without_filters(self) -> list[str]:
        listed = self.run("config", "-z", "--name-only", "--get-regexp", r"^filter\.", allow_failure=True)
        drivers = {os.fsdecode(key).rpartition(".")[0] for key in listed.split(b"\0") if key}
        if any("=" in driver for driver in drivers):
            raise GitError("git's configuration has a filter that cannot be turned off, as its name holds `=`")
        return [f"{driver}.{off}" for driver in drivers for off in ("clean=", "smudge=", "process=", "required=false")]


def repository_at(boundary: str, path: str) -> Repository | None:
    """The nearest repository that holds a file or folder, looking no higher than the workspace's boundary."""
    for folder in (path, *paths.ancestors(path)):
        if paths.is_within(folder, boundary) and os.path.exists(f"{folder}/.git"):
            return Repository(folder)
    return None


@lru_cache(maxsize=64)
def _commit(repository: Repository, ref: str, _stamp: Hashable) -> str | GitError | None:
    """A failure is kept too, or a broken repository would cost a process for each keystroke."""
    try:
        found = repository.run("rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}", allow_failure=True)
    except GitError as error:
        return error
    return found.decode().strip() or None


def first_line(path: str) -> str:
    try:
        if not os.path.isfile(path):  # Opening a FIFO would block.
            return ""
        with open(path, "rb") as file:
            return file.readline(4096).decode(errors="replace").strip()
    except OSError:
        return ""


def file_version(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def git_program() -> str:
    if found := find_program("git.exe" if os.name == "nt" else "git"):
        return found
    raise GitError("git is not installed")


def _execute(line: Sequence[str], folder: str, stdin: bytes) -> tuple[int, bytes, bytes]:
    """Only stdout is a pipe, so that it can be read up to a limit with no risk of a deadlock."""
    import subprocess
    from tempfile import TemporaryFile

    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED} | _SAFE_ENVIRONMENT
    try:
        with TemporaryFile() as given, TemporaryFile() as errors:
            given.write(stdin)
            given.seek(0)
            with subprocess.Popen(
                line, cwd=folder, env=environment, stdin=given, stdout=subprocess.PIPE, stderr=errors
            ) as process:
                assert process.stdout
                timer = threading.Timer(TIME_LIMIT, process.kill)
                timer.start()
                try:
                    output = process.stdout.read(OUTPUT_LIMIT)
                    if len(output) == OUTPUT_LIMIT:
                        process.kill()
                        raise GitError(f"git gave more than the limit of {OUTPUT_LIMIT:,} bytes")
                    if (code := process.wait()) < 0 or timer.finished.is_set():
                        raise GitError(f"git did not finish within {TIME_LIMIT} seconds")
                finally:
                    timer.cancel()
            errors.seek(0)
            return code, output, errors.read(4096)
    except (OSError, ValueError) as error:
        raise GitError(f"git could not be started: {error}") from error
