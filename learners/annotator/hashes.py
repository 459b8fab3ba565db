"""Phrases as 64-bit numbers, so that all places of a text are looked up at once.

An automaton over millions of names takes longer to build than a corpus takes to scan, and has
to be built again by each process. Sorted numbers are made in a second and map from a file.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
Places = NDArray[np.int64]
Flags = NDArray[np.bool_]

# A phrase is a polynomial in this odd number, with the hashes of its words as coefficients.
BASE = 0x9E3779B97F4A7C15
# A filter's size. About one absent hash in this many gets through it.
BITS_PER_HASH = 12


def word_hashes(words: pl.Series) -> Hashes:
    return words.hash().to_numpy()


def among(hashes: Hashes, words: list[str]) -> Flags:
    return pl.Series(hashes).is_in(pl.Series(words).hash().implode()).to_numpy()


def runs(starts: Places, lengths: Places) -> Places:
    """The ranges that begin at `starts`, one after another.

    >>> runs(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


def phrase_hashes(keys: pl.Series) -> tuple[Hashes, Hashes]:
    """The hash of each name key, and the hashes of all their beginnings."""
    words = keys.str.split(" ")
    remaining = words.list.len().to_numpy().astype(np.int64)
    hashes = word_hashes(words.explode())
    rows, places = np.arange(len(keys)), np.cumsum(remaining) - remaining
    whole, growing = np.zeros(len(keys), np.uint64), np.zeros(len(keys), np.uint64)
    beginnings = [whole[:0]]
    while len(rows):
        growing = growing * np.uint64(BASE) + hashes[places]
        whole[rows] = growing
        beginnings.append(growing)
        goes_on = remaining > 1
        rows, places, remaining = rows[goes_on], places[goes_on] + 1, remaining[goes_on] - 1
        growing = growing[goes_on]
    return whole, np.concatenate(beginnings)


@dataclass(frozen=True)
class Filter:
    """A set of hashes that never misses a member, and seldom lets another through."""

    bits: NDArray[np.uint8]

    @classmethod
    def of(cls, hashes: Hashes) -> "Filter":
        size = 1 << max(len(hashes) * BITS_PER_HASH, 1024).bit_length()
        flags = np.zeros(size, np.bool_)
        flags[hashes.view(np.int64) & (size - 1)] = True
        return cls(np.packbits(flags, bitorder="little"))

    def passes(self, hashes: Hashes) -> Flags:
        bit = hashes.view(np.int64) & (len(self.bits) * 8 - 1)
        return (self.bits[bit >> 3] >> (bit & 7).astype(np.uint8) & 1).view(np.bool_)


def rows_with(sorted_hashes: Hashes, wanted: Hashes) -> tuple[Places, Places]:
    """Each pair of a place in `wanted` and a place in `sorted_hashes` that hold the same hash."""
    starts = np.searchsorted(sorted_hashes, wanted)
    counts = np.searchsorted(sorted_hashes, wanted, side="right") - starts
    return np.repeat(np.arange(len(wanted)), counts), runs(starts, counts)
