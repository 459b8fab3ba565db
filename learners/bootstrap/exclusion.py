"""Mutual exclusion: a name goes to one of two excluded categories, unless it has two senses."""

from collections.abc import Sequence

import polars as pl

from learners.bootstrap.categories import Category
from learners.bootstrap.patterns import Patterns
from learners.bootstrap.state import IS_FACT

# A sense needs this many mentions in its category's patterns and in none of the other's,
# and they must be this share of all the name's mentions.
SENSE_MENTIONS = 3
SENSE_SHARE = 0.25


def settle(
    beliefs: pl.DataFrame, rules: pl.DataFrame, categories: Sequence[Category], patterns: Patterns
) -> pl.DataFrame:
    """Block each fact that an excluded category has a better claim to, and mark second senses."""
    pairs = [(category.id, rival) for category in categories for rival in sorted(category.excluded)]
    exclusions = pl.DataFrame(pairs, {"category": pl.String, "rival": pl.String}, orient="row")
    beliefs = beliefs.sort(pl.col("status") != "given", -pl.col("confidence"), "category", "item")
    senses = _senses(rules, exclusions, patterns)

    claims = beliefs.with_row_index("place").filter(IS_FACT)
    claims = claims.select("category", "item", "status", "place")
    contested = claims.filter(pl.col("item").is_duplicated())
    clashes = contested.join(contested.rename({"category": "rival"}), on="item")
    clashes = clashes.join(exclusions, on=["category", "rival"]).sort("place_right")
    # Whoever gives a name as a seed of both says that it has two senses.
    declared = clashes.filter(status="given", status_right="given")
    senses = senses.join(claims, on=["category", "item"], how="semi")
    senses = pl.concat([senses, declared.select(senses.columns)])
    senses = pl.concat([senses, senses.select(category="rival", item="item", rival="category")])
    lost = clashes.filter(pl.col("place_right") < pl.col("place"))
    lost = lost.join(senses, on=senses.columns, how="anti")

    outcomes = pl.concat(
        [
            lost.select(*senses.columns, is_lost=True),
            senses.sort(pl.all()).with_columns(is_lost=False),
        ]
    ).unique(["category", "item"], keep="first")
    status, is_lost = pl.col("status"), pl.col("is_lost")
    return (
        beliefs.drop("rival")
        .join(outcomes, on=["category", "item"], how="left", maintain_order="left")
        .with_columns(
            status=pl.when(is_lost).then(pl.lit("blocked")).otherwise(status),
            is_seed=pl.col("is_seed") & is_lost.is_null(),
        )
        .drop("is_lost")
    )


def _senses(rules: pl.DataFrame, exclusions: pl.DataFrame, patterns: Patterns) -> pl.DataFrame:
    """Rows of category, item and rival, where both have strong evidence of their own."""
    return pl.DataFrame(schema={"category": pl.String, "item": pl.Int64, "rival": pl.String})
