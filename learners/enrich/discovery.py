"""Patterns learned from the ontology's own edges: words that often join a term to its ancestor."""

import polars as pl

from learners.enrich.known import Known
from learners.enrich.usage import UNJUDGED
from learners.matrices import at

# A pattern must join this many distinct pairs of a term and its ancestor,
LEAST_PAIRS = 4
# and those must be this share of all the pairs of terms that it joins.
LEAST_PRECISION = 0.25
ENDS = {"phrase": "other", "start": "other_start", "end": "other_end"}


def with_learned_patterns(links: pl.DataFrame, terms: pl.Series, known: Known) -> pl.DataFrame:
    """Turn the unjudged links into is-a links, or drop them. `terms` has each phrase's term."""
    is_unjudged = pl.col("relation") == UNJUDGED
    stated = links.filter(~is_unjudged)
    unjudged = links.filter(is_unjudged)
    turned = unjudged.rename(ENDS | {other: own for own, other in ENDS.items()})
    readings = pl.concat(
        [
            unjudged.with_columns(pattern=pl.format("X {} CLASS", "pattern")),
            turned.select(links.columns).with_columns(pattern=pl.format("CLASS {} X", "pattern")),
        ]
    )
    pairs = readings.select(
        "pattern", term=terms.gather(readings["phrase"]), above=terms.gather(readings["other"])
    ).filter(pl.col("term") != pl.col("above"))
    is_right = pl.col("is_right")
    trusted = (
        pairs.with_columns(is_right=at(known.lineage, pairs["term"], pairs["above"]) > 0)
        .group_by("pattern")
        .agg(is_trusted=(is_right.sum() >= LEAST_PAIRS) & (is_right.mean() >= LEAST_PRECISION))
        .filter("is_trusted")
    )
    learned = readings.join(trusted, on="pattern", how="semi", maintain_order="left").join(
        stated.filter(relation="is_a"), on=["phrase", "other"], how="anti", maintain_order="left"
    )
    return pl.concat([stated, learned.with_columns(relation=pl.lit("is_a"))])
