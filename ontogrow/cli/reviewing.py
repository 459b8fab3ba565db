"""The curator's decisions."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kb.errors import OntogrowError
from kb.progress import log
from ontogrow.cli.common import Format, FormatOption, knowledge_base, show

if TYPE_CHECKING:
    from ontogrow.api import KnowledgeBase

commands = typer.Typer()
review = typer.Typer(help="Accept, edit or reject suggestions and facts.", no_args_is_help=True)
commands.add_typer(review, name="review")

COLUMNS = ["id", "status", "kind", "name", "term", "relation", "parents", "reviewer"]

Ids = Annotated[list[str], typer.Argument(metavar="ID", help="Ids of suggestions or facts.")]
Reviewer = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Who decides. Default: ONTOGROW_REVIEWER, or your login."),
]
Orcid = Annotated[
    str | None, typer.Option(metavar="ID", help="Credited in exports; remembered for the reviewer.")
]


@contextmanager
def _deciding(context: typer.Context) -> Iterator["KnowledgeBase"]:
    knowledge = knowledge_base(context)
    yield knowledge
    try:
        knowledge.publish_decisions()
    except OntogrowError as error:
        log.warning("The decisions are stored, and Neo4j will get them later. %s", error)


@review.command()
def accept(
    context: typer.Context,
    ids: Ids,
    name: Annotated[str | None, typer.Option(help="Another name.")] = None,
    definition: Annotated[str | None, typer.Option(help="A definition for the new term.")] = None,
    parent: Annotated[
        list[str] | None,
        typer.Option(metavar="TERM", help="Id or name of a loaded or accepted term. Repeats."),
    ] = None,
    relation: Annotated[
        str | None, typer.Option(help="is_a, part_of, synonym, other, or a relation's id.")
    ] = None,
    synonym_of: Annotated[
        str | None, typer.Option(metavar="TERM", help="Accept it as a synonym of this term.")
    ] = None,
    scope: Annotated[
        str | None, typer.Option(help="Of a synonym: exact, narrow, broad or related.")
    ] = None,
    reviewer: Reviewer = None,
    orcid: Orcid = None,
    form: FormatOption = Format.table,
) -> None:
    """Accept suggestions, with any edits, or confirm facts."""
    from kb.decisions.edits import Edits

    if synonym_of:
        if parent or relation:
            raise typer.BadParameter("--synonym-of goes without --parent and --relation.")
        parent, relation = [synonym_of], "synonym"
    edits = Edits(name, definition, parent and [term.strip() for term in parent], relation, scope)
    with _deciding(context) as knowledge:
        decisions = knowledge._accept(ids, edits, reviewer, orcid)
    show(decisions, form, columns=COLUMNS)


@review.command()
def reject(
    context: typer.Context,
    ids: Ids,
    reason: Annotated[str | None, typer.Option(help="Why, for the record.")] = None,
    reviewer: Reviewer = None,
    form: FormatOption = Format.table,
) -> None:
    """Reject suggestions, or strike out facts."""
    with _deciding(context) as knowledge:
        decisions = knowledge._reject(ids, reason, reviewer)
    show(decisions, form, columns=["id", "status", "kind", "name", "reason", "reviewer"])


@review.command()
def undo(
    context: typer.Context, ids: Ids, reviewer: Reviewer = None, form: FormatOption = Format.table
) -> None:
    """Take back the last decision on each item."""
    with _deciding(context) as knowledge:
        show(knowledge._undo(ids, reviewer), form, columns=["id", "status"])


@review.command("list")
def list_decisions(context: typer.Context, form: FormatOption = Format.table) -> None:
    """List the standing decisions, newest first."""
    show(knowledge_base(context)._decisions().reverse(), form, columns=COLUMNS)


@review.command()
def history(
    context: typer.Context,
    item: Annotated[str | None, typer.Argument(metavar="ID", help="Only this item.")] = None,
    form: FormatOption = Format.table,
) -> None:
    """List every decision, also those overruled or undone, newest first."""
    columns = ["decided_at", "id", "status", "name", "reviewer", "undone_by"]
    show(knowledge_base(context)._decision_history(item).reverse(), form, columns=columns)


@review.command("ids")
def set_id_range(
    context: typer.Context,
    first: Annotated[str, typer.Argument(help="The range's first id, such as CL:4100000.")],
    last: Annotated[str, typer.Argument(help="Its last id.")],
) -> None:
    """Set your range of ids for new terms. It replaces their provisional ids."""
    with _deciding(context) as knowledge:
        knowledge.set_id_range(first, last)
    log.info("New terms get ids from %s to %s.", first, last)


@review.command()
def sheet(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A new .xlsx, .csv or .tsv file.")],
    ontology: Annotated[str | None, typer.Option(metavar="PREFIX", help="Only this one.")] = None,
    top: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only the best N.")] = None,
) -> None:
    """Write the pending suggestions as a spreadsheet, each with one sentence of your text."""
    count = knowledge_base(context).write_review_sheet(file, ontology=ontology, top=top)
    log.info(
        "Wrote %d suggestions. Fill in `decision`, then: ontogrow review import %s", count, file
    )


@review.command("import")
def import_sheet(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A sheet with the columns id and decision.")],
    reviewer: Reviewer = None,
    orcid: Orcid = None,
    overrule: Annotated[
        bool, typer.Option("--overrule", help="Let the sheet win over standing decisions.")
    ] = False,
    form: FormatOption = Format.table,
) -> None:
    """Store the decisions of a filled spreadsheet."""
    with _deciding(context) as knowledge:
        decisions = knowledge.read_review_sheet(
            file, reviewer=reviewer, orcid=orcid, overrule=overrule
        )
    show(decisions, form, columns=COLUMNS)
    log.info("%d decisions of %s stand.", len(decisions), file)
