"""What a server holds, as numbers, so that a change sends only the difference.

An inventory has a row for each node, and one for all the links of a type between two nodes. A
null digest means that an unfinished write may or may not have touched that row.
"""

from dataclasses import dataclass

import polars as pl

from kb.graph.drawing import Layer, Link

KEYS = ["shape", "start", "end"]
COLUMNS = {"shape": pl.Categorical, "start": pl.Int64, "end": pl.Int64, "digest": pl.UInt64}

Shape = str | Link  # a node's label, or a kind of link


def shape_name(shape: Shape) -> str:
    return shape if isinstance(shape, str) else " ".join(shape)


def number(keys: pl.Expr) -> pl.Expr:
    """A node's number. If polars comes to hash differently, that only costs one full rewrite."""
    return keys.hash().reinterpret(signed=True)


def starts(layer: Layer) -> pl.Series:
    """The numbers of the nodes that a layer adds, flags or starts a link at."""
    tables = [*layer.nodes.values(), *layer.links.values(), layer.flags]
    numbers = (rows.select(start=number(pl.nth(0))) for rows in tables if rows is not None)
    return pl.concat(numbers).to_series().unique()


def numbered(lower: Layer, upper: Layer) -> dict[Shape, pl.DataFrame]:
    """Both layers as one. Each row opens with the numbers of its `start` and `end` nodes."""

    def both(below: pl.DataFrame | None, above: pl.DataFrame | None) -> pl.DataFrame:
        return pl.concat([rows for rows in (below, above) if rows is not None], how="diagonal")

    nodes = dict(lower.nodes)
    if upper.flags is not None:
        nodes["Term"] = nodes["Term"].update(upper.flags, on="id", include_nulls=True)
    shapes: dict[Shape, pl.DataFrame] = {}
    first, second = number(pl.nth(0)), number(pl.nth(1))
    for label in nodes | upper.nodes:
        rows = both(nodes.get(label), upper.nodes.get(label))
        shapes[label] = rows.select(first.alias("start"), first.alias("end"), pl.all())
    for link in lower.links | upper.links:
        rows = both(lower.links.get(link), upper.links.get(link))
        shapes[link] = rows.select(first.alias("start"), second.alias("end"), *rows.columns[2:])
    return shapes


def inventory(shapes: dict[Shape, pl.DataFrame]) -> pl.DataFrame:
    def listed(shape: Shape, rows: pl.DataFrame) -> pl.DataFrame:
        digests = rows.select("start", "end", digest=rows.hash_rows())
        together = digests.group_by("start", "end").agg(pl.col("digest").sum())
        return together.select(pl.lit(shape_name(shape), pl.Categorical).alias("shape"), pl.all())

    return pl.concat(listed(shape, rows) for shape, rows in shapes.items())


@dataclass
class Difference:
    """The rows of two inventories that differ."""

    gone: pl.DataFrame
    changed: pl.DataFrame
    new: pl.DataFrame
    # The inventory that holds until all of these are written.
    meanwhile: pl.DataFrame

    @classmethod
    def between(cls, held: pl.DataFrame, wanted: pl.DataFrame) -> "Difference":
        both = held.with_columns(is_held=True).join(
            wanted.rename({"digest": "wanted"}), on=KEYS, how="full", coalesce=True
        )
        is_held, is_wanted = pl.col("is_held").is_not_null(), pl.col("wanted").is_not_null()
        is_same = (pl.col("digest") == pl.col("wanted")).fill_null(False)
        return cls(
            gone=both.filter(~is_wanted).select(KEYS),
            changed=both.filter(is_held, is_wanted, ~is_same).select(KEYS),
            new=both.filter(~is_held).select(KEYS),
            meanwhile=both.select(*KEYS, digest=pl.when(is_same).then("digest")),
        )
