"""Loading and removing ontologies."""

import typer

commands = typer.Typer()
