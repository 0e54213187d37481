import click

from specloom.cli.output import emit, format_option, json_text
from specloom.reports.check_json import SCHEMA
from specloom.text import one_line, paths
from specloom.workspace.starting import start_bundle
from specloom.workspace.targets import current_folder


@click.command("new")
@click.argument("slug")
@click.option(
    "--dialect", metavar="NAME", help="The format, as check names it, such as speckit. Default: the project's."
)
@format_option("text", "json")
def command(slug: str, dialect: str | None, output_format: str) -> None:
    """Start a bundle in the project's format.

    The format and the folder are those of the project's specs, or else of its .specify/, openspec/ or .kiro/ folder.
    A project with none of these gets a PRD bundle in docs/specs/. Nothing is ever overwritten.
    """
    base = current_folder()
    started = start_bundle(base, slug, dialect)
    skeleton, bundle = started.habit.skeleton, paths.relative(started.path, base)
    files = [paths.relative(path, base) for path in started.files]
    if output_format == "json":
        emit(json_text({"schema": SCHEMA, "path": bundle, "dialect": skeleton.dialect, "files": files}))
    else:
        reason = started.habit.reason and f", {started.habit.reason}"
        emit("\n  ".join([f"Started {skeleton.noun}{reason}:", *map(one_line, files)]))
