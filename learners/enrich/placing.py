"""Under which parent does a phrase belong?

The examples are the ontology's own names, each with its term and all below it hidden.
"""

import numpy as np
import polars as pl

from learners.enrich.known import Known
from learners.enrich.models import any_of, trees
from learners.enrich.signals import Signals
from learners.matrices import Matrix, at, cells, shares, strongest

# Signals that may point at the parent itself, and those that may point at a sibling.
DIRECT = (
    "match grams narrower contains tail example defined associated salient glossed in_gloss "
    "nearby discussed"
).split()
SIDEWAYS = "match grams same_head head ending sibling topic glossed in_gloss salient".split()
CANDIDATES_PER_SIGNAL = 3
# Nearly anything fits under a very general term, so that counts for this little as a place.
GENERAL_PARENT = 0.2
# "Ductal carcinoma" is a carcinoma even if the ontology files it elsewhere, so the examples
# understate what a name or a writer says outright. This much is added to its chance.
OUTRIGHT = any_of(
    0.3 * (pl.col("tail_relative") == 1),
    0.2 * (pl.col("defined_relative") == 1),
    0.1 * (pl.col("example_relative") == 1),
)
# Where examples are few: the head rule, then what the text says, then the siblings' parent.
RULE = pl.max_horizontal(
    pl.col("tail_relative") * 0.8,
    pl.col("defined_relative") * 0.6,
    pl.col("example_relative") * 0.5,
    pl.col("head_parent") * 0.4,
    pl.col("sibling_parent") * 0.3,
)


def likely_parents(
    signals: Signals, known: Known, examples: Signals, parents: Matrix, hidden: Matrix
) -> pl.DataFrame:
    """Rows of `row`, `parents` (the best three) and the `parent_chance` of the first.

    `examples` lack the `hidden` terms, and `parents` are their right answers.
    """
    taught, lessons = _features(examples, known, hidden)
    pairs, features = _features(signals, known)
    outright = features.select(OUTRIGHT).to_series().to_numpy()

    def chance_of(answers: Matrix) -> np.ndarray:
        predict = trees(lessons, at(answers, taught["row"], taught["term"]) > 0, rule=RULE)
        return 1 - (1 - predict(features)) * (1 - outright)

    # An ancestor that is not the nearest is still of use, the more so the narrower it is.
    narrowness = 1 - np.log(known.sizes) / np.log(len(known) + 1)
    pairs = pairs.with_columns(nearest=chance_of(parents), above=chance_of(parents @ known.lineage))
    is_specific = known.is_specific[pairs["term"].to_numpy()]
    worth = pl.col("nearest") + pl.col("above") * narrowness[pairs["term"].to_numpy()]
    return (
        pairs.with_columns(place=pl.col("above") * np.where(is_specific, 1, GENERAL_PARENT))
        .sort("row", -worth, "term")
        .group_by("row", maintain_order=True)
        .agg(parents=pl.col("term").head(3), parent_chance=pl.first("place"))
    )


def _features(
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
