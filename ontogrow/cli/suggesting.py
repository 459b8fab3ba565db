"""Suggesting terms, synonyms and edges."""

from typing import Annotated

import typer

from ontogrow.cli.common import Format, FormatOption, evaluate, knowledge_base, show

commands = typer.Typer()

COLUMNS = ("id", "kind", "name", "relation", "to", "score", "mentions", "status")

Ontology = Annotated[
    str | None, typer.Option("--ontology", metavar="PREFIX", help="Only this loaded ontology.")
]


@commands.command()
def suggest(
    context: typer.Context,
    ontology: Ontology = None,
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Only the candidates of one method: patterns, church, lin, head, facts, "
            "coordination, abbreviations, headings or termhood.",
        ),
    ] = None,
    window: Annotated[
        int | None, typer.Option(metavar="N", help="church: the noun phrases in a window.")
    ] = None,
    relations: Annotated[
        str | None,
        typer.Option(metavar="SET", help="lin: all, top10, or relations joined by +, as obj+mod."),
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(metavar="X", help="church and lin: the least score of a pair.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Find the terms, synonyms and edges that the ontologies are missing."""
    rows = knowledge_base(context).suggest(
        ontology=ontology, method=method, window=window, relations=relations, threshold=threshold
    )
    show(rows, form, columns=COLUMNS)


@commands.command()
def suggestions(
    context: typer.Context,
    ontology: Ontology = None,
    kind: Annotated[
        str | None, typer.Option("--kind", metavar="KIND", help="term, synonym or edge.")
    ] = None,
    status: Annotated[
        str | None,
        typer.Option("--status", metavar="STATUS", help="pending, accepted, rejected or released."),
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """List the suggestions, best first."""
    show(knowledge_base(context)._suggestions(ontology, kind, status), form, columns=COLUMNS)


@evaluate.command()
def history(
    context: typer.Context,
    old: Annotated[str, typer.Argument(metavar="OLD", help="An earlier release of an ontology.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="A later release of it.")],
    form: FormatOption = Format.table,
) -> None:
    """Suggest for an old release from the stored text, and count what a later release adopted."""
    show(knowledge_base(context).evaluate_history(old, new), form)
