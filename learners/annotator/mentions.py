"""From parsed text to mentions: look up, weigh each match, choose a term, keep the longest."""

import numpy as np
import polars as pl

from learners.annotator.context import Context, borne_out
from learners.annotator.homonyms import choose
from learners.annotator.index import Index
from learners.annotator.key_words import split_words, written
from learners.annotator.matches import find_matches


def find_in_shard(
    index: Index, sentences: pl.DataFrame, tokens: pl.DataFrame, *, longest: bool = True
) -> pl.DataFrame:
    """The mentions in a shard's sentences and tokens, in reading order.

    The columns are `sentence`, `first` and `last` (rows of tokens, inclusive; a mention may be
    only part of a hyphenated token), `start` and `end` within the sentence, `text`, `term`,
    `name`, `ontology` and `match`. With `longest`, no two mentions of one ontology overlap.
    """
    words = split_words(tokens)
    context = Context(words, sentences["document"], index.contexts)
    found = find_matches(index, sentences, tokens, words)
    found = found.with_columns(document=sentences["document"].gather(found["sentence"]))
    found = choose(borne_out(found, context), context, index.terms)
    if longest:
        found = found.filter(~pl.col("is_generic"))
    found = found.select("sentence", "start", "end", "branch", "term", "match")
    found = _with_brackets(_longest(found) if longest else found, sentences)
    found = found.sort("sentence", "start", -pl.col("end"), "term", "match")
    found = found.unique(["sentence", "start", "end", "branch"], keep="first", maintain_order=True)
    terms = index.terms.select("id", "name", "ontology")[found["term"]]
    places = tokens["sentence"].to_numpy().astype(np.int64) << 32 | tokens["start"].to_numpy()

    def token_at(offsets: pl.Series) -> pl.Series:
        wanted = found["sentence"].to_numpy() << 32 | offsets.to_numpy()
        return pl.Series(np.searchsorted(places, wanted, side="right") - 1)

    return found.select(
        "sentence",
        token_at(found["start"]).alias("first"),
        token_at(found["end"] - 1).alias("last"),
        "start",
        "end",
        text=written(found, sentences),
        term=terms["id"],
        name=terms["name"],
        ontology=terms["ontology"].cast(pl.String),
        match=pl.col("match").cast(pl.String),
    ).cast({pl.Int64: pl.UInt32})


def _longest(found: pl.DataFrame) -> pl.DataFrame:
    """Where mentions of one ontology overlap, keep the longest; of equals, the one that is later,
    since a phrase ends in its head.
    """
    line = pl.struct("branch", "sentence").rle_id().cast(pl.Int64) * 2**32
    rivals = found.sort("branch", "sentence", "start").with_columns(
        left=line + pl.col("start"), right=line + pl.col("end")
    )
    left, right = pl.col("left"), pl.col("right")
    kept = []
    while True:
        cluster = (left >= right.cum_max().shift(fill_value=0)).cum_sum()
        rivals = rivals.with_columns(cluster=cluster, merit=(right - left) * 2**32 + pl.col("end"))
        is_best = pl.col("merit") == pl.col("merit").max().over("cluster")
        rivals = rivals.with_columns(is_best=is_best)
        kept.append(rivals.filter("is_best").select(found.columns))
        best_left = pl.when("is_best").then(left).max().over("cluster")
        best_right = pl.when("is_best").then(right).max().over("cluster")
        rivals = rivals.filter((right <= best_left) | (left >= best_right))
        if rivals.is_empty():
            return pl.concat(kept)


def _with_brackets(found: pl.DataFrame, sentences: pl.DataFrame) -> pl.DataFrame:
    """Take in the bracket that closes "Ca(2+)" or opens "(S)-nicotine"."""
    start, end = pl.col("start"), pl.col("end")
    inner, whole = written(found, sentences), sentences["text"].gather(found["sentence"])
    closing = pl.lit(whole).str.slice(end, 2).str.extract(r"^([-−]?[)\]])").str.len_chars()
    opening = pl.lit(whole).str.slice(start - 1, 1).is_in(["(", "["]) & (start > 0)
    return found.with_columns(
        start - (inner.str.contains(r"^[^(\[]*[)\]]") & opening).cast(pl.Int64),
        end + pl.when(inner.str.contains(r"[(\[][^)\]]*$")).then(closing).fill_null(0),
    )
