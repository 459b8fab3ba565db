"""Under which parent does a phrase belong?

The examples are the ontology's own names, each with its term and all below it hidden.
"""

import numpy as np
import polars as pl

from learners.enrich.known import Known
from learners.matrices import Matrix, at, cells, matrix, scaled, shares, strongest
from learners.enrich.models import Predict, trees
from learners.enrich.signals import Signals

# Signals that may point at the parent itself, and those that may point at a sibling.
DIRECT = (
    "match grams narrower contains tail example defined associated salient glossed in_gloss "
    "nearby discussed"
).split()
SIDEWAYS = "match grams same_head head ending sibling topic glossed in_gloss salient".split()
CANDIDATES_PER_SIGNAL = 3
# Where examples are few: the head rule, then what the text says, then the siblings' parent.
RULE = pl.max_horizontal(
    pl.col("tail_relative") * 0.8,
    pl.col("defined_relative") * 0.6,
    pl.col("example_relative") * 0.5,
    pl.col("head_parent") * 0.4,
    pl.col("sibling_parent") * 0.3,
)


def train_parents(signals: Signals, parents: Matrix, hidden: Matrix, known: Known) -> Predict:
    """`parents` is each row's right answers; `signals` must already be without `hidden`."""
    pairs, features = parent_features(signals, known, hidden)
    labels = at(parents, pairs["row"], pairs["term"]) > 0
    return trees(features, labels, rule=RULE)


def parent_features(
    signals: Signals, known: Known, hidden: Matrix | None = None
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Pairs of `row` and `term` worth a look, and their features."""
    votes = {name: shares(signals[name].power(3)) for name in SIDEWAYS}
    leads = {name: signals[name] for name in DIRECT}
    leads |= {f"{name}_parent": vote @ known.parents for name, vote in votes.items()}
    looks = [strongest(lead, CANDIDATES_PER_SIGNAL) for lead in leads.values()]
    pairs = cells(sum(looks[1:], looks[0]), "row", "term").drop("value").sort("row", "term")
    row, term = pairs["row"].to_numpy(), pairs["term"].to_numpy()

    def best(values: Matrix) -> np.ndarray:
        return values.max(axis=1).toarray()[row]

    features = {name: at(lead, row, term) for name, lead in leads.items()}
    for name in "match narrower tail example defined salient nearby discussed".split():
        features[f"{name}_relative"] = features[name] / np.maximum(best(signals[name]), 1e-9)
    for name in "match tail defined topic".split():
        features[f"{name}_best"] = best(signals[name])
    for name in "broader same label_match alias sibling topic class_of".split():
        features[name] = at(signals[name], row, term)
    votes |= {name: shares(signals[name].power(3)) for name in ("narrower", "defined", "example")}
    for name, vote in votes.items():
        features[f"{name}_below"] = at(vote @ known.lineage, row, term)
    # The hidden term must not be counted, and a rough count does not betray that it was not.
    children, below = known.parents.sum(axis=0)[term], known.sizes[term]
    if hidden is not None:
        children = children - at(hidden @ known.parents, row, term)
        below = below - at(hidden @ known.lineage, row, term)
    features |= {
        "children": np.floor(np.log2(children + 1)),
        "below": np.floor(np.log2(below)),
        "depth": known.lineage.sum(axis=1)[term],
        "children_with_head": at(signals["head"] @ known.parents, row, term) / (children + 1),
    }
    return pairs, pl.DataFrame(features)


def likely_parents(signals: Signals, known: Known, predict: Predict) -> pl.DataFrame:
    """Rows of `row`, `term` and `chance`; each row's best choice comes first.

    A parent that is true but not the nearest is still of use, the more so the narrower it is.
    So a term also earns from the likely parents below it.
    """
    pairs, features = parent_features(signals, known)
    shape = (len(signals.phrases), len(known))
    chances = matrix(pairs["row"], pairs["term"], shape, predict(features))
    chances = scaled(chances, rows=1 / np.maximum(chances.sum(axis=1), 1))
    narrowness = 1 - np.log(known.sizes) / np.log(len(known) + 1)
    worth = chances + scaled(chances @ known.lineage, columns=narrowness)
    best = cells(strongest(worth, 3), "row", "term", "worth")
    return best.with_columns(chance=at(chances, best["row"], best["term"])).sort(
        "row", "worth", "term", descending=[False, True, False]
    )
