"""Cypher queries, dumps and restores."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kb.errors import OntogrowError
from kb.progress import log
from ontogrow.cli.common import Format, FormatOption, knowledge_base, show

if TYPE_CHECKING:
    from kb.graph import Answer

commands = typer.Typer()


@commands.command()
def query(
    context: typer.Context,
    cypher: Annotated[str | None, typer.Argument(metavar="CYPHER")] = None,
    name: Annotated[str | None, typer.Option(help="Run this named query.")] = None,
    parameters: Annotated[
        list[str] | None,
        typer.Option("--param", "-p", metavar="KEY=VALUE", help="The value of $KEY. Repeats."),
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the named queries.")] = False,
    seconds: Annotated[float, typer.Option(help="The time limit.")] = 30,
    form: FormatOption = Format.table,
) -> None:
    """Run read-only Cypher, or a named query."""
    if listing + (cypher is not None) + (name is not None) != 1:
        raise OntogrowError("Give one of: Cypher in quotes, --name NAME, or --list.")
    if listing:
        show(knowledge_base(context).named_queries(), form)
        return
    reader, values = knowledge_base(context).graph_reader(), _values(parameters or [])
    # Neo4j's driver would spend a third of a second importing these, and no query needs them.
    sys.modules.update(dict.fromkeys({"pandas", "pyarrow"} - sys.modules.keys()))  # type: ignore[arg-type]
    if cypher is None:
        _show(reader.named(str(name), values, seconds=seconds), form)
    else:
        typed = {key: _typed(value) for key, value in values.items()}
        _show(reader.query(cypher, typed, seconds=seconds), form)


@commands.command()
def dump(context: typer.Context, folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write the whole knowledge base to a new folder, as Parquet."""
    knowledge_base(context).dump(folder)
    log.info("Dumped to %s.", folder)


@commands.command()
def restore(context: typer.Context, folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Fill a new knowledge base from a dump, on either engine."""
    knowledge_base(context).restore(folder)
    log.info("Restored from %s.", folder)


def _values(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise OntogrowError(f"Write --param {pair} as KEY=VALUE.")
    return dict(pair.split("=", 1) for pair in pairs)


def _typed(value: str) -> Any:
    """A number, a list, true or false where the text reads as one, and otherwise the text."""
    try:
        return json.loads(value)
    except ValueError:
        return value


def _show(answer: "Answer", form: Format) -> None:
    # A Cypher column may mix types and shapes, which a frame would force into one.
    if form is Format.jsonl:
        for record in answer.records():
            sys.stdout.buffer.write(json.dumps(record, ensure_ascii=False).encode() + b"\n")
        return
    import polars as pl

    def column(place: int) -> pl.Series:
        values = [row[place] for row in answer.rows]
        kinds = {type(value) for value in values if value is not None}
        if len(kinds) > 1 or kinds & {list, dict}:
            values = [_as_text(value) for value in values]
        return pl.Series(answer.columns[place], values)

    show(pl.DataFrame([column(place) for place in range(len(answer.columns))]), form)


def _as_text(value: Any) -> str | None:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "|".join(value)
    return (
        value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    )
