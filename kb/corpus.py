"""The stored corpus: shards of parsed documents, and work that runs on each of them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import polars as pl

from kb.columns import copied
from kb.folder import Snapshot
from kb.progress import track
from kb.schema import Table
from kb.schema.corpus import DEPENDENCIES, DOCUMENTS, PHRASES, SENTENCES, TOKENS
from kb.workers import spread

Result = TypeVar("Result")

SHARD_TABLES = (DOCUMENTS, SENTENCES, TOKENS, PHRASES, DEPENDENCIES)
# A sentence's id is its shard's number times this, plus its row.
ROWS_PER_SHARD = 2**32


def shard_prefix(number: int, *, background: bool) -> str:
    """What the entries of a shard's tables start with."""
    return f"{'background' if background else 'corpus'}/{number:08d}/"


@dataclass(frozen=True)
class Shard:
    """Some whole documents, parsed. Each table is read when it is first used."""

    number: int
    # By table name: a Parquet file, its content, or rows that are not stored.
    sources: Mapping[str, Path | bytes | pl.DataFrame]

    def read(self, table: Table, *columns: str) -> pl.DataFrame:
        """A table, or just some of its columns, which is faster."""
        source = self.sources[table.name]
        if isinstance(source, pl.DataFrame):
            return source.select(columns) if columns else source
        return pl.read_parquet(source, columns=list(columns) or None, glob=False)

    @cached_property
    def documents(self) -> pl.DataFrame:
        return self.read(DOCUMENTS)

    @cached_property
    def sentences(self) -> pl.DataFrame:
        return self.read(SENTENCES)

    @cached_property
    def tokens(self) -> pl.DataFrame:
        return self.read(TOKENS)

    @cached_property
    def phrases(self) -> pl.DataFrame:
        return self.read(PHRASES)

    @cached_property
    def dependencies(self) -> pl.DataFrame:
        return self.read(DEPENDENCIES)

    def sentence_id(self, row: str | pl.Expr = "sentence") -> pl.Expr:
        """The corpus-wide id, for `Corpus.sentences`, of a column of sentence rows."""
        rows = pl.col(row) if isinstance(row, str) else row
        return rows.cast(pl.UInt64) + pl.lit(self.number * ROWS_PER_SHARD, pl.UInt64)

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker on another machine cannot see the folder, so the files travel with the shard.
        contents = {
            name: source.read_bytes() if isinstance(source, Path) else source
            for name, source in self.sources.items()
        }
        return Shard, (self.number, contents)


class Corpus:
    """The documents to learn from or, with `background`, the ones to compare them with."""

    def __init__(
        self, snapshot: Snapshot, *, background: bool = False, scheduler: str | None = None
    ) -> None:
        self.scheduler = scheduler
        self._snapshot, self._background = snapshot, background
        entries = snapshot.entries("background/" if background else "corpus/")
        self.numbers = sorted({int(entry.split("/")[1]) for entry in entries})

    def __len__(self) -> int:
        """The number of shards, so an empty corpus is false."""
        return len(self.numbers)

    def __iter__(self) -> Iterator[Shard]:
        return map(self.shard, self.numbers)

    def shard(self, number: int) -> Shard:
        prefix = shard_prefix(number, background=self._background)
        paths = {table.name: self._snapshot.path(prefix + table.name) for table in SHARD_TABLES}
        return Shard(number, paths)

    @cached_property
    def documents(self) -> pl.DataFrame:
        """Every document, in the order of the shards and of their rows."""
        stored = self._snapshot.table(DOCUMENTS)
        return stored.filter(background=self._background).sort("shard", maintain_order=True)

    def map(self, work: Callable[[Shard], Result], description: str) -> Iterator[Result]:
        """Yield `work(shard)` for each shard in order, with a few shards in memory at a time.

        `work` runs on several threads at once, and must be picklable for a Dask cluster.
        """
        yield from track(spread(work, self, self.scheduler), description, total=len(self))

    def sentences(self, ids: pl.Series) -> pl.DataFrame:
        """A row for each distinct id, in order: `sentence_id`, `document` (its id), `text`
        (verbatim), `kind` and `section`.
        """
        wanted = ids.cast(pl.UInt64).drop_nulls().unique().sort().to_frame("sentence_id")
        shard = (pl.col("sentence_id") // ROWS_PER_SHARD).alias("shard")
        parts = wanted.with_columns(shard).partition_by("shard", maintain_order=True)
        nothing = pl.DataFrame(
            schema={"sentence_id": pl.UInt64, **SENTENCES.columns, "document": pl.String}
        )
        return pl.concat([nothing, *spread(self._sentences_of_shard, parts)])

    def _sentences_of_shard(self, wanted: pl.DataFrame) -> pl.DataFrame:
        shard, ids = self.shard(wanted["shard"][0]), wanted["sentence_id"]
        rows = shard.sentences[ids % ROWS_PER_SHARD]
        documents = shard.read(DOCUMENTS, "id")["id"].gather(rows["document"])
        rows = rows.with_columns(copied(pl.col("text", "section")), document=documents)
        return rows.insert_column(0, ids)
