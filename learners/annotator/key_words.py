"""A text as the words of its name keys: the token "TGF-β1" is three words, each with its place."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import polars as pl

from kb.names import name_keys
from learners.annotator.hashes import (
    BASE,
    Filter,
    Flags,
    Hashes,
    Places,
    among,
    phrase_hashes,
    runs,
    word_hashes,
)
from loaders.text.words import SOFT_HYPHEN, Words

# A possessive ending, a run of letters or digits, or any one other character.
PIECE = rf"['’][sS]$|['’][sS]-|[\p{{L}}\p{{M}}{SOFT_HYPHEN}]+|\p{{N}}+|(?s:.)"
# Punctuation that parts two phrases, unless the name has it too.
BREAK = r"[.,;:!?()\[\]{}=<>|•—]"
# Above every offset, so that a sentence's number and an offset in it make one sortable number.
OFFSET_LIMIT = 2**32
# Punctuation beside a word of up to this length, and with no space, lies within a name: "Ca(2+)".
SHORT_WORD = 2


@dataclass(frozen=True)
class KeyWords:
    """One array per property, each with an item per word."""

    key: Hashes
    sentence: Places
    token: Places
    start: Places  # in code points within the sentence
    end: Places
    opens: Flags  # a mention may start here
    closes: Flags
    after_break: Flags

    def __len__(self) -> int:
        return len(self.key)

    def __getitem__(self, chosen: Places | Flags) -> "KeyWords":
        return KeyWords(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def spans(self, beginnings: Filter) -> pl.DataFrame:
        """Rows of first, last and hash for each stretch that may be a name or begin one."""
        first = last = np.flatnonzero(self.opens)
        hashes = self.key[first]
        goes_on = np.append(self.sentence[1:] == self.sentence[:-1], False)
        found = [(first[:0], last[:0], hashes[:0])]
        while len(first):
            known = beginnings.passes(hashes)
            first, last, hashes = first[known], last[known], hashes[known]
            closed = self.closes[last]
            found.append((first[closed], last[closed], hashes[closed]))
            longer = goes_on[last]
            first, last = first[longer], last[longer] + 1
            hashes = hashes[longer] * np.uint64(BASE) + self.key[last]
        return pl.DataFrame(
            list(map(np.concatenate, zip(*found, strict=True))), ["first", "last", "hash"]
        )

    def are(self, keys: list[str]) -> Flags:
        return among(self.key, keys)

    def phrases(self, phrases: pl.Series) -> pl.DataFrame:
        """Rows of first and last for each occurrence of one of a few phrases."""
        hashes, beginnings = phrase_hashes(name_keys(phrases))
        spans = self.spans(Filter.of(beginnings))
        return spans.filter(pl.col("hash").is_in(pl.Series(hashes).implode())).drop("hash")

    def at(self, sentences: pl.Series, offsets: pl.Series) -> Places:
        """The first word that starts at or after each offset in a sentence."""
        wanted = sentences.to_numpy().astype(np.int64) * OFFSET_LIMIT + offsets.to_numpy()
        return np.searchsorted(self._places, wanted)

    @cached_property
    def _places(self) -> Places:
        return self.sentence * OFFSET_LIMIT + self.start

    def locate(self, spans: pl.DataFrame) -> pl.DataFrame:
        """Add to rows of first and last word their place, and how many breaks lie within."""
        first, last = spans["first"].to_numpy(), spans["last"].to_numpy()
        breaks = np.cumsum(self.after_break)
        return spans.with_columns(
            sentence=self.sentence[first],
            token=self.token[first],
            start=self.start[first],
            end=self.end[last],
            breaks=breaks[last] - breaks[first],
        )


def written(spans: pl.DataFrame, sentences: pl.DataFrame) -> pl.Series:
    """The text of each row of sentence, start and end."""
    texts = sentences["text"].gather(spans["sentence"]).to_frame()
    cut = pl.col("text").str.slice(spans["start"], spans["end"] - spans["start"])
    return texts.select(cut).to_series()


def split_words(tokens: pl.DataFrame) -> KeyWords:
    """The words of a table of tokens (sentence, start, word)."""
    encoded = Words(tokens["word"])
    vocabulary, kind = encoded.vocabulary, encoded.index
    pieces = _pieces(vocabulary)
    sizes = np.bincount(pieces["kind"].to_numpy(), minlength=len(vocabulary))
    token = np.repeat(np.arange(tokens.height), sizes[kind])
    piece = runs((np.cumsum(sizes) - sizes)[kind], sizes[kind])

    is_word = (pieces["key"] != "").to_numpy()[piece]
    breaks = np.cumsum(pieces["is_break"].to_numpy()[piece])[is_word]
    token, piece = token[is_word], piece[is_word]
    offset = tokens["start"].to_numpy().astype(np.int64)[token]
    words = KeyWords(
        key=word_hashes(pieces["key"])[piece],
        sentence=tokens["sentence"].to_numpy().astype(np.int64)[token],
        token=token,
        start=offset + pieces["start"].to_numpy()[piece],
        end=offset + pieces["end"].to_numpy()[piece],
        opens=pieces["opens"].to_numpy()[piece],
        closes=pieces["closes"].to_numpy()[piece],
        after_break=np.diff(breaks, prepend=0) > 0,
    )
    is_long = words.end - words.start > SHORT_WORD
    is_apart = (words.start[1:] - words.end[:-1] > 1) | (is_long[1:] & is_long[:-1])
    return replace(words, after_break=words.after_break & np.append(False, is_apart)[: len(words)])


def _pieces(vocabulary: pl.Series) -> pl.DataFrame:
    """The words and punctuation marks of each distinct token."""
    pieces = (
        pl.DataFrame({"piece": vocabulary.str.extract_all(PIECE)})
        .with_row_index("kind")
        .explode("piece")
    )
    distinct = pieces["piece"].unique()
    keys = pl.DataFrame({"piece": distinct, "key": Words(distinct).keys().str.split(" ")})
    length = pl.col("piece").str.len_chars().cast(pl.Int64)
    token_start = pl.when(pl.col("kind").is_first_distinct()).then(length.cum_sum() - length)

    def neighbour(step: int, pattern: str) -> pl.Expr:
        is_same_token = pl.col("kind").shift(-step) == pl.col("kind")
        return (is_same_token & pl.col("piece").str.contains(pattern).shift(-step)).fill_null(False)

    letter_or_digit = r"^[\p{L}\p{N}]"
    return (
        pieces.with_columns(end=length.cum_sum() - token_start.forward_fill())
        .with_columns(start=pl.col("end") - length)
        .join(keys, on="piece", maintain_order="left")
        .explode("key")
        .with_columns(
            is_break=pl.col("piece").str.contains(BREAK),
            # "CD" is not in "CD4", nor "IL" in "IL-2", but "mouse" is in "anti-mouse".
            opens=~neighbour(-1, letter_or_digit),
            closes=~neighbour(1, letter_or_digit) & ~(neighbour(1, "[-‐‑]") & neighbour(2, r"^\d")),
        )
    )
