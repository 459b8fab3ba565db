"""Finding terms in documents."""

import sys
from enum import StrEnum
from typing import Annotated, Any

import typer

from ontogrow.cli.common import TABLE_ROWS, Format, knowledge_base, show
from ontogrow.cli.reading import FullText, IdColumn, Limit, TextColumns

commands = typer.Typer()


class Output(StrEnum):
    table = "table"
    jsonl = "jsonl"
    tsv = "tsv"
    bioc = "bioc"
    pubtator = "pubtator"


@commands.command()
def annotate(
    context: typer.Context,
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE", help="Files, folders, europepmc:QUERY, pubmed:QUERY."),
    ],
    ontologies: Annotated[
        list[str] | None,
        typer.Option("--ontology", metavar="PREFIX", help="Use only this ontology. Repeats."),
    ] = None,
    lexicon: Annotated[
        bool, typer.Option("--lexicon", help="Use the names that `learn` found.")
    ] = False,
    longest: Annotated[
        bool, typer.Option("--longest/--all", help="All adds mentions within longer ones.")
    ] = True,
    form: Annotated[
        Output, typer.Option("--format", help="A table shows the first rows; the others list all.")
    ] = Output.table,
    text_columns: TextColumns = None,
    id_column: IdColumn = None,
    limit: Limit = 1000,
    full_text: FullText = True,
) -> None:
    """Find the terms of the loaded ontologies in documents, without storing them."""
    kb = knowledge_base(context)
    options: dict[str, Any] = {
        "ontologies": ontologies or (),
        "lexicon": lexicon,
        "longest": longest,
        "text_columns": text_columns or (),
        "id_column": id_column,
        "limit": limit,
        "full_text": full_text,
    }
    if form is not Output.table:
        kb.write_annotations(sys.stdout.buffer, *sources, format=form.value, **options)
        return
    import pandas as pd

    # A table shows only the first rows, so the other documents are not even read.
    frames = []
    for frame in kb.iter_annotations(*sources, **options):
        frames.append(frame)
        if sum(map(len, frames)) > TABLE_ROWS:
            break
    found = pd.concat(frames)
    show(found.head(TABLE_ROWS), Format.table)
    if found.empty:
        print("No term was found.", file=sys.stderr)
    elif len(found) > TABLE_ROWS:
        print(f"The first {TABLE_ROWS} rows. --format tsv or jsonl lists all.", file=sys.stderr)
