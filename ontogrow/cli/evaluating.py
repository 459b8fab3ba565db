"""Measuring the methods that suggest."""

import typer

commands = typer.Typer()
