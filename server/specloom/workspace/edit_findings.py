"""The findings that edits to some files have brought, with the rest of the project as it is."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from specloom.history.finding_pairs import Fault, unpaired
from specloom.model import Cause, Finding, Location, Result
from specloom.text import Source, paths
from specloom.workspace.config import Configs
from specloom.workspace.new_findings import new_parts, once, surveyed
from specloom.workspace.store import Entry, FileStore
from specloom.workspace.survey import Survey, survey
from specloom.workspace.workspace import Workspace

Texts = Mapping[str, Source | None]  # By path. None stands for no file.


class _EarlierStore(FileStore):
    def __init__(self, texts: Texts) -> None:
        super().__init__()
        self.buffers = {path: source for path, source in texts.items() if source}
        self._absent = texts.keys() - self.buffers.keys()

    def _scan(self, folder: str) -> dict[str, Entry]:
        found = super()._scan(folder)
        return {name: kind for name, kind in found.items() if paths.join(folder, name) not in self._absent}


def as_it_was(workspace: Workspace, texts: Texts) -> Workspace:
    earlier = Workspace(workspace.disk.roots, workspace.options)
    earlier.disk.store = store = _EarlierStore(texts)
    earlier.disk.configs = Configs(store)
    earlier.disk.set_roots(earlier.disk.roots)
    return earlier


def bundle_of(workspace: Workspace, path: str) -> Location | None:
    """Also for a file that a bundle reads from its own folder without owning it, such as a contract."""
    if own := workspace.location_of(path):
        return own
    folder = paths.parent(path)
    if folder in workspace.disk.roots or not workspace.disk.is_discoverable(path):
        return None
    for each in (folder, paths.parent(folder)):
        documents = (paths.join(each, name) for name in workspace.view(each).children(each))
        found = next((one for one in map(workspace.location_of, documents) if one and one.path == each), None)
        if found and workspace.analysis(found) and found in workspace.locations_using(path):
            return found
    return None


def introduced(
    today: Workspace, texts: Texts, locations: Sequence[Location], matters: Callable[[Finding], bool]
) -> list[Result]:
    """Each bundle's result, with only the findings that matter and that it did not have with the earlier texts."""
    surveys = dict(zip(locations, surveyed(today, locations, {}), strict=True))
    asked = {location: each for location, each in surveys.items() if any(map(matters, each.result.findings))}
    earlier = as_it_was(today, texts)
    # A finding in a shared file, or in a bundle that has moved, may have been another bundle's.
    files = {*texts, *(fault.finding.span.path for each in asked.values() for fault in each.shown)}
    owners = set(filter(None, map(earlier.location_of, sorted(files)))) if asked else set()
    owners |= {each for each in asked if not any(paths.is_within(path, each.path) for path in texts)}
    owners |= {each for path in texts if asked and (each := bundle_of(earlier, path))}
    stages = {location.path: each.result.stage for location, each in asked.items()}
    before = [survey(stages, earlier, location) for location in sorted(owners)]
    failed = [entry for each in before for entry in each.result.not_checked if entry.cause is Cause.FAILURE]
    new = _new(asked.values(), before, {each.path for each in owners} - {each.path for each in locations})
    return [
        replace(
            each.result,
            findings=tuple(part for found in each.result.findings for part in new_parts(found, new) if matters(part)),
            not_checked=(*each.result.not_checked, *failed),
        )
        for each in surveys.values()
    ]


def _new(today: Iterable[Survey], before: Sequence[Survey], gone: set[str]) -> set[Finding]:
    known = _placed(fault for each in before for fault in (*each.shown, *each.latent))
    faults = [fault for each in today for fault in each.shown]
    left = {each.finding.order for each in unpaired(_placed(faults), known, lambda each: each.bundle in gone)}
    return {each.finding for each in faults if each.finding.order in left}


def _placed(faults: Iterable[Fault]) -> list[Fault]:
    return once(each._replace(bundle=each.finding.bundle, file=each.finding.span.path) for each in faults)
