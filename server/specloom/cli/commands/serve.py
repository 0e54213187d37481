import gc

import click

from specloom.workspace.targets import options_from_environment


@click.command("serve")
@click.option("--stdio", is_flag=True, expose_value=False, help="Accepted, as editors pass it. It is the only mode.")
@click.option("--clientProcessId", hidden=True, expose_value=False)  # Sent again in `initialize`.
def command() -> None:
    """Run the language server on stdin and stdout."""
    gc.disable()  # Importing makes many objects and no garbage. The server turns collection on again.
    from specloom.lsp.server import serve

    serve(options_from_environment())
