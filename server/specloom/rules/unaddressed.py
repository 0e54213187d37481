"""Gaps in a document that cites nothing, which only its words can show."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from specloom.matching.candidates import MOST_PAIRS, open_requirements, requirement_texts
from specloom.matching.doing import Doers
from specloom.matching.support import differ_in_language, unaddressed
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Basis, Related, Report, Severity, Subject, Unchecked
from specloom.model.items import Item, Kind
from specloom.model.stage import Stage
from specloom.rules.gaps import SPOKEN_OF, Gap, closing_fixes, file_name, known_share, newly_added
from specloom.rules.registry import Results
from specloom.text import count

_MOST_SEPARATE_FINDINGS = 5
_HARDLY_SPOKEN_OF = 0.35


def unaddressed_reports(bundle: Bundle, role: Role, answers: Sequence[str]) -> Results:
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
    found = [gap for gap in found if not gap.needs_no_work]
    if not found:
        return
    doers = Doers(bundle, kind)
    known = {gap.item: known_share(bundle, gap, doers, role) for gap in found}
    found = [gap for gap in found if known[gap.item] < SPOKEN_OF]
    # Where stories carry the trace, a requirement that no task names is less likely to be forgotten.
    severity = Severity.MEDIUM if bundle.conventions.tasks_cite_stories else None
    is_begun, added = bundle.stage is not Stage.DRAFTING, newly_added(bundle)
    if len(found) > max(_MOST_SEPARATE_FINDINGS, len(needs) // 2):
        yield Report(
            found[0].item.span,
            f"Nothing in {name} resembles {found[0].name} or {count(len(found) - 1, 'other requirement')}",
            f"Finish {name}, or cite the requirements that it serves",
            related=[Related(gap.item.span, f"Nothing resembles {gap.item.label}") for gap in found[1:]],
            severity=Severity.LOW if is_begun else severity,
            basis=Basis.APPROXIMATE,
            subject=Subject(headline=count(len(found), "requirement")),
        )
        return
    for gap in found:
        is_designed = role is Role.TASKS and known_share(bundle, gap, doers, Role.DESIGN) >= SPOKEN_OF
        may_be_built = is_designed or (is_begun and gap.item not in added)
        yield Report(
            gap.item.span,
            f"Nothing in {name} cites or resembles {gap.name}",
            f"Add a {kind} for it, or name it in the {kind} that covers it",
            partial(closing_fixes, bundle, gap, kind),
            severity=severity if known[gap.item] < _HARDLY_SPOKEN_OF and not may_be_built else Severity.LOW,
            basis=Basis.APPROXIMATE,
            subject=Subject(headline=gap.item.label),
        )


def _needs(bundle: Bundle) -> list[Gap]:
    """A group counts as one: its single criteria are details, which tasks serve without naming them."""
    members = defaultdict(list)
    for each in open_requirements(bundle):
        members[each.parent if each.parent and each.parent.kind is Kind.GROUP else each].append(each)
    return [Gap(item, requirements) for item, requirements in members.items()]


def _is_served(bundle: Bundle, requirement: Item, kind: Kind, cited: set[Item]) -> bool:
    return requirement in cited or any(link.source.kind is kind for link in bundle.links_to(requirement))
