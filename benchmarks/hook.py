"""What an agent's hooks say on real repositories.

Small edits are made to sampled bundles at the listed commit, and what is said of them is printed. Sampled commits that
change a spec are replayed as one turn each, and the errors that would block its stop are printed for labelling.

CHECKOUTS has repositories with their history. They are cloned, and no repository's code is run.
"""

import json
import os
import random
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from benchmarks.drafts import git
from specloom.agents.hook import answer
from specloom.agents.payloads import read_event
from specloom.model import Role
from specloom.text import paths
from specloom.workspace.workspace import Workspace

SEED = 1
BUNDLES, COMMITS = 4, 6
_SPEC = r"(^|[/_.-])(spec|requirements|prd|design|plan|tasks|proposal)\.md$"
SMALL_EDITS: dict[str, Callable[[str], str]] = {
    "Add a paragraph at the top": lambda text: re.sub(
        r"(?m)^# .*\n", r"\g<0>\nThis was read again today.\n\n", text, count=1
    ),
    "Tick a task": lambda text: text.replace("- [ ] ", "- [x] ", 1),
    "Untick a task": lambda text: re.sub(r"- \[[xX]\] ", "- [ ] ", text, count=1),
}


def said(root: Path, event: str, **fields: object) -> list[str]:
    """The lines of the findings."""
    payload = {"hook_event_name": event, "cwd": str(root), "session_id": root.name, **fields}
    reply = answer("kiro", read_event(json.dumps(payload).encode(), str(root)))
    if reply.trouble:
        raise click.ClickException(f"{root.name}: {reply.trouble}")
    return (json.loads(reply.output)["reason"] if reply.output.startswith("{") else reply.output).splitlines()[1:]


def small_edits(root: Path, chooser: random.Random) -> Iterator[tuple[str, list[str], bool]]:
    """Each edit's name, what was said, and whether the bundle has findings."""
    workspace = Workspace([paths.normal(root)])
    workspace.discover()
    locations = [each for each in workspace.locations() if "/archive/" not in each.path]
    for analysis in map(workspace.analysis, chooser.sample(locations, min(BUNDLES, len(locations)))):
        for document in filter(None, map(analysis.bundle.document, (Role.REQUIREMENTS, Role.TASKS))):
            file, before = Path(document.path), document.outline.source
            for name, edit in SMALL_EDITS.items():
                if ("task" not in name or document.role is Role.TASKS) and edit(before.text) != before.text:
                    said(root, "UserPromptSubmit")
                    file.write_bytes(before.bom + edit(before.text).encode(before.encoding))
                    yield name, said(root, "PostFileSave", file_path=str(file)), bool(analysis.findings)
                    file.write_bytes(before.to_bytes())


def turns(root: Path, chooser: random.Random) -> Iterator[tuple[str, list[str]]]:
    log = git(root, "log", "--min-parents=1", "--max-parents=1", "--format=@%H", "--name-only")
    commits = [each[:40] for each in f"\n{log}".split("\n@") if re.search(_SPEC, each, re.MULTILINE | re.IGNORECASE)]
    for commit in chooser.sample(commits, min(COMMITS, len(commits))):
        git(root, "checkout", "-q", "--force", f"{commit}^")
        said(root, "UserPromptSubmit")
        git(root, "read-tree", "--reset", "-u", commit)
        # One patch writes them all. With no edit, a stop would take text that git holds for git's own doing.
        names = git(root, "diff", "--name-only", "--no-renames", "HEAD").splitlines()
        patch = "".join(f"*** Update File: {name}\n" for name in names)
        said(root, "PostToolUse", tool_name="apply_patch", tool_input={"input": patch})
        yield commit, said(root, "Stop", stop_hook_active=False)


@click.command(help=__doc__)
@click.argument("checkouts", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(checkouts: tuple[Path, ...]) -> None:
    counts: Counter[str] = Counter()
    for source in sorted(each for folder in checkouts for each in folder.iterdir()):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
            git(Path(scratch), "clone", "-q", "--shared", source, root := Path(scratch, source.name))
            chooser = random.Random(f"{SEED}{source.name}")
            for name, lines, has_findings in small_edits(root, chooser):
                counts.update({name: 1, f"{name}, with old findings": has_findings, f"{name}, not silent": bool(lines)})
                click.echo("".join(f"{source.name}\t{name}\t{line}\n" for line in lines), nl=False)
            for commit, lines in turns(root, chooser):
                counts.update({"Turns": 1, "Turns, blocked": bool(lines)})
                click.echo("".join(f"{source.name}\t{commit[:8]}\t{line}\n" for line in lines), nl=False)
    click.echo("\n".join(f"{name}: {number}" for name, number in sorted(counts.items())))


if __name__ == "__main__":
    main()
