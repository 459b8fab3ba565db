"""The counting that Church's and Lin's methods share."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from kb.corpus import Corpus, Shard
from kb.schema.corpus import TOKENS
from learners.phrases import LONGEST_NAME, span_keys

# Rows that may pile up before they are added together.
BACKLOG = 8_000_000


@dataclass(frozen=True)
class Vocabulary:
    """The noun phrases that are common enough to measure. A phrase's number is its row."""

    phrases: pl.DataFrame  # key, count, is_anchor
    total: int  # mentions of all noun phrases, the rare ones too

    @classmethod
    def of(cls, corpus: Corpus, anchors: pl.Series, min_count: int) -> "Vocabulary":
        counts = added_up(corpus.map(_count_phrases, "Counting noun phrases"), "key")
        key = pl.col("key")
        common = counts.filter(pl.col("count") >= min_count, key.str.contains(r"\p{L}")).sort(key)
        # Joining to "" copies the keys, which frees the buffers of the rare ones.
        phrases = common.with_columns(key + "", is_anchor=key.is_in(anchors.implode()))
        return cls(phrases, int(counts["count"].sum()))

    def numbers(self, keys: pl.Series) -> pl.Series:
        """Each key's number, or null if it is too rare."""
        numbered = self.phrases.select("key").with_row_index("number")
        return keys.to_frame("key").join(numbered, on="key", how="left", maintain_order="left")[
            "number"
        ]

    def named(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """Rows of `key`, `other` and `score`, best first, with keys in place of numbers."""
        keys = self.phrases["key"]
        pairs = pairs.sort("score", "key", "other", descending=[True, False, False])
        return pl.DataFrame(
            [keys.gather(pairs["key"]), keys.gather(pairs["other"]).alias("other"), pairs["score"]]
        ).cast({"score": pl.Float64})


def phrase_keys(shard: Shard) -> pl.Series:
    """The name key of each noun phrase; empty for one that is too long to be a name."""
    first, last = shard.phrases["first"], shard.phrases["last"]
    is_short = last - first < LONGEST_NAME
    keys = span_keys(shard.read(TOKENS, "key")["key"], first, last.zip_with(is_short, first))
    return pl.select(key=pl.when(is_short).then(keys).otherwise(pl.lit(""))).to_series()


def _count_phrases(shard: Shard) -> pl.DataFrame:
    return phrase_keys(shard).value_counts().with_columns(pl.col("key") + "")


def added_up(parts: Iterable[pl.DataFrame], *by: str) -> pl.DataFrame:
    """The sum of `count` over one or more tables, in memory that follows the result's size."""

    def merged() -> pl.DataFrame:
        # The streaming engine groups so many distinct rows twice as fast.
        return pl.concat(pile).lazy().group_by(by).agg(pl.sum("count")).collect(engine="streaming")

    pile: list[pl.DataFrame] = []
    for part in parts:
        pile.append(part)
        if sum(map(len, pile[1:])) > max(BACKLOG, len(pile[0])):
            pile = [merged()]
    return merged()
