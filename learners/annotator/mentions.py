"""From parsed text to mentions: look up, weigh each match, choose a term, keep the longest."""

import polars as pl

from learners.annotator.context import Context, borne_out
from learners.annotator.homonyms import choose
from learners.annotator.index import Index
from learners.annotator.key_words import OFFSET_LIMIT, split_words, written
from learners.annotator.matches import find_matches


def find_mentions(
    index: Index, sentences: pl.DataFrame, tokens: pl.DataFrame, *, longest: bool
) -> pl.DataFrame:
    """The mentions in tagged sentences, in reading order.

    The columns are `sentence`, `start` and `end` within it, `text`, `term`, `name`, `ontology`
    and `match`. With `longest`, no two mentions of one ontology overlap.
    """
    words = split_words(tokens)
    context = Context(words, sentences["document"], index.contexts)
    found = find_matches(index, sentences, tokens, words)
    found = found.with_columns(document=sentences["document"].gather(found["sentence"]))
    found = choose(borne_out(found, context), context, index.terms)
    found = found.select("sentence", "start", "end", "branch", "term", "match", "is_generic")
    if longest:
        found = _longest(found.filter(~pl.col("is_generic")))
    found = _with_brackets(found, sentences)
    found = found.sort("sentence", "start", -pl.col("end"), "term", "match")
    found = found.unique(["sentence", "start", "end", "branch"], keep="first", maintain_order=True)
    terms = index.terms.select("id", "name", "ontology")[found["term"]]
    return found.select(
        "sentence",
        "start",
        "end",
        text=written(found, sentences),
        term=terms["id"],
        name=terms["name"],
        ontology=terms["ontology"].cast(pl.String),
        match=pl.col("match").cast(pl.String),
    )


def _longest(found: pl.DataFrame) -> pl.DataFrame:
    """Where mentions of one ontology overlap, keep the longest; of equals, the one that is later,
    since a phrase ends in its head.
    """
    # Each sentence of each ontology gets a stretch of one long line, so that one pass serves all.
    line = pl.struct("branch", "sentence").rle_id().cast(pl.Int64) * OFFSET_LIMIT
    rivals = found.sort("branch", "sentence", "start").with_columns(
        left=line + pl.col("start"), right=line + pl.col("end")
    )
    left, right = pl.col("left"), pl.col("right")
    merit = (right - left) * OFFSET_LIMIT + pl.col("end")
    kept = []
    while True:
        cluster = (left >= right.cum_max().shift(fill_value=0)).cum_sum()
        rivals = rivals.with_columns(cluster=cluster, merit=merit)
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
