"""Which configuration is in force where."""

import os

from specloom.model.config import Config
from specloom.model.findings import Finding, Report, UserError
from specloom.rules.input.engine_findings import INVALID_CONFIG
from specloom.text import paths
from specloom.text.limits import UnreadableError
from specloom.text.span import Span
from specloom.workspace.config import CONFIG_NAMES, ConfigError, parse_config
from specloom.workspace.roots import boundary_of
from specloom.workspace.store import FileStore

_DEFAULT = Config()


def config_error(problem: Finding, base: str) -> UserError:
    where = f"{paths.relative(problem.span.path, base)}:{problem.span.line + 1}"
    return UserError(f"Could not use the configuration. {where}: {problem.message}. {problem.suggestion}")


class Configs:
    def __init__(self, store: FileStore) -> None:
        self._store = store
        self._last_good: dict[str, Config | None] = {}
        self._by_folder: dict[str, Config] = {}
        self.problems: dict[str, Finding] = {}

    def nearest(self, folder: str) -> Config:
        """The nearest configuration in or above a folder, within its repository."""
        if folder not in self._by_folder:
            here = next(filter(None, (self._in_file(paths.join(folder, name)) for name in CONFIG_NAMES)), None)
            is_top = paths.parent(folder) == folder or os.path.exists(paths.join(folder, ".git"))
            self._by_folder[folder] = here or (_DEFAULT if is_top else self.nearest(paths.parent(folder)))
        return self._by_folder[folder]

    def require_good(self, base: str) -> None:
        """A result under other rules than the project's own would mislead."""
        for problem in self.problems.values():
            raise config_error(problem, base)

    def reload(self, path: str) -> bool:
        """Reads a changed file again, and says whether what is in force changed."""
        before = self._last_good.get(path)
        self._load(path)
        if self._last_good.get(path) == before:
            return False
        self._by_folder.clear()
        return True

    def _in_file(self, path: str) -> Config | None:
        if path not in self._last_good and (path in self._store.buffers or os.path.lexists(path)):
            self._load(path)
        return self._last_good.get(path)

    def _load(self, path: str) -> None:
        self.problems.pop(path, None)
        self._last_good.setdefault(path, None)
        try:
            if not paths.really_within(path, boundary_of(paths.parent(path))):
                raise UnreadableError("is a link to a file outside the repository")
            source = self._store.source(path)
            self._last_good[path] = parse_config(source) if source else None
        except ConfigError as error:
            self._complain(Report(error.span, error.message, error.suggestion))
        except UnreadableError as error:
            if paths.name(path) != "pyproject.toml":  # Nothing says that it was meant for us.
                self._complain(Report(Span.point(path), f"{paths.name(path)} {error.cause}", "Save it as UTF-8 text"))

    def _complain(self, report: Report) -> None:
        self.problems[report.span.path] = INVALID_CONFIG.finding(report, paths.parent(report.span.path))
