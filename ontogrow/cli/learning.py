"""Learning the instances of categories."""

import typer

commands = typer.Typer()
