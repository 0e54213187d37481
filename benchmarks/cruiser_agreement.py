"""Our JavaScript and TypeScript import graph against dependency-cruiser's, on checkouts of public repositories.

A checkout is named `OWNER__NAME@COMMIT`. Its code and its tools' configuration are never run, and nothing is installed
in it: dependency-cruiser reads a copy, in which the packages of the workspace are linked as a package manager would,
and the compiler's output is linked to its sources. TOOL is the folder `node_modules/dependency-cruiser`, with
`typescript`, `@vue/compiler-sfc` and `svelte` installed beside it.
"""

import json
import re
import shutil
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

import click

from benchmarks.checkouts import snapshot_at, table
from specloom.code.classify import Role
from specloom.code.dependencies import Resolvers
from specloom.code.facts import Origin, SourceFile
from specloom.code.manifests import NPM_SECTIONS, load_json
from specloom.code.read import parse
from specloom.code.resolvers.layout import Layout
from specloom.text import paths
from specloom.workspace.workspace import Workspace

HERE = Path(__file__).parent
SOURCE = re.compile(r"\.(?:[mc]?[jt]s|[jt]sx|vue|svelte)$")
LOCAL_VERSION = re.compile(r"workspace:|file:|link:|\*$")
# Vite's template leaves `tsconfig.json` with references alone.
CONFIGS = ("tsconfig.app.json", "tsconfig.json", "jsconfig.json")
COLUMNS = ("Files", "Both", "Only theirs", "Only ours", "Of which they could not resolve", "Unresolved")


def copy_with_links(root: Path, files: Sequence[str], copy: Path) -> None:
    for file in files:
        if not (root / file).is_symlink():
            (copy / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(root / file, copy / file)
    manifests = {path.parent: load_json(path.read_text("utf-8", "replace")) for path in copy.rglob("package.json")}
    required = (entry for data in manifests.values() for key in NPM_SECTIONS for entry in data.get(key, {}).items())
    local = {name for name, version in required if LOCAL_VERSION.match(version) and ".." not in name}
    for folder, manifest in sorted(manifests.items()):
        link = copy / "node_modules" / manifest.get("name", "").lstrip("/")
        if manifest.get("name") in local and not link.exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(folder)


def run_node(script: str, folder: Path, **request: object) -> str:
    command, given = ["node", str(HERE / script)], json.dumps(request)
    done = subprocess.run(command, cwd=folder, input=given, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise click.ClickException(f"{script} failed: {done.stderr}")
    return done.stdout


def cruised(copy: Path, sources: Sequence[str], tool: Path) -> Iterator[tuple[str, str, str | None]]:
    """Each import's file, name and target. A run takes one tsconfig, so there is one for the files of each."""
    by_config = defaultdict(list)
    for source in sources:
        configs = (folder / name for folder in PurePosixPath(source).parents for name in CONFIGS)
        by_config[next((str(config) for config in configs if (copy / config).is_file()), None)].append(source)
    for config, files in by_config.items():
        output, asked = run_node("cruise.mjs", copy, tool=str(tool), tsconfig=config, files=files), set(files)
        yield from (found for found in json.loads(output) if found[0] in asked)


def compare(root: Path, tool: Path, *, is_unbuilt: bool, is_listed: bool) -> Counter[str]:
    """An edge joins a source file or a test to another file of the repository."""
    top = paths.normal(root)
    view = Workspace([top]).view(top)

    def parsed(path: str) -> SourceFile:
        return view.derived(path, parse) or SourceFile()

    layout = Layout(top, view.files_under(top), view.text, lambda path: parsed(path).declares)
    resolvers = Resolvers(layout)
    files = {path: paths.relative(path, top) for path in layout.files}
    written = (path for role in (Role.PRODUCT, Role.TEST) for path in layout.by_role[role])
    sources = [path for path in written if SOURCE.search(path) and not parsed(path).generated]
    if not any(path.endswith((".ts", ".tsx")) for path in sources):
        return Counter()
    found = [(files[path], each) for path in sources for each in resolvers.dependencies(path, parsed(path))]
    ours = {(file, files[each.target]): each.statement.module for file, each in found if each.target in files}
    with tempfile.TemporaryDirectory() as copy:
        copy_with_links(root, list(files.values()), Path(copy))
        if not is_unbuilt:
            tsconfigs = [file for file in files.values() if file.endswith(("/tsconfig.json", "/tsconfig.build.json"))]
            run_node("link_outputs.mjs", Path(copy), tool=str(tool), tsconfigs=tsconfigs)
        imports = list(cruised(Path(copy), [files[path] for path in sources], tool))
    known = set(files.values())
    theirs = {(file, target): name for file, name, target in imports if target in known and target != file}
    lost = {(file, name) for file, name, target in imports if target is None}
    differences = {
        "Only theirs": {edge: name for edge, name in theirs.items() if edge not in ours},
        "Only ours": {edge: name for edge, name in ours.items() if edge not in theirs},
        "Unresolved": {(file, each.target): each.target for file, each in found if each.origin is Origin.UNRESOLVED},
    }
    for kind, edges in differences.items() if is_listed else ():
        for (file, target), name in sorted(edges.items()):
            click.echo(f"{kind}\t{root.name}\t{file}\t{name}\t{target}", err=True)
    return Counter(
        {
            "Files": len(sources),
            "Both": len(ours.keys() & theirs.keys()),
            "Of which they could not resolve": sum(
                (file, name) in lost for (file, _), name in differences["Only ours"].items()
            ),
            **{kind: len(edges) for kind, edges in differences.items()},
        }
    )


def agreement(counts: Counter[str]) -> float:
    return counts["Both"] / (counts["Both"] + counts["Only theirs"] + counts["Only ours"])


def print_row(name: str, counts: Counter[str]) -> None:
    click.echo(f"| {name} | {' | '.join(f'{counts[column]:,}' for column in COLUMNS)} | {agreement(counts):.2%} |")


@click.command(help=__doc__)
@click.argument("round_name", metavar="ROUND")
@click.argument("checkouts", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("tool", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--repositories", type=click.Path(exists=True, path_type=Path), default=HERE / "labels/repositories.tsv")
@click.option("--unbuilt", "is_unbuilt", is_flag=True, help="Leave out the links from compiler output to sources.")
@click.option("--list", "is_listed", is_flag=True, help="Print each difference and unresolved import to stderr.")
def main(round_name: str, checkouts: Path, tool: Path, repositories: Path, is_unbuilt: bool, is_listed: bool) -> None:
    click.echo(f"| Repository | {' | '.join(COLUMNS)} | Agreement |\n|{'---|' * (len(COLUMNS) + 2)}")
    results = []
    for row in table(repositories):
        if row["round"] == round_name:
            root = snapshot_at(checkouts, row["repository"], row["commit"])
            counts = compare(root, tool, is_unbuilt=is_unbuilt, is_listed=is_listed)
            if counts["Both"] + counts["Only theirs"] + counts["Only ours"]:
                results.append(counts)
                print_row(row["repository"], counts)
    if results:
        print_row(f"All {len(results)}", sum(results, Counter()))
        click.echo(f"\nMean over repositories: {sum(map(agreement, results)) / len(results):.2%}")


if __name__ == "__main__":
    main()
