"""How much of a spec, and of its code, a verdict rests on."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.facts import Architecture, Unverified
from specloom.boundaries.unverified import with_gaps
from specloom.markdown import Field
from specloom.text import paths


class Verification(NamedTuple):
    rules: int
    rules_verified: int
    files: frozenset[str]
    unread: Sequence[str]
    unresolved: Sequence[Field]

    @property
    def is_whole(self) -> bool:
        return self.rules == self.rules_verified and bool(self.files) and not (self.unread or self.unresolved)

    def json(self, base: str) -> dict[str, Any]:
        return {
            "rules": self.rules,
            "rules_verified": self.rules_verified,
            "files": len(self.files),
            "files_read": len(self.files) - len(self.unread),
            "unread": [paths.relative(path, base) for path in self.unread],
            "unresolved": [
                {"path": paths.relative(span.path, base), "line": span.line + 1, "import": name}
                for span, name in self.unresolved
            ],
        }


def verification(architecture: Architecture, code: CodeMap, doubts: Sequence[Unverified], scope: str) -> Verification:
    rules = set(architecture.rules)
    gaps = [module for module in with_gaps(architecture, code) if paths.is_within(module.path, scope)]
    read = (
        module.path for module in (code.modules if architecture.is_about_all_code else code.placed) if not module.unread
    )
    unread = [module.path for module in gaps if module.unread]
    return Verification(
        len(rules),
        len(rules - {each.statement for each in doubts}),
        frozenset([*(path for path in read if paths.is_within(path, scope)), *unread]),
        unread,
        [remark for module in gaps for remark in module.unresolved],
    )
