"""Adding and removing documents."""

from typing import Annotated

import typer

from ontogrow.cli.common import Format, FormatOption, knowledge_base, show

commands = typer.Typer()

# Every command that takes documents has these options.
TextColumns = Annotated[
    list[str] | None,
    typer.Option("--text-column", metavar="NAME", help="A table's column of text. Repeats."),
]
IdColumn = Annotated[
    str | None, typer.Option("--id-column", metavar="NAME", help="A table's column of ids.")
]
Limit = Annotated[
    int, typer.Option("--limit", metavar="N", min=1, help="The most articles for each query.")
]
FullText = Annotated[
    bool, typer.Option("--full-text/--abstracts-only", help="Fetch open full text for a query.")
]
Parser = Annotated[
    str, typer.Option("--parser", metavar="NAME", help="builtin, stanza or stanza:PACKAGE.")
]


@commands.command()
def read(
    context: typer.Context,
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE", help="Files, folders, europepmc:QUERY, pubmed:QUERY."),
    ],
    background: Annotated[
        bool, typer.Option("--background", help="Only compare with these; learn nothing from them.")
    ] = False,
    parser: Parser = "builtin",
    text_columns: TextColumns = None,
    id_column: IdColumn = None,
    limit: Limit = 1000,
    full_text: FullText = True,
) -> None:
    """Add documents. Those already stored are skipped."""
    knowledge_base(context).read(
        *sources,
        background=background,
        parser=parser,
        text_columns=text_columns or (),
        id_column=id_column,
        limit=limit,
        full_text=full_text,
    )


@commands.command()
def documents(context: typer.Context, form: FormatOption = Format.table) -> None:
    """List the stored documents."""
    show(knowledge_base(context).documents(), form)


@commands.command()
def unread(
    context: typer.Context,
    ids: Annotated[list[str], typer.Argument(metavar="ID", help="As `documents` lists them.")],
) -> None:
    """Erase documents, with the evidence from them."""
    knowledge_base(context).unread(*ids)
