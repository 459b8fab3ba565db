"""The Cypher that takes a Neo4j graph from one inventory to the next, in batches."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import polars as pl

from kb.graph.drawing import Link
from kb.graph.inventory import Difference, Shape, shape_name

# A batch is one transaction, and has to fit a server with a small heap.
BATCH_ROWS = 10_000


@dataclass
class Batch:
    cypher: str
    rows: pl.DataFrame = field(default_factory=pl.DataFrame)


def wipe(shapes: Iterable[Shape]) -> Iterator[Batch]:
    """Each of these is repeated until it finds nothing more to delete."""
    for label in shapes:
        if isinstance(label, str):
            ours = f"MATCH (n:{label}) WHERE n.ontogrow_id IS NOT NULL"
            yield Batch(f"{ours} WITH n LIMIT {BATCH_ROWS} DETACH DELETE n")


def batches(shapes: dict[Shape, pl.DataFrame], difference: Difference) -> Iterator[Batch]:
    """Nodes come before links in `shapes`, so a link's ends are there when it is written."""
    for shape, rows in shapes.items():
        gone, changed, new = (
            part.filter(shape=shape_name(shape)).drop("shape")
            for part in (difference.gone, difference.changed, difference.new)
        )
        if isinstance(shape, Link):
            start, end = _node("a", shape.start, 0), _node("b", shape.end, 1)
            yield from _split(
                f"MATCH {start} MATCH {end} MATCH (a)-[r:{shape.type}]->(b) DELETE r",
                pl.concat([gone, changed]),
            )
            yield from _split(
                f"MATCH {start} MATCH {end} "
                f"CREATE (a)-[:{shape.type} {{{_properties(rows.columns[2:], 2)}}}]->(b)",
                _among(rows, pl.concat([changed, new])),
            )
        else:
            properties = _properties(["ontogrow_id", *rows.columns[2:]], 0)
            yield from _split(f"MATCH {_node('n', shape, 0)} DETACH DELETE n", gone)
            yield from _split(
                f"MERGE {_node('n', shape, 0)} SET n += {{{properties}}}",
                _among(rows, changed).drop("end"),
            )
            yield from _split(f"CREATE (:{shape} {{{properties}}})", _among(rows, new).drop("end"))


def _among(rows: pl.DataFrame, keys: pl.DataFrame) -> pl.DataFrame:
    return rows.join(keys, on=["start", "end"], how="semi", maintain_order="left")


def _node(variable: str, label: str, place: int) -> str:
    return f"({variable}:{label} {{ontogrow_id: row[{place}]}})"


def _properties(names: list[str], first: int) -> str:
    return ", ".join(f"{name}: row[{place}]" for place, name in enumerate(names, first))


def _split(cypher: str, rows: pl.DataFrame) -> Iterator[Batch]:
    for part in rows.iter_slices(BATCH_ROWS):
        yield Batch(f"UNWIND $rows AS row {cypher}", part)
