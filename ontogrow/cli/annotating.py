"""Finding terms in documents."""

import typer

commands = typer.Typer()
