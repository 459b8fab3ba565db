"""The merge of what each ontology asserts: one row per term, and everything under one root."""

import polars as pl

from kb.hierarchy import Hierarchy
from kb.schema.ontology import EDGES, MERGE, ROOT, TERMS

# An id without a colon stands for its own prefix.
PREFIX = pl.col("id").str.split(":").list.first()


def merged_terms(declared: pl.DataFrame, edges: pl.DataFrame) -> pl.DataFrame:
    """One row for the root, each declared id, and each id that only an edge mentions.

    Where several ontologies declare a term, the one that owns its prefix has the last word, and
    the others fill its gaps.
    """
    is_shared = declared["id"].is_duplicated()
    shared = (
        declared.filter(is_shared)
        .sort(pl.col("ontology") != PREFIX, pl.col("name").is_null(), maintain_order=True)
        .group_by("id", maintain_order=True)
        .agg(
            pl.col("name", "definition", "namespace", "rank").drop_nulls().first(),
            pl.col("xrefs").explode().drop_nulls().unique(maintain_order=True),
            pl.col("obsolete", "ontology").first(),
        )
    )
    mentioned = (
        pl.concat([edges["subject"], edges["object"]])
        .to_frame("id")
        .join(declared.select("id"), on="id", how="anti")
        .unique()
        .sort("id")
        .with_columns(ontology=PREFIX)
    )
    root = pl.DataFrame({"id": [ROOT], "name": "root", "ontology": MERGE})
    # An exported merge, loaded again, brings a root of its own.
    others = pl.concat([declared.filter(~is_shared), shared, mentioned], how="diagonal")
    return TERMS.conform(
        pl.concat([root, others.filter(pl.col("id") != ROOT)], how="diagonal").with_columns(
            pl.col("xrefs").fill_null([]), pl.col("obsolete").fill_null(False)
        )
    )


def current_ids(terms: pl.DataFrame, edges: pl.DataFrame) -> pl.DataFrame:
    """Rows of id and current: the obsolete ids whose replacements end at just one live term."""
    obsolete = terms.filter("obsolete")["id"].implode()
    replacements = edges.filter(
        pl.col("relation") == "replaced_by", pl.col("subject").is_in(obsolete)
    )
    return (
        Hierarchy(replacements, ["replaced_by"])
        .ancestors(replacements["subject"])
        .filter(~pl.col("ancestor").is_in(obsolete))
        .filter(pl.col("term").is_unique())
        .select(id="term", current="ancestor")
    )


def merged_edges(terms: pl.DataFrame, asserted: pl.DataFrame) -> pl.DataFrame:
    """The asserted edges, with those that point at an old id led on to the current term."""
    current = current_ids(terms, asserted)
    is_outdated = (
        pl.col("object").is_in(current["id"].implode())
        & (pl.col("relation") != "replaced_by")
        & ~pl.col("subject").is_in(terms.filter("obsolete")["id"].implode())
    )
    outdated = asserted.filter(is_outdated)
    if outdated.is_empty():
        return asserted
    led_on = outdated.with_columns(pl.col("object").replace(current["id"], current["current"]))
    return pl.concat(
        [asserted.filter(~is_outdated), led_on.filter(pl.col("subject") != pl.col("object"))]
    ).unique(maintain_order=True)


def live_hierarchy(terms: pl.DataFrame, edges: pl.DataFrame) -> Hierarchy:
    """The is-a links between terms that are not obsolete."""
    obsolete = terms.filter("obsolete")["id"].implode()
    return Hierarchy(
        edges.filter(~pl.col("subject").is_in(obsolete), ~pl.col("object").is_in(obsolete))
    )


def root_edges(terms: pl.DataFrame, hierarchy: Hierarchy) -> pl.DataFrame:
    """The edges that give every live term a way up to the root."""
    unlinked = terms.filter(~pl.col("obsolete")).join(hierarchy.ids.to_frame(), "id", "anti")
    tops = pl.concat([hierarchy.tops(), unlinked["id"]]).sort().to_frame("subject")
    return EDGES.conform(
        tops.filter(pl.col("subject") != ROOT).with_columns(
            relation=pl.lit("is_a"), object=pl.lit(ROOT), ontology=pl.lit(MERGE)
        )
    )
