"""The first pass over the corpus: which phrases stand on their own, and how often."""

import polars as pl

from kb.columns import copied
from kb.corpus import Corpus, Shard
from learners.counting import added_up, commonest
from learners.phrases import occurrences, span_keys

# The census keeps this many phrases, the commonest, and counts up to four times as many at once.
MOST_PHRASES = 800_000
# A title is a writer's choice of the best name, so it outlasts a phrase that is as rare.
TITLE_WEIGHT = 3
LONGEST_TITLE = 80  # characters


def name_spans(shard: Shard, *, parts: bool = True) -> pl.DataFrame:
    """What could be a name: `sentence`, `first`, `last`, `key` and `whole`."""
    found = occurrences(shard, linked=True, parts=parts)
    found = found.select("sentence", "first", "last", "key", "whole")
    titles = _repeated_titles(shard)
    keys = span_keys(shard.tokens["key"], titles["first"], titles["last"])
    others = found.join(titles, on=["first", "last"], how="anti", maintain_order="left")
    return pl.concat([others, titles.with_columns(key=keys, whole=True)])


def _repeated_titles(shard: Shard) -> pl.DataFrame:
    """A title that its text repeats is a name, whatever its grammar: "Ataxia with tremor"."""
    text = pl.col("text")
    sentences = shard.sentences.with_row_index("sentence")
    titles = sentences.filter(pl.col("kind") == "title", text.str.len_chars() <= LONGEST_TITLE)
    titles = titles.select("document", title=text.str.to_lowercase().str.strip_chars(" ."))
    before = text.str.to_lowercase().str.split(pl.col("title")).list.first().str.len_chars()
    repeats = (
        sentences.join(titles, on="document", maintain_order="left")
        .filter(text.str.to_lowercase().str.contains(pl.col("title"), literal=True))
        .filter(pl.len().over("document", "title") > 1)
        .select("sentence", start=before, end=before + pl.col("title").str.len_chars())
    )
    tokens = shard.tokens.select("sentence", "start", "end").with_row_index("row")
    tokens = tokens.filter(pl.col("sentence").is_in(repeats["sentence"].implode()))
    return (
        repeats.join(tokens.select("sentence", "start", first="row"), on=["sentence", "start"])
        .join(tokens.select("sentence", "end", last="row"), on=["sentence", "end"])
        .select("sentence", "first", "last")
        .sort("first", "last")
    )


def census(corpus: Corpus) -> pl.DataFrame:
    """Rows of `key` and `weight`, heaviest first: how often the key is a whole noun phrase."""
    counted = added_up(corpus.map(_count, "Collecting phrases"), "key", most=4 * MOST_PHRASES)
    kept = commonest(counted, MOST_PHRASES).select(copied(pl.col("key")), weight="count")
    return kept.sort("weight", "key", descending=[True, False])


def _count(shard: Shard) -> pl.DataFrame:
    whole = name_spans(shard, parts=False)
    in_title = (shard.sentences["kind"] == "title").gather(whole["sentence"])
    weights = whole.select("key", count=pl.when(in_title).then(TITLE_WEIGHT).otherwise(1))
    return weights.group_by("key").sum().filter(pl.col("key").str.contains(r"\p{L}{3}"))
