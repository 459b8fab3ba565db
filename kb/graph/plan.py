"""What to send to a server, worked out from the inventory of what it holds.

An inventory is kept in two files. The first lists what starts at a node that the upper layer has
not touched. That cannot differ while the ontologies stay the same, so it is not even drawn. The
second lists the rest, and overrules the first for the nodes that it has.
"""

import secrets
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from kb.atomic import replacing, write_parquet
from kb.columns import hashing
from kb.folder import Snapshot
from kb.graph.drawing import asserted_layer, asserted_state, digest
from kb.graph.growth import grown_layer
from kb.graph.inventory import COLUMNS, Difference, Shape, inventory, number, numbered, starts
from kb.graph.store import FOLDER

START = pl.col("start")


@dataclass
class Plan:
    shapes: dict[Shape, pl.DataFrame]
    difference: Difference
    # The files of the inventory while the difference is written, and afterwards.
    meanwhile: list[str]
    finished: list[str]


def plan(snapshot: Snapshot, held: list[Path]) -> Plan:
    """The way from the inventory in the files `held` to the snapshot's graph."""

    def kept(rows: pl.DataFrame, stem: str = "neo4j") -> str:
        name = f"{stem}.{secrets.token_hex(8)}.parquet"
        with replacing(snapshot.root / FOLDER / name) as draft:
            write_parquet(rows, draft, compression="lz4")
        return name

    upper, stem = grown_layer(snapshot), f"neo4j-{digest([asserted_state(snapshot), hashing()])}"
    if held and held[0].name.startswith(stem):
        touched = pl.concat([starts(upper), pl.read_parquet(held[1], glob=False)["start"]])
        is_touched = START.is_in(touched.implode())
        lower = asserted_layer(snapshot, lambda keys: number(keys).is_in(touched.implode()))
        shapes = {shape: rows.filter(is_touched) for shape, rows in numbered(lower, upper).items()}
        wanted = inventory(shapes)
        difference = Difference.between(_listed(held).filter(is_touched).collect(), wanted)
        first = held[0].name
        return Plan(shapes, difference, [first, kept(difference.meanwhile)], [first, kept(wanted)])

    is_touched = START.is_in(starts(upper).implode())
    shapes = numbered(asserted_layer(snapshot), upper)
    wanted = inventory(shapes)
    difference = Difference.between(_listed(held).collect(), wanted)
    finished = [kept(wanted.filter(~is_touched), stem), kept(wanted.filter(is_touched))]
    return Plan(shapes, difference, [kept(difference.meanwhile)], finished)


def _listed(files: list[Path]) -> pl.LazyFrame:
    rows = pl.LazyFrame(schema=COLUMNS)
    for file in files:
        later = pl.scan_parquet(file, glob=False)
        rows = pl.concat([rows.join(later, on="start", how="anti"), later])
    return rows
