"""What the tagger sees of a token. Features are hashed, so the model holds no text."""

from dataclasses import dataclass
from zlib import crc32

import numpy as np
import polars as pl
from numpy.typing import NDArray

from loaders.text.lexicon import readings
from loaders.text.words import SOFT_HYPHEN, Mask, Rows, Words

BUCKET_BITS = 18
WINDOW = (-2, -1, 0, 1, 2)
LONGEST_WORD = 32
# Odd, with well-mixed bits: 2**64 divided by the golden ratio.
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
Hashes = NDArray[np.uint64]

_lower = pl.col("word").str.to_lowercase().str.replace_all(r"\d", "0")
_shape = (
    pl.col("word")
    .str.replace_all(r"\p{Lu}{2,}", "U")
    .str.replace_all(r"[\p{Lu}&&[^U]]", "C")
    .str.replace_all(r"\p{Ll}+", "l")
    .str.replace_all(r"\d+", "0")
)
TRAITS = {
    "word": _lower,
    "shape": _shape,
    "last part": _lower.str.replace("^.*-", ""),
    **{f"suffix {size}": _lower.str.tail(size) for size in (1, 2, 3, 4, 5)},
    **{f"prefix {size}": _lower.str.head(size) for size in (2, 4)},
    # A short word stands for itself, and a long one for all that end like it.
    "outline": pl.when(_lower.str.len_chars() <= 4).then(_lower).otherwise(_lower.str.tail(2)),
    "readings": pl.col("readings").fill_null("unknown"),
    # Short words are mostly grammar, and stand for themselves.
    "reading": pl.when(_lower.str.len_chars() <= 3)
    .then(_lower)
    .otherwise(pl.col("readings").str.extract(r"^(\S+)").fill_null(_lower.str.tail(1))),
}
# The traits that count at each distance from the token.
SINGLES = {
    -2: ("word", "suffix 2", "reading"),
    -1: ("word", "shape", "suffix 1", "suffix 2", "suffix 3", "readings"),
    0: tuple(TRAITS),
    1: ("word", "shape", "suffix 1", "suffix 2", "suffix 3", "readings"),
    2: ("word", "suffix 2", "reading"),
}
COMBINATIONS = (
    (("outline", -1), ("word", 0)),
    (("word", 0), ("outline", 1)),
    (("outline", -1), ("outline", 0)),
    (("outline", 0), ("outline", 1)),
    (("outline", -2), ("outline", -1)),
    (("outline", -1), ("outline", 1)),
    (("shape", -1), ("shape", 0), ("shape", 1)),
    (("reading", -1), ("readings", 0)),
    (("readings", 0), ("reading", 1)),
    (("reading", -1), ("reading", 0), ("reading", 1)),
    (("reading", -2), ("reading", -1), ("reading", 0)),
    (("reading", 0), ("reading", 1), ("reading", 2)),
)
# Research articles hardly have these words, so each is looked up as one that behaves alike.
STAND_INS = {
    **dict.fromkeys(["he", "she", "him", "me"], "it"),
    **dict.fromkeys(["his", "her", "my", "your"], "its"),
    **dict.fromkeys(["He", "She"], "It"),
    **dict.fromkeys(["His", "Her", "My", "Your"], "Its"),
    "you": "we",
    "You": "We",
    "who": "which",
}


@dataclass(frozen=True)
class Features:
    """Sentences in one run, with blanks between them so that no window spans two."""

    run: Rows  # the vocabulary row at each place
    places: Rows  # of the tokens in the run
    traits: dict[str, Hashes]  # of each vocabulary row

    @classmethod
    def of(cls, tokens: pl.DataFrame, words: Words) -> "Features":
        sentence = tokens["sentence"].to_numpy().astype(np.int64)
        # A word in a headline is looked up in lower case, so such words are added at the end.
        lowered = _in_headline(words, sentence) & words.are(r"[\p{L}-]{2,}")
        originals, index = np.unique(words.index[lowered], return_inverse=True)
        additions = words.vocabulary.gather(originals).str.to_lowercase()
        vocabulary = pl.concat([words.vocabulary, additions, pl.Series([""])])
        rows = words.index.copy()
        rows[lowered] = len(words.vocabulary) + index

        margin = max(WINDOW)
        places = np.arange(len(rows)) + margin * (sentence + 1)
        run = np.full(places.max(initial=0) + margin + 1, len(vocabulary) - 1)
        run[places] = rows
        plain = (
            vocabulary.str.tail(LONGEST_WORD)
            .str.normalize("NFKC")
            .str.replace_many({"’": "'", "‐": "-", SOFT_HYPHEN: ""})
            .replace(STAND_INS)
        )
        last_parts = plain.str.to_lowercase().str.replace("^.+-", "")
        entries = pl.LazyFrame({"word": plain, "readings": readings(last_parts)})
        traits = entries.select(**TRAITS).collect()
        return cls(run, places, {trait.name: _hash(trait) for trait in traits})

    def singles(self, distance: int) -> list[Rows]:
        """The buckets that each vocabulary row gives to a token this far away."""
        return [_bucket(self.traits[trait], f"{trait} {distance}") for trait in SINGLES[distance]]

    def combinations(self, window: dict[int, Rows]) -> list[Rows]:
        """The buckets of the tokens that have these vocabulary rows around them."""
        buckets = []
        for combination in COMBINATIONS:
            mixed = np.zeros(len(window[0]), np.uint64)
            for trait, distance in combination:
                mixed = mixed * MULTIPLIER + self.traits[trait].take(window[distance])
            buckets.append(_bucket(mixed, str(combination)))
        return buckets

    def window(self, tokens: slice) -> dict[int, Rows]:
        return {distance: self.run.take(self.places[tokens] + distance) for distance in WINDOW}


def _in_headline(words: Words, sentence: Rows) -> Mask:
    """Whether a token's sentence is in capitals or Title Case, where case says nothing."""
    capitals = np.bincount(sentence, weights=words.are(r"\p{Lu}[\p{L}-]{3,}"))
    others = np.bincount(sentence, weights=words.are(r"\p{Ll}[\p{Ll}-]{3,}"))
    return (capitals > 3 * others)[sentence]


def _hash(texts: pl.Series) -> Hashes:
    """A polynomial hash. Polars has its own, but it changes from one release to the next."""
    lengths = texts.str.len_bytes().to_numpy().astype(np.int64)
    data = np.frombuffer(texts.str.join().item().encode(), np.uint8)
    ends = lengths.cumsum()
    powers = np.full(lengths.max(), MULTIPLIER).cumprod()
    terms = data * powers[np.arange(len(data)) - np.repeat(ends - lengths, lengths)]
    sums = np.concatenate([np.zeros(1, np.uint64), terms.cumsum()])
    hashes = sums[ends] - sums[ends - lengths]
    return hashes ^ (hashes >> np.uint64(29))


def _bucket(hashes: Hashes, feature: str) -> Rows:
    mixed = (hashes + np.uint64(crc32(feature.encode()))) * MULTIPLIER
    return (mixed >> np.uint64(64 - BUCKET_BITS)).view(np.int64)
