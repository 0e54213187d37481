"""Findings that the engine raises where there is no bundle for a rule to check."""

from specloom.model.findings import Pass, Severity
from specloom.rules.registry import Rule

NO_ARTIFACTS = Rule(
    "no-artifacts",
    Pass.INPUT,
    Severity.CRITICAL,
    """The place that was named holds no spec.

## Why it matters
A run that checked nothing must not look like a clean one.

## Fix
Name the right folder, or list your own folders and file names under `bundles` and `[files]` in `specloom.toml`.""",
)

INVALID_CONFIG = Rule(
    "invalid-config",
    Pass.INPUT,
    Severity.HIGH,
    """A configuration or baseline file cannot be read, or has an unknown key or value.

## Why it matters
The checks would not be the ones that you asked for. The editor keeps the last good configuration, and the command
line stops with exit code 2.

## Fix
Correct the line that is named.""",
)
