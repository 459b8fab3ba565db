"""How a phrase is used: what tells a name from a fragment, a description or an everyday word."""

import numpy as np
import polars as pl

from learners.bootstrap.lessons import Scores
from learners.bootstrap.mentions import Mentions

SEVERAL_DOCUMENTS = 4


def habits(mentions: Mentions) -> pl.DataFrame:
    """The table of phrases, with measures of their use."""
    text = pl.col("text")
    shares = mentions.sample.group_by("phrase").agg(
        pl.mean("opens", "closes", "place"),
        whole=(pl.col("opens") & pl.col("closes")).mean(),
        earliest=pl.min("place"),
        listed=pl.col("wrapper").is_not_null().mean(),
        capital=text.str.contains(r"^\p{Lu}").mean(),
        plural=text.str.ends_with("s").mean(),
    )
    keys, counts = mentions.phrases["key"], mentions.phrases["mentions"]
    opener = pl.col("key").str.extract(r"^(\S+) ")
    return mentions.phrases.hstack(shares.sort("phrase").drop("phrase")).with_columns(
        # How much commoner it is without its first word, and without its last.
        tail=counts.gather(mentions.numbers(keys.str.extract(r"^\S+ (.*)"))) / counts,
        stem=counts.gather(mentions.numbers(keys.str.extract(r"(.*) \S+$"))) / counts,
        # How many phrases its first word opens.
        opened=pl.when(opener.is_not_null()).then(pl.len().over(opener)).otherwise(1),
    )


def termhood(usage: pl.DataFrame) -> Scores:
    """Log odds, whatever the category, that a phrase is a name.

    A name stands as a whole noun phrase, several documents use it, and each does so more than
    once. It does not open with a word that could open anything, as "recurrent lung cancer" does.
    """
    stands_alone = (pl.col("whole") + 0.05).log()
    recurs = (pl.col("mentions") / pl.col("documents")).log().clip(upper_bound=1)
    is_shared = pl.col("documents").clip(upper_bound=SEVERAL_DOCUMENTS).log()
    odds = stands_alone + is_shared + recurs - pl.col("opened").log() / 2
    return usage.select(odds.cast(pl.Float32)).to_series().to_numpy()


def usage_features(usage: pl.DataFrame) -> Scores:
    """Standardised, and scaled so that a row is about as long as those of the other views."""
    text, spread = pl.col("text"), pl.col("documents").log()
    zipf = (pl.col("english") * 1e9).clip(1).log10()
    measures = [
        *map(pl.col, ("opens", "closes", "whole", "place", "capital", "plural")),
        *(pl.col(share).sqrt() for share in ("earliest", "listed")),
        *(pl.col(count).log().clip(0).fill_null(0) for count in ("tail", "stem", "opened")),
        *(pl.col("mentions").log(), spread, spread**2, spread.clip(upper_bound=2)),
        *(zipf, zipf > 0, zipf.clip(3)),
        *(text.str.len_chars().log(), text.str.count_matches(" ").log1p()),
        *(text.str.contains(mark) for mark in (r"\p{Lu}.*\p{Lu}", r"\d", "/")),
        pl.col("tail").is_not_null(),
        pl.col("tag").is_in(["ADJ", "VERB"]),
    ]
    table = usage.select(m.cast(pl.Float64).alias(str(n)) for n, m in enumerate(measures))
    standard = table.select((pl.all() - pl.all().mean()) / pl.all().std(ddof=0).clip(1e-6))
    return np.ascontiguousarray(standard.to_numpy() / np.sqrt(2 * len(measures)), np.float32)
