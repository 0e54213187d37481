"""Counts the findings on the corpus by rule. With rule names as arguments, lists those findings for reading."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.corpus import repositories, working_copy, written_bundles
from specloom.model.findings import Basis, Severity
from specloom.text import paths


def main() -> None:
    counts: Counter[tuple[Severity, Basis, str]] = Counter()
    bundles = 0
    with tempfile.TemporaryDirectory() as scratch:
        for repository in repositories():
            for analysis in written_bundles(working_copy(repository, Path(scratch))):
                bundles += analysis.result().is_listed
                for finding in analysis.findings:
                    outline = analysis.bundle.outline(finding.span.path)
                    if not outline or not outline.source.text:  # An empty stand-in for a file that the corpus lacks.
                        continue
                    counts[finding.severity, finding.basis, finding.rule] += 1
                    if finding.rule in sys.argv[1:]:
                        place = f"{paths.relative(finding.span.path, scratch)}:{finding.span.line + 1}"
                        print(
                            f"{place}: {finding.message}\n    {outline.source.lines[finding.span.line].strip()[:200]}"
                        )
    print(f"{bundles} bundles\n\n| Severity | Basis | Rule | Findings |\n|---|---|---|---|")
    for (severity, basis, rule), number in sorted(counts.items(), key=lambda row: (-row[0][0], row[0][1:])):
        print(f"| {severity.name} | {basis} | `{rule}` | {number} |")


if __name__ == "__main__":
    main()
