"""Grouping a stream of documents into the batches that become shards."""

from collections.abc import Iterable, Iterator

import polars as pl

from kb.schema.corpus import Block, Document

# About 450,000 words. Larger shards are no faster to parse or to search, and need more memory.
BATCH_CHARACTERS = 3_000_000
# What a document costs beside its text, so that a batch of very short ones is bounded too.
OVERHEAD_CHARACTERS = 30
PART_SUFFIX = r"#part-\d+$"


def in_batches(
    documents: Iterable[Document], characters: int = BATCH_CHARACTERS
) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.title) + len(document.text) + OVERHEAD_CHARACTERS
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def in_parts(document: Document, characters: int = BATCH_CHARACTERS) -> Iterator[Document]:
    """A document too long for one shard becomes several; the second has the id "ID#part-2".

    >>> [(part.id, part.text) for part in in_parts(Document("a", "", "One. Two. Three."), 12)]
    [('a', 'One. Two. '), ('a#part-2', 'Three.')]
    """
    text, start, number = document.text, 0, 1
    if len(text) <= characters:
        yield document
        return
    while start < len(text):
        end = _cut(text, start, start + characters)
        name = document.id if number == 1 else f"{document.id}#part-{number}"
        blocks = tuple(
            Block(max(first, start) - start, min(last, end) - start, kind, section)
            for first, last, kind, section in document.blocks
            if first < end and last > start
        )
        parse = document.parse
        if parse is not None:
            parse = parse.filter(pl.col("start") >= start, pl.col("end") <= end)
            parse = parse.with_columns(pl.col("start", "end") - start)
        if blocks or not document.blocks:
            yield Document(
                name, document.title if number == 1 else "", text[start:end], blocks, parse
            )
        start, number = end, number + 1


def _cut(text: str, start: int, limit: int) -> int:
    """The best place to cut in the second half of a stretch."""
    if limit >= len(text):
        return len(text)
    for boundary in ("\n\n", "\n", ". ", " "):
        if (place := text.rfind(boundary, (start + limit) // 2, limit)) >= 0:
            return place + len(boundary)
    return limit
