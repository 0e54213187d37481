"""Coverage by text similarity, for documents that do not cite requirements."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from specloom.matching.candidates import MOST_PAIRS, open_requirements, requirement_texts
from specloom.matching.support import differ_in_language, unaddressed
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Basis, Related, Report, Severity, Unchecked
from specloom.model.items import Item, Kind
from specloom.rules.coverage.gaps import Gap, closing_fixes, file_name
from specloom.text.words import count

_MOST_SEPARATE_FINDINGS = 5
# A requirement that forbids something, keeps things as they are, or is about delivery, has no task of its own.
_NEEDS_NO_WORK = re.compile(
    r"\b(?:(?:must|shall|should) (?:not|never|remain|continue|stay|be preserved|preserve|keep)|não deve|no debe)\b"
    r"|\b(?:pull requests?|PRs)\b|^scope$|不得|禁止|保持|继续|てはならない|안 된다",
    re.IGNORECASE,
)


def unaddressed_reports(bundle: Bundle, role: Role, answers: Sequence[str]) -> Iterator[Report | Unchecked]:
    """`answers` are the texts of the document in that role."""
    kind, name = Kind.TASK if role is Role.TASKS else Kind.DECISION, file_name(bundle, role)
    needs = _needs(bundle)
    if len(needs) * len(answers) > MOST_PAIRS:
        yield Unchecked(f"{name} does not cite the requirements, and there are too many to compare by their text")
        return
    wordings = requirement_texts(bundle)
    texts = tuple("\n".join(map(wordings.__getitem__, dict.fromkeys([gap.item, *gap.requirements]))) for gap in needs)
    if differ_in_language(texts, answers):
        yield Unchecked(f"{name} does not cite the requirements and is in another language than they are")
        return
    are_groups = any(gap.item.kind is Kind.GROUP for gap in needs)
    found = [needs[position] for position in unaddressed(texts, tuple(answers), are_groups=are_groups)]
    # One that amends another bundle's requirement repeats all of it, though only the amendment needs work.
    amending = {
        each.source for each in bundle.citations if each.elsewhere and each.source and each.span == each.source.span
    }
    cited = bundle.cited_in(role) | amending if found else set()
    found = [gap for gap in found if not any(_is_served(bundle, each, kind, cited) for each in gap.requirements)]
    found = [gap for gap in found if not all(_NEEDS_NO_WORK.search(each.title) for each in gap.requirements)]
    # Where stories carry the trace, a requirement that no task names is less likely to be forgotten.
    severity = Severity.MEDIUM if bundle.conventions.tasks_cite_stories else None
    if len(found) > max(_MOST_SEPARATE_FINDINGS, len(needs) // 2):
        yield Report(
            found[0].item.span,
            f"Nothing in {name} resembles {found[0].name} or {count(len(found) - 1, 'other requirement')}",
            f"Finish {name}, or cite the requirements that it serves",
            related=[Related(gap.item.span, f"Nothing resembles {gap.item.label}") for gap in found[1:]],
            severity=severity,
            basis=Basis.APPROXIMATE,
        )
        return
    for gap in found:
        yield Report(
            gap.item.span,
            f"Nothing in {name} cites or resembles {gap.name}",
            f"Add a {kind} for it, or name it in the {kind} that covers it",
            partial(closing_fixes, bundle, gap, kind),
            severity=severity,
            basis=Basis.APPROXIMATE,
        )


def _needs(bundle: Bundle) -> list[Gap]:
    """A group counts as one: its single criteria are details, which tasks serve without naming them."""
    members = defaultdict(list)
    for each in open_requirements(bundle):
        members[each.parent if each.parent and each.parent.kind is Kind.GROUP else each].append(each)
    return [Gap(item, requirements) for item, requirements in members.items()]


def _is_served(bundle: Bundle, requirement: Item, kind: Kind, cited: set[Item]) -> bool:
    return requirement in cited or any(link.source.kind is kind for link in bundle.links_to(requirement))
