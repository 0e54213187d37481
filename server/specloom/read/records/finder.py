"""Which record a reference means."""

from collections.abc import Sequence
from functools import cached_property

from specloom.model import Project
from specloom.read.records.logs import is_record, logs_for, record_name
from specloom.read.records.references import Reference
from specloom.text import paths


class Finder:
    """For the references in the files of one folder."""

    def __init__(self, folder: str, project: Project) -> None:
        self._project = project
        self.logs = logs_for(folder, project)
        self._files: dict[tuple[str, str], Sequence[str]] = {}  # A log cites each of its records many times.

    def is_ours(self, reference: Reference) -> bool:
        """A project may call its own records by its name."""
        return not reference.owner or paths.name(self._project.root).endswith(reference.owner.removesuffix("'s"))

    def files(self, reference: Reference) -> Sequence[str]:
        """Several where records share the number. A link decides, whatever its text says."""
        if (found := self._files.get(key := (reference.file, reference.number))) is None:
            found = self._files[key] = self._find(reference)
        return found

    def _find(self, reference: Reference) -> Sequence[str]:
        if reference.file and self._project.exists(reference.file):
            return [reference.file] if is_record(reference.file, self._project) else []
        return self.numbered(reference.key)

    def may_be_elsewhere(self, reference: Reference) -> bool:
        """Early decisions are often kept in one document, with numbers below the log's or of another width."""
        widths, lowest = self._numbering
        is_padded_alike = reference.number[:1] != "0" or len(reference.number) in widths
        return not is_padded_alike or not widths or reference.number.zfill(9) < lowest

    @cached_property
    def _numbering(self) -> tuple[set[int], str]:
        names = (record_name(paths.name(files[0])) for log in self.logs.values() for files in log.values())
        numbers = [each.id.removeprefix("ADR-") for each in names if each and each.digits]
        return set(map(len, numbers)), min((each.zfill(9) for each in numbers), default="")

    def numbered(self, key: str) -> Sequence[str]:
        return next((found for each in self.logs.values() if (found := each.get(key))), [])
