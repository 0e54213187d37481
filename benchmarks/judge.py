"""What the judge costs on the corpus, with no model: its questions, what an edit asks again, and a keystroke."""

import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from benchmarks.corpus import repositories
from specloom.formats import FORMATS, rules_of
from specloom.judge.cache import answer_key, write_answer
from specloom.judge.folder import read_stamp, write_stamp
from specloom.judge.model_rule import agenda_of
from specloom.judge.question import Question
from specloom.model.analysis import Location
from specloom.model.items import Item, Kind
from specloom.text import paths
from specloom.text.span import Edit, Span
from specloom.workspace.workspace import Workspace

KEYSTROKES = 7
MODEL = "none"


class Figures(NamedTuple):
    questions: int
    characters_a_question: float
    share_asked_again: float
    look_up_share_of_a_keystroke_never_judged: float
    keystroke_judged_to_never_judged: float


def questions_of(workspace: Workspace, location: Location) -> dict[str, Question]:
    agenda = agenda_of(
        workspace.analysis(location).bundle, workspace.view(location.path), rules_of(FORMATS[location.reader])
    )
    return {each.key: each for entries in agenda.values() for each in entries if isinstance(each, Question)}


def keystroke_seconds(workspace: Workspace, location: Location, item: Item, word: str) -> float:
    """Types a word at the end of an item's first line."""
    source = workspace.view(item.span.path).source(item.span.path)
    end = Span.point(source.path, item.span.line, len(source.lines[item.span.line]))
    times = []
    for length in range(1, KEYSTROKES + 1):
        started = time.process_time()
        workspace.set_buffer(source.edited([Edit(end, f" {word[:length]}")]))
        workspace.analysis(location)
        times.append(time.process_time() - started)
    return median(times)


def look_up_seconds(location: Location) -> float:
    started = time.process_time()
    for _ in range(KEYSTROKES):
        read_stamp(location.path)
    return (time.process_time() - started) / KEYSTROKES


def measure(repository: Path) -> Iterator[Figures]:
    workspace = Workspace([paths.normal(repository)])
    workspace.discover()
    for location in workspace.locations():
        bundle = workspace.analysis(location).bundle
        if not (requirements := bundle.live(Kind.REQUIREMENT)) or not bundle.of_kind(Kind.TASK):
            continue
        item = requirements[len(requirements) // 2]
        never, look_up = keystroke_seconds(workspace, location, item, "quickly"), look_up_seconds(location)
        before = questions_of(workspace, location)
        for question in before.values():
            write_answer(answer_key(MODEL, question), MODEL, question.rule, [])
        write_stamp(location.path, MODEL)
        judged = keystroke_seconds(workspace, location, item, "plainly")
        again = len(questions_of(workspace, location).keys() - before.keys())
        size = median(each.size for each in before.values())
        yield Figures(len(before), size, again / len(before), look_up / never, judged / never)


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        rows = [row for repository in repositories() for row in measure(repository)]
    print(f"{len(rows)} bundles with requirements and tasks")
    for name, values in zip(Figures._fields, zip(*rows, strict=True), strict=True):
        print(
            f"{name.replace('_', ' ')}: median {median(values):.4g}, 90th percentile {quantiles(values, n=10)[-1]:.4g}"
        )


if __name__ == "__main__":
    main()
