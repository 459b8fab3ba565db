"""The integrator: one confidence from all extractors, by votes over resampled examples."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from learners.bootstrap.lessons import Extractor, Items, Lesson, Scores
from learners.bootstrap.rivals import Rivals

VOTES = 3
UNKNOWN_SAMPLE = 2_000
NEGATIVE_SAMPLE = 500
# Confidence is one half at a bar that at least this share of the given seeds would pass...
MIN_RECALL = 0.6
# ...unless they are so little alike that too many items would: this share, and this number.
MAX_SHARE, ALWAYS_ALLOWED = 0.03, 100
# The bar lies this far below a seed's score, in log odds, so that its equals pass.
SLACK = 1
# The extractors see the same mentions, so their sum overstates the odds.
TEMPERATURE = 3


@dataclass(frozen=True)
class Opinion:
    """Of every item, for one category."""

    confidence: Scores
    scores: dict[str, Scores]  # by extractor
    is_off_topic: np.ndarray  # only the rivals keep its confidence below one half

    def best(self, count: int) -> tuple[Items, Items]:
        """The surest items, and the surest of those that are off topic."""
        off_topic = np.flatnonzero(self.is_off_topic)
        return _lowest(-self.confidence, count), off_topic[
            _lowest(-self.confidence[off_topic], count)
        ]


class Integrator:
    def __init__(self, extractors: Mapping[str, Extractor], size: int, rivals: Rivals | None):
        self.extractors, self.size, self._rivals = extractors, size, rivals
        # The draws never change, so the same seeds always give the same scores.
        self._draws = np.random.default_rng(0).exponential(size=(VOTES, size))

    def judge(self, given: Items, learned: Items, negatives: Items) -> Opinion:
        """Each vote leaves out some seeds, and it alone judges them: none confirms itself."""
        seeds = np.concatenate([np.sort(given), np.sort(learned)])
        # However many the learned seeds are, they never outweigh the given ones.
        weights = np.ones(len(seeds), np.float32)
        weights[len(given) :] = min(1, len(given) / max(len(learned), 1))
        folds = np.arange(len(seeds)) % VOTES
        closeness = self._rivals.closeness(given) if self._rivals else np.ones(self.size)
        # Half of the unknown items come from the seeds' own documents, so that the extractors
        # learn what sets a member apart from the other things that those speak of.
        chances = closeness / closeness.mean() + 1
        lessons = []
        for vote, draws in enumerate(self._draws):
            taught = (folds != vote) | (len(seeds) < VOTES)
            sampled = negatives[_lowest(draws[negatives], NEGATIVE_SAMPLE)]
            unknown = np.setdiff1d(_lowest(draws / chances, UNKNOWN_SAMPLE), seeds)
            lessons.append(Lesson(seeds[taught], weights[taught], sampled, unknown))

        scores = {}
        for name, extractor in self.extractors.items():
            votes = extractor(lessons)
            scores[name] = votes @ np.full(VOTES, 1 / VOTES, np.float32)
            scores[name][seeds] = votes[seeds, folds]
        likeness = total = np.sum(list(scores.values()), axis=0)
        if self._rivals:
            total = likeness + self._rivals.penalties(
                seeds[: len(given)], folds[: len(given)], likeness
            )
        margin = _margin(total, given)
        is_off_topic = (margin < 0) & (_margin(likeness, given) > TEMPERATURE)
        return Opinion(expit(margin / TEMPERATURE), scores, is_off_topic)


def _margin(scores: Scores, given: Items) -> Scores:
    """How far each score is above the bar: that of the given seed at which F1 seems best.

    Without known negatives, recall squared over the number of items that pass stands in for F1
    (Lee and Liu, 2003).
    """
    most = int(max(MAX_SHARE * len(scores), min(len(scores) / 2, ALWAYS_ALLOWED)))
    best = np.sort(scores[_lowest(-scores, max(most, 1))])
    bars = np.sort(scores[given])
    recall = 1 - np.arange(len(bars)) / len(bars)
    passing = np.maximum(len(best) - np.searchsorted(best, bars), 1)
    merit = np.where((recall >= MIN_RECALL) & (bars >= best[0]), recall**2 / passing, 0)
    bar = bars[merit.argmax()] - SLACK if merit.any() else best[0]
    return np.asarray(scores - bar)


def _lowest(values: np.ndarray, count: int) -> Items:
    return np.argpartition(values, count)[:count] if count < len(values) else np.arange(len(values))
