"""How right the approximate `uncovered-requirement` is when one requirement's tasks are deleted.

The citations of each Kiro bundle are stripped. Then, for one numbered requirement at a time, the tasks that cited it
are deleted. A finding is right if, by the authors' own citations, no task is left for what it points at.
"""

from collections import Counter

from benchmarks.corpus import unfolded
from benchmarks.variants import Sample, findings, print_untouched, samples, share
from specloom.matching.candidates import parents
from specloom.model.documents import Role
from specloom.model.items import Item, Kind

_RULE = "uncovered-requirement"
_UNRELATED = (
    "The system MUST accept Bitcoin payments at the checkout.",
    "The system MUST send birthday coupons to loyal customers by SMS.",
    "Users MUST be able to export their invoices as PDF files.",
)


def delete_each(sample: Sample, totals: Counter[str]) -> None:
    cited, tasks = sample.cited(), sample.bundle.of_kind(Kind.TASK)
    parent_of = parents(tasks)
    path, stripped = sample.without_citations()
    for requirement in dict.fromkeys(_whole(each) for targets in cited.values() for each in targets):
        gone = {task for task, targets in cited.items() if requirement in map(_whole, targets)}
        gone |= set(parent_of.values()) - {parent for task, parent in parent_of.items() if task not in gone}
        dropped = {line for task in gone for line in range(task.extent.line, task.extent.end_line + 1)}
        left = [task for task in tasks if task.span.line not in dropped]
        covered = {_whole(each).span for task in left for each in cited.get(task, ())}
        analysis = sample.edited({path: [line for number, line in enumerate(stripped) if number not in dropped]})
        reported = [finding.span for finding in findings(analysis, _RULE)]
        named = [related.span for finding in findings(analysis, _RULE) for related in finding.related]
        totals.update(trials=1, found=requirement.span in reported + named, findings=len(reported))
        totals.update(right=sum(span not in covered for span in reported))


def _whole(requirement: Item) -> Item:
    return requirement.parent if requirement.parent and requirement.parent.kind is Kind.GROUP else requirement


def is_found(sample: Sample, text: str) -> bool:
    path = sample.bundle.document(Role.REQUIREMENTS).path
    lines, after = sample.lines(path), sample.bundle.live(Kind.REQUIREMENT)[-1].extent.end_line + 1
    analysis = sample.edited({path: [*lines[:after], f"- **FR-999**: {text}", *lines[after:]]})
    return any(each.span.line == after and each.rule == _RULE for each in unfolded(analysis.findings))


def main() -> None:
    totals: Counter[str] = Counter()
    for sample in samples("kiro"):
        if sample.cited():
            delete_each(sample, totals)
    right, recall = share(totals["right"], totals["findings"]), share(totals["found"], totals["trials"])
    print(f"Kiro, one requirement's tasks deleted: right {right}, recall {recall}")
    by_story = [each for each in samples("speckit") if not each.bundle.conventions.tasks_cite_requirements]
    with_both = [each for each in by_story if each.bundle.live(Kind.REQUIREMENT) and each.bundle.live(Kind.TASK)]
    planted = [is_found(sample, text) for sample in with_both for text in _UNRELATED]
    print(f"Spec Kit, an unrelated requirement added: found {share(sum(planted), len(planted))}")
    corpus = list(samples())
    for rule in (_RULE, "undesigned-requirement", "similar-requirement"):
        print_untouched(corpus, rule)


if __name__ == "__main__":
    main()
