"""Of the phrases that look like names, which would this ontology's curators add next?

An ontology's oldest terms are the famous ones, and a famous name that it lacks was usually left
out on purpose. So its newest terms are a better guide than all of them, and the curator's own
decisions are the best.
"""

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import expit, logit
from sklearn.linear_model import Ridge

from learners.enrich.known import NEWEST, Known
from learners.enrich.models import blended, linear_odds, standardised
from learners.enrich.naming import spelling
from learners.enrich.signals import Signals
from learners.matrices import Matrix, bags, unit

CLOSENESS = (
    "match same grams narrower broader contains tail alias abbreviation bracket in_gloss defined "
    "example topic"
).split()
# What the undecided phrases weigh together, in decisions: they hold the scores where they are.
UNDECIDED_WEIGHT = 20
# How far a phrase's log odds move when it is just like the accepted or the rejected ones.
DECISION_PULL = 4


def age_ranks(phrases: pl.DataFrame, known: Known) -> pl.Series:
    """From 0 (oldest) to 1, for the most used name of each term; null for any other phrase."""
    is_main = pl.col("is_listed") & pl.col("is_known") & ~pl.col("is_acronym")
    is_main &= pl.col("weight") == pl.col("weight").max().over("term")
    serial = pl.when(is_main).then(known.serials.gather(phrases["term"]))
    return phrases.select(age_rank=serial.rank() / serial.count()).to_series()


def newness(features: pl.DataFrame, ranks: pl.Series) -> np.ndarray:
    """How much more each row is like the newest terms than like the rest, in log odds."""
    is_newest, is_term = (
        (ranks.fill_null(0) > 1 - NEWEST).to_numpy(),
        ranks.is_not_null().to_numpy(),
    )
    odds = linear_odds(features, is_newest, is_term)
    return odds - (odds[is_term].mean() if is_term.any() else 0)


def closeness(signals: Signals) -> pl.DataFrame:
    """How near each row comes to any term."""
    return pl.DataFrame({f"best_{name}": signals[name].max(axis=1).toarray() for name in CLOSENESS})


def term_chances(phrases: pl.DataFrame, features: pl.DataFrame) -> np.ndarray:
    """`phrases` are the hidden names and the finalists; `features` include their closeness."""
    is_term = phrases["age_rank"].is_not_null().to_numpy()
    is_finalist = phrases["is_finalist"].to_numpy()
    first_opinion = logit(phrases["chance"].to_numpy().clip(1e-4, 1 - 1e-4))
    second_opinion = linear_odds(features, is_term, is_term | is_finalist)
    learned = expit((first_opinion + second_opinion) / 2 + newness(features, phrases["age_rank"]))
    return blended(learned, phrases["chance"].to_numpy(), is_term.sum())


def decision_shifts(finalists: pl.DataFrame, features: pl.DataFrame) -> np.ndarray:
    """What to add to each finalist's log odds, for its likeness to those already decided."""
    is_decided = finalists["accepted"].is_not_null().to_numpy()
    if not is_decided.any():
        return np.zeros(finalists.height)
    verdicts = (finalists["accepted"].cast(pl.Int8) * 2 - 1).fill_null(0).to_numpy()
    views = [spelling(finalists), bags(finalists["parents"]), Matrix(standardised(features))]
    described = Matrix(sparse.hstack([unit(view) for view in views]))
    described = described[:, np.unique(described.indices)]
    weights = np.where(is_decided, 1, min(1, UNDECIDED_WEIGHT / finalists.height))
    model = Ridge(alpha=3, fit_intercept=False).fit(described, verdicts, sample_weight=weights)
    return DECISION_PULL * model.predict(described)
