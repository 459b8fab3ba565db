"""Where an ontology lists a category's members, they show how far to trust the extractors.

A few seeds may share only a topic, and a bar that half of them pass would let in all that belongs
to it: catheters as diseases of the nerves. But the ontology names many more phrases of the text,
inside the category and outside it, and no extractor has been scored on those it was taught.
"""

from collections.abc import Sequence

import numpy as np

from learners.bootstrap.lessons import Items, Lesson, Scores, classify

# An unlisted name passes where at most about this many of them come to each listed member.
UNLISTED_PER_MEMBER = 3
# A single member at the top may be there by luck.
LEAST_LEAD = 1
# A bar that nothing passes lies this far above the best item, in log odds.
OUT_OF_REACH = 1


def margins(signs: Sequence[Scores], lesson: Lesson, members: Items, kin: Items) -> Scores:
    """How far each item is above the bar, in log odds, by `signs` weighed to fit the `lesson`.

    `members` are all that the ontology lists in the category, and `kin` those it lists elsewhere.
    """
    features = np.column_stack(signs).astype(np.float32)
    features = (features - features.mean(axis=0)) / (features.std(axis=0) + 1e-6)
    odds = lesson.pooled(classify(features / np.float32(np.sqrt(len(signs))), lesson))
    return odds - bar(odds, members, kin)


def bar(scores: Scores, members: Items, kin: Items) -> np.float32:
    """The score down to which the members are furthest in the lead.

    >>> float(bar(np.array([9.0, 8, 7, 6, 5, 4, 3]), np.array([0, 1, 3, 6]), np.array([4, 5])))
    6.0
    """
    gains = np.full(len(scores), -1 / UNLISTED_PER_MEMBER)
    gains[kin], gains[members] = -1, 1
    order = np.argsort(-scores, stable=True)
    leads = np.cumsum(gains[order])
    last = order[leads.argmax()]
    return np.float32(scores[last] if leads.max() > LEAST_LEAD else scores.max() + OUT_OF_REACH)
