"""Grouping a stream of documents into the batches that become shards."""

from collections.abc import Iterable, Iterator

from kb.schema.corpus import Document

# About 450,000 words. Larger shards are no faster to parse or to search, and need more memory.
BATCH_CHARACTERS = 3_000_000


def in_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.title) + len(document.text)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
