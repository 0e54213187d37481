"""Reads `specloom.toml` and `[tool.specloom]`, and knows which is in force where."""

import os
import re
from collections.abc import Iterable
from typing import Any

from specloom.formats import all_rules
from specloom.model import Config, Finding, Kind, Report, Role, Severity, UserError
from specloom.rules.input import INVALID_CONFIG
from specloom.rules.nearest import nearest_name
from specloom.text import Source, Span, UnreadableError, listing, paths, place_label
from specloom.text.safe_toml import parse_toml
from specloom.workspace.roots import boundary_of
from specloom.workspace.store import FileStore

CONFIG_NAMES = ("specloom.toml", "pyproject.toml")
CONFIG_VERSION = 1
TOP_KEYS = (
    "version",
    "exclude",
    "bundles",
    "architecture",
    "baseline",
    "rules",
    "files",
    "ids",
    "conventions",
    "review",
    "quiet-old-features",
    "audit",
)
FILE_ROLES = (Role.REQUIREMENTS, Role.DESIGN, Role.TASKS, Role.SIDE)
ID_KINDS = (Kind.REQUIREMENT, Kind.STORY, Kind.OUTCOME, Kind.DECISION, Kind.TASK)
CONVENTIONS = ("tasks-cite-requirements", "tasks-cite-stories", "design-cites-requirements", "decisions-are-argued")
AUDIT_MODES = ("greenfield", "brownfield", "lowfield")
RULE_LEVELS = ("off", "on", *(severity.name for severity in Severity))
_PREFIX = re.compile(r"([A-Za-z][A-Za-z0-9]{0,15})-?")
_DEFAULT = Config()


class ConfigError(Exception):
    def __init__(self, span: Span, message: str, suggestion: str) -> None:
        super().__init__(message)
        self.span = span
        self.message = message
        self.suggestion = suggestion


def parse_config(source: Source) -> Config | None:
    """None for a `pyproject.toml` that does not configure us. Raises ConfigError."""
    shared = paths.name(source.path) == "pyproject.toml"
    if shared and not re.search(r"tool\.\W?specloom|^[ \t]*+specloom\s*[.=]", source.text, re.MULTILINE):
        return None
    try:
        table = parse_toml(source.text)
    except UnreadableError as error:
        message = f"{paths.name(source.path)} {error.cause}"
        raise ConfigError(source.line_span(error.line), message, "Correct the syntax") from error
    if shared:
        tools = table.get("tool")
        if not isinstance(tools, dict) or "specloom" not in tools:
            return None
        table = tools["specloom"]
    return _Parser(source).parse(table)


class _Parser:
    def __init__(self, source: Source) -> None:
        self.source = source

    def parse(self, value: object) -> Config:
        table = self._table(value, "specloom", TOP_KEYS)
        if table.get("version", CONFIG_VERSION) != CONFIG_VERSION:
            raise self._error("version", f"version {table['version']!r} is not known", "Upgrade specloom, or write 1")
        folder = paths.parent(self.source.path)
        rules = self._table(table.get("rules", {}), "rules", all_rules() if "rules" in table else ())
        levels = {name: self._level(name, level) for name, level in rules.items()}
        files = self._table(table.get("files", {}), "files", FILE_ROLES)
        ids = self._table(table.get("ids", {}), "ids", ID_KINDS)
        conventions = self._table(table.get("conventions", {}), "conventions", CONVENTIONS)
        audit = self._table(table.get("audit", {}), "audit", ("features", "mode"))
        baseline = self._typed(table, "baseline", str, "a path")
        return Config(
            folder=folder,
            enabled={name: level != "off" for name, level in levels.items()},
            severities={name: Severity[level] for name, level in levels.items() if level in Severity.__members__},
            exclude=self._strings(table, "exclude"),
            bundles=self._strings(table, "bundles"),
            architecture=self._strings(table, "architecture"),
            files={Role(role): self._strings(files, role) for role in files},
            id_prefixes=tuple(
                (self._prefix(kind, each), Kind(kind)) for kind in ids for each in self._strings(ids, kind)
            ),
            conventions={name: self._typed(conventions, name, bool, "true or false") for name in conventions},
            baseline=paths.join(folder, baseline) if baseline else None,
            review=self._typed(table, "review", bool, "true or false"),
            quiet_old_features=self._typed(table, "quiet-old-features", bool, "true or false") is not False,
            audit_features=self._strings(audit, "features"),
            audit_mode=self._choice("mode", audit["mode"], AUDIT_MODES) if "mode" in audit else None,
        )

    def _table(self, value: object, name: str, known: Iterable[str]) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise self._error(name, f"{name} must be a table", f"Write it as [{name}], with its keys below")
        for key in value:
            if key not in known:
                noun = "rule" if name == "rules" else "key"
                raise self._error(key, f"{key} is not a known {noun}", f"Did you mean {nearest_name(key, known, 0)}?")
        return value

    def _typed(self, table: dict[str, Any], key: str, kind: type, described: str) -> Any:
        if key in table and not isinstance(table[key], kind):
            raise self._error(key, f"{key} must be {described}", f"Set it to {described}")
        return table.get(key)

    def _strings(self, table: dict[str, Any], key: str) -> tuple[str, ...]:
        value = table.get(key, [])
        if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
            raise self._error(key, f"{key} must be a list of strings", f'Write {key} = ["..."]')
        return tuple(value)

    def _level(self, name: str, value: object) -> str:
        return self._choice(name, ("off", "on")[value] if isinstance(value, bool) else value, RULE_LEVELS)

    def _choice(self, key: str, value: object, choices: tuple[str, ...]) -> str:
        if chosen := next((choice for choice in choices if choice.lower() == str(value).lower()), None):
            return chosen
        raise self._error(key, f"{key} cannot be {value!r}", f"Use {listing(map(repr, choices), 'or')}")

    def _prefix(self, key: str, text: str) -> str:
        # A prefix rather than a regular expression, with which a repository could hang the editor.
        if match := _PREFIX.fullmatch(re.sub(r"(?:N{2,20}|#{1,20}|(?<=-)N)$", "", text)):
            return match[1]
        raise self._error(key, f"{text!r} is not an ID pattern", 'Give the letters before the number, as in "BR-NNN"')

    def _error(self, key: str, message: str, suggestion: str) -> ConfigError:
        ours = max(0, self.source.text.find("tool.specloom"))
        written = re.compile(rf"(?<![\w-]){re.escape(key)}(?=[\"']?\s*[=\].])").search(self.source.text, ours)
        span = self.source.span_of(*written.span()) if written else self.source.line_span(0)
        return ConfigError(span, message, suggestion)


def config_error(problem: Finding, base: str) -> UserError:
    where = place_label(problem.span, base)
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
