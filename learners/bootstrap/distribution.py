"""The distributional extractor: classifiers on a name's contexts, topics, company and usage."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from kb.workers import spread
from learners.bootstrap.lessons import Lesson, Scores, classify
from learners.matrices import Matrix, rarity, scaled, unit

CONTEXT_DIMENSIONS = 128
TOPIC_DIMENSIONS = 64


class Distribution:
    def __init__(self, contexts: Matrix, documents: Matrix, lists: Matrix, usage: Scores) -> None:
        """The matrices count each phrase by pattern, by document and by wrapper."""
        weighted = scaled(contexts.log1p(), columns=rarity(contexts))
        jobs = [(weighted, CONTEXT_DIMENSIONS), (documents.sqrt(), TOPIC_DIMENSIONS)]
        self.contexts, self.topics = spread(lambda job: _embedded(*job), jobs)
        # The contexts of the other members of its lists.
        together = lists @ (lists.T @ self.contexts) - lists.sum(axis=1)[:, None] * self.contexts
        self.company, self.usage = _directions(together), usage

    def __call__(self, lesson: Lesson) -> Scores:
        contexts, topics, company, usage = (
            classify(view, lesson)
            for view in (self.contexts, self.topics, self.company, self.usage)
        )
        # The patterns have already spoken for contexts, and the rivals will for topics.
        return (contexts + topics) / 2 + company + usage


def _embedded(counts: Matrix, dimensions: int) -> Scores:
    """The rows along the main directions of a matrix."""
    if not counts.nnz:
        return np.zeros((counts.shape[0], 1), np.float32)
    dimensions = min(dimensions, *counts.shape)
    rows, strengths, _ = randomized_svd(unit(counts), dimensions, n_iter=2, random_state=0)
    return _directions(rows * np.sqrt(strengths))


def _directions(rows: np.ndarray) -> Scores:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    # A row that only rounding keeps from zero has no direction.
    return np.ascontiguousarray(rows / np.where(lengths > 1e-3, lengths, np.inf), np.float32)
