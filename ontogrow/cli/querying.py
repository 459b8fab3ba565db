"""Cypher queries, dumps and restores."""

import typer

commands = typer.Typer()
