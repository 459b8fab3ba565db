"""Is a phrase another name for a known term?

The examples are the ontology's own names. Half are looked at with their term's other names in
place, as a missing synonym would be, and the rest with their term hidden, as a new term would be.
"""

import numpy as np
import polars as pl

from learners.enrich.known import Known
from learners.enrich.models import trees
from learners.enrich.signals import Signals
from learners.matrices import Matrix, at, cells, scaled, strongest

# The signals that compare with a term's own words are left out: those include the hidden name.
LEADS = "match same grams alias bracket abbreviation salient topic".split()
OTHERS = (
    "label_match words reordered narrower broader contains tail same_head example defined "
    "class_of sibling associated"
).split()
RISING = ("match", "label_match", "same", "grams", "alias", "bracket", "abbreviation")
CANDIDATES_PER_SIGNAL = 2
REWORDED = pl.col("same") > 0.5
# Exact if the words or a writer say so; else narrow or broad if one side only has words to spare.
SCOPE = (
    pl.when(REWORDED | (pl.col("alias") > 0) | (pl.col("grams") > 0.9))
    .then(pl.lit("exact"))
    .when(pl.col("narrower") > pl.col("broader").clip(0.4))
    .then(pl.lit("narrow"))
    .when(pl.col("broader") > 0.4)
    .then(pl.lit("broad"))
    .otherwise(pl.lit("related"))
)
# To be like the label beats being like a synonym, for those are often looser than they claim.
DIRECTNESS = 0.3 + 0.7 * pl.max_horizontal("label_match", pl.col("alias").clip(0, 1)) ** 3
# "Also known as", and the same words in another order, are believed this far whatever the examples.
STATED = 0.6 * pl.col("alias").clip(0, 1)
REORDERED = 0.7 * pl.col("reordered")
# Where examples are few: the same words in another order, or "also known as".
RULE = pl.max_horizontal(
    pl.col("same") ** 2 * 0.9, pl.col("alias").sign() * 0.7, pl.col("bracket").sign() * 0.3
)


def likely_synonyms(
    signals: Signals, known: Known, examples: Signals, namesakes: Matrix, hidden: Matrix
) -> pl.DataFrame:
    """Rows of `row`, `namesakes` (the best three terms), and of the first its `synonym_chance`,
    `scope`, `directness` and `is_reworded`.

    `namesakes` are the terms that the `examples` name, and `hidden` is what goes with them.
    """
    rows = np.arange(len(examples.phrases))
    taught, lessons = _features(examples.of(rows, scaled(hidden, rows=rows % 2)), known)
    labels = at(namesakes, taught["row"], taught["term"]) > 0
    predict = trees(lessons, labels, rule=RULE, rising=RISING)
    pairs, features = _features(signals, known)
    outright = features.select(pl.max_horizontal(STATED, REORDERED)).to_series().to_numpy()
    return (
        pairs.hstack(features.select(directness=DIRECTNESS, scope=SCOPE, is_reworded=REWORDED))
        .with_columns(synonym_chance=np.maximum(predict(features), outright))
        .sort("row", "synonym_chance", "term", descending=[False, True, False])
        .group_by("row", maintain_order=True)
        .agg(
            pl.first("synonym_chance", "scope", "directness", "is_reworded"),
            namesakes=pl.col("term").head(3),
        )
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
