"""Mutual exclusion: a name goes to one of two excluded categories, unless it has two senses."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from learners.bootstrap.categories import Category
from learners.bootstrap.patterns import Patterns
from learners.bootstrap.state import BELIEFS, IS_FACT, PROMOTE, items_by_category

# A sense needs this many mentions that stand in its category's patterns and in none of the
# other's, and they must be this share of all the name's mentions.
SENSE_MENTIONS = 3
SENSE_SHARE = 0.3
CLAIM = ["category", "item"]
CLASH = {"category": pl.String, "item": pl.Int64, "rival": pl.String}


class Referee:
    def __init__(self, categories: Sequence[Category], patterns: Patterns) -> None:
        self._patterns = patterns
        self._barred = {category.id: category.barred for category in categories}
        pairs = [(category.id, rival) for category in categories for rival in category.excluded]
        self._exclusions = pl.DataFrame(pairs, {"category": str, "rival": str}, orient="row")

    def settle(self, beliefs: pl.DataFrame, rules: pl.DataFrame, iteration: int) -> pl.DataFrame:
        """Record second senses, and block facts that an excluded category has more claim to."""
        senses = self._senses(beliefs, rules)
        beliefs = _with_facts(beliefs, senses.select(CLAIM).unique(), iteration)
        beliefs = beliefs.sort(pl.col("status") != "given", -pl.col("confidence"), *CLAIM)

        claims = beliefs.with_row_index("place").filter(IS_FACT).select(*CLAIM, "status", "place")
        claims = claims.filter(pl.col("item").is_duplicated())
        clashes = claims.join(claims.rename({"category": "rival"}), on="item")
        clashes = clashes.join(self._exclusions, on=["category", "rival"])
        clashes = clashes.join(senses.with_columns(is_sense=True), on=list(CLASH), how="left")
        # Whoever gives a name as a seed of both says that it has two senses.
        is_declared = pl.all_horizontal(pl.col("status", "status_right") == "given")
        is_sense = is_declared | pl.col("is_sense").fill_null(False)
        outcomes = (
            clashes.filter(is_sense | (pl.col("place_right") < pl.col("place")))
            .sort(is_sense, "place_right")
            .unique(CLAIM, keep="first")
            .select(*CLASH, is_lost=~is_sense)
        )
        settled = beliefs.drop("rival").join(outcomes, on=CLAIM, how="left", maintain_order="left")
        # A category that rests keeps the names of the rivals that blocked its facts.
        blocker = pl.when(status="blocked").then(beliefs["rival"])
        return BELIEFS.conform(
            settled.with_columns(
                status=pl.when("is_lost").then(pl.lit("blocked")).otherwise("status"),
                is_seed=pl.col("is_seed") & pl.col("rival").is_null(),
                teaches=pl.when(pl.col("rival").is_null()).then("teaches"),
                rival=pl.coalesce("rival", blocker),
            )
        )

    def _senses(self, beliefs: pl.DataFrame, rules: pl.DataFrame) -> pl.DataFrame:
        """Each way round, the clashes in which both sides have strong evidence of their own."""
        if self._exclusions.is_empty() or rules.is_empty():
            return pl.DataFrame(schema=CLASH)
        items, mentions = self._patterns.items, self._patterns.mentions
        needed = np.maximum(SENSE_MENTIONS, SENSE_SHARE * mentions)
        is_considered = np.zeros(len(mentions), bool)
        is_considered[beliefs["item"].to_numpy()] = True
        parts = []
        for category, patterns in items_by_category(rules, "pattern").items():
            matched, _ = self._patterns.matches(patterns)
            is_strong = is_considered & (
                np.bincount(items[matched], minlength=len(needed)) >= needed
            )
            is_strong[self._barred[category]] = False
            matched = matched[is_strong[items[matched]]]
            part = pl.DataFrame({"item": items[matched], "mention": matched})
            parts.append(
                part.group_by("item").agg("mention").with_columns(category=pl.lit(category))
            )
        strong = pl.concat(parts)
        both = strong.join(strong.rename({"category": "rival"}), on="item")
        both = both.join(self._exclusions, on=["category", "rival"])
        ours, theirs = pl.col("mention"), pl.col("mention_right")
        apart = pl.min_horizontal(
            ours.list.set_difference(theirs).list.len(), theirs.list.set_difference(ours).list.len()
        )
        return both.filter(apart >= needed[both["item"].to_numpy()]).select(*CLASH)


def _with_facts(beliefs: pl.DataFrame, senses: pl.DataFrame, iteration: int) -> pl.DataFrame:
    """Promote each sense, although the other one's mentions pull its confidence down."""
    new = senses.join(beliefs.filter(IS_FACT), on=CLAIM, how="anti").with_columns(
        status=pl.lit("promoted"),
        iteration=iteration,
        confidence=PROMOTE,
        methods=["patterns"],
        pmi=0.0,
        rank=0.0,
        is_seed=False,
        teaches=None,
        is_off_topic=False,
        rival=None,
    )
    return pl.concat([beliefs.join(new, on=CLAIM, how="anti"), BELIEFS.conform(new)])
