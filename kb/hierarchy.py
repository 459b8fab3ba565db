"""Ancestors, descendants, depths and sizes over a table of edges. Cycles do no harm."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
Ids = Iterable[str] | pl.Series


class _Links:
    """For each numbered term, the terms one step away in one direction."""

    def __init__(self, sources: Numbers, targets: Numbers, size: int) -> None:
        self.size = size
        self.counts = np.bincount(sources, minlength=size)
        self._starts = np.cumsum(self.counts) - self.counts
        self._targets = np.sort(sources * size + targets) % max(size, 1)

    def step(self, terms: Numbers) -> Numbers:
        """The neighbours of each term in turn."""
        counts = self.counts[terms]
        shifts = np.repeat(self._starts[terms] - (np.cumsum(counts) - counts), counts)
        return self._targets[shifts + np.arange(len(shifts))]

    def walk(self, origins: Numbers) -> Iterator[tuple[Numbers, Numbers]]:
        """Pairs of an origin and a term first reached from it, at distance 0, 1, 2 and so on."""
        terms = origins
        seen = np.sort(origins * self.size + terms)  # a pair is packed into one number
        while len(terms):
            yield origins, terms
            pairs = np.sort(np.repeat(origins, self.counts[terms]) * self.size + self.step(terms))
            pairs = pairs[np.diff(pairs, prepend=-1) != 0]
            places = np.searchsorted(seen, pairs)
            is_new = seen.take(places, mode="clip") != pairs
            seen = np.insert(seen, places[is_new], pairs[is_new])
            origins, terms = np.divmod(pairs[is_new], self.size)

    def distances(self, origins: Numbers) -> Numbers:
        """Each term's distance from the nearest origin, or -1."""
        distances = np.full(self.size, -1)
        terms, distance = origins, 0
        while len(terms):
            distances[terms] = distance
            terms = self.step(terms)
            terms, distance = np.unique(terms[distances[terms] < 0]), distance + 1
        return distances


class Hierarchy:
    """The terms that `relations` link in a table of subject, relation and object.

    Build it once and ask about many terms at a time. A term with no such edge is unknown here,
    and has no rows in any answer.

    >>> edges = pl.DataFrame({"subject": ["b", "c"], "relation": "is_a", "object": ["a", "b"]})
    >>> Hierarchy(edges).ancestors(["c"]).rows()
    [('c', 'b', 1), ('c', 'a', 2)]
    >>> Hierarchy(edges).descendant_counts().rows()
    [('a', 2), ('b', 1), ('c', 0)]
    """

    def __init__(
        self, edges: pl.DataFrame | pl.LazyFrame, relations: Iterable[str] = ("is_a",)
    ) -> None:
        links = (
            edges.lazy()
            .filter(
                pl.col("relation").is_in(list(relations)), pl.col("subject") != pl.col("object")
            )
            .select("subject", "object")
            .collect()
        )
        ends = pl.concat([links["subject"], links["object"]])
        self.ids = ends.unique().sort().alias("id")
        numbers = ends.cast(pl.Enum(self.ids)).to_physical().to_numpy().astype(np.int64)
        size = max(len(self.ids), 1)
        # Two ontologies may assert the same edge.
        packed = pl.Series(numbers[: links.height] * size + numbers[links.height :]).unique()
        self._child, self._parent = np.divmod(packed.to_numpy(), size)

    @cached_property
    def _up(self) -> _Links:
        return _Links(self._child, self._parent, len(self.ids))

    @cached_property
    def _down(self) -> _Links:
        return _Links(self._parent, self._child, len(self.ids))

    def ancestors(
        self, terms: Ids, *, among: Ids | None = None, reflexive: bool = False
    ) -> pl.DataFrame:
        """Rows of term, ancestor and shortest distance, nearest first.

        `among` keeps only those ancestors; `reflexive` adds each term itself, at distance 0.
        """
        return self._closure(self._up, terms, among, reflexive).rename({"other": "ancestor"})

    def descendants(
        self, terms: Ids, *, among: Ids | None = None, reflexive: bool = False
    ) -> pl.DataFrame:
        """Rows of term, descendant and shortest distance, with the options of `ancestors`."""
        return self._closure(self._down, terms, among, reflexive).rename({"other": "descendant"})

    def parent_counts(self) -> pl.DataFrame:
        """Rows of id and parents."""
        return pl.DataFrame({"id": self.ids, "parents": self._up.counts})

    def depths(self) -> pl.DataFrame:
        """Rows of id and depth: the shortest distance from one of the `tops`."""
        return pl.DataFrame({"id": self.ids, "depth": self._down.distances(self._tops())})

    def tops(self) -> pl.Series:
        """The terms with no parent, and the first term of each cycle with nothing above it."""
        return self.ids.gather(self._tops())

    def descendant_counts(self) -> pl.DataFrame:
        """Rows of id and descendants: how many distinct terms lie below it."""
        size = len(self.ids)
        # Most of a hierarchy is plain trees. Folding each into the term that it hangs from
        # leaves few terms whose ancestors have to be listed.
        weights = np.ones(size, np.int64)
        unfolded_children = self._down.counts.copy()
        has_one_parent = self._up.counts == 1
        leaves = np.flatnonzero(has_one_parent & (unfolded_children == 0))
        while len(leaves):
            parents = self._up.step(leaves)
            np.add.at(weights, parents, weights[leaves])
            np.subtract.at(unfolded_children, parents, 1)
            leaves = np.unique(parents[has_one_parent[parents] & (unfolded_children[parents] == 0)])
        is_folded = has_one_parent & (unfolded_children == 0)
        totals = np.where(is_folded, weights, 0)
        for origins, reached in self._up.walk(np.flatnonzero(~is_folded)):
            np.add.at(totals, reached, weights[origins])
        return pl.DataFrame({"id": self.ids, "descendants": totals - 1})

    def _tops(self) -> Numbers:
        tops = np.flatnonzero(self._up.counts == 0)
        is_stranded = self._down.distances(tops) < 0
        if not is_stranded.any():
            return tops
        from scipy.sparse import coo_array, csgraph

        links = (np.ones(len(self._child)), (self._child, self._parent))
        _, cycle = csgraph.connected_components(
            coo_array(links, shape=(len(self.ids),) * 2), connection="strong"
        )
        has_way_up = cycle[self._child[cycle[self._child] != cycle[self._parent]]]
        cycles, first_terms = np.unique(cycle, return_index=True)
        return np.sort(first_terms[~np.isin(cycles, has_way_up)])

    def _numbers(self, terms: Ids) -> Numbers:
        wanted = (terms if isinstance(terms, pl.Series) else pl.Series(list(terms))).cast(pl.String)
        if self.ids.is_empty():
            return np.empty(0, np.int64)
        wanted = wanted.drop_nulls().unique().sort()
        places = self.ids.search_sorted(wanted).clip(upper_bound=len(self.ids) - 1)
        return places.filter(self.ids.gather(places) == wanted).to_numpy().astype(np.int64)

    def _closure(
        self, links: _Links, terms: Ids, among: Ids | None, reflexive: bool
    ) -> pl.DataFrame:
        is_wanted = np.full(len(self.ids), among is None)
        if among is not None:
            is_wanted[self._numbers(among)] = True
        levels = [np.empty((3, 0), np.int64)]
        for distance, (origins, reached) in enumerate(links.walk(self._numbers(terms))):
            if distance or reflexive:
                level = np.stack([origins, reached, np.full(len(reached), distance)])
                levels.append(level[:, is_wanted[reached]])
        origins, reached, distances = np.concatenate(levels, axis=1)
        return pl.DataFrame(
            {
                "term": self.ids.gather(origins),
                "other": self.ids.gather(reached),
                "distance": distances,
            }
        )
