"""Adding up what many shards give, in time that follows their number and in bounded memory."""

from collections.abc import Callable, Iterable

import polars as pl

from kb.columns import copied

# Rows that may pile up before they are merged.
BACKLOG = 3_000_000


class Pile:
    """Tables that are merged into one whenever the new ones outweigh what was merged before.

    >>> pile = Pile(lambda rows: rows.sum())
    >>> for number in (1, 2):
    ...     pile.add(pl.DataFrame({"count": [number]}))
    >>> pile.merged().item()
    3
    """

    def __init__(self, merge: Callable[[pl.DataFrame], pl.DataFrame]) -> None:
        self._merge = merge
        self._parts: list[pl.DataFrame] = []

    def add(self, part: pl.DataFrame) -> None:
        self._parts.append(part)
        if sum(map(len, self._parts[1:])) > max(BACKLOG, len(self._parts[0])):
            self._parts = [self.merged()]

    def merged(self) -> pl.DataFrame:
        return self._merge(pl.concat(self._parts)).with_columns(copied(pl.col(pl.String)))


def added_up(parts: Iterable[pl.DataFrame], *by: str, most: int | None = None) -> pl.DataFrame:
    """The sum of `count` over one or more tables, in no order.

    Only the `most` commonest rows are remembered, so those of rare ones may end too low.
    """

    def summed(rows: pl.DataFrame) -> pl.DataFrame:
        total = rows.lazy().group_by(by).agg(pl.sum("count")).collect(engine="streaming")
        return total if most is None or total.height <= most else commonest(total, most)

    pile = Pile(summed)
    for part in parts:
        pile.add(part)
    return pile.merged()


def commonest(rows: pl.DataFrame, most: int) -> pl.DataFrame:
    """The rows with the highest `count`. A hash breaks ties evenly."""
    return rows.top_k(most, by=["count", pl.struct(pl.exclude("count")).hash()])
