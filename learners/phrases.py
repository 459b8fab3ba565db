"""Candidate names: the noun phrases of the corpus, and the parts of them that could be names."""

import polars as pl

from kb.columns import copied
from kb.corpus import Corpus, Shard
from kb.schema.corpus import TOKENS
from learners.counting import added_up

LONGEST_NAME = 8  # tokens
# Past this many distinct phrases, counting forgets the rarest.
MAX_COUNTED = 5_000_000


def occurrences(shard: Shard, *, linked: bool = False, parts: bool = True) -> pl.DataFrame:
    """Every span that could be a name, in reading order.

    "advanced breast cancer" gives itself, "advanced breast", "breast", "breast cancer" and
    "cancer". With `linked`, a span that ends its phrase also runs on over "of (the)" and the next
    phrase: "carcinoma of the lung". Without `parts`, only the spans that are whole are listed.

    The columns are `sentence`, `phrase`, `first` and `last` (rows of the shard's tables); `key`;
    `whole`, `opens` and `closes` (whether the span is, starts or ends its phrase); and `linked`.
    """
    tokens, first, last = shard.tokens, pl.col("first"), pl.col("last")
    phrases = shard.phrases.with_row_index("phrase")
    whole = phrases.filter(last - first < LONGEST_NAME).with_columns(opens=True, closes=True)
    spans = (_parts(tokens, phrases) if parts else whole).with_columns(linked=False)
    if linked:
        longer = spans.filter("closes").join(_of_links(tokens, phrases), on="phrase")
        longer = longer.with_columns(last="far_end", linked=True).drop("far_end")
        spans = pl.concat([spans, longer.filter(last - first < LONGEST_NAME)]).sort(first, last)

    return spans.select(
        "sentence",
        "phrase",
        first,
        last,
        "opens",
        "closes",
        "linked",
        whole=pl.col("opens") & pl.col("closes"),
        key=span_keys(tokens["key"], spans["first"], spans["last"]),
    )


def span_keys(keys: pl.Series, first: pl.Series, last: pl.Series) -> pl.Series:
    """The name keys of spans of tokens, given each token's key."""
    words = keys.replace("", None)
    spans = pl.DataFrame({"first": first, "size": last - first + 1}).with_row_index("span")
    parts = [pl.DataFrame(schema={"span": pl.UInt32, "key": pl.String})]
    # Spans of one size are joined column by column, which is several times faster than by row.
    for (size,), part in spans.group_by("size"):
        columns = [words.gather(part["first"] + offset) for offset in range(size)]
        parts.append(
            part.select("span", key=pl.concat_str(columns, separator=" ", ignore_nulls=True))
        )
    return pl.concat(parts).sort("span")["key"]


def span_texts(shard: Shard, spans: pl.DataFrame) -> pl.Series:
    """The text of spans (`sentence`, `first`, `last`) as written, but with single spaces."""
    start = shard.tokens["start"].gather(spans["first"])
    end = shard.tokens["end"].gather(spans["last"])
    sentences = shard.sentences["text"].gather(spans["sentence"])
    return sentences.str.slice(start, end - start).str.replace_all(r"\s\s+|[^\S ]", " ")


def _parts(tokens: pl.DataFrame, phrases: pl.DataFrame) -> pl.DataFrame:
    """The phrases, and the spans inside them that start and end as a name may."""
    first, last = pl.col("first"), pl.col("last")
    may_start, may_end = _name_edges(tokens)
    spans = phrases.with_columns(opening=first, closing=last)
    spans = spans.with_columns(first=pl.int_ranges(first, last + 1, dtype=pl.UInt32))
    spans = spans.explode("first").with_columns(opens=first == pl.col("opening"))
    spans = spans.filter(pl.col("opens") | may_start.gather(spans["first"]))
    farthest = pl.min_horizontal(last + 1, first + LONGEST_NAME)
    spans = spans.with_columns(last=pl.int_ranges(first, farthest, dtype=pl.UInt32))
    spans = spans.explode("last").with_columns(closes=last == pl.col("closing"))
    return spans.filter(pl.col("closes") | may_end.gather(spans["last"]))


def _name_edges(tokens: pl.DataFrame) -> tuple[pl.Series, pl.Series]:
    """The tokens where a name may start and end, inside a phrase."""
    is_word, tag, word = pl.col("key") != "", pl.col("tag"), pl.col("word")
    # Neither half of "E. coli" is a name, and nor is the "Crohn" of "Crohn's disease".
    edges = tokens.select(
        start=is_word & (tag != "NUM") & word.shift().ne_missing("."),
        end=is_word
        & tag.is_in(["NOUN", "PROPN", "X", "NUM"])
        & ~word.shift(-1).is_in([".", "'s", "’s", "'", "’"]).fill_null(False),
    )
    return edges["start"], edges["end"]


def _of_links(tokens: pl.DataFrame, phrases: pl.DataFrame) -> pl.DataFrame:
    """The phrases that "of" or "of the" joins to the next, and that one's last token."""
    last, following = pl.col("last"), pl.col("first").shift(-1)
    key = pl.lit(tokens["key"]).gather
    between = following.cast(pl.Int64) - last - 1
    return phrases.with_columns(far_end=last.shift(-1)).filter(
        pl.col("sentence") == pl.col("sentence").shift(-1),
        key(pl.min_horizontal(last + 1, tokens.height - 1)) == "of",
        (between == 1) | (between == 2) & (key(following - 1) == "the"),
    )["phrase", "far_end"]


def phrase_keys(shard: Shard) -> pl.Series:
    """The name key of each noun phrase; empty for one that is too long to be a name."""
    first, last = shard.phrases["first"], shard.phrases["last"]
    is_short = last - first < LONGEST_NAME
    keys = span_keys(shard.read(TOKENS, "key")["key"], first, last.zip_with(is_short, first))
    return pl.select(key=pl.when(is_short).then(keys).otherwise(pl.lit(""))).to_series()


def count_phrases(corpus: Corpus) -> pl.DataFrame:
    """The `count` of each `key` of `phrase_keys`, in no order. The corpus must not be empty."""
    return added_up(corpus.map(_count_shard, "Counting noun phrases"), "key", most=MAX_COUNTED)


def _count_shard(shard: Shard) -> pl.DataFrame:
    return phrase_keys(shard).value_counts().with_columns(copied(pl.col("key")))
