"""The integrator: one confidence from all extractors, by votes over resampled examples."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from learners.bootstrap.lessons import Extractor, Items, Lesson, Scores

VOTES = 3
UNKNOWN_SAMPLE = 2_000
NEGATIVE_SAMPLE = 500
# Confidence is one half for an item that scores as this quantile of the given seeds does...
SEED_QUANTILE = 0.4
# ...unless they are so little alike that this share of all items would pass.
MAX_SHARE = 0.05


@dataclass(frozen=True)
class Opinion:
    """Of every item, for one category."""

    confidence: Scores
    scores: dict[str, Scores]  # by extractor


class Integrator:
    def __init__(self, extractors: Mapping[str, Extractor], size: int) -> None:
        self.extractors, self.size = extractors, size
        # The draws never change, so the same seeds always give the same scores.
        random = np.random.default_rng(0)
        self._places = [random.permutation(size) for _ in range(VOTES)]
        self._unknown = [np.flatnonzero(places < UNKNOWN_SAMPLE) for places in self._places]

    def judge(self, seeds: Items, weights: Scores, given: Items, negatives: Items) -> Opinion:
        """Each vote leaves out some seeds, and only that vote judges those: none confirms itself."""
        folds = np.arange(len(seeds)) % VOTES
        lessons = []
        for vote, places in enumerate(self._places):
            taught = (folds != vote) | (len(seeds) < VOTES)
            sampled = negatives[np.argsort(places[negatives])[:NEGATIVE_SAMPLE]]
            unknown = np.setdiff1d(self._unknown[vote], seeds)
            lessons.append(Lesson(seeds[taught], weights[taught], sampled, unknown))
        scores = {}
        for name, extractor in self.extractors.items():
            votes = extractor(lessons)
            scores[name] = votes @ np.full(VOTES, 1 / VOTES, np.float32)
            scores[name][seeds] = votes[seeds, folds]
        total = np.sum(list(scores.values()), axis=0)
        bar = max(np.quantile(total[given], SEED_QUANTILE), np.quantile(total, 1 - MAX_SHARE))
        return Opinion(expit((total - bar) / 2), scores)
