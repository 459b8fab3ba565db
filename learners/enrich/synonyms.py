"""Is a phrase another name for a known term?

The examples are the ontology's own names. Some are looked at with their term's other names in
place, as a missing synonym would be, and the rest with their term hidden, as a new term would be.
"""

import numpy as np
import polars as pl

from learners.enrich.known import Known
from learners.matrices import Matrix, at, cells, strongest
from learners.enrich.models import Predict, trees
from learners.enrich.signals import Signals

LEADS = "match same grams alias bracket abbreviation salient topic in_gloss".split()
OTHERS = (
    "label_match words reordered narrower broader contains tail same_head example defined "
    "class_of sibling associated glossed nearby"
).split()
CANDIDATES_PER_SIGNAL = 2
# Where examples are few: the same words in another order, or "also known as".
RULE = pl.max_horizontal(
    pl.col("same") ** 2 * 0.9, pl.col("alias").sign() * 0.7, pl.col("bracket").sign() * 0.3
)


def train_synonyms(signals: Signals, terms: Matrix, known: Known) -> Predict:
    """`terms` holds the terms that each row names."""
    pairs, features = _features(signals, known)
    labels = at(terms, pairs["row"], pairs["term"]) > 0
    rising = ("match", "same", "grams", "alias", "bracket", "abbreviation")
    return trees(features, labels, rule=RULE, rising=rising)


def likely_synonyms(signals: Signals, known: Known, predict: Predict) -> pl.DataFrame:
    """Rows of `row`, `term` and `chance`; each row's likeliest term comes first."""
    pairs, features = _features(signals, known)
    return pairs.with_columns(chance=predict(features)).sort(
        "row", "chance", "term", descending=[False, True, False]
    )


def _features(signals: Signals, known: Known) -> tuple[pl.DataFrame, pl.DataFrame]:
    looks = [strongest(signals[name], CANDIDATES_PER_SIGNAL) for name in LEADS]
    pairs = cells(sum(looks[1:], looks[0]), "row", "term").drop("value").sort("row", "term")
    row, term = pairs["row"].to_numpy(), pairs["term"].to_numpy()
    features = {name: at(signals[name], row, term) for name in LEADS + OTHERS}
    for name in LEADS:
        features[f"{name}_behind"] = signals[name].max(axis=1).toarray()[row] - features[name]
    features["match_share"] = features["match"] ** 3 / np.maximum(
        signals["match"].power(3).sum(axis=1)[row], 1e-9
    )
    features["below"] = np.floor(np.log2(known.sizes[term]))
    return pairs, pl.DataFrame(features)
