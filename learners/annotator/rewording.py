"""Names whose words come in another order or slightly apart, after IndexFinder (Zou, 2003).

A phrase is taken as its head and the set of its modifiers. So "carcinoma of the left lung" holds
"lung carcinoma", but "binding protein" is not "protein binding".
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import polars as pl

from learners.annotator.english import ARTICLES, DESIGNATORS, FUNCTION_WORDS, PREPOSITIONS
from learners.annotator.hashes import Filter, Flags, Hashes, Places, among, word_hashes
from learners.annotator.key_words import KeyWords, as_spans

MAX_WORDS = 5
MAX_SKIPPED = 2
# An odd number, which sets the head apart in a sum of hashes.
HEAD = np.uint64(0xD6E8FEB86659FD93)


def as_nouns(keys: Hashes, nouns: pl.DataFrame) -> Hashes:
    """Put each adjective's noun in its place, by a table of the hashes of form and noun."""
    return pl.Series(keys).replace(nouns["form"], nouns["noun"]).to_numpy()


def rewordable(names: pl.DataFrame) -> pl.DataFrame:
    """The names that are ordinary noun phrases, each with its `words` in a natural order."""
    linking = [*PREPOSITIONS, *ARTICLES]
    forbidden = [word for word in FUNCTION_WORDS if word not in [*linking, *DESIGNATORS]]
    words = pl.col("words")
    # Thesauri invert their names: "Carcinoma, Ductal". The comma then works like "of".
    before_comma = pl.col("text").str.extract(r"^([\p{L} '-]+), [^,]+$").str.count_matches("[ -]")
    return (
        names.filter(
            pl.col("key").str.contains(r"^\S+( \S+){1,7}$"),
            pl.col("text").str.contains(r"^[\p{L}\d '’-]+(, [\p{L}\d '’-]+)?$"),
            # In a formula, the place of a number matters.
            ~pl.col("text").str.contains(r"^\d|\p{L}\d|\d\p{L}|\d\D+\d"),
        )
        .with_columns(words=pl.col("key").str.split(" "), cut=before_comma + 1)
        .with_columns(
            pl.when(pl.col("cut").is_null())
            .then(words)
            .otherwise(
                pl.concat_list(words.list.head("cut"), pl.lit("of"), words.list.slice("cut"))
            )
        )
        .filter(
            ~words.list.eval(pl.element().is_in(forbidden)).list.any(),
            words.list.eval(pl.element().is_in(PREPOSITIONS)).list.sum() <= 1,
            ~words.list.first().is_in(linking),
            ~words.list.last().is_in(linking),
        )
        .drop("cut")
    )


def reworded_hashes(phrases: pl.Series, nouns: pl.DataFrame) -> Hashes:
    """For each list of words, the number that all its rewordings share."""
    if phrases.is_empty():
        return np.empty(0, np.uint64)
    lengths = phrases.list.len().to_numpy().astype(np.int64)
    starts = np.cumsum(lengths) - lengths
    keys = word_hashes(phrases.explode())
    is_preposition = among(keys, PREPOSITIONS)
    passed = np.cumsum(is_preposition)
    is_linking = is_preposition | among(keys, ARTICLES)
    may_head = (passed == np.repeat(passed[starts], lengths)) & ~among(keys, DESIGNATORS)
    heads = np.maximum.reduceat(np.where(may_head, np.arange(len(keys)), 0), starts)
    sums = np.add.reduceat(as_nouns(keys, nouns) * ~is_linking, starts)
    return sums + HEAD * keys[np.maximum(heads, starts)]


def reworded_spans(
    words: KeyWords, tags: pl.Series, nouns: pl.DataFrame, known: Filter
) -> pl.DataFrame:
    """Rows of first, last, hash and skipped, for the phrases that may reword a name.

    `tags` holds the part of speech of each word.
    """

    def tagged(*wanted: str) -> Flags:
        return tags.is_in(wanted).to_numpy()

    is_preposition = words.are(PREPOSITIONS)
    is_article = words.are(ARTICLES) & np.roll(is_preposition, 1)
    is_content = tagged("NOUN", "PROPN", "ADJ", "NUM") & ~is_preposition & ~is_article
    is_cut = words.after_break | (words.sentence != np.roll(words.sentence, 1))
    phrase = np.cumsum(is_cut | ~(is_content | is_preposition | is_article))
    places = np.flatnonzero(is_content)
    phrase, links = phrase[places], np.cumsum(is_preposition)[places]
    keys = words.key[places]
    stems = as_nouns(keys, nouns)
    may_head, may_skip = ~among(keys, DESIGNATORS), tagged("ADJ")[places]
    may_skip &= (np.bincount(words.token) == 1)[words.token[places]]
    # "Growth of the heart valve" is not "heart growth": the phrase must end with the name.
    ends_phrase = np.append((np.diff(phrase) > 0) | (np.diff(links) > 0), True)

    found = [(places[:0], places[:0], keys[:0])]
    skips = [places[:0]]
    starts = np.flatnonzero(words.opens[places])
    for width in range(2, MAX_WORDS + MAX_SKIPPED + 1):
        starts = starts[starts + width <= len(places)]
        ends = starts + width - 1
        starts = starts[(phrase[ends] == phrase[starts]) & (links[ends] - links[starts] <= 1)]
        ends = starts + width - 1
        first = starts[ends_phrase[ends] & words.closes[places[ends]]]
        window = first[:, None] + np.arange(width)
        before_link = (links[window] == links[first, None]) & may_head[window]
        head = np.where(before_link, window, first[:, None]).max(axis=1)
        whole = stems[window].sum(axis=1) + HEAD * keys[head]
        for skipped in _skips(width):
            left_out = window[:, skipped]
            hashes = whole - stems[left_out].sum(axis=1)
            hits = np.flatnonzero((may_skip[left_out] & (left_out != head[:, None])).all(axis=1))
            hits = hits[known.passes(hashes[hits])]
            found.append((places[first[hits]], places[window[hits, -1]], hashes[hits]))
            skips.append(np.full(len(hits), len(skipped)))
    return as_spans(found).with_columns(skipped=np.concatenate(skips).astype(np.int32))


def _skips(width: int) -> Iterator[Places]:
    """The sets of inner words that a phrase of this width may do without."""
    for count in range(max(0, width - MAX_WORDS), MAX_SKIPPED + 1):
        for skipped in combinations(range(1, width - 1), count):
            yield np.array(skipped, np.int64)
