"""The stored tables in memory, for answers about one term or suggestion at a time."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kb.folder import Snapshot
from kb.schema.facts import FACT_EVIDENCE, FACTS
from kb.schema.ontology import EDGES, NAMES, TERMS
from kb.schema.suggestions import SUGGESTION_EVIDENCE, SUGGESTIONS

HIERARCHICAL = ["is_a", "part_of"]

Values = Sequence[str] | pl.Series


class Lookup:
    """A table's rows by the value of one column, without a pass over the table.

    >>> edges = Lookup(pl.DataFrame({"child": ["b", "c", "b"], "parent": ["a", "a", "c"]}), "child")
    >>> edges.rows(["b"])["parent"].to_list(), edges.counts(["c", "d"]).tolist(), "d" in edges
    (['a', 'c'], [1, 0], False)
    """

    def __init__(self, frame: pl.DataFrame, column: str) -> None:
        self.frame = frame.rechunk()
        # Hashes sort several times faster than text, and two of 64 bits do not meet in practice.
        hashes = (
            frame.select(hash=pl.col(column).hash())
            .with_row_index()
            .sort("hash", maintain_order=True)
        )
        self._order, self._hashes = hashes["index"].to_numpy(), hashes["hash"].to_numpy()

    def __contains__(self, value: object) -> bool:
        return bool(self.counts([str(value)])[0])

    def counts(self, values: Values) -> NDArray[np.intp]:
        return self._spans(values)[1]

    def rows(self, values: Values, columns: Sequence[str] | None = None) -> pl.DataFrame:
        """The rows of each value in turn."""
        starts, counts = self._spans(values)
        shifts = np.repeat(starts - (np.cumsum(counts) - counts), counts)
        frame = self.frame if columns is None else self.frame[list(columns)]
        return frame[self._order[shifts + np.arange(len(shifts))]]

    def get(self, value: str) -> dict[str, Any] | None:
        return next(self.rows([value]).iter_rows(named=True), None)

    def _spans(self, values: Values) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        hashes = pl.Series(values, dtype=pl.String).hash().to_numpy()
        starts = np.searchsorted(self._hashes, hashes)
        return starts, np.searchsorted(self._hashes, hashes, side="right") - starts


class TermIndex:
    """The loaded ontologies. Each table is read when it is first needed."""

    TABLES = (TERMS, NAMES, EDGES)

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._prefixes: dict[str, str] = {}

    @cached_property
    def terms(self) -> Lookup:
        return Lookup(self.snapshot.table(TERMS), "id")

    @cached_property
    def names_by_key(self) -> Lookup:
        return Lookup(self.snapshot.table(NAMES), "key")

    @cached_property
    def names_by_term(self) -> Lookup:
        return Lookup(self.names_by_key.frame, "term")

    @cached_property
    def edges_from(self) -> Lookup:
        return Lookup(self.snapshot.table(EDGES), "subject")

    @cached_property
    def children(self) -> Lookup:
        edges = self.edges_from.frame.filter(pl.col("relation").is_in(HIERARCHICAL))
        return Lookup(edges.select("subject", "relation", "object").unique(), "object")

    def prefix(self, ontology: str) -> str:
        """The prefix of an ontology's ids. It may go by another name, as a subset does."""
        if ontology not in self._prefixes:
            terms = self.names_by_key.frame.lazy().filter(ontology=ontology).select("term")
            term = pl.col("term")
            if terms.select(term.str.starts_with(f"{ontology}:").any()).collect().item():
                self._prefixes[ontology] = ontology
            else:
                commonest = terms.select(term.str.extract("^([^:]+):").drop_nulls().mode().min())
                self._prefixes[ontology] = commonest.collect().item() or ontology
        return self._prefixes[ontology]


class ItemIndex:
    """What a curator decides on: suggestions and facts, with their evidence."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    @cached_property
    def items(self) -> Lookup:
        """Best first. A fact is an item of the kind `fact` that targets its category."""
        facts = self.snapshot.table(FACTS).rename({"category": "target", "confidence": "score"})
        items = [self.snapshot.table(SUGGESTIONS), facts.with_columns(kind=pl.lit("fact"))]
        return Lookup(pl.concat(items, how="diagonal_relaxed"), "id")

    @cached_property
    def evidence(self) -> Lookup:
        tables = [self.snapshot.table(table) for table in (SUGGESTION_EVIDENCE, FACT_EVIDENCE)]
        return Lookup(pl.concat(tables), "subject")
