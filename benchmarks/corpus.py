"""Finds the corpus, and makes working copies of its repositories."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from specloom.model import Analysis, Finding
from specloom.text import paths
from specloom.workspace.workspace import Workspace

FORMATS = ("prd", "speckit", "kiro", "openspec")


def corpus_folder() -> Path:
    folder = Path(os.environ.get("SPECLOOM_CORPUS") or Path(__file__).parents[2] / "shared" / "corpus")
    if not folder.is_dir():
        sys.exit(f"No corpus at {folder}. Set SPECLOOM_CORPUS to its folder.")
    return folder.resolve()


def repositories(*formats: str) -> list[Path]:
    return [each for name in formats or FORMATS for each in sorted((corpus_folder() / name).iterdir()) if each.is_dir()]


def working_copy(repository: Path, scratch: Path, *, with_code: bool = True) -> Path:
    """A writable copy. The corpus holds documents only, so the files that `FILES.txt` lists are created empty."""
    copy = scratch / repository.parent.name / repository.name
    for file in (each for each in repository.rglob("*") if each.is_file()):
        (copy / file.relative_to(repository)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy / file.relative_to(repository))
    for name in (repository / "FILES.txt").read_text(encoding="utf-8").split("\n") if with_code else ():
        if name and not (copy / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).touch()
    return copy


def unfolded(findings: Iterable[Finding]) -> list[Finding]:
    """Each finding, and those that it stands for."""
    return [part for each in findings for part in each.unfolded()]


def written_bundles(root: Path) -> list[Analysis]:
    """The analysis of each bundle that has text, which leaves out those made only of empty stand-ins."""
    workspace = Workspace([paths.normal(root)])
    workspace.discover()
    analyses = (workspace.analysis(location) for location in workspace.locations())
    return [each for each in analyses if any(document.outline.source.text for document in each.bundle.documents)]
