"""How well inferred links recover the links that authors wrote, with their citations stripped.

Weights are fitted with one Kiro repository left out at a time, and each repository is scored by the weights that never
saw it. The last line gives the weights fitted on all, which are those of `specloom.matching.ranking`.
"""

import re
from collections.abc import Callable, Sequence

from benchmarks.fitting import Case, fit
from benchmarks.variants import samples, share
from specloom.matching import candidates
from specloom.matching.ranking import WEIGHTS, Signs, probability
from specloom.model.items import Kind

_REQUIREMENTS_LINE = re.compile(r"_(?:Requirements?|需求|要件)")


def cases(*formats: str) -> list[Case]:
    found = []
    for sample in samples(*formats):
        if not (cited := {task.span.line: (task, targets) for task, targets in sample.cited().items()}):
            continue
        ranked = candidates.Candidates(sample.edited(dict([sample.without_citations()])).bundle, Kind.TASK)
        for task, row in ranked.rows.items():
            original, targets = cited.get(task.span.line, (task, []))
            truth = [any(each.span == target.span for target in targets) for each in ranked.requirements]
            if any(truth):
                signs = list(ranked.ranking.signs(row, range(len(truth))))
                found.append(Case(sample.repository, signs, truth, bool(_REQUIREMENTS_LINE.search(original.text))))
    return found


def report(title: str, scored: Sequence[Case], weights_for: Callable[[Case], Sequence[float]], links: bool) -> None:
    first = three = shown = right = reached = 0
    for case in scored:
        scores = [probability(signs, weights_for(case)) for signs in case.signs]
        order = sorted(range(len(scores)), key=lambda column: -scores[column])
        first += case.cited[order[0]]
        three += any(case.cited[column] for column in order[:3])
        likely = [
            case.cited[column]
            for column in order
            if scores[column] >= candidates.LEAST_SCORE and case.signs[column].text >= candidates.LEAST_LIKENESS
        ][: candidates.MOST_LINKS]
        shown, right, reached = shown + len(likely), right + sum(likely), reached + any(likely)
    print(f"{title}: first {share(first, len(scored))}, first three {share(three, len(scored))}")
    if links:
        recall = share(right, sum(sum(case.cited) for case in scored))
        print(
            f"  links shown: right {share(right, shown)}, recall {recall}, tasks with one {share(reached, len(scored))}"
        )


def main() -> None:
    kiro = cases("kiro")
    with_line = [case for case in kiro if case.has_requirements_line]
    names = {case.repository for case in kiro}
    left_out = {name: fit([case for case in kiro if case.repository != name]) for name in names}
    text_only = [float(name == "text") for name in Signs._fields]
    for title, scored in (("Kiro, _Requirements:_ lines", with_line), ("Kiro, any citation", kiro)):
        report(f"{title}, TF-IDF alone", scored, lambda _: text_only, links=False)
        report(f"{title}, each of {len(names)} left out", scored, lambda case: left_out[case.repository], links=True)
    for name in ("speckit", "prd"):
        others = cases(name)
        report(f"{name}, TF-IDF alone", others, lambda _: text_only, links=False)
        report(f"{name}, shipped weights", others, lambda _: WEIGHTS, links=True)
    print(Signs(*(round(weight, 2) for weight in fit(kiro))))


if __name__ == "__main__":
    main()
