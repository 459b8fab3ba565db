"""The integrator: one confidence from all extractors, by votes over resampled examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, log_expit

from learners.bootstrap import yardstick
from learners.bootstrap.categories import Category
from learners.bootstrap.lessons import NO_ITEMS, Extractor, Items, Lesson, Scores, lowest
from learners.bootstrap.rivals import VETO, Rivals

UNKNOWN_SAMPLE = 2_000
NEGATIVE_SAMPLE = 300
# An ontology with fewer names in the text says too little about what its names are like.
SMALLEST_FAMILY, FAMILY_SAMPLE = 100, 1_000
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
        self, category: Category, given: Items, learned: Items, negatives: Items, kin: Items
    ) -> Opinion:
        """`negatives` are of another kind altogether; `kin` are of this kind, but not members.

        A fever is no skin disease, yet it must not teach the extractors that diseases are wrong.
        """
        lesson = self._lesson(given, learned, negatives)
        scores = self._scores(lesson)
        likeness = np.sum([self.prior, *scores.values()], axis=0)
        signs, total = list(scores.values()), likeness.copy()
        if self._rivals:
            signs.append(self._rivals.penalties(given, likeness))
            total += signs[-1]
        if len(kin) and self._contrasts:
            apart = replace(lesson, negatives=self._sample(kin, UNKNOWN_SAMPLE), unknown=NO_ITEMS)
            contrasts = [apart.pooled(contrast(apart)) for contrast in self._contrasts]
            signs += contrasts
            total += VETO * log_expit(sum(contrasts) - 1)
        by_seeds = _margin(total, given) / OVERSTATEMENT
        has_yardstick = len(category.family) >= SMALLEST_FAMILY
        margin = self._measured(category, signs, total, kin) if has_yardstick else by_seeds
        is_off_topic = (np.maximum(margin, by_seeds) < 0) & (_margin(likeness, given) > 0)
        proposed = {name: odds > 0 for name, odds in scores.items()}
        return Opinion(expit(margin), proposed, is_off_topic)

    def _scores(self, lesson: Lesson) -> dict[str, Scores]:
        return {name: lesson.pooled(score(lesson)) for name, score in self.extractors.items()}

    def _measured(
        self, category: Category, signs: list[Scores], total: Scores, kin: Items
    ) -> Scores:
        """The margins by the ontology's own names, against the items that come nearest to them."""
        of_the_family = self._family_likeness(category.family)
        members = np.union1d(category.listed, category.confirmed)
        near = lowest(-(total + of_the_family), UNKNOWN_SAMPLE + len(members))
        taught = self._sample(members, FAMILY_SAMPLE)
        lesson = Lesson(
            taught,
            np.ones(len(taught), np.float32),
            self._sample(kin, UNKNOWN_SAMPLE),
            np.setdiff1d(near, members),
        )
        return yardstick.margins([*signs, of_the_family], lesson, members, kin)

    def _family_likeness(self, family: Items) -> Scores:
        """How much each item is like any name of an ontology. Its categories share the answer."""
        identity = family.tobytes()
        if identity not in self._families:
            lesson = self._lesson(self._sample(family, FAMILY_SAMPLE), NO_ITEMS, NO_ITEMS)
            self._families[identity] = np.sum([self.prior, *self._scores(lesson).values()], axis=0)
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
