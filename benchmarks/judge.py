"""What a review costs on the corpus, with no model: its requests, and a keystroke once it is there."""

import json
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from benchmarks.corpus import repositories
from specloom import judging
from specloom.judge.docket import Request
from specloom.judge.endpoint import Limits
from specloom.judge.folder import TOPIC
from specloom.judge.reading import Reading
from specloom.judge.replies import parse_reply
from specloom.model import Basis, Item, Kind, Location
from specloom.text import Edit, Source, Span, paths
from specloom.workspace.workspace import Workspace

KEYSTROKES = 15
# About as many as a capable model gives, in `benchmarks.review`.
BYTES_A_FINDING, FEWEST_FINDINGS = 2500, 10
SHORTEST_QUOTE = 30


class Figures(NamedTuple):
    requests: int
    request_less_instructions_to_bundle: float
    instructions: int
    findings_shown: int
    keystroke_judged_to_never_judged: float


def stand_in_reply(reading: Reading) -> str:
    """Findings with two places, spread over the text, and three links for each requirement."""
    lines = [
        (name, line) for name, sheet in reading.dossier.items() for each in sheet.paragraphs for line in each.lines
    ]
    places = [
        {"file": name, "quote": " ".join(line.split()[:8])}
        for name, line in lines
        if sum(map(str.isalpha, " ".join(line.split()[:8]))) > SHORTEST_QUOTE
    ]
    wanted = 2 * max(FEWEST_FINDINGS, len(reading.text.encode()) // BYTES_A_FINDING)
    spread = places[:: max(1, len(places) // wanted)][:wanted]
    findings = [
        {"rule": "contradiction", "conviction": 60, "message": "They differ", "places": pair}
        for pair in zip(spread, spread[len(spread) // 2 :], strict=False)
    ]
    tasks = list(reading.tasks) * 3
    links = [{"requirement": name, "tasks": tasks[number : number + 3]} for number, name in enumerate(reading.served)]
    return json.dumps({"model": "none", "findings": findings, "links": links})


def keystroke_seconds(workspace: Workspace, location: Location, source: Source, item: Item, typed: str) -> float:
    end = Span.point(source.path, item.span.line, len(source.lines[item.span.line]))
    edited, started = source.edited([Edit(end, typed)]), time.process_time()
    workspace.set_buffer(edited)
    workspace.analysis(location)
    return time.process_time() - started


def keystroke_ratio(
    never: Workspace, judged: Workspace, location: Location, item: Item, caches: tuple[str, str]
) -> float:
    """The two take turns, each typing its own word at the end of an item's first line."""
    source, times = never.view(item.span.path).source(item.span.path), ([], [])
    for length in range(1, KEYSTROKES + 1):
        for workspace, cache, own, word in zip((never, judged), caches, times, ("quickly", "plainly"), strict=True):
            os.environ["XDG_CACHE_HOME"] = cache
            own.append(keystroke_seconds(workspace, location, source, item, f" {(word * 3)[:length]}"))
    return median(times[1]) / median(times[0])


def size_of(request: Request) -> int:
    return sum(os.path.getsize(sheet.path) for sheet in request.content.dossier.values())


def measure(repository: Path, caches: tuple[str, str]) -> Iterator[Figures]:
    never, judged = (Workspace([paths.normal(repository)]) for _ in caches)
    for workspace in (never, judged):
        workspace.discover()
        locations = workspace.locations()
    for location in locations:
        os.environ["XDG_CACHE_HOME"] = caches[1]
        bundle = judged.analysis(location).bundle
        requests = judging.review_of(judged, [location]).plan(Limits())[0]
        readings = [each for each in requests if isinstance(each.content, Reading)]
        if not (requirements := bundle.live(Kind.REQUIREMENT)) or not bundle.of_kind(Kind.TASK) or not readings:
            continue
        for each in readings:
            each.docket.take(each.content, parse_reply(stand_in_reply(each.content)), "")
        judged.invalidate(TOPIC)
        shown = sum(each.basis is Basis.MODEL for each in judged.analysis(location).findings)
        sent = sum(len(each.prompt.text.encode()) for each in readings)
        ratio = keystroke_ratio(never, judged, location, requirements[len(requirements) // 2], caches)
        yield Figures(len(requests), sent / size_of(readings[0]), len(readings[0].prompt.instructions), shown, ratio)


def main() -> None:
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryDirectory() as used:
        rows = [row for repository in repositories() for row in measure(repository, (empty, used))]
    print(f"{len(rows)} bundles with requirements and tasks")
    for name, values in zip(Figures._fields, zip(*rows, strict=True), strict=True):
        figures = (
            f"median {median(values):.4g}, 90th percentile {quantiles(values, n=10)[-1]:.4g}, most {max(values):.4g}"
        )
        print(f"{name.replace('_', ' ')}: {figures}")


if __name__ == "__main__":
    main()
