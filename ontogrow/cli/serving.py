"""The web app."""

import typer

commands = typer.Typer()
