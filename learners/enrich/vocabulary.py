"""The noun phrases that Church's and Lin's methods pair up."""

from dataclasses import dataclass

import polars as pl

from kb.columns import copied, row_numbers
from kb.corpus import Corpus
from learners.phrases import count_phrases


@dataclass(frozen=True)
class Vocabulary:
    """The noun phrases that are common enough to measure. A phrase's number is its row."""

    phrases: pl.DataFrame  # key, count, is_anchor
    total: int  # mentions of all noun phrases, the rare ones too

    @classmethod
    def of(cls, corpus: Corpus, anchors: pl.Series, min_count: int) -> "Vocabulary":
        counts = count_phrases(corpus)
        key = pl.col("key")
        common = counts.filter(pl.col("count") >= min_count, key.str.contains(r"\p{L}")).sort(key)
        phrases = common.with_columns(copied(key), is_anchor=key.is_in(anchors.implode()))
        return cls(phrases, int(counts["count"].sum()))

    def numbers(self, keys: pl.Series) -> pl.Series:
        """Each key's number, or null if it is too rare."""
        return row_numbers(keys, self.phrases["key"])

    def named(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """Rows of `key`, `other` and `score`, best first, with keys in place of numbers."""
        keys = self.phrases["key"]
        pairs = pairs.sort("score", "key", "other", descending=[True, False, False])
        return pl.DataFrame(
            [keys.gather(pairs["key"]), keys.gather(pairs["other"]).alias("other"), pairs["score"]]
        ).cast({"score": pl.Float64})
