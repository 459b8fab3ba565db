"""Measuring Liu's three methods."""

from pathlib import Path
from typing import Annotated

import typer

from kb.progress import log
from ontogrow.cli.common import Format, FormatOption, evaluate, knowledge_base, show

commands = typer.Typer()

Ontology = Annotated[
    str | None, typer.Option(metavar="PREFIX", help="Needed if several ontologies are loaded.")
]
YIELD_COLUMNS = "method pattern population pending csr car rsr rar ecy ery".split()
TUNING_COLUMNS = "method setting threshold suggested precision by_chance recall f1".split()


@evaluate.command()
def tune(
    context: typer.Context,
    ontology: Ontology = None,
    method: Annotated[str | None, typer.Option(help="church or lin; by default both.")] = None,
    later: Annotated[
        str | None,
        typer.Option(
            metavar="ONTOLOGY", help="A later release, whose new names are the reference."
        ),
    ] = None,
    pictures: Annotated[Path, typer.Option(help="The folder for the curves.")] = Path("curves"),
    form: FormatOption = Format.table,
) -> None:
    """Find the best settings of Church's and Lin's methods, without labels."""
    knowledge = knowledge_base(context)
    rows = knowledge.tune(ontology=ontology, method=method, later=later, pictures=pictures)
    show(rows, form, columns=TUNING_COLUMNS)
    for best in rows.drop_duplicates("method").itertuples():
        option = "--window" if best.method == "church" else "--relations"
        settings = (best.method, option, best.setting, best.threshold)
        log.info("Use the best with: ontogrow suggest --method %s %s %s --threshold %s", *settings)


@evaluate.command()
def patterns(context: typer.Context, form: FormatOption = Format.table) -> None:
    """Count the sentences and unique sentences of each of Liu's patterns."""
    show(knowledge_base(context).pattern_frequencies(), form)


@evaluate.command()
def sample(
    context: typer.Context,
    ontology: Ontology = None,
    sheet: Annotated[
        Path | None, typer.Option(help="Also write it to this new xlsx, CSV or TSV file.")
    ] = None,
    sentences: Annotated[int, typer.Option(min=0, help="Of each pattern.")] = 50,
    pairs: Annotated[int, typer.Option(min=0, help="Of Church's method, and of Lin's.")] = 100,
    window: Annotated[int | None, typer.Option(help="For Church's method.")] = None,
    church_threshold: Annotated[float | None, typer.Option(help="Its least score.")] = None,
    relations: Annotated[str | None, typer.Option(help="For Lin's method.")] = None,
    lin_threshold: Annotated[float | None, typer.Option(help="Its least score.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed draws the same sample.")] = 0,
    form: FormatOption = Format.table,
) -> None:
    """Add a random sample of what Liu's methods extract to the review queue."""
    knowledge = knowledge_base(context)
    rows = knowledge.draw_sample(
        ontology=ontology,
        sentences=sentences,
        pairs=pairs,
        window=window,
        relations=relations,
        church_threshold=church_threshold,
        lin_threshold=lin_threshold,
        seed=seed,
    )
    if sheet:
        knowledge.write_review_sheet(sheet, ids=rows["id"].tolist())
    show(rows, form, columns=("id", "kind", "name", "relation", "target", "object"))
    review = f"Fill in {sheet} and `review import` it" if sheet else "Review it in `serve`"
    log.info("%s; then `evaluate yields` gives the measures.", review)


@evaluate.command()
def yields(
    context: typer.Context, ontology: Ontology = None, form: FormatOption = Format.table
) -> None:
    """Compute CSR, CAR, RSR, RAR, ECY and ERY from the decisions on the sample."""
    show(knowledge_base(context).yields(ontology=ontology), form, columns=YIELD_COLUMNS)


@evaluate.command()
def acceptance(context: typer.Context, form: FormatOption = Format.table) -> None:
    """Count the accepted and rejected suggestions of each method."""
    show(knowledge_base(context).acceptance(), form)
