"""What the project's configuration and the user's options say."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from specloom.model.documents import Role
from specloom.model.findings import Severity
from specloom.model.items import Kind


@dataclass(frozen=True)
class Config:
    """From the repository, so untrusted. Patterns are in gitignore syntax, relative to `folder`."""

    folder: str = ""
    enabled: Mapping[str, bool] = field(default_factory=dict)
    severities: Mapping[str, Severity] = field(default_factory=dict)
    exclude: tuple[str, ...] = ()
    bundles: tuple[str, ...] = ()
    architecture: tuple[str, ...] = ()
    files: Mapping[Role, tuple[str, ...]] = field(default_factory=dict)
    id_prefixes: tuple[tuple[str, Kind], ...] = ()
    conventions: Mapping[str, bool] = field(default_factory=dict)
    baseline: str | None = None
    review: bool | None = None
    quiet_old_features: bool = True
    audit_features: tuple[str, ...] = ()
    audit_mode: str | None = None


@dataclass(frozen=True)
class Options:
    """From the command line, the environment or the user's own editor settings; never from the repository."""

    since: str = "HEAD"
    baseline: str | None = None
    use_baseline: bool = True
    current_folder: str | None = None  # Of the command line. An editor has workspace folders instead.
    plan_root: str | None = None
    inventory: str | None = None
    llm_url: str | None = None
    llm_model: str | None = None
    llm_api_key: str | None = field(default=None, repr=False)
    llm_command: str | tuple[str, ...] | None = field(default=None, repr=False)
    llm_limits: tuple[tuple[str, float], ...] = ()  # From an editor's settings, by their names in `Limits`.
    # Files and folders that the user named, which are read as specs on weaker evidence.
    named: frozenset[str] = frozenset()
    # The gate that is being run. Its rules apply even where the editor would stay quiet about them.
    gate: str | None = None
