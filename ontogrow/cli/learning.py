"""Learning the instances of categories."""

from pathlib import Path

import typer

from ontogrow.cli.common import Format, FormatOption, knowledge_base, show

commands = typer.Typer()


@commands.command()
def learn(
    context: typer.Context,
    seeds: Path | None = None,
    iterations: int = 10,
    ranking: str = "pmi",
    initial: str = "ranked",
) -> None:
    """Learn the instances of each category from the text."""
    knowledge_base(context).learn(
        seeds=seeds, iterations=iterations, ranking=ranking, initial=initial
    )


@commands.command()
def facts(context: typer.Context, form: FormatOption = Format.table) -> None:
    """List the instances of the categories, best first."""
    columns = ["category", "name", "confidence", "iteration", "is_seed", "id"]
    show(knowledge_base(context)._facts(), form, columns=columns)
