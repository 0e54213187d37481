"""Counts the line ends at which a list of completions is open that nobody asked for.

    python -m benchmarks.completion FOLDER...

Each line is taken as typed from left to right. A trigger character opens a list, and each later key asks again.
"""

import sys
from collections import Counter
from pathlib import Path

from specloom.ide.completion import TRIGGERS, suggestions
from specloom.text import Span, paths
from specloom.workspace.workspace import Workspace


def is_open_at_end(workspace: Workspace, path: str, number: int, line: str) -> bool:
    for column in range(len(line), 0, -1):
        if not suggestions(workspace, Span.point(path, number, column), asked=False):
            return False
        if line[column - 1] in TRIGGERS:
            return True
    return False


def main() -> None:
    totals: Counter[str] = Counter()
    for folder in sys.argv[1:]:
        workspace = Workspace([paths.normal(Path(folder))])
        workspace.discover()
        for location in workspace.locations():
            for document in workspace.analysis(location).bundle.documents:
                for number, line in enumerate(document.outline.source.lines):
                    totals["lines"] += bool(line.strip())
                    if line.strip() and is_open_at_end(workspace, document.path, number, line):
                        totals["open"] += 1
                        print(f"{document.path}:{number + 1}: {line[-100:]!r}")
    print(f"A list is open at {totals['open']} of {totals['lines']} line ends")


if __name__ == "__main__":
    main()
