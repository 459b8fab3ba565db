"""Adding shards to the stored corpus, and taking documents out of them."""

import io
import time
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import count

import polars as pl

from kb.corpus import SHARD_TABLES, Corpus, Shard, shard_prefix
from kb.folder import Change
from kb.schema.corpus import DEPENDENCIES, DOCUMENTS, PHRASES, SENTENCES, TOKENS, Document

# A last shard below this size takes in the next one, so small reads leave no trail of tiny files.
SMALL_SHARD_WORDS = 100_000
CHECKPOINT_SECONDS = 5
# A checkpoint lists every document so far, so they come further apart as the corpus grows.
CHECKPOINT_SHARE = 0.02
# The columns that hold row numbers, and the table whose rows they count.
REFERENCES = {
    DOCUMENTS.name: {},
    SENTENCES.name: {"document": DOCUMENTS.name},
    TOKENS.name: {"sentence": SENTENCES.name},
    PHRASES.name: {"sentence": SENTENCES.name, "first": TOKENS.name, "last": TOKENS.name},
    DEPENDENCIES.name: {"head": TOKENS.name, "dependent": TOKENS.name},
}


def encoded(shard: Shard) -> Shard:
    """The shard as the content of its files, which a worker can make and send back."""
    contents = {}
    for table in SHARD_TABLES:
        file = io.BytesIO()
        shard.read(table).write_parquet(file, compression_level=1, statistics=False)
        contents[table.name] = file.getvalue()
    return Shard(shard.number, contents)


class CorpusWriter:
    def __init__(self, change: Change, *, background: bool) -> None:
        self._change, self._background = change, background
        stored = change.table(DOCUMENTS)
        self._others = stored.filter(pl.col("background") != background)
        # The documents of each shard.
        self._listings = {
            listing["shard"][0]: listing
            for listing in stored.filter(background=background).partition_by("shard")
        }
        self._next_checkpoint = time.monotonic() + CHECKPOINT_SECONDS
        self.duplicates = 0
        self.renamed: list[str] = []

    def unseen(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Those whose content is new. One whose id is taken gets "~2" or the like added to it."""
        digests = {digest for listing in self._listings.values() for digest in listing["digest"]}
        ids = {name for listing in self._listings.values() for name in listing["id"]}
        copies: dict[str, Iterator[int]] = {}
        for document in documents:
            if document.digest in digests:
                self.duplicates += 1
                continue
            digests.add(document.digest)
            if document.id in ids:
                numbers = copies.setdefault(document.id, count(2))
                names = (f"{document.id}~{number}" for number in numbers)
                document = replace(document, id=next(name for name in names if name not in ids))
                self.renamed.append(document.id)
            ids.add(document.id)
            yield document

    def add(self, shard: Shard) -> None:
        """Store an encoded shard, and now and then make all so far permanent."""
        last = max(self._listings, default=None)
        if last is not None and self._listings[last]["words"].sum() < SMALL_SHARD_WORDS:
            self._store(last, encoded(_joined(self._stored(last), shard)))
        else:
            self._store(0 if last is None else last + 1, shard)
        if (start := time.monotonic()) >= self._next_checkpoint:
            self.finish()
            self._change.commit()
            taken = time.monotonic() - start
            self._next_checkpoint = start + max(CHECKPOINT_SECONDS, taken / CHECKPOINT_SHARE)

    def remove(self, ids: Collection[str]) -> None:
        is_kept = ~pl.col("id").is_in(list(ids))
        for number, listing in list(self._listings.items()):
            kept = listing.filter(is_kept).height
            if not kept:
                prefix = shard_prefix(number, background=self._background)
                self._change.remove(*self._change.entries(prefix))
                del self._listings[number]
            elif kept < listing.height:
                self._store(number, encoded(_filtered(self._stored(number), is_kept)))

    def finish(self) -> None:
        """Bring the list of all documents up to date."""
        listings = [self._listings[number] for number in sorted(self._listings)]
        self._change.put(DOCUMENTS, pl.concat([self._others, *listings]))

    def _stored(self, number: int) -> Shard:
        return Corpus(self._change, background=self._background).shard(number)

    def _store(self, number: int, shard: Shard) -> None:
        prefix = shard_prefix(number, background=self._background)
        listing = shard.documents.with_columns(shard=number, background=self._background)
        self._listings[number] = DOCUMENTS.conform(listing)
        self._change.put(DOCUMENTS, listing, prefix)
        for name, content in shard.sources.items():
            if name != DOCUMENTS.name:
                assert isinstance(content, bytes)
                self._change.new_file(prefix + name, ".parquet").write_bytes(content)


def _joined(first: Shard, second: Shard) -> Shard:
    tables = {table.name: first.read(table) for table in SHARD_TABLES}
    joined = {}
    for table in SHARD_TABLES:
        shifted = second.read(table).with_columns(
            pl.col(column) + tables[target].height
            for column, target in REFERENCES[table.name].items()
        )
        joined[table.name] = pl.concat([tables[table.name], shifted])
    return Shard(first.number, joined)


def _filtered(shard: Shard, is_kept: pl.Expr) -> Shard:
    """The shard with only some of its documents."""
    tables: dict[str, pl.DataFrame] = {}
    # For each table, the new number of each row; null if the row goes.
    new_rows: dict[str, pl.Series] = {}
    for table in SHARD_TABLES:
        references = REFERENCES[table.name]
        rows = shard.read(table)
        rows = rows.with_columns(
            new_rows[target].gather(rows[column]).alias(column)
            for column, target in references.items()
        )
        stays = pl.all_horizontal(pl.col(list(references)).is_not_null()) if references else is_kept
        new_rows[table.name] = rows.select(pl.when(stays).then(stays.cum_sum() - 1)).to_series()
        tables[table.name] = rows.filter(stays)
    return Shard(shard.number, tables)
