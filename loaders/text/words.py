"""A long run of words, with each question about a word answered once per distinct word."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kb.names import name_keys

Mask = NDArray[np.bool_]
Rows = NDArray[np.int64]
SOFT_HYPHEN = "\u00ad"


class Words:
    """
    >>> Words(pl.Series(["a", "B", "a"])).are("[a-z]")
    array([ True, False,  True])
    """

    def __init__(self, words: pl.Series) -> None:
        self.vocabulary = words.unique(maintain_order=True)
        rows = words.cast(pl.Enum(self.vocabulary)).to_physical()
        self.index: Rows = rows.to_numpy().astype(np.int64)

    def are(self, pattern: str) -> Mask:
        """Which words match a regular expression from end to end."""
        return self.vocabulary.str.contains(f"^(?:{pattern})$").to_numpy().take(self.index)

    def among(self, words: str) -> Mask:
        """Which words are, in any letter case, in a list parted by spaces."""
        return self.vocabulary.str.to_lowercase().is_in(words.split()).to_numpy().take(self.index)

    def keys(self) -> pl.Series:
        return name_keys(self.vocabulary.str.replace_all(SOFT_HYPHEN, "")).gather(self.index)


def before(mask: Mask, steps: int = 1) -> Mask:
    """What held `steps` tokens earlier."""
    return np.concatenate([np.zeros(steps, bool), mask])[: len(mask)]


def after(mask: Mask, steps: int = 1) -> Mask:
    """What holds `steps` tokens later."""
    return np.concatenate([mask, np.zeros(steps, bool)])[steps:]


def latest(mask: Mask) -> Rows:
    """For each row, the last row up to it where `mask` holds, or -1."""
    return np.maximum.accumulate(np.where(mask, np.arange(len(mask)), -1))


def openings(groups: pl.Series) -> Mask:
    """Where each run of equal values starts."""
    return groups.ne_missing(groups.shift()).to_numpy()


def spaced(tokens: pl.DataFrame) -> Mask:
    """Which tokens do not touch the one before."""
    return tokens["start"].ne_missing(tokens["end"].shift()).to_numpy()
