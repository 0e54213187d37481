"""Checks edited versions of corpus bundles, as unsaved buffers."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from benchmarks.corpus import repositories
from specloom.model.analysis import Analysis
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Basis, Finding
from specloom.model.items import Item, Kind, LinkBasis
from specloom.text import paths
from specloom.text.source import Source
from specloom.workspace.workspace import Workspace

_REFERENCE_LINE = re.compile(r"[\s*_+-]*(?:Requirements?|Validates|需求|要件)\b")


@dataclass
class Sample:
    repository: str
    workspace: Workspace
    analysis: Analysis

    @property
    def bundle(self) -> Bundle:
        return self.analysis.bundle

    @property
    def name(self) -> str:
        return f"{self.repository}/{self.bundle.name}"

    def edited(self, files: Mapping[str, list[str]]) -> Analysis:
        for path, lines in files.items():
            self.workspace.set_buffer(Source(path, "\n".join(lines)))
        analysis = self.workspace.analysis(self.analysis.location)
        for path in files:
            self.workspace.close_buffer(path)
        return analysis

    def lines(self, path: str) -> list[str]:
        return list(self.bundle.outline(path).source.lines)

    def cited(self) -> dict[Item, list[Item]]:
        """Each task that cites requirements, with those requirements."""
        found = {
            task: [
                link.target
                for link in self.bundle.links_from(task)
                if link.basis is LinkBasis.CITED and link.target.kind is Kind.REQUIREMENT
            ]
            for task in self.bundle.of_kind(Kind.TASK)
        }
        return {task: targets for task, targets in found.items() if targets}

    def without_citations(self) -> tuple[str, list[str]]:
        """The tasks document, citing no requirement. Lines keep their numbers."""
        path = self.bundle.document(Role.TASKS).path
        lines = self.lines(path)
        for citation in self.bundle.citations:
            span = citation.run or citation.span
            if span.path == path and citation.kind in (Kind.REQUIREMENT, Kind.GROUP):
                line = lines[span.line]
                blanked = line[: span.column] + " " * (span.end_column - span.column) + line[span.end_column :]
                lines[span.line] = "" if _REFERENCE_LINE.match(line) else blanked
        return path, lines


def samples(*formats: str) -> Iterator[Sample]:
    """The bundles of the corpus that are in use: no archive and no constitution."""
    for repository in repositories(*formats):
        workspace = Workspace([paths.normal(repository)])
        workspace.discover()
        for location in workspace.locations():
            analysis = workspace.analysis(location)
            if not (analysis.bundle.is_auxiliary or analysis.bundle.is_archived):
                yield Sample(repository.name, workspace, analysis)


def share(part: int, whole: int) -> str:
    return f"{part / whole:.2f} ({part}/{whole})" if whole else "n/a"


def with_task(sample: Sample, text: str) -> tuple[Analysis, int]:
    """The bundle with one more task, which cites nothing, and that task's line."""
    path = sample.bundle.document(Role.TASKS).path
    last = sample.bundle.of_kind(Kind.TASK)[-1]
    label = "Task #99:" if "#" in last.id else "T999" if last.id.startswith("T") else "99."
    lines = [*sample.lines(path), "", "## 99. More", "", f"- [ ] {label} {text}"]
    return sample.edited({path: lines}), len(lines) - 1


def findings(analysis: Analysis, *rules: str) -> list[Finding]:
    return [finding for finding in analysis.findings if finding.rule in rules and finding.basis is Basis.APPROXIMATE]


def print_untouched(corpus: list[Sample], rule: str) -> None:
    """Lists each finding, for someone to read against its file."""
    found = [(sample, finding) for sample in corpus for finding in findings(sample.analysis, rule)]
    print(f"{rule} on {len(corpus)} untouched bundles: {len(found)}")
    for sample, finding in found:
        print(f"  {sample.name} {paths.name(finding.span.path)}:{finding.span.line + 1} {finding.message}")
