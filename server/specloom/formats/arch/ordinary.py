"""Holds a document only to what it set out to do: an ordinary one to its rules, and none to a foreign template."""

from specloom.boundaries.facts import Architecture
from specloom.formats.arch import FORMAT, reader
from specloom.formats.arch.rules.review import follows_template
from specloom.model import Bundle, Project
from specloom.rules.registry import rules_in

_OF_THE_TEMPLATE = ("incomplete-architecture", "invalid-status", "missing-rationale", "weak-architecture-doc")
_FOR_ANY_DOCUMENT = frozenset(
    {
        "forbidden-import",
        "reversed-dependency",
        "unverified-rule",
        "unchecked-code",
        "unreadable-file",
        "merge-conflict",
        "unclosed-fence",
        "unused-suppression",
    }
)


def read(path: str, project: Project) -> Bundle:
    bundle = reader.read(path, project)
    architecture = bundle.fact(Architecture)
    if architecture and architecture.is_ordinary:
        bundle.waived |= rules_in("specloom.rules", "specloom.judge.rules", *FORMAT.rules).keys() - _FOR_ANY_DOCUMENT
        if architecture.cycle_bans:
            bundle.waived.remove("import-cycle")
    elif architecture and not follows_template(architecture):
        bundle.waived.update(_OF_THE_TEMPLATE)
    return bundle
