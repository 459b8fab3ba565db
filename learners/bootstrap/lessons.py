"""What an extractor is taught, and the classifier that most of them use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from learners.matrices import Matrix

# The numbers of items: of phrases or, when relations are learned, of pairs.
Items = NDArray[np.int64]
Scores = NDArray[np.float32]
NO_ITEMS: Items = np.empty(0, np.int64)

# The seeds count as this many examples, so that 10 teach as firmly as 500.
SEED_WEIGHT = 300
# The others count this many times more: it is among the best items that the odds must be right.
ODDS_AGAINST = 10


@dataclass(frozen=True)
class Lesson:
    """One vote's examples of a category."""

    seeds: Items
    weights: Scores  # of the seeds
    negatives: Items  # known to belong elsewhere
    unknown: Items  # a random sample, of which few are members


# Item by lesson: the evidence of membership, as log odds. Above 0, the item is proposed.
Extractor = Callable[[Sequence[Lesson]], Scores]


def classify(features: np.ndarray | Matrix, lessons: Sequence[Lesson]) -> Scores:
    """An extractor's scores by logistic regression, which tells the seeds from the rest."""
    slopes = np.zeros((features.shape[1], len(lessons)), np.float32)
    intercepts = np.zeros(len(lessons), np.float32)
    for vote, lesson in enumerate(lessons):
        others = np.concatenate([lesson.negatives, lesson.unknown])
        examples = features[np.concatenate([lesson.seeds, others])]
        used = np.arange(features.shape[1])
        if isinstance(examples, Matrix):
            used = np.unique(examples.indices)
            examples = examples[:, used]
        if not len(others) or not len(used):
            continue
        weights = [
            lesson.weights / lesson.weights.sum(),
            np.full(len(others), ODDS_AGAINST / len(others)),
        ]
        model = LogisticRegression(tol=1e-3).fit(
            examples,
            np.arange(examples.shape[0]) < len(lesson.seeds),
            SEED_WEIGHT * np.concatenate(weights),
        )
        slopes[used, vote], intercepts[vote] = (
            model.coef_[0],
            model.intercept_[0] + np.log(ODDS_AGAINST),
        )
    return np.asarray(features @ slopes + intercepts)


def lowest(values: np.ndarray, count: int) -> Items:
    """Where the `count` lowest values are."""
    return np.argpartition(values, count)[:count] if count < len(values) else np.arange(len(values))
