"""Suggestions set against the other loaded ontologies and the exclusions between categories."""

import polars as pl

from kb.hierarchy import Hierarchy

# A name that belongs to an excluded category is worth adding only as a homonym, which is rare.
HOMONYM = 0.25


def checked(
    suggestions: pl.DataFrame,
    terms: pl.DataFrame,
    names: pl.DataFrame,
    edges: pl.DataFrame,
    exclusions: pl.DataFrame,
) -> pl.DataFrame:
    """Add `elsewhere`, mark down what belongs there, and drop edges that break an exclusion."""
    live = terms.filter(~pl.col("obsolete")).select(term="id", home="ontology")
    namesakes = (
        suggestions.filter(pl.col("kind") != "edge")
        .select("id", "key", "ontology", "target")
        .join(names.select("key", "term"), on="key")
        .join(live, on="term")
        .filter(pl.col("home") != pl.col("ontology"))
        .select("id", "target", other="term")
    )
    ends = suggestions.filter(kind="edge").select("id", "target", other="object")
    clashing = _clashing(pl.concat([namesakes, ends]), edges, exclusions)
    elsewhere = namesakes.group_by("id").agg(elsewhere=pl.col("other").unique().sort())
    is_clashing, score = pl.col("id").is_in(clashing.implode()), pl.col("score")
    return (
        suggestions.filter(~(is_clashing & (pl.col("kind") == "edge")))
        .join(elsewhere, on="id", how="left", maintain_order="left")
        .with_columns(
            pl.col("elsewhere").fill_null([]),
            score=pl.when(is_clashing).then(score * HOMONYM).otherwise(score),
        )
    )


def _clashing(pairs: pl.DataFrame, edges: pl.DataFrame, exclusions: pl.DataFrame) -> pl.Series:
    """The ids of the pairs whose `target` and `other` lie in categories that exclude each other."""
    if pairs.is_empty() or exclusions.is_empty():
        return pairs["id"].clear()
    rivals = pl.concat([exclusions, exclusions.select(category="rival", rival="category")])
    within = Hierarchy(edges).ancestors(
        pl.concat([pairs["target"], pairs["other"]]), among=rivals["category"], reflexive=True
    )
    return (
        pairs.join(within.select(target="term", category="ancestor"), on="target")
        .join(within.select(other="term", rival="ancestor"), on="other")
        .join(rivals, on=["category", "rival"])["id"]
    )
