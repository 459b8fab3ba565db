"""Learning the instances of categories, listing them and measuring them."""

from pathlib import Path
from typing import Annotated

import typer

from learners.bootstrap import settings
from ontogrow.cli.common import Format, FormatOption, evaluate, knowledge_base, show

commands = typer.Typer()


@commands.command()
def learn(
    context: typer.Context,
    seeds: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of category, seed and parent.")
    ] = None,
    relations: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of subject, relation and object.")
    ] = None,
    iterations: Annotated[
        int, typer.Option(metavar="N", min=0, help="The most iterations.")
    ] = settings.ITERATIONS,
    ranking: Annotated[
        str, typer.Option(metavar="|".join(settings.RANKINGS), help="Which facts become seeds.")
    ] = "pmi",
    initial: Annotated[
        str, typer.Option(metavar="|".join(settings.INITIALS), help="Which seeds start.")
    ] = "ranked",
    test_category: Annotated[
        str | None, typer.Option(metavar="NAME", help="Run the other categories as NELL.")
    ] = None,
    literal: Annotated[
        bool, typer.Option("--literal", help="Rank exactly as BioNELL does.")
    ] = False,
    initial_seeds: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many seeds start a category.")
    ] = settings.INITIAL_SEEDS,
    promotions: Annotated[
        int, typer.Option(metavar="N", min=1, help="The most facts per category and iteration.")
    ] = settings.PROMOTIONS,
    without: Annotated[
        list[str] | None,
        typer.Option(metavar="PART", help=f"One of {', '.join(settings.PARTS)}. Repeats."),
    ] = None,
    fetch: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, help="First send seeds to Europe PMC for N articles per category."
        ),
    ] = 0,
) -> None:
    """Learn the instances of each category from the text."""
    knowledge_base(context).learn(
        seeds=seeds,
        relations=relations,
        iterations=iterations,
        ranking=ranking,
        initial=initial,
        test_category=test_category,
        literal=literal,
        initial_seeds=initial_seeds,
        promotions=promotions,
        without=without or (),
        fetch=fetch,
    )


@commands.command()
def facts(
    context: typer.Context,
    category: Annotated[str | None, typer.Option(metavar="NAME", help="Only this one.")] = None,
    form: FormatOption = Format.table,
) -> None:
    """List the instances of the categories, best first."""
    columns = ["id", "category", "name", "confidence", "iteration", "is_seed"]
    show(knowledge_base(context)._facts(category), form, columns=columns)


@commands.command()
def relations(context: typer.Context, form: FormatOption = Format.table) -> None:
    """List the relations between facts, best first."""
    columns = ["subject", "relation", "object", "confidence", "iteration"]
    show(knowledge_base(context)._relations(), form, columns=columns)


@commands.command()
def explain(context: typer.Context, name: str, form: FormatOption = Format.table) -> None:
    """Say why a name was promoted, held back or blocked."""
    columns = ["name", "category", "verdict", "confidence", "reason"]
    show(knowledge_base(context).explain(name), form, columns=columns)


@evaluate.command()
def lexicon(
    context: typer.Context,
    dictionary: Annotated[Path, typer.Argument(help="A list or a table of the right names.")],
    category: Annotated[str, typer.Option(metavar="NAME", help="The category to score.")],
    system: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"Run {', '.join(settings.SYSTEMS)} or all. Repeats."),
    ] = None,
    match_case: Annotated[
        bool, typer.Option("--match-case", help="Names must be spelled alike, as genes must.")
    ] = False,
    size: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Also cut each lexicon to this size.")
    ] = None,
    by_iteration: Annotated[
        bool, typer.Option("--by-iteration", help="List the totals after each iteration.")
    ] = False,
    pictures: Annotated[Path, typer.Option(help="The folder for the curves.")] = Path("curves"),
    form: FormatOption = Format.table,
) -> None:
    """Score a category's learned names against a dictionary, and draw the curves."""
    rows = knowledge_base(context).evaluate_lexicon(
        dictionary,
        category=category,
        systems=system or (),
        match_case=match_case,
        size=size,
        by_iteration=by_iteration,
        pictures=pictures,
    )
    show(rows, form)
