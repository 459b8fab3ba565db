"""The web app."""

import sys
from typing import Annotated

import typer

from ontogrow.cli.common import knowledge_base

commands = typer.Typer()


@commands.command()
def serve(
    context: typer.Context,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any address but loopback needs a token.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name of this server, as behind a proxy."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser, if run from a terminal.")] = True,
) -> None:
    """Review and explore in the browser."""
    from ontogrow import web

    web.serve(
        knowledge_base(context),
        host=host,
        port=port,
        allow_hosts=allow_host or (),
        open_browser=browser and sys.stdin.isatty() and sys.stdout.isatty(),
    )
