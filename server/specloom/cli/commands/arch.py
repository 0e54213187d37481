import os

import click

from specloom import service
from specloom.cli.output import format_option, output_option, run_gate, strict_option
from specloom.model import UserError
from specloom.text import paths


@click.command("arch")
@click.argument("path", default=".")
@click.option("--spec", "specs", metavar="FILE", multiple=True, help="Use this spec, not all that are found.")
@click.option("--allow-draft", is_flag=True, help="Go on although a spec's status is Draft.")
@click.option("--language", metavar="CODE", help="Write the report in en-US, pt-BR or es-ES. Default: the spec's.")
@strict_option
@format_option("text", "markdown", "json")
@output_option
def command(
    path: str,
    specs: tuple[str, ...],
    allow_draft: bool,
    language: str | None,
    strict: bool,
    output_format: str,
    output: str | None,
) -> None:
    """Check that the code follows its architecture spec.

    PATH is a project, a part of one, or a spec. Exits 1 when the code is NON-CONFORMANT. With --strict every warning
    counts as a violation, and PARTIAL fails too.
    """
    if not os.path.exists(path):
        raise UserError(f"Could not check {path}: there is no such file or folder. Name a project or a part of one")
    for spec in specs:
        if not os.path.isfile(spec):
            raise UserError(f"Could not read the spec {spec}: there is no such file. Check the path after --spec")
    extra = {"specs": [paths.as_stored(spec) for spec in specs], "allowDraft": allow_draft, "language": language}
    run_gate("arch", service.gate_target("arch", path), output_format, output, strict=strict, extra=extra)
