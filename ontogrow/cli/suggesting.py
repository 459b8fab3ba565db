"""Suggesting terms, synonyms and edges."""

import typer

from ontogrow.cli.common import Format, FormatOption, knowledge_base, show

commands = typer.Typer()

COLUMNS = ("id", "kind", "name", "target_name", "score", "status")


@commands.command()
def suggest(context: typer.Context, ontology: str | None = None, method: str | None = None) -> None:
    """Find the terms, synonyms and edges that the ontologies are missing."""
    rows = knowledge_base(context).suggest(ontology=ontology, method=method)
    show(rows, Format.table, columns=COLUMNS)


@commands.command()
def suggestions(context: typer.Context, form: FormatOption = Format.table) -> None:
    """List the suggestions, best first."""
    show(knowledge_base(context)._suggestions(), form, columns=COLUMNS)
