"""Suggesting terms, synonyms and edges."""

import typer

commands = typer.Typer()
