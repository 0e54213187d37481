"""A repository at each commit that changed a document which others cite."""

import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.drafts import git

_CITED = re.compile(r"(?:^|[/_.-])(?:spec|requirements|prd|bugfix|design|plan)\.md$|(?:^|/)prd-[^/]+\.md$", re.I)


def revisions(root: Path, head: str, scratch: Path) -> Iterator[tuple[Path, str, list[str]]]:
    """Oldest first: a working copy of the Markdown files, its commit, and the files changed. One copy is reused."""
    listing = git(root, "log", "--reverse", "--no-renames", "--diff-filter=M", "--format=@%H", "--name-only", head)
    changed: dict[str, list[str]] = {}
    for line in listing.split("\n"):
        if re.fullmatch("@[0-9a-f]{40}", line):
            files = changed[line[1:]] = []
        elif _CITED.search(line) and "/checklists/" not in line:
            files.append(line)
    if not (copy := scratch / root.name).exists():
        git(scratch, "clone", "-q", "--shared", "--no-checkout", root, copy)
        git(copy, "sparse-checkout", "set", "--no-cone", "*.md", "/openspec/config.yaml", ".openspec.yaml")
    for commit, files in changed.items():
        if files:
            git(copy, "checkout", "-q", "--force", commit)
            yield copy, commit, files
