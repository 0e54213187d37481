"""The table of formats. Nothing else imports one, and none imports another."""

from specloom.formats import arch, audit, feature, loop, openspec
from specloom.model.formats import Format
from specloom.rules.registry import SHARED_RULES, Rule, rules_in

# The first to claim a file owns it.
FORMATS = {each.name: each for each in (openspec.FORMAT, audit.FORMAT, loop.FORMAT, arch.FORMAT, feature.FORMAT)}


def rules_of(*formats: Format) -> dict[str, Rule]:
    """The shared rules, and those of some formats."""
    return rules_in(*SHARED_RULES, *(package for each in formats for package in each.rules))


def all_rules() -> dict[str, Rule]:
    return rules_of(*FORMATS.values())
