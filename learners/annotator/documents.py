"""Annotating documents that are not stored."""

from collections.abc import Iterator, Sequence

import polars as pl

from kb.schema.corpus import Document
from learners.annotator.index import Index
from learners.annotator.mentions import find_mentions
from loaders.text import tag
from loaders.text.batches import in_batches, in_parts

PLACES = {"row": pl.UInt32, "offset": pl.Int64}


def find_in_documents(
    index: Index, documents: Sequence[Document], *, longest: bool = True
) -> pl.DataFrame:
    """The mentions in reading order, with `row` as the document's place in `documents`.

    `start` and `end` count code points in the `field`, which is "text" or "title".
    """
    parts = list(_parts(documents))
    places = pl.DataFrame([part[:2] for part in parts], PLACES, orient="row")
    found, done = [], 0
    for batch in in_batches(part for _, _, part in parts):
        found.append(_find(index, batch, places[done : done + len(batch)], longest))
        done += len(batch)
    mentions = pl.concat(found or [_find(index, [], places, longest)])
    ids = pl.Series("document", [document.id for document in documents], pl.String)
    return mentions.insert_column(1, ids.gather(mentions["row"]))


def _parts(documents: Sequence[Document]) -> Iterator[tuple[int, int, Document]]:
    """Row, offset and content. A very long document comes in parts, which bounds memory."""
    for row, document in enumerate(documents):
        end = 0
        for part in in_parts(document):
            offset = document.text.index(part.text, end)
            yield row, offset, part
            end = offset + len(part.text)


def _find(
    index: Index, documents: list[Document], places: pl.DataFrame, longest: bool
) -> pl.DataFrame:
    sentences, tokens = tag(documents)
    found = find_mentions(index, sentences, tokens, longest=longest)
    homes = sentences.select("document", "start", is_title=pl.col("kind") == "title")
    homes = homes[found["sentence"]]
    rows, offsets = places[homes["document"]]
    return found.select(
        row=rows,
        field=pl.when(homes["is_title"]).then(pl.lit("title")).otherwise(pl.lit("text")),
        start=pl.col("start") + homes["start"] + offsets,
        end=pl.col("end") + homes["start"] + offsets,
        **{column: column for column in ("text", "term", "name", "ontology", "match")},
    )
