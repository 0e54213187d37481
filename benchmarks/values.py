"""How many planted conflicts `conflicting-value` finds, and what it says of the untouched corpus.

A case is a number with its unit or plural noun that a task shares with a requirement that it is linked to. The task's
number is changed so that it breaks the requirement. A pattern of its own picks the cases, not the rule's reader.
"""

import re
from collections.abc import Iterator

from benchmarks.unfinished import Unfinished, gravest, tally
from benchmarks.variants import Sample, findings, print_untouched, samples
from specloom.model import Severity
from specloom.model.items import Item, Kind

_MEASURE = re.compile(
    r"(?<![\w.,/#~–-])(\d{1,6})[ -]?(ms\b|s\b|%|[KMG]B\b|px\b|秒|分钟|次"
    r"|(?:second|minute|hour|day|character)s?\b|[a-z]{3,}s\b)"
)
_LOWER_BOUND = re.compile(r"(?:at least(?! every)|minimum|more than|over|above|>|≥|至少)[^\d]{0,12}$", re.IGNORECASE)


def _measures(text: str) -> dict[tuple[str, str], re.Match[str]]:
    return {(found[1], found[2].removesuffix("s") or "second"): found for found in _MEASURE.finditer(text)}


def _cases(sample: Sample, task: Item) -> Iterator[tuple[str, int]]:
    """Each shared measure as the task writes it, with a number that breaks the requirement."""
    targets = [link.target for link in sample.bundle.links_from(task) if link.target.kind is Kind.REQUIREMENT]
    wanted = {key: found for target in targets for key, found in _measures(target.text).items()}
    for key, found in _measures(task.text).items():
        if key in wanted and int(key[0]) > 1:
            is_lower_bound = _LOWER_BOUND.search(wanted[key].string[: wanted[key].start()])
            yield found[0], int(key[0]) // 2 if is_lower_bound else int(key[0]) * 2 + 1


def planted(sample: Sample) -> Iterator[tuple[str, Severity | None]]:
    for task in sample.bundle.of_kind(Kind.TASK):
        for written, number in _cases(sample, task):
            lines, changed = sample.lines(task.span.path), []
            pattern = re.compile(rf"(?<![\d.]){re.escape(written)}")
            for line in range(task.extent.line, task.extent.end_line + 1):
                lines[line], times = pattern.subn(re.sub(r"^\d+", str(number), written), lines[line])
                changed += [line] if times else []
            reported = findings(sample.edited({task.span.path: lines}), "conflicting-value")
            yield f"{sample.name} {task.label}: {written}", gravest(reported, changed)


def main() -> None:
    corpus = list(samples())
    results = [result for sample in corpus for result in planted(Unfinished.of(sample))]
    print(f"conflicting-value, planted: {tally([found for _, found in results])}")
    for case in (case for case, found in results if not found):
        print(f"  missed {case}")
    print_untouched(corpus, "conflicting-value")


if __name__ == "__main__":
    main()
