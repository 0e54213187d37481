import click

from specloom.model import UserError
from specloom.text import paths


@click.command("mcp")
@click.argument("folder", default=".", metavar="[PATH]", type=click.Path(exists=True, file_okay=False))
def command(folder: str) -> None:
    """Run an MCP server for coding agents on stdin and stdout.

    It stays inside PATH, which is the current folder unless given.
    """
    try:
        from specloom.mcp.server import serve
    except ModuleNotFoundError as error:
        raise UserError(
            f"The MCP server needs the mcp extra ({error}). In your clone of specloom, run: pip install '.[mcp]'"
        ) from error
    serve(paths.real(folder))
