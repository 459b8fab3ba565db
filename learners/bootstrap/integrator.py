"""The integrator: one confidence from all extractors, by votes over resampled examples."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from learners.bootstrap.lessons import Extractor, Items, Lesson, Scores, lowest
from learners.bootstrap.rivals import Rivals

VOTES = 3
UNKNOWN_SAMPLE = 1_500
NEGATIVE_SAMPLE = 300
# Confidence is one half at a bar that at least this share of the given seeds would pass...
MIN_RECALL = 0.5
# ...unless they are so little alike that too many items would: this share, and this number.
MAX_SHARE, ALWAYS_ALLOWED = 0.03, 100
# The bar lies this far below a seed's score, in log odds, so that its equals pass.
SLACK = 1
# The extractors see the same mentions, so their sum overstates the odds by about this factor.
OVERSTATEMENT = 3


@dataclass(frozen=True)
class Opinion:
    """Of every item, for one category."""

    confidence: Scores
    proposed: dict[str, np.ndarray]  # by each extractor
    is_off_topic: np.ndarray  # only the rivals keep its confidence below one half

    def best(self, count: int) -> Items:
        """The surest items, and the surest of those that are off topic."""
        off_topic = np.flatnonzero(self.is_off_topic)
        off_topic = off_topic[lowest(-self.confidence[off_topic], count)]
        return np.union1d(lowest(-self.confidence, count), off_topic)


class Integrator:
    def __init__(
        self, extractors: Mapping[str, Extractor], prior: Scores, rivals: Rivals | None = None
    ) -> None:
        self.extractors, self.prior, self._rivals = extractors, prior, rivals
        # The draws never change, so the same seeds always give the same scores.
        self._draws = np.random.default_rng(0).exponential(size=(VOTES, len(prior)))

    def judge(self, given: Items, learned: Items, negatives: Items) -> Opinion:
        """Each vote leaves out some seeds, and it alone judges them: none confirms itself."""
        seeds = np.concatenate([given, learned])
        folds = np.arange(len(seeds)) % VOTES
        lessons = self._lessons(seeds, len(given), folds, negatives)
        likeness, proposed = self.prior.copy(), {}
        for name, extractor in self.extractors.items():
            votes = extractor(lessons)
            scores = votes @ np.full(VOTES, 1 / VOTES, np.float32)
            scores[seeds] = votes[seeds, folds]
            likeness += scores
            proposed[name] = scores > 0
        total = likeness
        if self._rivals:
            total = likeness + self._rivals.penalties(given, folds[: len(given)], likeness)
        margin = _margin(total, given)
        is_off_topic = (margin < 0) & (_margin(likeness, given) > 0)
        return Opinion(expit(margin / OVERSTATEMENT), proposed, is_off_topic)

    def _lessons(self, seeds: Items, given: int, folds: Items, negatives: Items) -> list[Lesson]:
        # However many the learned seeds are, they never outweigh the given ones.
        weights = np.ones(len(seeds), np.float32)
        weights[given:] = min(1, given / max(len(seeds) - given, 1))
        # Half of the unknown items come from the seeds' own documents, so that the extractors
        # learn what sets a member apart from the other things that those speak of.
        near = self._rivals.closeness(seeds[:given]) if self._rivals else np.ones(1)
        chances = 1 + near / near.mean()
        lessons = []
        for vote, draws in enumerate(self._draws):
            taught = (folds != vote) | (len(seeds) < VOTES)
            sampled = negatives[lowest(draws[negatives], NEGATIVE_SAMPLE)]
            unknown = np.setdiff1d(lowest(draws / chances, UNKNOWN_SAMPLE), seeds)
            lessons.append(Lesson(seeds[taught], weights[taught], sampled, unknown))
        return lessons


def _margin(scores: Scores, given: Items) -> Scores:
    """How far each score is above the bar: that of the given seed at which F1 seems best.

    With no known negatives, recall squared over the number of items that pass stands in for F1.
    """
    most = int(max(MAX_SHARE * len(scores), min(len(scores) / 2, ALWAYS_ALLOWED), 1))
    best, bars = np.sort(scores[lowest(-scores, most)]), np.sort(scores[given])
    recall = 1 - np.arange(len(bars)) / len(bars)
    passing = np.maximum(len(best) - np.searchsorted(best, bars), 1)
    merit = np.where((recall >= MIN_RECALL) & (bars >= best[0]), recall**2 / passing, 0)
    bar = bars[merit.argmax()] - SLACK if merit.any() else best[0]
    return np.asarray(scores - bar)
