"""Loading and removing ontologies."""

from typing import Annotated

import typer

from ontogrow.cli.common import Format, FormatOption, knowledge_base, show

commands = typer.Typer()


@commands.command()
def load(
    context: typer.Context,
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="ONTOLOGY", help="Files, taxdump folders, URLs or OBO Foundry names."
        ),
    ],
    categories: Annotated[
        int | None, typer.Option(min=1, help="Categories per ontology. [default: 20]")
    ] = None,
    min_descendants: Annotated[
        int | None,
        typer.Option(min=1, help="Terms below a category. [default: 100, fewer if it is small]"),
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Merge ontologies into the graph. Another release of one replaces it."""
    # The form of `load` that spares the time to import pandas.
    show(knowledge_base(context)._load(tuple(sources), categories, min_descendants), form)


@commands.command()
def remove(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="ONTOLOGY", help="Ids, such as GO.")],
) -> None:
    """Take ontologies out of the graph. Documents and decisions stay."""
    knowledge_base(context).remove(*names)


@commands.command()
def ontologies(context: typer.Context, form: FormatOption = Format.table) -> None:
    """List the loaded ontologies."""
    show(knowledge_base(context).ontologies(), form)
