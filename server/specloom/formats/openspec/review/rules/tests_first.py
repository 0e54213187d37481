import re
from collections.abc import Iterator
from itertools import groupby

from specloom.formats.openspec.review.facts import PlannedTask, PlanReview
from specloom.formats.openspec.review.rules.base import unskipped
from specloom.matching.index import similarity
from specloom.model.findings import Basis, Pass, Related, Report, Severity
from specloom.model.items import Tag
from specloom.rules.registry import rule
from specloom.text import paths

_TEST_PATH = re.compile(r"(?:^|/)(?:tests?|__tests__)/|(?:^|/)test_|[._](?:test|spec)\.|Tests?\.")
_TEST_AFFIX = re.compile(r"^test_|[._](?:test|spec)$|Tests?$")
_WRITES_TESTS = re.compile(
    r"(?:(?:add|write|create|extend|update)\b(?: [\w-]+){0,4}? )?tests?\b|编写.{0,12}测试", re.IGNORECASE
)
_SAME_SUBJECT = 0.3


@rule("test-after-code", Pass.REVIEW, Severity.MEDIUM, basis=Basis.APPROXIMATE)
def late_test(review: PlanReview) -> Iterator[Report]:
    """With `tasks.tdd` on, an implementation task comes before its test task in the same phase.

    ## Why it matters
    The test is never seen to fail. Tasks are paired by file name, by `Spec:` tag, or by their words.

    ## Fix
    Move the test task up.
    """
    tasks = [task for task in unskipped(review) if Tag.CHORE not in task.item.tags] if review.switches.tdd else []
    for _, group in groupby(tasks, key=lambda task: task.item.section):
        phase = list(group)
        tests = [task for task in phase if _is_test(task)]
        for task in (task for task in phase if task.is_remaining and task not in tests):
            first = next((test.item for test in tests if _belong_together(task, test)), None)
            if first and first.span.line > task.item.extent.end_line:
                message = f"{task.item.label} comes before its test, {first.label}"
                related = [Related(first.span, "The test")]
                yield Report(task.item.span, message, f"Move {first.label} above {task.item.label}", related=related)


def _files(task: PlannedTask) -> list[str]:
    return [path.written for path in task.paths if not path.is_checked_only]


def _is_test(task: PlannedTask) -> bool:
    files = _files(task)
    return bool(_WRITES_TESTS.match(task.item.title) or (files and all(map(_TEST_PATH.search, files))))


def _stems(task: PlannedTask) -> set[str]:
    return {_TEST_AFFIX.sub("", paths.name(file).rpartition(".")[0]).lower() for file in _files(task)} - {""}


def _belong_together(code: PlannedTask, test: PlannedTask) -> bool:
    shared_tags = {tag.target for tag in code.tags if tag.target} & {tag.target for tag in test.tags}
    return bool(_stems(code) & _stems(test) or shared_tags) or similarity(code.wording, test.wording) >= _SAME_SUBJECT
