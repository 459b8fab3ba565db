"""Lexicons as a table: the learned names of each category, or the names of each term."""

import polars as pl

from kb import rdf
from kb.decisions import standing_facts
from kb.errors import OntogrowError
from kb.exports.additions import with_sentences
from kb.exports.output import Output
from kb.exports.selection import Selection

SCOPE_OF = {rdf.LABEL: "label"} | {iri: scope for scope, iri in rdf.SYNONYMS.items()}


def write(selection: Selection, output: Output) -> None:
    output.write_sheet(_facts(selection) if selection.content == "graph" else _names(selection))


def _facts(selection: Selection) -> pl.DataFrame:
    snapshot = selection.snapshot
    facts = with_sentences(standing_facts(snapshot), snapshot, wanted=selection.sentences)
    if facts.is_empty():
        raise OntogrowError(
            "There are no facts yet. Run `learn`, or export term names with --content ontology."
        )
    facts = facts.join(
        selection.labels, left_on="category", right_on="object", how="left", maintain_order="left"
    )
    return facts.sort("label", maintain_order=True).select(
        pl.col("label").alias("category"),
        "name",
        pl.col("confidence").round(4),
        *("is_seed", "iteration", "status"),
        pl.col("category").alias("category_id"),
        "documents",
        *(["sentences"] if selection.sentences else []),
    )


def _names(selection: Selection) -> pl.DataFrame:
    def living_names(rows: pl.DataFrame) -> pl.DataFrame:
        obsolete = rows.filter(predicate=rdf.DEPRECATED)
        names = rows.filter(rdf.predicate.is_in(list(SCOPE_OF))).join(obsolete, "subject", "anti")
        return names.select(id="subject", name="object", scope=rdf.predicate.replace(SCOPE_OF))

    parts = [living_names(selection.additions.clear())]
    parts += map(living_names, selection.batches())
    return pl.concat(parts).sort("id", pl.col("scope") != "label", "scope", "name")
