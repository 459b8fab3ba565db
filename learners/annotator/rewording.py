"""Names whose words come in another order or slightly apart, after IndexFinder (Zou, 2003).

A phrase is taken as its head and the set of its modifiers. So "carcinoma of the left lung" holds
"lung carcinoma", but "binding protein" is not "protein binding".
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl

from learners.annotator.english import ARTICLES, DESIGNATORS, FUNCTION_WORDS, PREPOSITIONS
from learners.annotator.hashes import Filter, Flags, Hashes, Places, among, word_hashes
from learners.annotator.key_words import KeyWords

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


@dataclass(frozen=True)
class _Content:
    """The nouns, adjectives and numbers of a text: one array per property, an item per word."""

    places: Places  # among all its words
    phrase: Places  # the same number for the words of one phrase
    links: Places  # how many prepositions came before
    keys: Hashes
    stems: Hashes  # with each adjective's noun in its place
    may_open: Flags
    may_close: Flags
    may_head: Flags
    may_skip: Flags

    def windows(self, width: int) -> Places:
        """A row for each run of so many words that lies in one phrase, with one link at most."""
        first = np.flatnonzero(self.may_open[: max(0, len(self.places) - width + 1)])
        last = first + width - 1
        is_one_phrase = self.phrase[last] == self.phrase[first]
        fits = is_one_phrase & (self.links[last] - self.links[first] <= 1) & self.may_close[last]
        return first[fits, None] + np.arange(width)

    def heads(self, windows: Places) -> Places:
        """The last word before the preposition that can be a head, or else the first word."""
        first = windows[:, :1]
        may_head = (self.links[windows] == self.links[first]) & self.may_head[windows]
        return np.where(may_head, windows, first).max(axis=1)


def reworded_spans(
    words: KeyWords, tags: pl.Series, nouns: pl.DataFrame, known: Filter
) -> pl.DataFrame:
    """Rows of first, last, hash and skipped, for the phrases that may reword a name.

    `tags` holds the part of speech of each word.
    """
    content = _content_words(words, tags, nouns)
    found = []
    for width in range(2, MAX_WORDS + MAX_SKIPPED + 1):
        windows = content.windows(width)
        heads = content.heads(windows)
        whole = content.stems[windows].sum(axis=1) + HEAD * content.keys[heads]
        for skipped in _skips(width):
            left_out = windows[:, skipped]
            hashes = whole - content.stems[left_out].sum(axis=1)
            may_skip = content.may_skip[left_out] & (left_out != heads[:, None])
            hits = np.flatnonzero(may_skip.all(axis=1))
            hits = hits[known.passes(hashes[hits])]
            first, last = content.places[windows[hits, 0]], content.places[windows[hits, -1]]
            found.append((first, last, hashes[hits], np.full(len(hits), len(skipped), np.int32)))
    return pl.DataFrame(
        list(map(np.concatenate, zip(*found, strict=True))), ["first", "last", "hash", "skipped"]
    )


def _content_words(words: KeyWords, tags: pl.Series, nouns: pl.DataFrame) -> _Content:
    is_preposition = words.are(PREPOSITIONS)
    is_linking = is_preposition | (words.are(ARTICLES) & np.roll(is_preposition, 1))
    is_content = tags.is_in(["NOUN", "PROPN", "ADJ", "NUM"]).to_numpy() & ~is_linking
    is_cut = words.after_break | (words.sentence != np.roll(words.sentence, 1))
    places = np.flatnonzero(is_content)
    phrase = np.cumsum(is_cut | ~(is_content | is_linking))[places]
    links = np.cumsum(is_preposition, dtype=np.int64)[places]
    # "Growth of the heart valve" is not "heart growth": the phrase must end with the name.
    ends_phrase = np.append((np.diff(phrase) > 0) | (np.diff(links) > 0), True)
    is_whole_token = (np.bincount(words.token) == 1)[words.token[places]]
    keys = words.key[places]
    return _Content(
        places,
        phrase,
        links,
        keys,
        stems=as_nouns(keys, nouns),
        may_open=words.opens[places],
        may_close=words.closes[places] & ends_phrase,
        may_head=~among(keys, DESIGNATORS),
        may_skip=tags.is_in(["ADJ"]).to_numpy()[places] & is_whole_token,
    )


def _skips(width: int) -> Iterator[Places]:
    """The sets of inner words that a phrase of this width may do without."""
    for count in range(max(0, width - MAX_WORDS), MAX_SKIPPED + 1):
        for skipped in combinations(range(1, width - 1), count):
            yield np.array(skipped, np.int64)
