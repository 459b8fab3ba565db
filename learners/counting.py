"""Adding up counts from many shards."""

from collections.abc import Iterable

import polars as pl

# Rows that may pile up before they are added together.
BACKLOG = 8_000_000


def added_up(parts: Iterable[pl.DataFrame], *by: str, most: int | None = None) -> pl.DataFrame:
    """The sum of `count` over one or more tables, in memory that follows the result's size.

    Whenever there are over `most` rows, the rarer half is forgotten, so rare rows may end too low.
    """

    def merged() -> pl.DataFrame:
        total = pl.concat(pile).lazy().group_by(by).agg(pl.sum("count")).collect(engine="streaming")
        if most is not None and total.height > most:
            total = total.filter(pl.col("count") > pl.col("count").median())
        # Joining to "" copies the strings, which frees the buffers of the rows that went.
        return total.with_columns(pl.col(pl.String) + "")

    pile: list[pl.DataFrame] = []
    for part in parts:
        pile.append(part)
        if sum(map(len, pile[1:])) > max(BACKLOG, len(pile[0])):
            pile = [merged()]
    return merged()
