"""The curator's decisions."""

import typer

commands = typer.Typer()
