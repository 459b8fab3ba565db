"""A random sample of what Liu's methods extract, before any ranking or filter."""

from functools import partial

import polars as pl

from kb.corpus import Corpus, Shard
from learners.enrich import patterns
from learners.phrases import phrase_keys, span_keys, span_texts

# Like Liu, leave out a pattern that is rarer than this.
FEWEST_SENTENCES = 25
# Church's and Lin's methods say that two phrases are related, but not how.
UNTYPED = "skos:related"


def of_patterns(corpus: Corpus, size: int, seed: int) -> pl.DataFrame:
    """Every pair in `size` unique sentences of each pattern that has enough of them."""
    counts = patterns.frequencies(corpus).select("pattern", population="unique_sentences")
    parts = corpus.map(partial(_pattern_pairs, size=size, seed=seed), "Drawing sentences")
    return (
        counts.filter(pl.col("population") >= FEWEST_SENTENCES)
        .join(_lowest_lots(pl.concat(parts), size), on="pattern", maintain_order="left_right")
        .with_columns(method=pl.lit("patterns"))
        .drop("lot")
    )


def _pattern_pairs(shard: Shard, size: int, seed: int) -> pl.DataFrame:
    spans = patterns.spans(shard, patterns.LIU)
    # Copies of a sentence draw the same lot, so each has one chance however often it recurs.
    lots = shard.sentences["text"].gather(spans["sentence"]).hash(seed)
    spans = _lowest_lots(spans.with_columns(sentence_id=shard.sentence_id(), lot=lots), size)
    others = spans.select("sentence", first="other_first", last="other_last")
    return pl.concat(
        [
            spans.select("pattern", "relation", "lot"),
            _described(shard, spans),
            _described(shard, others).select(pl.all().name.prefix("other_")),
        ],
        how="horizontal",
    ).rename({"other_key": "other"})


def _lowest_lots(pairs: pl.DataFrame, size: int) -> pl.DataFrame:
    sentence = pl.col("sentence_id")
    return (
        pairs.filter(sentence == sentence.min().over("pattern", "lot"))
        .with_columns(unit=pl.col("lot").rank("dense").over("pattern"))
        .filter(pl.col("unit") <= size)
        .sort("unit", maintain_order=True)
    )


def of_pairs(
    corpus: Corpus, pairs: pl.DataFrame, method: str, size: int, seed: int
) -> pl.DataFrame:
    """`size` of a method's pairs (`key`, `other`), each with a place where `key` is written."""
    drawn = pairs.sort(pl.struct("key", "other").hash(seed)).head(size).select("key", "other")
    places = pl.concat(corpus.map(partial(_places, drawn=drawn), "Finding sentences"))
    return (
        drawn.with_row_index("unit")
        .join(_best_places(places), on=["key", "other"], maintain_order="left")
        .drop("is_with_other")
        .with_columns(
            method=pl.lit(method),
            pattern=pl.lit(""),
            relation=pl.lit(UNTYPED),
            population=pairs.height,
        )
    )


def _places(shard: Shard, drawn: pl.DataFrame) -> pl.DataFrame:
    phrases = shard.phrases.with_columns(phrase_keys(shard))
    company = phrases.select("sentence", other="key", is_with_other=True).unique()
    spans = _best_places(
        phrases.join(drawn, on="key", maintain_order="left").join(
            company, on=["sentence", "other"], how="left", maintain_order="left"
        )
    )
    return _described(shard, spans).hstack(spans.select("other", "is_with_other"))


def _best_places(places: pl.DataFrame) -> pl.DataFrame:
    """The first sentence that has both phrases or, failing that, the first one."""
    ordered = places.sort("is_with_other", nulls_last=True, maintain_order=True)
    return ordered.unique(["key", "other"], keep="first", maintain_order=True)


def _described(shard: Shard, spans: pl.DataFrame) -> pl.DataFrame:
    tokens = shard.tokens
    return spans.select(
        key=span_keys(tokens["key"], spans["first"], spans["last"]),
        name=span_texts(shard, spans),
        sentence_id=shard.sentence_id(),
        start=tokens["start"].gather(spans["first"]),
        end=tokens["end"].gather(spans["last"]),
    )
