"""What the commands share: the knowledge base that the options name, and listings."""

import sys
from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

    from ontogrow.api import KnowledgeBase

TABLE_ROWS = 25


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    tsv = "tsv"


FormatOption = Annotated[
    Format, typer.Option("--format", help="A table shows the top rows; the others list all.")
]

# `ontogrow evaluate ...`; each stage adds the measures of its own.
evaluate = typer.Typer(help="Measure lexicons, methods and suggestions.", no_args_is_help=True)


def knowledge_base(context: typer.Context) -> "KnowledgeBase":
    from ontogrow.api import KnowledgeBase

    return KnowledgeBase(**context.obj)


def show(
    rows: "pd.DataFrame | pl.DataFrame", form: Format, *, columns: Sequence[str] | None = None
) -> None:
    """Write a listing to stdout. `columns` are the ones that fit a terminal table."""
    import polars as pl

    from kb.spreadsheets import as_cells, flattened

    frame = rows if isinstance(rows, pl.DataFrame) else pl.from_pandas(rows)
    sys.stdout.flush()
    if form is Format.jsonl:
        frame.write_ndjson(sys.stdout.buffer)
    elif form is Format.tsv:
        as_cells(frame).write_csv(sys.stdout.buffer, separator="\t")
    else:
        _print_table(flattened(frame.select(columns or frame.columns).head(TABLE_ROWS)))
        if frame.height > TABLE_ROWS:
            note = f"{TABLE_ROWS} of {frame.height:,} rows. --format tsv or jsonl lists them all."
            print(note, file=sys.stderr)


def _print_table(frame: "pl.DataFrame") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cell(value: object) -> Text:
        text = "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)
        # Neither markup nor a terminal's escape codes may come alive.
        return Text("".join(letter if letter.isprintable() else " " for letter in text))

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name, kind in frame.schema.items():
        table.add_column(
            cell(name), justify="right" if kind.is_numeric() else "left", overflow="fold"
        )
    for row in frame.iter_rows():
        table.add_row(*map(cell, row))
    Console(width=None if sys.stdout.isatty() else 160).print(table)
