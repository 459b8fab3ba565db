"""Rank-and-Learn: only names that go with a category's documents may teach it."""

from collections.abc import Mapping

import numpy as np

from learners.bootstrap import measures
from learners.bootstrap.categories import Category
from learners.bootstrap.lessons import NO_ITEMS, Items
from learners.bootstrap.measures import Floats
from learners.bootstrap.mentions import Mentions
from learners.bootstrap.settings import Settings

LITERAL_PMI_CUTOFF = 0.25  # BioNELL's
LIFT_CUTOFF = 1.0  # more often in the category's documents than by chance
BLRT_CUTOFF = 10.83  # chi-squared with one degree of freedom, at p = 0.001
SMOOTHING = 5  # occurrences
# A document is about a category if it has this many seeds, and this many times its share of them.
SEVERAL = 2
# A category that starts with more potential seeds in the text than this has a dictionary.
DICTIONARY = 500


class Ranker:
    def __init__(
        self, mentions: Mentions, titles: Mapping[str, Items], words: Mapping[str, Items]
    ) -> None:
        """By category: the phrases that name it, and the single words of its name."""
        self._words = words
        self._counts, self._titles = mentions.in_documents, titles
        self._sizes = self._counts.sum(axis=0)
        self._totals = self._counts.sum(axis=1)
        self._spread = np.diff(self._counts.indptr)
        self._breadth = np.bincount(self._counts.indices, minlength=len(self._sizes))
        # As if there were as much everyday English again, and none of it about the category.
        self._english = mentions.phrases["english"].to_numpy() * mentions.total_words

    def documents(self, category: str, seeds: Items, *, is_start: bool = False) -> np.ndarray:
        """D_c, as a mask: the documents that name the category, or are rich in its seeds."""
        size = len(self._sizes)
        named = np.bincount(
            self._counts[self._titles.get(category, NO_ITEMS)].indices, minlength=size
        )
        # A whole dictionary's names are everywhere, so the words of the category's name decide.
        if (
            is_start
            and len(seeds) > DICTIONARY
            and len(words := self._words.get(category, NO_ITEMS))
        ):
            has_all = np.bincount(self._counts[words].indices, minlength=size) == len(words)
            if has_all.any():
                return np.asarray((named > 0) | has_all)
        # A seed that is also a common word would bring in every document.
        seeds = seeds[self._english[seeds] < self._totals[seeds]]
        found = np.bincount(self._counts[seeds].indices, minlength=size)
        expected = self._breadth * found.sum() / self._breadth.sum()
        return np.asarray((named > 0) | (found >= SEVERAL * np.maximum(expected, 1)))

    def rank(
        self,
        items: Items,
        category: Category,
        seeds: Mapping[str, Items],
        settings: Settings,
        *,
        is_start: bool,
    ) -> tuple[Floats, Floats]:
        """The items' combined PMI, and their combined rank under the chosen ranking.

        `seeds` holds those of each category together with its descendants'.
        """
        counts, totals, spread = self._counts[items], self._totals[items], self._spread[items]
        pmis, ranks = [], []
        for name in (category.id, *category.lineage)[: len(measures.LINEAGE_WEIGHTS)]:
            inside = self.documents(
                name, NO_ITEMS if settings.literal else seeds[name], is_start=is_start
            )
            occurrences = counts @ inside.astype(np.float32)
            pmis.append(measures.pmi(occurrences, totals))
            if settings.ranking in ("blrt", "mblrt"):
                test = measures.blrt if settings.ranking == "blrt" else measures.mblrt
                within = counts.sign() @ inside.astype(np.float32)
                ranks.append(test(within, inside.sum(), spread, len(inside)))
            elif settings.literal:
                ranks.append(pmis[-1])
            else:
                base_rate = max(self._sizes @ inside, 1) / self._sizes.sum()
                everywhere = totals + self._english[items]
                ranks.append(measures.lift(occurrences, everywhere, base_rate, SMOOTHING))
        return measures.combined(pmis), measures.combined(ranks)


def cutoff(settings: Settings) -> float:
    """The rank above which a new fact becomes a seed."""
    pmi = LITERAL_PMI_CUTOFF if settings.literal else LIFT_CUTOFF
    return {"pmi": pmi, "blrt": BLRT_CUTOFF, "mblrt": BLRT_CUTOFF, "none": -np.inf}[
        settings.ranking
    ]
