"""The tables that the stages hand each other. They are the truth; the graph is drawn from them."""

from dataclasses import dataclass
from typing import Any

import polars as pl


@dataclass(frozen=True)
class Table:
    """A table's name in the folder, and its columns."""

    name: str
    columns: dict[str, Any]

    def empty(self) -> pl.DataFrame:
        return pl.DataFrame(schema=self.columns)

    def conform(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Just this table's columns, in its order and with its types."""
        return rows.select(pl.col(name).cast(kind) for name, kind in self.columns.items())


STRINGS = pl.List(pl.String)

EVIDENCE_COLUMNS = {
    "subject": pl.String,  # id of the fact or suggestion; its best evidence comes first
    "method": pl.String,
    "pattern": pl.String,
    "document": pl.String,
    "sentence": pl.String,  # verbatim
    "start": pl.UInt32,  # of the name, in code points within `sentence`
    "end": pl.UInt32,
}

RUNS = Table(
    "runs",
    {"id": pl.UInt32, "command": pl.String, "settings": pl.String, "version": pl.String},
)
