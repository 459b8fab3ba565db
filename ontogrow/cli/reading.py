"""Adding and removing documents."""

import typer

commands = typer.Typer()
