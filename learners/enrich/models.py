"""The two kinds of model that are trained on the user's ontology, and cross-fitting."""

from collections.abc import Callable
from functools import reduce
from operator import mul
from typing import TypeVar

import numpy as np
import polars as pl
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from learners.matrices import Matrix

FOLDS = 4
BINS = 62
# With this many examples of the rarer class, a model counts as much as the rule behind it.
EVEN_TRUST = 150
# A feature that goes higher is a count, and is put on a log scale.
LARGEST_RATIO = 30

Chance = TypeVar("Chance", np.ndarray, pl.Expr)
Predict = Callable[[pl.DataFrame], np.ndarray]


def folds(values: pl.Series) -> np.ndarray:
    return (values.hash() % FOLDS).to_numpy()


def trees(
    features: pl.DataFrame,
    labels: np.ndarray,
    *,
    rule: pl.Expr,
    weights: np.ndarray | None = None,
    rising: tuple[str, ...] = (),
    falling: tuple[str, ...] = (),
    rounds: int = 60,
) -> Predict:
    """Boosted trees. `rule` is a plain guess that stands in where the examples are few.

    The prediction never drops as a feature in `rising` grows, and never climbs with `falling`.
    """
    examples = min(labels.sum(), (~labels).sum())
    model = HistGradientBoostingClassifier(
        max_iter=rounds,
        learning_rate=10 / rounds,
        max_leaf_nodes=int(np.clip(examples // 40, 4, 31)),
        min_samples_leaf=int(np.clip(examples // 10, 3, 30)),
        l2_regularization=5,
        max_bins=BINS + 1,
        max_features=0.4,
        monotonic_cst=[(name in rising) - (name in falling) for name in features.columns],
        early_stopping=False,
        random_state=0,
    )
    if examples:
        edges = [_bin_edges(column) for column in _numbers(features).T]
        # These tables are too small to share out: more threads would only wait.
        with threadpool_limits(1, "openmp"):
            model.fit(_binned(features, edges), labels, sample_weight=weights)

    def predict(rows: pl.DataFrame) -> np.ndarray:
        guess = rows.with_columns(guess=rule)["guess"].cast(pl.Float64).to_numpy()
        if not examples or rows.is_empty():
            return guess
        return blended(model.predict_proba(_binned(rows, edges))[:, 1], guess, examples)

    return predict


def _bin_edges(values: np.ndarray) -> np.ndarray:
    """Half spread over the rows, and half over the distinct values, for a signal is mostly zero.

    Left to scikit-learn, binning weighted rows takes longer than growing the trees.
    """
    steps = np.linspace(0, 1, BINS // 2, endpoint=False)
    ordered = np.sort(values)
    sides = (ordered, np.unique(ordered))
    return np.union1d(*(side[(steps * len(side)).astype(int)] for side in sides))


def _binned(features: pl.DataFrame, edges: list[np.ndarray]) -> np.ndarray:
    columns = zip(edges, _numbers(features).T, strict=True)
    return np.array([np.searchsorted(own, values) for own, values in columns], float).T


def blended(learned: np.ndarray, guess: np.ndarray, examples: int) -> np.ndarray:
    trust = examples**2 / (examples**2 + EVEN_TRUST**2)
    return trust * learned + (1 - trust) * guess


def reweighed(chance: Chance, factor: Chance | float) -> Chance:
    """The chance whose odds are `factor` times as high.

    >>> reweighed(np.array([0.5, 1.0]), 3).tolist()
    [0.75, 1.0]
    """
    return chance * factor / (chance * factor + 1 - chance)


def any_of(*chances: pl.Expr | float) -> pl.Expr:
    """The chance that at least one of several independent signs is right."""
    return 1 - reduce(mul, (1 - chance for chance in chances), pl.lit(1.0))


def linear_odds(features: pl.DataFrame, labels: np.ndarray, train: np.ndarray) -> np.ndarray:
    """Each row's log odds by a linear model of the rows in `train`, too damped to memorise."""
    if len(set(labels[train])) < 2:
        return np.zeros(len(labels))
    values = standardised(features, train)
    model = LogisticRegression(C=0.01, max_iter=300).fit(values[train], labels[train])
    return model.decision_function(values)


def standardised(features: pl.DataFrame, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """The features with their long tails drawn in, in standard deviations from those of `rows`."""
    values = _numbers(features)
    sizes = np.abs(values)
    is_count = sizes.max(axis=0) > LARGEST_RATIO
    values = np.sign(values) * np.where(is_count, np.log1p(sizes), np.sqrt(sizes))
    return ((values - values[rows].mean(axis=0)) / (values[rows].std(axis=0) + 1e-3)).clip(-5, 5)


def _numbers(features: pl.DataFrame) -> np.ndarray:
    return features.cast(pl.Float32).fill_null(0).fill_nan(0).to_numpy()


def held_out_odds(
    features: Matrix, labels: np.ndarray, fold: np.ndarray, weights: np.ndarray, *, c: float
) -> np.ndarray:
    """Each row's log odds by a linear model that was trained on the other folds."""
    features = features[:, np.flatnonzero(np.bincount(features.indices) > 1)]
    odds = np.zeros(len(labels))
    for number in range(FOLDS):
        train = (fold != number) & (weights > 0)
        if len(set(labels[train])) == 2 and features.shape[1] and (fold == number).any():
            model = LogisticRegression(C=c, solver="liblinear", dual=True, tol=0.1, random_state=0)
            model.fit(features[train], labels[train], sample_weight=weights[train])
            odds[fold == number] = model.decision_function(features[fold == number])
    return odds
