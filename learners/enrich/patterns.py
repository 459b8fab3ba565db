"""Lexico-syntactic patterns, such as "X such as A, B and C" (Hearst, 1992; Liu, 2011).

Each sentence is reduced to an outline, with one letter for a noun phrase and one for each cue
word, so that a pattern is a short regular expression.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl

from kb.corpus import Corpus, Shard


class Pattern(NamedTuple):
    """In `template`, KEY stands in `relation` to OTHER. KEYS and OTHERS may be lists."""

    name: str
    relation: str  # what it most often signals; the ranking learns how far to trust that
    template: str


LIU = (
    Pattern("such as", "is_a", "OTHER ASIDE? [,(]? such as KEYS"),
    Pattern("such NP as", "is_a", "such OTHER as KEYS"),
    Pattern("and other", "is_a", "RUN ,? and other OTHER"),
    Pattern("or other", "is_a", "RUN ,? or other OTHER"),
    Pattern("including", "is_a", "OTHER ASIDE? [,(]? including KEYS"),
    Pattern("especially", "is_a", "OTHER ASIDE? [,(]? especially KEYS"),
    Pattern("also known as", "synonym", "OTHER ASIDE? [,(]? which? is? also known as KEYS"),
    Pattern("aka", "synonym", "OTHER ASIDE? [,(]? aka KEYS"),
    Pattern("also called", "synonym", "OTHER ASIDE? [,(]? which? is? also called KEYS"),
    Pattern("so called", "synonym", "OTHER [,(]? the? (?: so called | so-called ) KEYS"),
    Pattern("in the", "part_of", "PART in the WHOLE"),
    Pattern("of the", "part_of", "PART of the WHOLE"),
    Pattern("in a", "part_of", "PART in a WHOLE"),
    Pattern("of a", "part_of", "PART of a WHOLE"),
    Pattern("plural in plural", "part_of", "PARTS in WHOLES"),
    Pattern("plural of plural", "part_of", "PARTS of WHOLES"),
)
FURTHER = (
    Pattern("is a", "is_a", "KEY ASIDE? (?: is a | is one of the? ) STRING"),
    Pattern("apposition", "is_a", "KEY ASIDE? , a STRING"),
    Pattern("called", "is_a", "a OTHER ,? (?: called | known as ) KEYS"),
    Pattern(
        "formerly called",
        "synonym",
        "OTHER ASIDE? [,(] which? is? formerly (?: called | known as ) KEYS",
    ),
    Pattern("brackets", "synonym", "OTHER [(] or? KEY [)]"),
    Pattern(", or", "synonym", "^ OTHER ASIDE? , or KEY ASIDE? ,"),
    Pattern("coordination", "sibling", "LIST"),
)

# Words that share a letter in the outline, under the one that the templates use.
ALIKE = {
    "a": "an",
    "is": "are",
    "aka": "a.k.a. a.k.a",
    "called": "termed named",
    "formerly": "previously sometimes often commonly otherwise originally",
}
CUES = (
    "a aka also and as called especially formerly in including is known of one or other so "
    "so-called such the which"
).split()
LETTERS = {cue: chr(0x100 + number) for number, cue in enumerate(CUES)}
LETTERS |= {word: LETTERS[cue] for cue, words in ALIKE.items() for word in words.split()}
LETTERS |= {mark: mark for mark in ",()"}
# A chunker takes these for adjectives or nouns, and so puts them into a phrase.
NEVER_IN_A_PHRASE = "aka a.k.a. a.k.a called including other so so-called such".split()
# "A rare form of anemia" stands for anemia.
SORTS = "class family form group kind subclass subset subtype type variant".split()

# In an outline N is a noun phrase, P a plural one, S one that ends in a sort, and x another word.
NAME = "(?: S of (?: a | the )? )? ( [NPS] (?: of the [NPS] )? )"
ITEM = "(?: a | the )? (?: S of (?: a | the )? )? [NPS] (?: of the [NPS] )?"
ASIDE = "(?: [(] [NPSx] [)] )"
RUN = f"{ITEM} {ASIDE}? (?: , {ITEM} {ASIDE}? ){{0,20}}"
LIST = f"{RUN} ,? (?: and | or ) {ITEM}"
SLOTS = {
    "ASIDE": ASIDE,
    "KEY": f"(?P<keys> {ITEM} )",
    "KEYS": f"(?P<keys> {LIST} | {ITEM} )",
    "RUN": f"(?P<keys> {RUN} )",
    "LIST": f"(?P<keys> {LIST} )",
    "OTHER": f"(?P<others> {ITEM} )",
    # "A rare, inherited disorder": a chunker may break a string of adjectives.
    "STRING": f"(?: x ,? ){{0,3}} (?P<others> {ITEM} )",
    "PART": "(?P<keys> [NP] )",
    "PARTS": "(?P<keys> P )",
    "WHOLE": "(?P<others> [NP] )",
    "WHOLES": "(?P<others> P )",
}
# In a long list, far members have less in common, and their pairs would swamp the rest.
SIBLING_REACH = 3


def frequencies(corpus: Corpus) -> pl.DataFrame:
    """For each of Liu's patterns, its `sentences` and `unique_sentences`."""
    found = pl.concat(corpus.map(_sentences_by_pattern, "Counting patterns"))
    counts = found.group_by("pattern").agg(
        sentences=pl.len(), unique_sentences=pl.col("digest").n_unique()
    )
    every = pl.DataFrame({"pattern": [pattern.name for pattern in LIU]})
    return every.join(counts, on="pattern", how="left", maintain_order="left").fill_null(0)


def _sentences_by_pattern(shard: Shard) -> pl.DataFrame:
    found = spans(shard, LIU).select("pattern", "sentence").unique()
    return found.select("pattern", digest=shard.sentences["text"].gather(found["sentence"]).hash())


def spans(shard: Shard, patterns: Sequence[Pattern]) -> pl.DataFrame:
    """A row for each pair: `sentence`, `pattern`, `relation`, and the token rows of its two names:
    `first`, `last`, `other_first` and `other_last`.
    """
    letters = _letters(shard)
    outlines = (
        letters.with_row_index("offset")
        .group_by("sentence", maintain_order=True)
        .agg(pl.col("offset").first(), outline=pl.col("letter").str.join())
    )
    found = []
    for pattern in patterns:
        expression = _compiled(pattern.template)
        matching = outlines.filter(pl.col("outline").str.contains(expression.pattern))
        places = [
            (offset + key[0], offset + key[1], offset + other[0], offset + other[1])
            for offset, outline in matching.select("offset", "outline").iter_rows()
            for key, other in _matches(expression, outline)
        ]
        first, last, other_first, other_last = np.array(places, np.uint32).reshape(-1, 4).T
        found.append(
            pl.DataFrame(
                {
                    "sentence": letters["sentence"].gather(first),
                    "first": letters["first"].gather(first),
                    "last": letters["last"].gather(last),
                    "other_first": letters["first"].gather(other_first),
                    "other_last": letters["last"].gather(other_last),
                }
            ).with_columns(pattern=pl.lit(pattern.name), relation=pl.lit(pattern.relation))
        )
    return pl.concat(found)


def _letters(shard: Shard) -> pl.DataFrame:
    """The letters of the outlines, each with its `sentence` and its `first` and `last` token."""
    size = shard.tokens.height
    opens, closes = np.zeros(size + 1, np.int8), np.zeros(size + 1, np.int8)
    opens[shard.phrases["first"].to_numpy()] = 1
    closes[shard.phrases["last"].to_numpy() + 1] = 1
    word, inside = pl.col("word"), pl.col("inside")
    is_plural = word.str.ends_with("s") & ~pl.col("key").str.ends_with("s")
    return (
        shard.tokens.lazy()
        .select("sentence", "key", word.str.to_lowercase())
        .with_row_index("last")
        .with_columns(
            opens=pl.Series(opens[:-1] > 0),
            inside=pl.Series(np.cumsum(opens - closes)[:-1] > 0) & ~word.is_in(NEVER_IN_A_PHRASE),
        )
        .filter(~(inside & (inside & ~pl.col("opens")).shift(-1, fill_value=False)))
        .select(
            "sentence",
            "last",
            first=(pl.col("last") + 1).shift(fill_value=0),
            letter=pl.when(~inside)
            .then(word.replace_strict(LETTERS, default="x"))
            .when(pl.col("key").is_in(SORTS))
            .then(pl.lit("S"))
            .when(is_plural)
            .then(pl.lit("P"))
            .otherwise(pl.lit("N")),
        )
        .collect()
    )


@cache
def _compiled(template: str) -> re.Pattern[str]:
    filled = re.sub(r"\b[A-Z]{3,}\b", lambda slot: SLOTS.get(slot[0], slot[0]), template)
    lettered = re.sub(r"(?<!\S)[a-z-]+", lambda cue: LETTERS.get(cue[0], cue[0]), filled)
    return re.compile(lettered.replace(" ", ""))


Span = tuple[int, int]


def _matches(expression: re.Pattern[str], outline: str) -> Iterator[tuple[Span, Span]]:
    position = 0
    while match := expression.search(outline, position):
        keys = _members(match["keys"], match.start("keys"))
        if "others" in expression.groupindex:
            others = _members(match["others"], match.start("others"))
            yield from ((key, other) for key in keys for other in others)
            # The last phrase may open the next match: "the wall of the duct of the gland".
            position = match.end() - 1
        else:
            for number, key in enumerate(keys):
                yield from ((key, other) for other in keys[number + 1 :][:SIBLING_REACH])
            position = match.end()


def _members(outline: str, offset: int) -> list[Span]:
    return [(offset + first, offset + last) for first, last in _names_in(outline)]


@lru_cache(maxsize=1 << 14)
def _names_in(outline: str) -> list[Span]:
    names = _compiled(f"{NAME} ASIDE?").finditer(outline)
    return [(name.start(1), name.end(1) - 1) for name in names]
