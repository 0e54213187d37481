"""Of the libraries that a design lists and its research turns down, those that the project does not have."""

from collections.abc import Sequence
from dataclasses import dataclass

from specloom.code.plan_versions import Manifests
from specloom.model import Bundle
from specloom.read.rejected import Rejection, demanded_in_vain, rejected_libraries


@dataclass(frozen=True)
class RejectedLibraries:
    found: Sequence[Rejection]


def add_rejected_libraries(bundle: Bundle, known: Manifests) -> None:
    """One that is installed already is listed for its other uses."""
    found = [each for each in rejected_libraries(bundle) if not _is_installed(each.listed.key, known)]
    bundle.add_fact(RejectedLibraries([*found, *demanded_in_vain(bundle)]))


def _is_installed(key: str, known: Manifests) -> bool:
    return any(key in declared for path in known.files for declared in known.of(path))
