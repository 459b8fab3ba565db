"""The distributional extractor: classifiers on a name's contexts, company, topics and usage."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from sklearn.utils.extmath import randomized_svd

from learners.bootstrap.lessons import Lesson, Scores, classify
from learners.bootstrap.mentions import Mentions
from learners.matrices import Matrix, rarity, scaled, unit

CONTEXT_DIMENSIONS = 128
TOPIC_DIMENSIONS = 100


class Distribution:
    def __init__(self, mentions: Mentions, contexts: Matrix, lists: Matrix) -> None:
        """`contexts` counts phrase by pattern, and `lists` marks phrase by wrapper."""
        alike = embedded(scaled(contexts.log1p(), columns=rarity(contexts)), CONTEXT_DIMENSIONS)
        self.views = {
            "contexts": alike,
            "company": _unit(lists @ (lists.T @ alike) - lists.sum(axis=1)[:, None] * alike),
            "topics": embedded(mentions.in_documents.sqrt(), TOPIC_DIMENSIONS),
            "usage": _usage(mentions),
        }

    def __call__(self, lessons: Sequence[Lesson]) -> Scores:
        return np.sum([classify(view, lessons) for view in self.views.values()], axis=0)


def embedded(counts: Matrix, dimensions: int) -> Scores:
    """Rows of length 1 along the main directions of a matrix."""
    if not counts.nnz:
        return np.zeros((counts.shape[0], 1), np.float32)
    dimensions = min(dimensions, *counts.shape)
    rows, strengths, _ = randomized_svd(unit(counts), dimensions, n_iter=2, random_state=0)
    return _unit(rows * np.sqrt(strengths))


def _unit(rows: np.ndarray) -> Scores:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    # A row that only rounding keeps from zero has no direction.
    return np.asarray(rows / np.where(lengths > 1e-4, lengths, np.inf), np.float32)


def _nesting(mentions: Mentions) -> list[pl.Expr]:
    """ "recurrent lung cancer" is rare beside "lung cancer", and its first word opens many names."""
    keys, counts = mentions.phrases["key"], mentions.phrases["mentions"]
    tail, stem = (
        pl.lit(counts.gather(mentions.numbers(keys.str.extract(part))) / counts).log()
        for part in (r"^\S+ (.*)", r"(.*) \S+$")
    )
    opener = pl.col("key").str.extract(r"^(\S+) ")
    opened = pl.when(opener.is_not_null()).then(pl.len().over(opener).log())
    return [tail.is_not_null(), *(ratio.clip(0).fill_null(0) for ratio in (tail, stem, opened))]


def _usage(mentions: Mentions) -> Scores:
    """What tells a name from a fragment, a description or an everyday word."""
    text = pl.col("text")
    habits = mentions.sample.group_by("phrase").agg(
        pl.mean("opens", "closes", "place"),
        whole=(pl.col("opens") & pl.col("closes")).mean(),
        earliest=pl.min("place").sqrt(),
        listed=pl.col("wrapper").is_not_null().mean().sqrt(),
        capital=text.str.contains(r"^\p{Lu}").mean(),
        plural=text.str.ends_with("s").mean(),
    )
    phrases = mentions.phrases.with_row_index("phrase")
    phrases = phrases.join(habits, on="phrase", how="left", maintain_order="left")
    spread, zipf = pl.col("documents").log(), (pl.col("english") * 1e9).clip(1).log10()
    measures = [
        *(pl.col(name) for name in habits.columns[1:]),
        *(pl.col("mentions").log(), spread, spread**2, spread.clip(upper_bound=2)),
        *_nesting(mentions),
        pl.col("tag").is_in(["ADJ", "VERB"]),
        *(zipf, zipf > 0, zipf.clip(3)),
        *(text.str.len_chars().log(), text.str.count_matches(" ").log1p()),
        *(text.str.contains(mark) for mark in (r"\p{Lu}.*\p{Lu}", r"\d", "/")),
    ]
    table = phrases.select(m.cast(pl.Float32).alias(str(n)) for n, m in enumerate(measures))
    table = table.select((pl.all() - pl.all().mean()) / pl.all().std()).fill_nan(0).fill_null(0)
    return np.asarray(table.to_numpy(order="c") * 0.15, np.float32)
