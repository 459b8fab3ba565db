"""Exports for ontology editors and other tools."""

from pathlib import Path
from typing import Annotated

import typer

from kb.exports.formats import FORMATS
from kb.progress import log
from ontogrow.cli.common import knowledge_base

commands = typer.Typer()


@commands.command()
def export(
    context: typer.Context,
    file: Annotated[
        Path,
        typer.Argument(help=f"Ending in {', '.join(form.suffix for form in FORMATS.values())}."),
    ],
    form: Annotated[
        str | None,
        typer.Option("--format", help=f"Whatever the file's name: {', '.join(FORMATS)}."),
    ] = None,
    content: Annotated[
        str | None,
        typer.Option(
            metavar="ontology|changes|graph",
            help="The ontologies with the accepted changes, the changes alone, or the merged "
            "graph with its facts.",
        ),
    ] = None,
    ontology: Annotated[
        list[str] | None, typer.Option(metavar="PREFIX", help="Only this ontology. Repeats.")
    ] = None,
    sentences: Annotated[
        bool,
        typer.Option("--sentences", help="Add evidence sentences, which may hold patient data."),
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="First have a reasoner check the accepted changes.")
    ] = False,
) -> None:
    """Write the ontologies, the accepted changes or the graph for another tool."""
    written = knowledge_base(context).export(
        file,
        format=form,
        content=content,
        ontology=ontology or (),
        sentences=sentences,
        check=check,
    )
    log.info("Wrote %s.", " and ".join(map(str, written)))
