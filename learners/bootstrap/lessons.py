"""What an extractor is taught, and the classifier that most of them use."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from learners.matrices import Matrix

# The numbers of items: of phrases or, when relations are learned, of pairs.
Items = NDArray[np.int64]
Scores = NDArray[np.float32]
NO_ITEMS: Items = np.empty(0, np.int64)

VOTES = 3
# The seeds count as this many examples, so that 10 teach as firmly as 500.
SEED_WEIGHT = 300
# The others count this many times more: it is among the best items that the odds must be right.
ODDS_AGAINST = 10


@dataclass(frozen=True)
class Lesson:
    """A category's examples. Each vote goes without a different share of them."""

    seeds: Items
    weights: Scores  # of the seeds
    negatives: Items  # known to belong elsewhere
    unknown: Items  # a random sample, of which few are members

    @property
    def others(self) -> Items:
        return np.union1d(self.negatives, self.unknown)

    def seeds_by_vote(self) -> Iterator[Items]:
        return (self.seeds[is_taught] for is_taught in taught(len(self.seeds)).T)

    def pooled(self, votes: Scores) -> Scores:
        """The mean of the votes. An example has only that of the vote which went without it."""
        scores = votes @ np.full(VOTES, 1 / VOTES, np.float32)
        for examples in (self.others, self.seeds):
            scores[examples] = votes[examples, np.arange(len(examples)) % VOTES]
        return scores


# Item by vote: the evidence of membership, as log odds. Above 0, the item is proposed.
Extractor = Callable[[Lesson], Scores]


def taught(count: int) -> NDArray[np.bool_]:
    """Example by vote: whether the vote learns from the example."""
    return (np.arange(count)[:, None] % VOTES != np.arange(VOTES)) | (count == 1)


def classify(features: np.ndarray | Matrix, lesson: Lesson) -> Scores:
    """An extractor's scores by logistic regression, which tells the seeds from the rest."""
    others = lesson.others
    if not len(others):
        return np.zeros((features.shape[0], VOTES), np.float32)
    examples = features[np.concatenate([lesson.seeds, others])]
    used = np.arange(features.shape[1])
    if not isinstance(examples, np.ndarray):
        used = np.unique(examples.indices)
        examples = examples[:, used]
    pro, contra = lesson.weights[:, None] * taught(len(lesson.seeds)), taught(len(others))
    weights = np.vstack([pro / pro.sum(axis=0), -ODDS_AGAINST * contra / contra.sum(axis=0)])
    slopes = np.zeros((features.shape[1], VOTES), np.float32)
    slopes[used], intercepts = _regression(examples, SEED_WEIGHT * weights.astype(np.float32))
    return np.asarray(features @ slopes + intercepts)


def _regression(examples: np.ndarray | Matrix, weights: Scores) -> tuple[Scores, Scores]:
    """A ridge logistic regression for each column of weights, whose signs are the labels.

    Solved together, the votes take a fraction of the time that scikit-learn needs for each.
    """
    signs, sizes, transposed = np.sign(weights), np.abs(weights), examples.T
    offset = np.float32(np.log(ODDS_AGAINST))

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        terms = flat.reshape(-1, VOTES).astype(np.float32)
        slopes, intercepts = terms[:-1], terms[-1]
        margins = signs * (examples @ slopes + intercepts - offset)
        errors = -weights * expit(-margins)
        gradient = np.vstack([transposed @ errors + slopes, errors.sum(axis=0)])
        return np.vdot(slopes, slopes) / 2 - np.vdot(sizes, log_expit(margins)), gradient.ravel()

    start = np.zeros((examples.shape[1] + 1) * VOTES)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-4, "maxcor": 5})
    terms = best.x.reshape(-1, VOTES).astype(np.float32)
    return terms[:-1], terms[-1]


def lowest(values: np.ndarray, count: int) -> Items:
    """Where the `count` lowest values are, in the order of the values' places."""
    if count >= len(values):
        return np.arange(len(values))
    return np.sort(np.argpartition(values, count)[:count])
