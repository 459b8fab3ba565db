"""Noun phrases that occur near each other more than by chance (Church and Hanks, 1990).

    I(x, y) = log2 P(x, y) / (P(x) P(y))

Among N noun phrases, P(x) is the count of x over N, and P(x, y) is the number of times that x
and y stand in one window, in either order, over N.
"""

from functools import partial

import polars as pl

from kb.corpus import Corpus, Shard
from kb.errors import OntogrowError
from kb.schema.corpus import SENTENCES
from learners.counting import added_up
from learners.enrich.vocabulary import Vocabulary
from learners.phrases import phrase_keys

WINDOW = 3
WIDEST_WINDOW = 50
# Church and Hanks found the pairs above this to be the telling ones.
THRESHOLD = 3.0
# The ratio of rarer pairs is mostly luck.
MIN_COUNT = 3


def church(
    corpus: Corpus,
    anchors: pl.Series,
    *,
    window: int = WINDOW,
    threshold: float = THRESHOLD,
    min_count: int = MIN_COUNT,
) -> pl.DataFrame:
    """Rows of `key`, `other` and `score`, best first. `other` is one of the name keys `anchors`.

    A window is a run of so many noun phrases in one document: 2 pairs each with the next.
    """
    vocabulary = Vocabulary.of(corpus, anchors, min_count)
    return associations(corpus, vocabulary, window, min_count).filter(pl.col("score") >= threshold)


def associations(
    corpus: Corpus, vocabulary: Vocabulary, window: int, min_count: int
) -> pl.DataFrame:
    """Every pair that meets at least `min_count` times, whatever its score."""
    if not 2 <= window <= WIDEST_WINDOW:
        raise OntogrowError(f"A window holds from 2 to {WIDEST_WINDOW} noun phrases, not {window}.")
    counting = partial(_count_pairs, vocabulary=vocabulary, window=window)
    pairs = added_up(
        corpus.map(counting, f"Pairing phrases in windows of {window}"), "key", "other"
    )
    pairs = pairs.filter(pl.col("count") >= min_count)
    counts = vocabulary.phrases["count"].cast(pl.Float64)
    by_chance = counts.gather(pairs["key"]) * counts.gather(pairs["other"]) / vocabulary.total
    return vocabulary.named(pairs.with_columns(score=(pl.col("count") / by_chance).log(2)))


def _count_pairs(shard: Shard, vocabulary: Vocabulary, window: int) -> pl.DataFrame:
    numbers = vocabulary.numbers(phrase_keys(shard))
    run = pl.DataFrame(
        {
            "key": numbers,
            "document": shard.read(SENTENCES, "document")["document"].gather(
                shard.phrases["sentence"]
            ),
            "is_anchor": vocabulary.phrases["is_anchor"].gather(numbers),
        }
    )
    key, document = pl.col("key"), pl.col("document")
    neighbours = (
        run.with_columns(near=key.shift(step), is_near=document == document.shift(step))
        .filter("is_anchor", "is_near", pl.col("near") != key)
        .select(key="near", other=key)
        for step in range(1 - window, window)
    )
    return pl.concat(neighbours).group_by("key", "other").len("count")
