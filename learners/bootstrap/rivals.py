"""Rival categories that nobody declared, found among a category's near misses.

Human genes stand in the same contexts as fly genes, and look like them. Only the documents tell
them apart: those of the seeds speak of flies.
"""

import numpy as np
from scipy.special import log_expit

from learners.bootstrap.lessons import NO_ITEMS, Items, Lesson, Scores, classify
from learners.matrices import Matrix, shares

NEAR_MISSES = 2_000
MAX_NEAR_MISS_SHARE = 0.02
MARKERS = 3
# A marker is a topic, so it is in many documents: in these many, or one in 20 of a small corpus.
MARKER_DOCUMENTS = 30
# A document that mentions a marker this often is wholly about it.
SATURATION = 10
# The wrong topic counts as much against a name as all the extractors count for it.
VETO = 6


class Rivals:
    def __init__(self, in_documents: Matrix) -> None:
        self._counts, self._shares, self._present = (
            in_documents,
            shares(in_documents),
            in_documents.sign(),
        )
        least = min(MARKER_DOCUMENTS, in_documents.shape[1] / 20)
        self._is_topic = np.diff(in_documents.indptr) >= max(least, 2)
        self._sizes = np.maximum(self._present.sum(axis=0), 1)

    def closeness(self, seeds: Items) -> Scores:
        """How much of each item's use lies in the documents of the seeds."""
        return np.asarray(self._shares @ (self._shares[seeds].sum(axis=0) / self._sizes))

    def markers(self, seeds: Items, rivals: Items) -> Items:
        """The phrases that best tell the documents of the seeds from those of the rivals."""
        here, there = (self._present @ self._shares[side].mean(axis=0) for side in (seeds, rivals))
        pooled = (here + there) / 2
        # The test of two proportions. The constant keeps rare phrases from looking certain.
        contrast = (here - there) / np.sqrt(pooled * (1 - pooled) + 0.05) * self._is_topic
        contrast[seeds] = 0
        return np.argpartition(-contrast, MARKERS)[:MARKERS]

    def penalties(self, seeds: Items, folds: Items, likeness: Scores) -> Scores:
        """Log odds, at most 0, against items whose documents are like the rivals' documents.

        Each seed is measured by markers that were chosen without it. Where markers do not carry
        over to other seeds, every item gets the same penalty.
        """
        count = min(NEAR_MISSES, int(MAX_NEAR_MISS_SHARE * len(likeness)))
        rivals = np.setdiff1d(np.argpartition(-likeness, count)[:count], seeds)
        votes = np.unique(folds)
        if len(rivals) < len(seeds) or len(votes) < 2:
            return np.zeros_like(likeness)
        topics = [self._counts[self.markers(seeds[folds != vote], rivals)] for vote in votes]
        about = np.column_stack([topic.minimum(SATURATION).mean(axis=0) for topic in topics])
        by_vote = self._shares @ (about / SATURATION).astype(np.float32)
        share = by_vote.mean(axis=1)
        share[seeds] = by_vote[seeds, np.searchsorted(votes, folds)]
        lesson = Lesson(seeds, np.ones(len(seeds), np.float32), NO_ITEMS, rivals)
        odds = classify(np.column_stack([share, np.sqrt(share)]), [lesson])[:, 0]
        return np.asarray(VETO * log_expit(odds - 1), np.float32)
