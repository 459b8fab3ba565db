"""Under which parent does a phrase belong?

The examples are the ontology's own names, each with its term and all below it hidden.
"""

import numpy as np
import polars as pl

from kb.workers import spread
from learners.enrich.known import NEWEST, Known
from learners.enrich.models import any_of, reweighed, trees
from learners.enrich.signals import Signals
from learners.matrices import Matrix, at, cells, shares, strongest

# Signals that may point at the parent itself, and those that may point at a sibling.
DIRECT = (
    "match grams narrower contains tail example defined associated salient glossed in_gloss "
    "nearby discussed"
).split()
SIDEWAYS = "match grams same_head head ending sibling topic glossed in_gloss salient".split()
CANDIDATES_PER_SIGNAL = 3
# Nearly anything fits under a very general term, so its chance counts for this little.
GENERAL_PARENT = 0.2
# "Ductal carcinoma" is a carcinoma even if the ontology files it elsewhere, so the examples
# understate what a name or a writer says outright. This much is added to its chance.
OUTRIGHT = any_of(
    0.3 * (pl.col("tail_relative") == 1),
    0.1 * (pl.col("defined_relative") == 1),
)
# For the same reason: the log odds between a label whose words are all in the documents about a
# phrase, and one whose words are not.
DISCUSSED = 2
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

    term = pairs["term"].to_numpy()
    discussed = np.exp(DISCUSSED * (features["discussed"].to_numpy() - 0.5))

    def chance_of(answers: Matrix, growth: np.ndarray) -> np.ndarray:
        predict = trees(lessons, at(answers, taught["row"], taught["term"]) > 0, rule=RULE)
        learned = reweighed(predict(features), np.sqrt(growth[term]) * discussed)
        chance = 1 - (1 - learned) * (1 - outright)
        return chance * np.where(known.is_specific[term], 1, GENERAL_PARENT)

    jobs = zip((parents, parents @ known.lineage), _growth(known), strict=True)
    nearest, anywhere_above = spread(lambda job: chance_of(*job), jobs)
    # An ancestor that is not the nearest is still of use.
    worth = nearest + anywhere_above
    return (
        pairs.with_columns(nearest=nearest, worth=worth)
        .sort("row", -pl.col("worth"), "term")
        .group_by("row", maintain_order=True)
        .agg(parents=pl.col("term").head(3), parent_chance=pl.first("nearest"))
    )


def _growth(known: Known) -> tuple[np.ndarray, np.ndarray]:
    """New terms go where the newest went. For each term, those that it has as children, and those
    below it against its fair share; both are smoothed, and near 1 for an ordinary parent.
    """
    is_newest = (known.serials.rank() > (1 - NEWEST) * len(known)).to_numpy().astype(np.float32)
    children, below = is_newest @ known.parents, is_newest @ known.lineage
    return (children + 1) / 3, (below + 0.5) / (NEWEST * known.sizes + 0.5)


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
