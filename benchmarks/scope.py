"""How many planted tasks the Drift pass finds, and what it says of the untouched corpus.

Each line of `planted_scope.tsv` names a bundle and gives a model-written task that paraphrases one of its exclusions.
The thresholds were tuned on the odd lines only.
"""

from pathlib import Path

from benchmarks.unfinished import Unfinished, gravest, tally
from benchmarks.variants import Sample, findings, print_untouched, samples, with_task
from specloom.model import Severity
from specloom.model.items import Kind

_UNRELATED = (
    "Accept Bitcoin payments at the checkout",
    "Add a leaderboard with weekly badges for top players",
    "Send birthday coupons to loyal customers by SMS",
    "Show the weather forecast on a map widget",
    "Import recipes and build a shopping list",
)


def found_as(sample: Sample, task: str, *rules: str) -> Severity | None:
    analysis, line = with_task(Unfinished.of(sample), task)
    return gravest(findings(analysis, *rules), [line])


def main() -> None:
    corpus = list(samples())
    with_tasks = [each for each in corpus if each.bundle.of_kind(Kind.TASK)]
    excluding = [each for each in with_tasks if each.bundle.scope_out]
    rows = Path(__file__).with_name("planted_scope.tsv").read_text(encoding="utf-8").splitlines()
    planted = [
        (next(each for each in excluding if name in (each.bundle.name, each.repository)), task)
        for name, task in (row.split("\t") for row in rows)
    ]
    found = [found_as(sample, task, "out-of-scope") for sample, task in planted]
    for title, part in (("tuned on", found[::2]), ("held out", found[1::2])):
        print(f"out-of-scope, planted, {title}: {tally(part)}")
    denied = [found_as(sample, f"Do not do this: {task}", "out-of-scope") for sample, task in planted]
    print(f"out-of-scope, the same tasks negated: {tally(denied)}")
    traced = [each for each in with_tasks if each.bundle.of_kind(Kind.REQUIREMENT)]
    strays = [found_as(sample, task, "beyond-scope", "orphan-task") for sample in traced for task in _UNRELATED]
    print(f"beyond-scope or orphan-task, unrelated tasks planted: {tally(strays)}")
    print(f"{len(excluding)} bundles have tasks and an exclusion list")
    for rule in ("out-of-scope", "beyond-scope", "orphan-task"):
        print_untouched(corpus, rule)


if __name__ == "__main__":
    main()
