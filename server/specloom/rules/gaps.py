"""What the coverage rules share: a gap in the trace, its name and the fixes that close it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specloom.matching.candidates import open_requirements
from specloom.matching.citable import likeliest_doer
from specloom.matching.doing import Doers
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Fix, Unchecked
from specloom.model.history import History
from specloom.model.items import Item, Kind, Naming
from specloom.rules.doubted import why_doubted
from specloom.text import regex, shorten

SPOKEN_OF = 0.6  # With this share of its words, a document is not silent on a requirement.
# A requirement that forbids something, keeps things as they are, or is about delivery, has no task of its own.
_NEEDS_NO_WORK = regex(
    r"\b(?:(?:must|shall|should) (?:not|never|remain|continue|stay|be preserved|preserve|keep)|não deve|no debe)\b"
    r"|\b(?:pull requests?|PRs)\b|^scope$|不得|禁止|保持|继续|てはならない|안 된다",
    re.IGNORECASE,
)


class Gap(NamedTuple):
    item: Item  # A requirement, or a group of which none is covered.
    requirements: list[Item]

    @property
    def name(self) -> str:
        return named(self.item)

    @property
    def needs_no_work(self) -> bool:
        return all(_NEEDS_NO_WORK.search(each.title) for each in self.requirements)

    @property
    def extent(self) -> str:
        """Ends a sentence about a whole group."""
        if self.item.kind is not Kind.GROUP:
            return ""
        first, last = self.requirements[0].id, self.requirements[-1].id
        return f" or its criterion {first}" if first == last else f" or any of its criteria {first} to {last}"


def named(item: Item) -> str:
    """Its label, and a few words where the label says nothing of it."""
    is_bare = item.kind in (Kind.GROUP, Kind.STORY, Kind.TASK) and item.naming is not Naming.NONE
    return f"{item.label} ({shorten(item.title, 50)})" if is_bare and item.title not in ("", item.id) else item.label


def gaps(bundle: Bundle, missing: Sequence[Item]) -> list[Gap]:
    groups: dict[Item | None, list[Item]] = defaultdict(list)
    for each in open_requirements(bundle):
        groups[each.parent].append(each)
    lacking = set(missing)
    whole = {key for key, members in groups.items() if key and key.kind is Kind.GROUP and lacking.issuperset(members)}
    items = dict.fromkeys(each.parent if each.parent and each.parent in whole else each for each in missing)
    return [Gap(item, groups[item] if item in whole else [item]) for item in items]


def unavailable(bundle: Bundle, role: Role, kind: Kind = Kind.REQUIREMENT) -> list[Unchecked] | None:
    """None if the requirements can be held against a document; otherwise what to report in place of findings."""
    if Role.REQUIREMENTS not in bundle.expected or role not in bundle.expected:
        return None if bundle.document(role) else []
    reason = bundle.why_missing(role) or why_doubted(bundle, kind)
    if not bundle.of_kind(Kind.REQUIREMENT, Kind.STORY):
        reason = bundle.why_missing(Role.REQUIREMENTS) or reason
    return [Unchecked(reason)] if reason else None


def file_name(bundle: Bundle, role: Role) -> str:
    document = bundle.document(role)
    return document.name if document else f"the {role}"


def closing_fixes(bundle: Bundle, gap: Gap, kind: Kind, doer: Item | None = None) -> Iterator[Fix]:
    """Citing from the task or decision that plausibly does it, and adding a new one."""
    item = gap.item
    # A citation would lead to the first that has this ID.
    is_shadowed = item.key and any(each.key == item.key and each.span < item.span for each in bundle.items)
    if is_shadowed or not (style := bundle.style):
        return
    is_citable = gap.requirements and gap.item.naming is not Naming.NONE
    source = doer or (likeliest_doer(bundle, kind, gap.requirements) if is_citable else None)
    if is_citable and source and (edit := style.cite(source, gap.requirements)):
        yield Fix.of(f"Cite {gap.item.label} from {named(source)}", edit)
    if edit := style.add(kind, gap.item):
        yield Fix.of(f"Add a {kind} for {gap.item.label}", edit)


def newly_added(bundle: Bundle) -> set[Item]:
    """What the last commit did not have, and so cannot have been built in passing."""
    history = bundle.fact(History)
    return history.added if history else set()


def known_share(bundle: Bundle, gap: Gap, doers: Doers, role: Role = Role.TASKS) -> float:
    """How much of its wording stands anywhere in the document of a role."""
    document = bundle.document(role)
    return doers.share_of_document(document.outline, gap.requirements or [gap.item]) if document else 0.0
