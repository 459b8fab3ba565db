"""The integrator: one confidence from all extractors, by votes over resampled examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, log_expit

from learners.bootstrap.lessons import NO_ITEMS, Extractor, Items, Lesson, Scores, lowest
from learners.bootstrap.rivals import VETO, Rivals

UNKNOWN_SAMPLE = 2_000
NEGATIVE_SAMPLE = 300
# An ontology with fewer names in the text says too little about what its names are like.
SMALLEST_FAMILY, FAMILY_SAMPLE, FAMILY_QUANTILE = 100, 1_000, 1 / 3
# Confidence is one half at a bar that at least this share of the given seeds would pass...
MIN_RECALL = 0.5
# ...unless they are so little alike that too many items would: this share, and this number.
MAX_SHARE, ALWAYS_ALLOWED = 0.03, 100
# The bar lies this far below a seed's score, in log odds, so that its equals pass.
SLACK = 1
# A few seeds place the bar only roughly. A gap of these log odds among the next items is surer.
WIDE_GAP, GAP_WITHIN = 3, 30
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
        self,
        extractors: Mapping[str, Extractor],
        prior: Scores,
        rivals: Rivals | None = None,
        contrasts: Sequence[Extractor] = (),
    ) -> None:
        """`contrasts` are the classifiers that tell a category from its siblings."""
        self.extractors, self.prior = extractors, prior
        self._rivals, self._contrasts = rivals, contrasts
        self._families: dict[bytes, Scores] = {}
        # The draws never change, so the same seeds always give the same scores.
        self._draws = np.random.default_rng(0).exponential(size=len(prior))

    def judge(
        self, given: Items, learned: Items, negatives: Items, kin: Items, family: Items
    ) -> Opinion:
        """`negatives` are of another kind altogether; `kin` are of this kind, but not members.

        A fever is no skin disease, yet it must not teach the extractors that diseases are wrong.
        `family` is all that the category's ontology names.
        """
        lesson = self._lesson(given, learned, negatives)
        likeness, proposed = self._likeness(lesson)
        total = likeness.copy()
        if self._rivals:
            total += self._rivals.penalties(given, likeness)
        if len(kin) and self._contrasts:
            apart = replace(lesson, negatives=self._sample(kin, UNKNOWN_SAMPLE), unknown=NO_ITEMS)
            odds = sum(apart.pooled(contrast(apart)) for contrast in self._contrasts)
            total += VETO * log_expit(odds - 1)
        margin = _margin(total, given)
        is_off_topic = (margin < 0) & (_margin(likeness, given) > 0)
        if len(family) >= SMALLEST_FAMILY:
            margin = np.minimum(margin, self._family_margin(family))
        return Opinion(expit(margin / OVERSTATEMENT), proposed, is_off_topic)

    def _likeness(self, lesson: Lesson) -> tuple[Scores, dict[str, np.ndarray]]:
        scores = {name: lesson.pooled(score(lesson)) for name, score in self.extractors.items()}
        proposed = {name: odds > 0 for name, odds in scores.items()}
        return np.sum([self.prior, *scores.values()], axis=0), proposed

    def _family_margin(self, family: Items) -> Scores:
        """How much more an item is like an ontology's names than a third of them are.

        A narrow category's few seeds share a topic, and would draw in all that belongs to it.
        """
        identity = family.tobytes()
        if identity not in self._families:
            members = self._sample(family, FAMILY_SAMPLE)
            likeness, _ = self._likeness(self._lesson(members, NO_ITEMS, NO_ITEMS))
            bar = float(np.quantile(likeness[members], FAMILY_QUANTILE))
            self._families[identity] = _above(likeness, bar)
        return self._families[identity]

    def _lesson(self, given: Items, learned: Items, negatives: Items) -> Lesson:
        seeds = np.concatenate([given, learned])
        # However many the learned seeds are, they never outweigh the given ones.
        weights = np.ones(len(seeds), np.float32)
        weights[len(given) :] = min(1, len(given) / max(len(learned), 1))
        # Half of the unknown items come from the seeds' own documents, so that the extractors
        # learn what sets a member apart from the other things that those speak of.
        near = self._rivals.closeness(given) if self._rivals else np.ones(1)
        unknown = lowest(self._draws / (1 + near / near.mean()), UNKNOWN_SAMPLE)
        negatives = self._sample(negatives, NEGATIVE_SAMPLE)
        return Lesson(seeds, weights, negatives, np.setdiff1d(unknown, seeds))

    def _sample(self, items: Items, count: int) -> Items:
        return items[lowest(self._draws[items], count)]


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
    return _above(scores, bar)


def _above(scores: Scores, bar: float) -> Scores:
    """The scores less the bar, which first drops into a wide gap if one lies just below it."""
    below = scores[scores <= bar]
    steps = np.sort(np.append(below[lowest(-below, GAP_WITHIN)], bar))
    gaps = np.diff(steps)
    if gaps.max(initial=0) >= WIDE_GAP:
        bar = steps[gaps.argmax()] + gaps.max() / 2
    return np.asarray(scores - bar, np.float32)
