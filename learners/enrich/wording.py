"""How much a phrase's words look like those of the ontology's names.

Each phrase is judged by the names of the other folds, so a known name is judged as if its term
were missing.
"""

import numpy as np
import polars as pl

from kb.names import ACRONYM
from learners.enrich.known import Known
from learners.enrich.models import FOLDS, folds

# Phrases that go on to the second pass, besides the ontology's own names.
SHORTLIST = 60_000
ENDING = 4
KEY = pl.col("key")
# The head of "carcinoma of the lung" and of "carcinoma type 2 b" is "carcinoma".
CORE = KEY.str.replace(r" (?:of|in|with|to|due) .*| type(?: .*)?$|(?: (?:\d+|[ivx]+|\w))+$", "")
HEAD = CORE.str.extract(r"(\S*)$")
PARTS = {
    "head": pl.concat_list(HEAD),
    "ending": pl.concat_list(HEAD.str.tail(ENDING)),
    "last_two": pl.concat_list(CORE.str.extract(r"((?:\S+ )?\S*)$")),
    "first": pl.concat_list(KEY.str.extract(r"^(\S*)")),
    "word": KEY.str.split(" "),
}


def shortlist(counted: pl.DataFrame, known: Known, wanted: pl.Series) -> pl.DataFrame:
    """The known names, the `wanted` keys and the likeliest phrases, with features of their words.

    `is_listed` marks those that made the list on their merits, whether known or not.
    """
    names = known.names.group_by("key").agg(
        pl.col("term").min(), is_acronym=pl.col("text").str.contains(ACRONYM).all()
    )
    phrases = (
        counted.join(names, on="key", how="full", coalesce=True)
        .join(wanted.unique().to_frame("key"), on="key", how="full", coalesce=True)
        .with_columns(pl.col("weight").fill_null(0), is_known=pl.col("term").is_not_null())
        .sort("key")
    )
    family = phrases.select(pl.coalesce(pl.col("term").cast(pl.String), "key")).to_series()
    phrases = phrases.with_columns(fold=folds(family))
    phrases = phrases.with_columns(**_word_features(phrases))
    promise = pl.max_horizontal("head_odds", "ending_odds") + pl.col("word_odds")
    promise += pl.col("weight").log() - pl.col("words") / 2
    is_listed = (promise.rank("ordinal", descending=True) <= SHORTLIST) & (pl.col("weight") > 0)
    return phrases.with_columns(pl.col("is_acronym").fill_null(False), is_listed=is_listed).filter(
        pl.col("is_listed") | pl.col("is_known") | KEY.is_in(wanted.implode())
    )


def _word_features(phrases: pl.DataFrame) -> dict[str, np.ndarray]:
    features = {}
    for name, part in PARTS.items():
        parts = (
            phrases.select("fold", "is_known", "weight", part=part)
            .with_row_index("row")
            .explode("part")
        )
        in_names, in_text, odds = _odds(parts)
        starts = np.flatnonzero(parts["row"].is_first_distinct())
        lengths = np.diff(starts, append=parts.height)
        features[f"{name}_odds"] = np.add.reduceat(odds, starts) / lengths
        features[f"{name}_in_names"] = np.minimum.reduceat(in_names, starts)
        features[f"{name}_in_text"] = np.minimum.reduceat(in_text, starts)
        if name == "word":
            features["worst_word_odds"] = np.minimum.reduceat(odds, starts)
            features["best_word_odds"] = np.maximum.reduceat(odds, starts)
            features["words"] = lengths
    return features


def _odds(parts: pl.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each part: the names of other folds with it, the phrases with it, and their log ratio."""
    _, number = np.unique(parts["part"].hash().to_numpy(), return_inverse=True)
    fold, is_known = parts["fold"].to_numpy().astype(int), parts["is_known"].to_numpy()
    size = number.max(initial=0) + 1
    by_fold = np.bincount(number * FOLDS + fold, is_known, size * FOLDS).reshape(size, FOLDS)
    in_names = by_fold.sum(axis=1)[number] - by_fold[number, fold]
    is_used = parts["weight"].to_numpy() > 0
    in_text = np.bincount(number, is_used, size)[number]
    expected = in_text * is_known.sum() / max(is_used.sum(), 1)
    # Half a name is added to both sides, so that an unseen part says nothing.
    return in_names, in_text, np.log((in_names + 0.5) / (expected + 0.5))
