"""Exports for ontology editors and other tools."""

import typer

commands = typer.Typer()
