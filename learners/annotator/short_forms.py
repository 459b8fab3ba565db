"""Reading a document's abbreviations as the words that they stand for."""

from dataclasses import replace

import numpy as np
import polars as pl

from learners.annotator.abbreviations import find_abbreviations
from learners.annotator.hashes import Flags, Places, runs
from learners.annotator.key_words import KeyWords, written


def find_uses(sentences: pl.DataFrame, words: KeyWords) -> pl.DataFrame:
    """Each use of a short form in a document that defines it.

    `first` and `last` are its words, `long_first` and `long_last` those of the long form, and
    `is_gloss` marks the bracketed one in the definition.
    """
    defined = find_abbreviations(sentences["text"])
    row = defined["row"]
    short = _singular(defined["short"])
    defined = defined.select(
        document=sentences["document"].gather(row),
        short=short,
        long_first=words.at(row, defined["start"]),
        long_last=words.at(row, defined["end"]) - 1,
        gloss=words.at(row, defined["short_start"]),
    )
    spans = words.phrases(pl.concat([short, short + "s"]).unique())
    places = words.locate(spans)
    uses = spans.select(
        "first",
        "last",
        document=sentences["document"].gather(places["sentence"]),
        short=_singular(written(places, sentences)),
    )
    # A short form may be defined anew. The latest definition holds, or else the first to come.
    defined = defined.filter(pl.col("long_first") <= pl.col("long_last"))
    first = pl.col("first")
    is_first = pl.struct("document", "short").is_first_distinct()
    defined = defined.with_columns(since=pl.when(is_first).then(0).otherwise("gloss"))
    return (
        uses.sort("first")
        .join_asof(
            defined.sort("since"),
            left_on="first",
            right_on="since",
            by=["document", "short"],
            check_sortedness=False,
        )
        .drop_nulls("gloss")
        .sort("first", -pl.col("last"))
        .filter(first > pl.col("last").cum_max().shift(fill_value=-1))
        .select(
            "first",
            "last",
            "long_first",
            "long_last",
            is_gloss=(first == pl.col("gloss")) & (first == pl.col("long_last") + 1),
        )
    )


def _singular(short: pl.Series) -> pl.Series:
    return short.str.replace(r"(..)['’]?s$", "${1}")


def without_glosses(words: KeyWords, uses: pl.DataFrame) -> KeyWords:
    """The sentences with a gloss, read without it: "embryonic stem (ES) cells"."""
    glosses = uses.filter("is_gloss")
    first, last = glosses["first"].to_numpy(), glosses["last"].to_numpy()
    # Only where the bracket closes at once, and the phrase goes on after one space.
    following = np.minimum(last + 1, len(words) - 1)
    after_break = words.after_break.copy()
    after_break[following] &= words.start[following] - words.end[last] != len(") ")
    is_kept = np.isin(words.sentence, words.sentence[first])
    is_kept[runs(first, last - first + 1)] = False
    return replace(words, after_break=after_break)[is_kept]


def spelled_out(words: KeyWords, uses: pl.DataFrame) -> tuple[KeyWords, Flags, Places]:
    """The sentences with a short form, in which the words of its long form take its place.

    Also which of the new words come from a long form, and the token that each word comes from.
    """
    first, last, long_first, long_last = (
        uses[column].to_numpy() for column in ("first", "last", "long_first", "long_last")
    )
    counts = np.isin(words.sentence, words.sentence[first]).astype(np.int64)
    counts[runs(first, last - first + 1)] = 0
    counts[first] = long_last - long_first + 1
    sources = np.arange(len(words))
    sources[first] = long_first
    ends = np.arange(len(words))
    ends[first] = last
    here, source = np.repeat(np.arange(len(words)), counts), runs(sources, counts)
    # A mention takes all of a long form or none of it: "VV" is no "valve".
    is_first, is_last = np.diff(here, prepend=-1) != 0, np.diff(here, append=-1) != 0
    placed = words[here]
    expanded = replace(
        placed,
        key=words.key[source],
        end=words.end[ends[here]],
        opens=placed.opens & is_first,
        closes=words.closes[ends[here]] & is_last,
        after_break=placed.after_break & is_first,
    )
    return expanded, source != here, words.token[source]
