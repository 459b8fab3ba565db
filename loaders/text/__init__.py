"""From documents to sentences, tokens, tags, noun phrases and dependencies."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from kb.corpus import SHARD_TABLES, Shard
from kb.corpus_writer import encoded
from kb.schema.corpus import SENTENCES, Document
from loaders.text.blocks import find_blocks
from loaders.text.chunker import find_phrases
from loaders.text.corrections import corrected
from loaders.text.dependencies import find_dependencies
from loaders.text.full_parses import FullParser, full_parses, overrule, project
from loaders.text.sentences import split_sentences
from loaders.text.tagger import Classes, classify, shipped_weights, universal_tags
from loaders.text.words import Words


def tag(documents: Sequence[Document]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Just the sentences, and their tokens without keys, by the built-in tagger."""
    sentences, tokens = split_sentences(find_blocks(documents))
    tags = universal_tags(_classes(tokens, Words(tokens["word"])))
    return SENTENCES.conform(sentences), tokens.with_columns(tags)


def parse(documents: Sequence[Document], parser: FullParser | None = None) -> Shard:
    """Parse documents into a shard that is not stored.

    A parse that came with a document, or else the one from `parser`, overrules the built-in one.
    """
    sentences, tokens = split_sentences(find_blocks(documents))
    words = Words(tokens["word"])
    classes = _classes(tokens, words)
    full = project(full_parses(documents, sentences, parser), tokens)
    tagged = full.drop_nulls("class")
    classes[tagged["token"].to_numpy()] = tagged["class"].to_numpy()
    phrases = find_phrases(tokens, words, classes)
    shallow = find_dependencies(tokens, words, classes, phrases)
    dependencies = overrule(shallow, full, tokens)
    tokens = tokens.with_columns(key=words.keys(), tag=universal_tags(classes))

    owners = sentences["document"].gather(tokens.filter(pl.col("key") != "")["sentence"])
    listing = pl.DataFrame(
        {
            "id": [document.id for document in documents],
            "title": [document.title for document in documents],
            "digest": [document.digest for document in documents],
            "words": np.bincount(owners.to_numpy(), minlength=len(documents)),
        }
    ).with_columns(shard=0, background=False)
    tables = zip(SHARD_TABLES, (listing, sentences, tokens, phrases, dependencies), strict=True)
    return Shard(0, {table.name: table.conform(rows) for table, rows in tables})


def parse_for_storage(documents: Sequence[Document], parser: FullParser | None) -> Shard:
    """All the work on one batch, which a thread or a Dask worker does alike."""
    return encoded(parse(documents, parser))


def _classes(tokens: pl.DataFrame, words: Words) -> Classes:
    classes = classify(tokens, words, shipped_weights())
    return corrected(classes, words, tokens["sentence"].to_numpy())
