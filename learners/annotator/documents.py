"""Annotating documents that are not stored."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from kb.annotated_text import holds_its_title
from kb.schema.corpus import Document
from learners.annotator.index import Index
from learners.annotator.mentions import find_in_shard
from loaders.text.blocks import find_blocks
from loaders.text.sentences import split_sentences
from loaders.text.tagger import classify, shipped_weights, universal_tags
from loaders.text.words import Words


def find_in_documents(
    index: Index, documents: Sequence[Document], *, longest: bool = True
) -> pl.DataFrame:
    """The mentions in reading order, with `row` as the document's place in `documents`.

    `start` and `end` count code points in the `field`, which is "text" or "title".
    """
    documents = [replace(one, title="") if holds_its_title(one) else one for one in documents]
    sentences, tokens = split_sentences(find_blocks(documents))
    classes = classify(tokens, Words(tokens["word"]), shipped_weights())
    tokens = tokens.with_columns(tag=universal_tags(classes))
    found = find_in_shard(index, sentences, tokens, longest=longest)
    homes = sentences.select("document", "start", is_title=pl.col("kind") == "title")
    homes = homes[found["sentence"]]
    ids = pl.Series([document.id for document in documents], dtype=pl.String)
    return found.select(
        row=homes["document"],
        document=ids.gather(homes["document"]),
        field=pl.when(homes["is_title"]).then(pl.lit("title")).otherwise(pl.lit("text")),
        start=pl.col("start") + homes["start"],
        end=pl.col("end") + homes["start"],
        **{column: column for column in ("text", "term", "name", "ontology", "match")},
    )
