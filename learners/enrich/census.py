"""The first pass over the corpus: which phrases stand on their own, and how often."""

import polars as pl

from kb.corpus import Corpus, Shard
from learners.phrases import occurrences, span_keys

# The census keeps this many phrases, the commonest, and counts up to four times as many at once.
MOST_PHRASES = 800_000
# A title is a writer's choice of the best name, so it outlasts a phrase that is as rare.
TITLE_WEIGHT = 3
LONGEST_TITLE = 10  # tokens


def name_spans(shard: Shard) -> pl.DataFrame:
    """What could be a name: `sentence`, `first`, `last`, `key` and `whole`.

    A short title is a whole name whatever its grammar: "Velmar disease with ataxia, type 2".
    """
    found = occurrences(shard, linked=True, text=False)
    found = found.select("sentence", "first", "last", "key", "whole")
    is_title = (shard.sentences["kind"] == "title").gather(shard.tokens["sentence"])
    titles = (
        shard.tokens.with_row_index("row")
        .filter(is_title, pl.col("key") != "")
        .group_by("sentence", maintain_order=True)
        .agg(first=pl.min("row"), last=pl.max("row"))
        .filter(pl.col("last") - pl.col("first") < LONGEST_TITLE)
    )
    keys = span_keys(shard.tokens["key"], titles["first"], titles["last"])
    others = found.join(titles, on=["first", "last"], how="anti", maintain_order="left")
    return pl.concat([others, titles.with_columns(key=keys, whole=True)])


def census(corpus: Corpus) -> pl.DataFrame:
    """Rows of `key` and `weight`, heaviest first: how often the key is a whole noun phrase."""
    parts: list[pl.DataFrame] = []
    for part in corpus.map(_count, "Collecting phrases"):
        parts.append(part)
        if sum(map(len, parts)) > 8 * MOST_PHRASES:
            parts = [_heaviest(parts, 4 * MOST_PHRASES)]
    return _heaviest(parts, MOST_PHRASES).sort("weight", "key", descending=[True, False])


def _count(shard: Shard) -> pl.DataFrame:
    whole = name_spans(shard).filter("whole")
    in_title = (shard.sentences["kind"] == "title").gather(whole["sentence"])
    weights = whole.select("key", weight=pl.when(in_title).then(TITLE_WEIGHT).otherwise(1))
    return weights.group_by("key").sum().filter(pl.col("key").str.contains(r"\p{L}{3}"))


def _heaviest(parts: list[pl.DataFrame], count: int) -> pl.DataFrame:
    totals = pl.concat(parts).group_by("key").sum()
    # The hash breaks ties evenly. Joining to "" frees the shards that the keys point into.
    kept = totals.top_k(count, by=["weight", pl.col("key").hash()])
    return kept.with_columns(pl.col("key") + "")
