"""The real bundles that the speed benchmark works on, from folders of checkouts."""

import random
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.checkouts import commit_all
from specloom.model import Bundle, Kind, Location, Stage
from specloom.text import paths
from specloom.workspace.analysis import read_bundle
from specloom.workspace.workspace import Workspace

SEED = 1
_TYPED = {"requirement": (Kind.REQUIREMENT, Kind.ADR), "task": (Kind.TASK,)}


class Spot(NamedTuple):
    """A line to type on."""

    root: Path
    file: Path
    line: int


class Real(NamedTuple):
    root: Path
    dialect: str
    files: list[Path]
    size: int  # Characters.
    is_unfinished: bool
    spots: dict[str, Spot]  # In its middle requirement and its middle task.


def real_bundles(folders: Iterable[Path]) -> list[Real]:
    """Those that differ in their text, but for archived ones, which cost little to check."""
    roots = sorted(each.resolve() for folder in folders for each in folder.iterdir() if each.is_dir())
    return list({text: bundle for root in roots for text, bundle in _bundles_in(root)}.values())


def _bundles_in(root: Path) -> Iterator[tuple[int, Real]]:
    workspace = Workspace([top := paths.normal(root)])
    workspace.discover()
    locations, owned = workspace.locations(), defaultdict[Location | None, list[Path]](list)
    for path in workspace.view(top).files_under(top):
        owned[workspace.location_of(path)].append(Path(path))
    for location in locations:
        bundle = read_bundle(location, workspace.view(location.path))
        text = "".join(each.outline.source.text for each in bundle.documents)
        if text and not bundle.is_archived:
            is_unfinished = bundle.stage is not Stage.DONE
            yield (
                hash(text),
                Real(root, bundle.dialect, owned[location], len(text), is_unfinished, _spots(root, bundle)),
            )


def _spots(root: Path, bundle: Bundle) -> dict[str, Spot]:
    current = {each.path for each in bundle.documents if not each.is_history and each.path.endswith(".md")}
    spots = {}
    for name, kinds in _TYPED.items():
        if items := [each for each in bundle.of_kind(*kinds) if each.span.path in current]:
            item = items[len(items) // 2]
            lines = bundle.outline(item.span.path).lines
            inside = range(item.span.line, item.extent.end_line + 1)
            line = next((n for n in inside if lines[n].strip() and not lines[n].startswith("#")), item.span.line)
            spots[name] = Spot(root, Path(item.span.path), line)
    return spots


def typical(bundles: Sequence[Real], dialect: str, what: str) -> list[Real]:
    """At the quartiles of size. Unfinished ones where there are enough, as more rules run on those."""
    alike = sorted((each for each in bundles if each.dialect == dialect and what in each.spots), key=lambda b: b.size)
    unfinished = [each for each in alike if each.is_unfinished]
    alike = unfinished if len(unfinished) >= 3 else alike
    return [alike[at] for at in sorted({len(alike) * quarter // 4 for quarter in (1, 2, 3)})] if alike else []


def build_workspace(root: Path, bundles: Sequence[Real], edited: Real, size: int) -> Spot:
    """A committed repository of that many bundles, each in the folder of its project. Returns a task to type on."""
    others = [each for each in bundles if each is not edited]
    if len(others) < size - 1:
        raise ValueError(f"the checkouts have {len(bundles)} different bundles, and {size} are needed")
    random.Random(SEED).shuffle(others)

    def place(file: Path, bundle: Real) -> Path:
        return root / bundle.root.name / file.relative_to(bundle.root)

    for bundle in (edited, *others[: size - 1]):
        for file in bundle.files:
            place(file, bundle).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, place(file, bundle))
    commit_all(root)
    return Spot(root, place(edited.spots["task"].file, edited), edited.spots["task"].line)
