"""The `ontogrow` command: a thin caller of the Python API."""

import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from kb.errors import OntogrowError
from kb.progress import log
from ontogrow.cli import (
    annotating,
    common,
    evaluating,
    exporting,
    learning,
    ontologies,
    querying,
    reading,
    reviewing,
    running,
    serving,
    suggesting,
)

INTERRUPTED = 130  # the exit code that typer gives to Ctrl-C

app = typer.Typer(
    help="Find the terms, synonyms and links that an ontology is missing.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for stage in (
    running,
    ontologies,
    reading,
    learning,
    suggesting,
    reviewing,
    annotating,
    querying,
    exporting,
    serving,
    evaluating,
):
    app.add_typer(stage.commands)
app.add_typer(common.evaluate, name="evaluate")


@app.callback()
def options(
    context: typer.Context,
    kb: Annotated[Path, typer.Option(metavar="DIR", help="The knowledge base's folder.")] = Path(
        "knowledge"
    ),
    neo4j: Annotated[
        str | None,
        typer.Option(metavar="URI", help="Keep the graph in this Neo4j server; `off` ends that."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask scheduler.")
    ] = None,
) -> None:
    context.obj = {"folder": kb, "neo4j": neo4j, "scheduler": scheduler}


def main() -> None:
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    try:
        app()
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except SystemExit as stop:
        if stop.code == INTERRUPTED:
            log.warning("Interrupted. What was stored is safe; run the command again to carry on.")
        raise
    except OntogrowError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"Error: {place}{error.strerror or error}")
