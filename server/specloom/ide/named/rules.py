"""The rule sentences of an architecture document, with how each was understood."""

from typing import TYPE_CHECKING

from specloom.boundaries.facts import Architecture
from specloom.ide.named.target import Named
from specloom.model import Bundle, Note
from specloom.text import Span, paths

if TYPE_CHECKING:
    from specloom.boundaries.paraphrase import Understanding


def rules_in(bundle: Bundle, path: str) -> "list[Understanding]":
    architecture = bundle.fact(Architecture)
    if not (architecture and architecture.path == path):
        return []
    # These bring every resolver with them, which a server would else load as it starts.
    from specloom.boundaries.code_map import CodeMap
    from specloom.boundaries.paraphrase import understandings

    return understandings(architecture, code) if (code := bundle.fact(CodeMap)) else []


def rule_at(bundle: Bundle, cursor: Span) -> Named | None:
    rule = next((each for each in rules_in(bundle, cursor.path) if each.statement.span.touches(*cursor.start)), None)
    if not rule:
        return None
    from specloom.boundaries.code_map import CodeMap

    if not (code := bundle.fact(CodeMap)):
        return None
    notes = [
        Note(
            name,
            ", ".join(paths.relative(place, code.root) for place in code.places.get(name, ()))
            or "no folder of the project",
        )
        for name in rule.names
    ]
    if rule.doubt:
        notes += [
            Note("Why", rule.doubt.reason or "its wording is not one that specloom reads")
        ] * rule.doubt.is_on_code
        notes += [Note("Can be checked as", wording) for wording in rule.wordings]
    summary = "\n".join(f"- {each}" if rule.meanings[1:] else each for each in rule.meanings)
    return Named(rule.statement.span, "Rule", rule.standing, summary, [], [], notes=notes)
