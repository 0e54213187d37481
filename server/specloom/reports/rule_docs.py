"""The manual of the rules, made from their declarations."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from specloom.rules.registry import Rule

_INTRODUCTION = """\
`specloom explain RULE` prints one of these entries, and `specloom explain --format markdown` generates this page.

The line under a rule's name gives its group (`pass` in JSON), its usual severity and its basis. Rules of one family
find the same kind of fault in different formats."""


def rule_json(rule: Rule) -> dict[str, Any]:
    return {
        "rule": rule.name,
        "pass": rule.pass_.value,
        "severity": rule.severity.name,
        "basis": rule.basis.value,
        "default": rule.default,
        "summary": rule.summary,
        "doc": rule.doc,
    }


def _traits(rule: Rule) -> str:
    optional = [rule.family and f"family: {rule.family}", not rule.default and "off by default"]
    return " · ".join([rule.pass_, rule.severity.name, rule.basis, *(each for each in optional if each)])


def rule_page(rule: Rule) -> str:
    return f"# {rule.name}\n\n{_traits(rule)}\n\n{rule.doc}"


def rule_list(all_rules: Mapping[str, Rule]) -> str:
    width = max(map(len, all_rules))
    lines = []
    for pass_, rules in groupby(all_rules.values(), key=lambda rule: rule.pass_):
        lines += [
            pass_.value,
            *(f"  {rule.name:{width}}  {rule.severity.name:8}  {rule.summary}" for rule in rules),
            "",
        ]
    return "\n".join(lines).rstrip()


def rule_reference(all_rules: Mapping[str, Rule]) -> str:
    lines = ["# Rules", "", _INTRODUCTION, ""]
    for pass_, rules in groupby(all_rules.values(), key=lambda rule: rule.pass_):
        lines += [f"## {pass_}", ""]
        for rule in rules:
            doc = rule.doc.replace("## Why it matters\n", "**Why it matters.** ").replace("## Fix\n", "**Fix.** ")
            lines += [f"### {rule.name}", "", _traits(rule), "", doc.replace("\n## ", "\n#### "), ""]
    return "\n".join(lines).rstrip()
