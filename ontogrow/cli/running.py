"""The whole job in one command, and where it stands."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from kb.progress import log
from ontogrow.cli.common import Format, FormatOption, knowledge_base, show
from ontogrow.cli.reading import IdColumn, Limit, TextColumns
from ontogrow.cli.suggesting import COLUMNS

commands = typer.Typer()


@commands.command()
def run(
    context: typer.Context,
    ontologies: Annotated[
        list[str],
        typer.Argument(metavar="ONTOLOGY", help="Files, URLs or OBO Foundry names such as go."),
    ],
    corpus: Annotated[
        list[str],
        typer.Option(
            metavar="SOURCE", help="A file, a folder, europepmc:QUERY or pubmed:QUERY. Repeats."
        ),
    ],
    text_columns: TextColumns = None,
    id_column: IdColumn = None,
    limit: Limit = 1000,
    form: FormatOption = Format.table,
) -> None:
    """Load, read, learn and suggest in one go."""
    rows = knowledge_base(context).run(
        *ontologies,
        corpus=corpus,
        text_columns=text_columns or (),
        id_column=id_column,
        limit=limit,
    )
    show(rows, form, columns=COLUMNS)
    folder = context.obj["folder"]
    option = "" if folder == Path("knowledge") else f" --kb {shlex.quote(str(folder))}"
    log.info("Next, review them in the browser: ontogrow%s serve", option)


@commands.command()
def status(context: typer.Context, form: FormatOption = Format.table) -> None:
    """Show what the knowledge base holds."""
    import polars as pl

    counts = asdict(knowledge_base(context).status())
    if form is Format.table:
        items = [name.replace("_", " ") for name in counts]
        show(pl.DataFrame({"item": items, "value": list(map(_in_words, counts.values()))}), form)
    else:
        show(pl.DataFrame([counts], schema_overrides={"ontologies": pl.List(pl.String)}), form)


def _in_words(value: int | str | list[str]) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    return f"{value:,}" if isinstance(value, int) else value
