"""Rival categories that nobody declared, found among a category's near misses.

Human genes stand in the same contexts as fly genes, and look like them. Only the documents tell
them apart: those of the seeds speak of flies.
"""

import numpy as np
from scipy.special import log_expit

from learners.bootstrap.lessons import NO_ITEMS, Items, Lesson, Scores, classify, lowest
from learners.matrices import Matrix, shares

NEAR_MISSES = 2_000
MAX_NEAR_MISS_SHARE = 0.02
MARKERS = 3
# A marker is a topic, so it is in many documents: in these many, or one in 20 of a small corpus.
MARKER_DOCUMENTS = 30
# A document that mentions a marker this often is wholly about it.
SATURATION = 10
# The wrong topic counts as much against a name as the four extractors count for it.
VETO = 4


class Rivals:
    def __init__(self, in_documents: Matrix) -> None:
        self._counts, self._shares = in_documents, shares(in_documents)
        self._contents = Matrix(in_documents.T).sign()
        least = min(MARKER_DOCUMENTS, in_documents.shape[1] / 20)
        self._is_topic = np.diff(in_documents.indptr) >= max(least, 2)
        self._sizes = np.maximum(self._contents.sum(axis=1), 1)

    def closeness(self, seeds: Items) -> Scores:
        """How much of each item's use lies in the documents of the seeds."""
        return np.asarray(self._shares @ (self._shares[seeds].sum(axis=0) / self._sizes))

    def _presence(self, items: Items) -> Scores:
        """For each phrase, the chance that it is in a document that mentions one of the items."""
        weights = self._shares[items].sum(axis=0) / len(items)
        documents = np.flatnonzero(weights)
        return np.asarray(weights[documents] @ self._contents[documents])

    def _markers(self, seeds: Items, among_rivals: Scores) -> Items:
        """The phrases that best tell the documents of the seeds from those of the rivals."""
        among_seeds = self._presence(seeds)
        pooled = (among_seeds + among_rivals) / 2
        # The test of two proportions. The constant keeps rare phrases from looking certain.
        spread = np.sqrt(pooled * (1 - pooled) + 0.05)
        contrast = (among_seeds - among_rivals) / spread * self._is_topic
        contrast[seeds] = 0
        return lowest(-contrast, MARKERS)

    def penalties(self, seeds: Items, likeness: Scores) -> Scores:
        """Log odds, at most 0, against items whose documents are like the near misses' documents.

        Each seed is measured by markers that were chosen without it. Where markers do not carry
        over to other seeds, every item gets the same penalty.
        """
        count = min(NEAR_MISSES, int(MAX_NEAR_MISS_SHARE * len(likeness)))
        rivals = np.setdiff1d(lowest(-likeness, count), seeds)
        if len(rivals) < len(seeds):
            return np.zeros_like(likeness)
        lesson = Lesson(seeds, np.ones(len(seeds), np.float32), NO_ITEMS, rivals)
        among_rivals = self._presence(rivals)
        markers = (self._markers(some, among_rivals) for some in lesson.seeds_by_vote())
        about = [
            self._counts[topic].toarray().clip(max=SATURATION).mean(axis=0) for topic in markers
        ]
        share = lesson.pooled(self._shares @ np.column_stack(about) / SATURATION)
        odds = lesson.pooled(classify(np.column_stack([share, np.sqrt(share)]), lesson))
        return np.asarray(VETO * log_expit(odds - 1), np.float32)
