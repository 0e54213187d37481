"""Says where the processor time goes in each case of `benchmarks.speed`. CHECKOUTS are as there. Linux only."""

import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click

from benchmarks import sampled
from benchmarks.speed import COMMAND_RUNS, EDITS, STARTS, Commands, Editor, scratch_folder, typed_spots
from benchmarks.speed_inputs import Real, build_workspace, real_bundles, typical

Case = tuple[str, Callable[[], float]]  # It returns the seconds that count, which have only just ended.


def cases(program: Sequence[str], bundles: Sequence[Real], scratch: Path) -> Iterator[Case]:
    for spot in (spots[len(spots) // 2] for spots in typed_spots(bundles).values()):
        editor = Editor([*program, "serve"], spot)
        editor.edit()
        editor.rest()
        yield from [("Edit", editor.edit)] * EDITS
        editor.client.stop()
    spot = build_workspace(scratch / "small", bundles, typical(bundles, "kiro", "task")[1], 10)

    def start() -> float:
        editor = Editor([*program, "serve"], spot)
        editor.client.stop()
        return time.perf_counter() - editor.client.started

    yield from [("Start", start)] * STARTS
    commands = Commands(program, scratch)
    uses = {"First run": commands.first_run, "Again": commands.again, "One changed": commands.one_changed}
    yield from [*uses.items(), ("Hook", commands.hook)] * COMMAND_RUNS


@click.command(help=__doc__)
@click.argument("checkouts", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(checkouts: tuple[Path, ...]) -> None:
    ticks = defaultdict[str, Counter[str]](Counter)
    with scratch_folder() as scratch:
        log = scratch / "samples"
        for name, run in cases([sys.executable, "-P", sampled.__file__, str(log)], real_bundles(checkouts), scratch):
            log.write_text("")
            seconds, ended = run(), time.perf_counter()
            samples = (line.split("\t") for line in log.read_text().splitlines())
            ticks[name].update(stage for when, stage in samples if ended - seconds <= float(when) <= ended)
    print(f"| | {' | '.join(ticks)} |\n|---{'|---' * len(ticks)}|")
    for stage in (*sampled.STAGES, sampled.OTHER):
        shares = (f"{each[stage] / each.total():.0%}" if each[stage] else "" for each in ticks.values())
        print(f"| {stage} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
