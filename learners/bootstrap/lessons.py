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

# Members and others each count as this many examples, so 10 seeds teach as firmly as 500.
CLASS_WEIGHT = 300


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
        weights = [lesson.weights / lesson.weights.sum(), np.full(len(others), 10 / len(others))]
        model = LogisticRegression(tol=1e-3).fit(
            examples,
            np.arange(examples.shape[0]) < len(lesson.seeds),
            CLASS_WEIGHT * np.concatenate(weights),
        )
        slopes[used, vote], intercepts[vote] = model.coef_[0], model.intercept_[0] + np.log(10)
    return np.asarray(features @ slopes + intercepts)


def indicators(groups: Sequence[Items], size: int) -> Scores:
    """Item by group: 1 where the item is in the group."""
    marks = np.zeros((size, len(groups)), np.float32)
    for column, items in enumerate(groups):
        marks[items, column] = 1
    return marks
